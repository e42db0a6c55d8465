"""The clues of all of a case's stored reports."""

from datetime import datetime

from pydantic import Field

from casewise.db.scope import CaseScope
from casewise.domain.types import Id, Level
from casewise.infra.paging import Page, PageRequest
from casewise.insight import stale
from casewise.insight.decisions import Decisions
from casewise.insight.report import Clue


class StoredClue(Clue):
    session_id: Id
    message_id: Id
    create_at: datetime
    source_withdrawn: bool = Field(default=False, description="An import that it cited has been undone")
    kept: bool = Field(description="Its lead was kept from this very clue, and so has its evidence")
    predates: bool = Field(description="Files were imported after its analysis")


def clues(case: CaseScope, level: Level | None, session_id: int | None, page: PageRequest) -> Page[StoredClue]:
    """Newest first. `lead` and `stale` are as they stand now, not as they stood when the report was written."""
    reports = case.rows(
        """
        select id, clue_levels from agent_insight_message
        where case_id = %(case_id)s and output_json is not null and session_id = coalesce(%(session)s, session_id)
        order by create_at desc, id
        """,
        session=session_id,
    )
    # Counted from the levels alone, so that only the reports on this page are read.
    places = [(row["id"], at) for row in reports for at, its in enumerate(row["clue_levels"]) if level in (None, its)]
    wanted = places[page.offset : page.offset + page.size]
    rows = case.rows(
        """
        select clue, m.session_id, m.id as message_id, m.create_at,
               (m.output_json -> 'through')::int < %(last)s as predates,
               exists (
                   select from lead l
                   where l.case_id = %(case_id)s and l.message_id = m.id and l.clue ->> 'id' = c.clue ->> 'id'
               ) as kept
        from unnest(%(ids)s::bigint[], %(places)s::int[]) with ordinality as w (id, place, n)
        join agent_insight_message m on m.case_id = %(case_id)s and m.id = w.id
        cross join lateral (select m.output_json -> 'clues' -> w.place as clue offset 0) as c
        order by w.n
        """,
        ids=[message_id for message_id, _ in wanted],
        places=[at for _, at in wanted],
        last=case.last_import(),
    )
    found = [StoredClue.model_validate(row["clue"] | row) for row in rows]
    bring_up_to_date(case, [(clue, clue.message_id) for clue in found])
    for clue in found:
        clue.source_withdrawn = "import" in clue.stale_reasons
    return Page.of(found, len(places), page)


def bring_up_to_date(case: CaseScope, stored: list[tuple[Clue, int]]) -> None:
    """Sets today's `lead` and `stale` on clues, each given with its report's message."""
    decisions = Decisions(case, (party for clue, _ in stored for party in clue.parties))
    for clue, message_id in stored:
        clue.lead = decisions.mark(clue, message_id)
    stale.mark(case, [clue for clue, _ in stored])
