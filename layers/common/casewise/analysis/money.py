"""Totals of transfers. The database adds them, so they stay exact."""

from decimal import Decimal

from casewise.analysis import questions
from casewise.analysis.evidence import NOBODY, asked_for, selecting
from casewise.analysis.tables import ACCOUNTS, FIRST, LAST, analysis, narrowed
from casewise.db.scope import CaseScope, Record
from casewise.domain.facts import Row, Source, Table, Value, column
from casewise.domain.handles import NO_NUMBER, account_handle

FLOWS = [
    column("transfers", "transfers", "交易笔数", "Transfers"),
    column("received", "money", "收入合计", "Received"),
    column("paid", "money", "支出合计", "Paid"),
]
FIGURES = [*FLOWS, column("net", "money", "净收入", "Net received"), FIRST, LAST]
MONTH = column("month", "month", "月份", "Month")


def exact(amount: Decimal) -> str:
    return f"{amount:f}"


def by_flow(source: Source | None) -> dict[str, Source | None]:
    return {"received": narrowed(source, direction="in"), "paid": narrowed(source, direction="out")}


def sums(case: CaseScope, source: Source, by_month: bool = False) -> list[Record]:
    """For each own account and `key`, which is the other account or the month. Most money moved comes first."""
    sql, params = selecting(case, source)
    local = "(booked_at at time zone %(zone)s)"
    return case.rows(
        f"""
        select own, {f"to_char({local}, 'YYYY-MM')" if by_month else "other"} as key, count(*) as transfers,
               coalesce(sum(amount) filter (where amount > 0), 0) as received,
               coalesce(-sum(amount) filter (where amount < 0), 0) as paid, sum(amount) as net,
               (min(booked_at) at time zone %(zone)s)::date as first,
               (max(booked_at) at time zone %(zone)s)::date as last
        {sql} group by 1, 2 order by {"1, 2" if by_month else "sum(abs(amount)) desc, 1, 2"}
        """,
        **params | {"zone": case.timezone},
    )


@analysis
def totals(case: CaseScope, question: questions.TransferTotals, part: slice) -> Table:
    """A payment counts for both of its ends, and once for each where both statements show it."""
    asked, by_month = asked_for(case, question), question.by == "month"
    subjects = asked.owns or case.values("select distinct own from transfer where case_id = %(case_id)s") or [NOBODY]
    asked = asked.model_copy(update={"owns": subjects, "both_ends": True})
    found, rows = sums(case, asked, by_month), []
    for total in found[part]:
        key = total["key"]
        source = narrowed(asked, owns=[total["own"]], **{"months" if by_month else "others": [key]})
        cells: dict[str, Value] = {
            "personAccount": account_handle(total["own"]),
            "month": key if by_month else None,
            "otherAccount": None if by_month or key == NO_NUMBER else account_handle(key),
            "transfers": total["transfers"],
            "firstDate": total["first"].isoformat(),
            "lastDate": total["last"].isoformat(),
        }
        cells |= {name: exact(total[name]) for name in ("received", "paid", "net")}
        rows.append(Row(cells=cells, source=source, cell_sources={} if question.direction else by_flow(source)))
    # A direction leaves the other one uncounted, which must not read as zero.
    uncounted = {"in": ("paid", "net"), "out": ("received", "net"), None: ()}[question.direction]
    figures = [figure for figure in FIGURES if figure.name not in uncounted]
    return Table(
        columns=[*ACCOUNTS[:2], MONTH, *figures] if by_month else ACCOUNTS + figures, rows=rows, total=len(found)
    )
