"""The contacts that several subjects share."""

from typing import Annotated

import numpy as np
from pydantic import Field

from casewise.analysis.contacts import LEFT_OUT, between_people, counted_row
from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.questions import OfSubjects, labelled
from casewise.analysis.tables import (
    CALLS,
    CONTACT,
    SUBJECT,
    TAG,
    TEXTS,
    listed,
    source_in,
)
from casewise.db.rollup.month_runs import group_starts, pair_key
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table, Value, tally
from casewise.domain.handles import phone_handle
from casewise.domain.party_types import PHONE
from casewise.domain.types import words

COLUMNS = [
    *CONTACT,
    TAG,
    tally("subjects", "subjects", "有联系的对象数", "Subjects in contact"),
    *SUBJECT,
    CALLS,
    TEXTS,
]


class Question(OfSubjects):
    min_subjects: Annotated[int, labelled("至少几名对象", "Fewest subjects")] = Field(default=2, ge=2, le=10_000)


@analysis(
    "calls/common",
    label=words("共同联系人", "Shared contacts"),
    about=words("多个调查对象的共同联系人。", "Contacts that several subjects share."),
    group="call",
    columns=COLUMNS,
    tool=AsTool("stat_call_common_contacts"),
    own_page=True,
    party_types=[PHONE],
)
def common_contacts(case: CaseScope, question: Question, part: slice) -> Table:
    """Counts people: two numbers of one subject share nothing, and a contact may use a number for each subject."""
    totals, person = between_people(case, question)
    totals = totals.where(np.argsort(pair_key(person[totals.other], person[totals.own])))
    contact, subject = person[totals.other], person[totals.own]
    starts = group_starts(contact)
    ends = np.append(starts[1:], len(contact))
    subjects = np.diff(group_starts(contact, subject).searchsorted(np.append(starts, len(contact))))
    calls, texts = np.add.reduceat(totals.calls, starts), np.add.reduceat(totals.texts, starts)
    order = np.lexsort((-texts, -calls, -subjects))
    order = order[subjects[order] >= question.min_subjects]
    rows = []
    for i in order[part].tolist():
        owns, others = (sorted(set(side[starts[i] : ends[i]].tolist())) for side in (totals.own, totals.other))
        cells: dict[str, Value] = {
            "otherPhone": listed(phone_handle, others),
            "subjects": int(subjects[i]),
            "personPhone": listed(phone_handle, owns),
            "calls": int(calls[i]),
            "texts": int(texts[i]),
        }
        rows.append(counted_row(cells, source_in(question, owns=owns, others=others)))
    return Table(columns=COLUMNS, rows=rows, total=len(order), note=LEFT_OUT.say(case.language))
