"""What the questions and rows of the tables on funds have in common."""

from typing import Annotated

from pydantic import Field

from casewise.analysis.questions import labelled
from casewise.domain.facts import Row, Source, column
from casewise.domain.signals import Cells

Least = Annotated[int, Field(ge=1, le=10**12)]
Share = Annotated[int, Field(ge=10, le=100)]
Days = Annotated[int, Field(ge=0, le=366), labelled("几天之内", "Within days")]
ENDS = [
    column("payerName", "party", "付款方", "Payer"),
    column("payer", "party", "付款账户", "Paying account"),
    column("payeeName", "party", "收款方", "Payee"),
    column("payee", "party", "收款账户", "Receiving account"),
]
TIME = column("time", "time", "时间", "Time")


def row_of(source: Source | None, figures: Cells) -> Row:
    return Row(
        cells={name: value for name, (value, _) in figures.items()},
        source=source,
        cell_sources={name: own for name, (_, own) in figures.items() if own != source},
    )
