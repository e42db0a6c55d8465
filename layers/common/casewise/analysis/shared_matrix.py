"""How many contacts every two subjects share."""

from itertools import combinations

import numpy as np

from casewise.analysis.contacts import LEFT_OUT, between_people
from casewise.analysis.declaration import analysis
from casewise.analysis.questions import (
    OfSubjects,
)
from casewise.analysis.tables import (
    CONTACT,
    SUBJECT,
    listed,
    source_in,
)
from casewise.db.rollup.arrays import distinct
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Table, column
from casewise.domain.handles import phone_handle
from casewise.domain.party_types import PHONE
from casewise.domain.types import words

COLUMNS = [*SUBJECT, *CONTACT, column("shared", "contacts", "共同联系人", "Shared contacts")]
MATRIX_SUBJECTS = 50
BUSIEST = words(
    f"仅比较联系人最多的 {MATRIX_SUBJECTS} 名对象。",
    f"Only the {MATRIX_SUBJECTS} subjects with most contacts are compared.",
)


@analysis(
    "calls/matrix",
    label=words("共同联系人矩阵", "Matrix of shared contacts"),
    about=words("每两名调查对象有多少共同联系人。", "How many contacts every two subjects share."),
    group="call",
    columns=COLUMNS,
    own_page=True,
    party_types=[PHONE],
)
def shared_matrix(case: CaseScope, question: OfSubjects, part: slice) -> Table:
    """One row for every two subjects, also where they share nobody."""
    totals, person = between_people(case, question)
    subjects, sizes = np.unique(person[totals.own], return_counts=True)
    compared = sorted(subjects[np.argsort(-sizes, kind="stable")[:MATRIX_SUBJECTS]].tolist())
    totals = totals.where(np.isin(person[totals.own], compared))
    pairs = {subject: totals.where(person[totals.own] == subject) for subject in compared}
    owns = {subject: distinct(theirs.own).tolist() for subject, theirs in pairs.items()}
    phones = {subject: set(theirs.other.tolist()) for subject, theirs in pairs.items()}
    contacts = {subject: set(person[theirs.other].tolist()) for subject, theirs in pairs.items()}
    holder = dict(zip(totals.other.tolist(), person[totals.other].tolist(), strict=True))
    ranked = sorted(combinations(compared, 2), key=lambda two: -len(contacts[two[0]] & contacts[two[1]]))
    rows = []
    for a, b in ranked[part]:
        shared = contacts[a] & contacts[b]
        others = sorted(phone for phone in phones[a] | phones[b] if holder[phone] in shared) if shared else []
        rows.append(
            Row(
                cells={
                    "personPhone": listed(phone_handle, owns[a]),
                    "otherPhone": listed(phone_handle, owns[b]),
                    "shared": len(shared),
                },
                source=source_in(question, owns=owns[a] + owns[b], others=others) if shared else None,
            )
        )
    notes = [LEFT_OUT, BUSIEST] if len(subjects) > MATRIX_SUBJECTS else [LEFT_OUT]
    return Table(columns=COLUMNS, rows=rows, total=len(ranked), note=" ".join(n.say(case.language) for n in notes))
