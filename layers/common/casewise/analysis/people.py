"""Whose records the case holds, and what it knows of a person."""

import numpy as np

from casewise.analysis import money, questions
from casewise.analysis.tables import ACCOUNTS, SUBJECT, TAG, TAGS, analysis, known
from casewise.db.parties import accounts_of, describe, phones_of
from casewise.db.rollup import blocks
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Source, Table, column
from casewise.domain.handles import account_handle, number_in, phone_handle
from casewise.domain.months import month_text, parse_month, stretches_text
from casewise.domain.types import Model, words
from casewise.infra.paging import Page, PageRequest

OWN_RECORDS = column("ownRecords", "count", "本方记录", "Own records")
COVERAGE = [
    *SUBJECT,
    ACCOUNTS[1],
    column("months", "months", "有记录的月数", "Months with records"),
    column("firstMonth", "month", "起始月份", "First month"),
    column("lastMonth", "month", "结束月份", "Last month"),
    column("covered", "label", "有记录的月份", "Months covered"),
]
HOLDINGS = [
    column("person", "party", "人员", "Person"),
    column("holds", "party", "号码或账号", "Number or account"),
    TAG,
    OWN_RECORDS,
    column("asOther", "count", "作为对方的记录", "Records as the other side"),
    column("seenBy", "count", "出现在几个本方号码或账号中", "Own numbers or accounts that show it"),
]
HOLDS_NOTHING = words("本案没有 {} 的号码或账号。", "The case has no number or account of {}.")


class Subject(Model):
    handle: str
    number: str
    name: str | None
    person: str | None
    months: list[str]


def subjects(case: CaseScope, page: PageRequest) -> Page[Subject]:
    with case.transaction(snapshot=True) as tx:
        covered = blocks.load_coverage(tx)
        owns = sorted(covered)[questions.part_of(page)]
        parties = describe(tx, map(phone_handle, owns))
    found = [
        Subject(**vars(parties[phone_handle(own)]), months=[month_text(month) for month in covered[own]])
        for own in owns
    ]
    return Page.of(found, len(covered), page)


@analysis
def coverage(case: CaseScope, question: questions.Everything, part: slice) -> Table:
    statements: dict[int, list[int]] = {}
    for total in money.sums(case, Source(records="transfers"), by_month=True):
        statements.setdefault(total["own"], []).append(parse_month(total["key"]))
    held = [(True, *entry) for entry in sorted(blocks.load_coverage(case).items())]
    held += [(False, *entry) for entry in statements.items()]
    rows = [
        Row(
            cells={
                "personPhone": phone_handle(own) if is_phone else None,
                "personAccount": None if is_phone else account_handle(own),
                "months": len(months),
                "firstMonth": month_text(months[0]),
                "lastMonth": month_text(months[-1]),
                "covered": stretches_text(months),
            },
            source=Source(records="calls" if is_phone else "transfers", owns=[own]),
        )
        for is_phone, own, months in held[part]
    ]
    return Table(columns=COVERAGE, rows=rows, total=len(held))


@analysis
def holdings(case: CaseScope, question: questions.People, part: slice) -> Table:
    """A number or account stands for its holder, so asking about one finds the others."""
    parties = known(case, question.parties)
    holders = list(dict.fromkeys(parties[handle].person or handle for handle in question.parties))
    held = [phone_handle(no) for no in phones_of(case, [handle for handle in holders if handle[1] != "A"])]
    held += [account_handle(no) for no in accounts_of(case, [handle for handle in holders if handle[1] != "N"])]
    parties = describe(case, held)
    calls = blocks.load_calls(case)
    transfers = [
        (total["own"], total["key"], total["transfers"]) for total in money.sums(case, Source(records="transfers"))
    ]
    records = {
        "N": (calls.own, calls.other, np.ones(len(calls), np.int8)),
        "A": tuple(np.array(transfers, np.int64).reshape(-1, 3).T),
    }
    rows = []
    for handle in sorted(held, key=lambda handle: holders.index(parties[handle].person or handle))[part]:
        party, no, (own, other, count) = parties[handle], number_in(handle), records[handle[1]]
        kind = "calls" if handle[1] == "N" else "transfers"
        as_other = Source.model_validate({"records": kind, "others": [no]})
        as_own = Source.model_validate({"records": kind, "owns": [no]})
        cells = {
            "person": party.person,
            "holds": handle,
            "tag": party.tag and TAGS[party.tag].say(case.language),
            "ownRecords": int(count[own == no].sum()),
            "asOther": int(count[other == no].sum()),
            "seenBy": len(np.unique(own[other == no])),
        }
        by_cell = {"ownRecords": as_own, "asOther": as_other, "seenBy": as_other}
        rows.append(Row(cells=cells, source=as_own if cells["ownRecords"] else as_other, cell_sources=by_cell))
    idle = [holder for holder in holders if holder not in {*held, *(party.person for party in parties.values())}]
    note = HOLDS_NOTHING.say(case.language).format(" ".join(idle)) if idle else None
    return Table(columns=HOLDINGS, rows=rows, total=len(held), note=note)
