"""Every two numbers that were in one handset, a phone that was only handed down included."""

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.questions import OfSubjects
from casewise.analysis.tables import CONTACT, SUBJECT
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.party_types import PHONE
from casewise.domain.types import Period, words
from casewise.signals.handsets import Handsets
from casewise.signals.kinds.shared_handset import COLUMNS, ROLES, cells_of, parties_of
from casewise.signals.tables.rows import phones_asked, row_of

SHOWN = [*SUBJECT, *CONTACT, ROLES[1].column, *COLUMNS]
NO_HANDSETS = words("这些话单没有记录手机串号。", "These call records name no handset.")


@analysis(
    "calls/handsets",
    label=words("共用终端", "Shared handsets"),
    about=words(
        "用过同一部手机的号码。交替一次的是转让或换号。",
        "Numbers that were in one handset. One turn is a phone handed down or a new card.",
    ),
    group="call",
    columns=SHOWN,
    tool=AsTool("find_shared_handsets"),
    party_types=[PHONE],
)
def shared_handsets(case: CaseScope, question: OfSubjects, part: slice) -> Table:
    handsets = Handsets(case, Period(start_date=question.start_date, end_date=question.end_date))
    asked = phones_asked(case, question.subjects)
    found = [one for one in handsets.sharings() if asked is None or asked & {one.earlier.phone, one.later.phone}]
    found.sort(key=lambda sharing: -sharing.turns)
    rows = [row_of(ROLES, parties_of(one.earlier, one.later), cells_of(handsets, [one])) for one in found[part]]
    note = None if handsets.uses else NO_HANDSETS.say(case.language)
    return Table(columns=SHOWN, rows=rows, total=len(found), note=note)
