"""The clue of a lead that an analyst made from records of their own choosing."""

from casewise.analysis import evidence
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError
from casewise.domain.facts import Source
from casewise.domain.handles import handles_in
from casewise.domain.phrases import Phrase
from casewise.domain.types import words
from casewise.infra.paging import PageRequest
from casewise.insight import pins
from casewise.insight.provenance import note_imports
from casewise.insight.report import Clue, Origin, Subjects

TYPE = words("分析员记录", "Analyst's own")
RECORDS = words("所选记录：{count:,} 条", "Chosen records: {count:,}")


def write(case: CaseScope, title: str, sources: list[Source]) -> Clue:
    """No signal grades it, so it is `low`. It rests on the parties of each source's first page of records."""
    last = case.last_import()
    pinned = [s.model_copy(update={"through": last if s.through is None else min(s.through, last)}) for s in sources]
    lines, origins, parties = [], [], set[str]()
    for source in pinned:
        found = evidence.records(case, source, PageRequest(limit=100))
        # A finding may rest on an absence too, such as no calls before some day.
        if not found.total:
            continue
        origins.append(Origin(fact="", source=source))
        lines.append(RECORDS.say(case.language).format(count=found.total))
        names = [column.name for column in found.columns if column.unit == "party"]
        parties |= handles_in(" ".join(str(row.cells.get(name)) for row in found.records for name in names))
    if not origins:
        raise CallerError(Phrase("leads.empty_source"))
    handles = pins.without_holders(parties)
    clue = Clue(
        id="C1",
        level="low",
        type=TYPE.say(case.language),
        title=title,
        subjects=Subjects(own="", other_name="", other_phone=""),
        evidence=lines,
        sources=origins,
        reason="",
        innocent="",
        next_actions=[],
        links=[],
        suggestion=False,
        kinds=[],
        pair="",
        parties=sorted(handles),
        imports=[],
        pins=pins.current(case, handles).model_copy(update={"thresholds": {}, "dates": []}),
    )
    note_imports(case, [clue], [])
    return clue
