"""Who passes calls on, whether or not chance explains it."""

from typing import Annotated

from pydantic import Field

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.questions import Handles, labelled
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.party_types import PHONE
from casewise.domain.types import Period, words
from casewise.signals.kinds.call_chain import COLUMNS, ROLES, cells_of
from casewise.signals.relays import Relays
from casewise.signals.tables.rows import phones_asked, records_of, row_of

SHOWN = [*(role.column for role in ROLES), *COLUMNS]


class Question(Period):
    parties: Annotated[Handles, labelled("任一方", "Any of the three")] = Field(default=[])
    minutes: Annotated[int, labelled("几分钟内", "Within minutes")] = Field(default=10, ge=1, le=120)
    min_relays: Annotated[int, labelled("至少几次", "Fewest relays")] = Field(default=3, ge=1, le=10_000)


@analysis(
    "calls/relays",
    label=words("接力通话", "Call chains"),
    about=words(
        "甲打给乙，乙随即打给丙。超出偶然最多的在前。",
        "A calls B, and B calls C within minutes. Those furthest above chance come first.",
    ),
    group="call",
    columns=SHOWN,
    tool=AsTool("find_call_chains", rows=10),
    party_types=[PHONE],
)
def relays(case: CaseScope, question: Question, part: slice) -> Table:
    records, asked = records_of(case, question), phones_asked(case, question.parties)
    found = Relays(records.every_call, records.directory, question.minutes * 60)
    chains = found.chains(question.min_relays, asked)
    chains.sort(key=lambda chain: (chain.expected - len(chain.calls_in), chain.middle, chain.first, chain.last))
    rows = [row_of(ROLES, parties, cells) for parties, cells in cells_of(records, found, chains[part])]
    return Table(columns=SHOWN, rows=rows, total=len(chains))
