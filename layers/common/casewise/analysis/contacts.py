"""Whom subjects are in contact with: the most, in common, newly and no longer."""

from datetime import timedelta
from itertools import combinations

import numpy as np

from casewise.analysis import questions
from casewise.analysis.directory import Directory
from casewise.analysis.tables import (
    CALLS,
    CONTACT,
    FIRST,
    LAST,
    SUBJECT,
    TAG,
    TEXTS,
    analysis,
    listed,
    narrowed,
    share,
    source_in,
)
from casewise.analysis.traffic import calls_of, chosen, day_text
from casewise.db.rollup import blocks
from casewise.db.rollup.arrays import distinct
from casewise.db.rollup.month_runs import Array, group_starts, pair_key
from casewise.db.rollup.pair_totals import PairTotals, pair_totals
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Source, Table, Value, column
from casewise.domain.handles import phone_handle
from casewise.domain.types import Period, words

TOP = [
    *SUBJECT, *CONTACT, TAG, CALLS,
    column("share", "percent", "占本方通话", "Share of the subject's calls"),
    column("outgoing", "calls", "主叫", "Outgoing"),
    column("incoming", "calls", "被叫", "Incoming"),
    column("seconds", "seconds", "通话总时长", "Total duration"),
    TEXTS, FIRST, LAST,
]  # fmt: skip
COMMON = [*CONTACT, TAG, column("subjects", "count", "有联系的对象数", "Subjects in contact"), *SUBJECT, CALLS, TEXTS]
MATRIX = [*SUBJECT, *CONTACT, column("shared", "contacts", "共同联系人", "Shared contacts")]
CHANGES = [
    *SUBJECT, *CONTACT, TAG,
    column("change", "label", "变化", "Change"),
    CALLS, TEXTS, FIRST, LAST,
    column("quietDays", "days", "本方有记录而无此联系人的天数", "Days with records but not this contact"),
]  # fmt: skip
CHANGE = {"new": words("新出现", "new"), "vanished": words("消失", "vanished")}
MATRIX_SUBJECTS = 50
LEFT_OUT = words("不含服务号码和未知号码。", "Service numbers and the unknown number are left out.")
BUSIEST = words(
    f"仅比较联系人最多的 {MATRIX_SUBJECTS} 名对象。",
    f"Only the {MATRIX_SUBJECTS} subjects with most contacts are compared.",
)


def _counted(cells: dict[str, Value], source: Source | None, **more: Source | None) -> Row:
    by_kind = {"calls": narrowed(source, kind="call"), "texts": narrowed(source, kind="text")}
    return Row(cells=cells, source=source, cell_sources=by_kind | more)


def _pair(totals: PairTotals, i: int, period: Period) -> Row:
    own, other = int(totals.own[i]), int(totals.other[i])
    cells: dict[str, Value] = {
        "personPhone": phone_handle(own),
        "otherPhone": phone_handle(other),
        "calls": int(totals.calls[i]),
        "texts": int(totals.texts[i]),
        "firstDate": day_text(totals.first[i]),
        "lastDate": day_text(totals.last[i]),
    }
    return _counted(cells, source_in(period, owns=[own], others=[other]))


@analysis
def top_contacts(case: CaseScope, question: questions.OfPairs, part: slice) -> Table:
    totals = pair_totals(calls_of(case, question))
    of_own = np.bincount(totals.own, totals.calls)
    if (others := chosen(case, question.others)) is not None:
        totals = totals.where(np.isin(totals.other, others))
    rows = []
    for i in np.lexsort((-totals.texts, -totals.calls))[part].tolist():
        row = _pair(totals, i, question)
        calls, outgoing, incoming = int(totals.calls[i]), int(totals.outgoing[i]), int(totals.incoming[i])
        row.cells["share"] = share(calls, int(of_own[totals.own[i]]))
        # A file without directions or durations must not read as zero of them.
        if outgoing or incoming or not calls:
            row.cells |= {"outgoing": outgoing, "incoming": incoming}
        if totals.timed[i] or not calls:
            row.cells["seconds"] = int(totals.seconds[i])
        voice = row.cell_sources["calls"]
        row.cell_sources |= {
            "share": voice,
            "seconds": voice,
            "outgoing": narrowed(voice, direction="out"),
            "incoming": narrowed(voice, direction="in"),
        }
        rows.append(row)
    return Table(columns=TOP, rows=rows, total=len(totals.own))


def _between_people(case: CaseScope, question: questions.OfSubjects) -> tuple[PairTotals, Array]:
    """The pairs that join two people, and for each phone the one that stands for its person."""
    totals, directory = pair_totals(calls_of(case, question)), Directory(case)
    person = directory.leader
    return totals.where(~directory.impersonal[totals.other] & (person[totals.own] != person[totals.other])), person


@analysis
def common_contacts(case: CaseScope, question: questions.CommonContacts, part: slice) -> Table:
    """Counts people: two numbers of one subject share nothing, and a contact may use a number for each subject."""
    totals, person = _between_people(case, question)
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
        rows.append(_counted(cells, source_in(question, owns=owns, others=others)))
    return Table(columns=COMMON, rows=rows, total=len(order), note=LEFT_OUT.say(case.language))


@analysis
def shared_matrix(case: CaseScope, question: questions.OfSubjects, part: slice) -> Table:
    """One row for every two subjects, also where they share nobody."""
    totals, person = _between_people(case, question)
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
    return Table(columns=MATRIX, rows=rows, total=len(ranked), note=" ".join(n.say(case.language) for n in notes))


@analysis
def changes(case: CaseScope, question: questions.Changes, part: slice) -> Table:
    """Absence counts only on days when the subject has other records, so the ends and gaps of a log change nothing.

    The period selects when the change happened. What came before and after it is read from the whole log.
    """
    records = blocks.load_calls(case, chosen(case, question.subjects))
    totals = pair_totals(records)
    totals = totals.where(
        (totals.calls + totals.texts >= question.min_records) & ~Directory(case).impersonal[totals.other]
    )
    shift = 1 << 30  # Keeps days before 1970 positive.
    active = distinct(pair_key(records.own, records.local // blocks.DAY + shift))
    own_start, own_end = active.searchsorted(totals.own << 32), active.searchsorted(totals.own + 1 << 32)
    days = np.stack([totals.first, totals.last])
    first, last = active.searchsorted(pair_key(totals.own, days + shift))
    quiet = np.stack([first - own_start, own_end - last - 1])
    found = quiet >= question.quiet_days
    found &= np.array([[question.change in (None, name)] for name in CHANGE])
    if question.start_date:
        found &= days >= (question.start_date - blocks.EPOCH).days
    if question.end_date:
        found &= days <= (question.end_date - blocks.EPOCH).days
    sides, at = np.nonzero(found)
    rows = []
    for n in np.lexsort((at, -quiet[sides, at], -(totals.calls + totals.texts)[at]))[part].tolist():
        side, i = int(sides[n]), int(at[n])
        row, day = _pair(totals, i, Period()), blocks.EPOCH + timedelta(days=int(days[side, i]))
        row.cells |= {"change": list(CHANGE.values())[side].say(case.language), "quietDays": int(quiet[side, i])}
        without = Period(start_date=day + timedelta(days=1)) if side else Period(end_date=day - timedelta(days=1))
        row.cell_sources["quietDays"] = source_in(without, owns=[int(totals.own[i])])
        rows.append(row)
    return Table(columns=CHANGES, rows=rows, total=len(at), note=LEFT_OUT.say(case.language))
