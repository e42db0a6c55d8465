"""The clues of all of a case's stored reports."""

from datetime import datetime

from pydantic import Field

from casewise.db.scope import CaseScope
from casewise.domain.types import Id, Level
from casewise.infra.paging import Page, PageRequest
from casewise.insight import leads
from casewise.insight.report import Clue


class StoredClue(Clue):
    session_id: Id
    message_id: Id
    create_at: datetime
    source_withdrawn: bool = Field(description="An import that it cited has been undone")
    predates: bool = Field(description="Files were imported after its analysis")


def clues(case: CaseScope, level: Level | None, session_id: int | None, page: PageRequest) -> Page[StoredClue]:
    """Newest first. `lead` is as it stands now, not as it stood when the report was written."""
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
        f"""
        select clue, m.session_id, m.id as message_id, m.create_at, {leads.withdrawn("clue")} as source_withdrawn,
               (m.output_json -> 'through')::int < %(last)s as predates
        from unnest(%(ids)s::bigint[], %(places)s::int[]) with ordinality as w (id, place, n)
        join agent_insight_message m on m.case_id = %(case_id)s and m.id = w.id
        cross join lateral (select m.output_json -> 'clues' -> w.place as clue offset 0) as c
        order by w.n
        """,
        ids=[message_id for message_id, _ in wanted],
        places=[at for _, at in wanted],
        last=case.last_import(),
    )
    marks = {pair: mark for pair, (mark, _) in leads.standing(case).items()}
    found = [StoredClue.model_validate(row["clue"] | row | {"lead": marks.get(row["clue"]["pair"])}) for row in rows]
    return Page.of(found, len(places), page)
