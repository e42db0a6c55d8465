"""The case as a graph. A node is a person, or a number or account that nobody is known to hold.

A link is what one node's own records say of another, by one means. Two subjects can so have a link each way, and
nothing is ever added across the two. Service numbers and the unknown number have no links.
"""

from decimal import MAX_PREC, Decimal, localcontext
from typing import Any

import numpy as np

from casewise.analysis import money, questions
from casewise.analysis.directory import Directory
from casewise.analysis.tables import CALLS, FIRST, LAST, TEXTS, known, narrowed, source_in
from casewise.analysis.traffic import day_text
from casewise.db.rollup import blocks
from casewise.db.rollup.month_runs import Array, group_starts, pair_key
from casewise.db.rollup.pair_totals import pair_totals
from casewise.db.scope import CaseScope
from casewise.domain.categories import relation_category
from casewise.domain.facts import Row, Source, Value, column
from casewise.domain.free_text import SEPARATOR, text_column
from casewise.domain.handles import NO_NUMBER, number_in
from casewise.domain.types import Words, words

LETTERS = "PNA"
BY_CALLS, BY_TRANSFERS, BY_RELATIONS = range(3)
VIA: dict[questions.Via, Words] = {
    "calls": words("通联", "calls"),
    "transfers": words("转账", "transfers"),
    "relations": words("已知关系", "relations"),
}
COLUMNS = [
    column("subject", "party", "记录所属", "Whose records"),
    column("other", "party", "对方", "Linked to"),
    column("via", "label", "途径", "Via"),
    CALLS, TEXTS, *money.FLOWS,
    text_column("relation", "关系", "Relation", category=relation_category),
    FIRST, LAST,
]  # fmt: skip


def handle_of(node: int) -> str:
    return f"[{LETTERS[node % 3]}{node // 3}]"


def nodes_of(case: CaseScope, handles: list[str]) -> list[int]:
    parties = known(case, handles)
    holders = [parties[handle].person or handle for handle in handles]
    return [number_in(handle) * 3 + LETTERS.index(handle[1]) for handle in holders]


def _nodes(holder: Array, letter: str) -> Array:
    """The node of each phone or account, from its person or 0."""
    return np.where(holder, holder.astype(np.int64) * 3, np.arange(len(holder)) * 3 + LETTERS.index(letter))


def _account_holders(case: CaseScope) -> Array:
    found = case.rows(
        "select array_agg(no) as nos, array_agg(coalesce(person_no, 0)) as people"
        " from account where case_id = %(case_id)s"
    )[0]
    holder = np.zeros(max(found["nos"] or [0]) + 1, np.int64)
    holder[found["nos"] or []] = found["people"] or []
    return holder


class Links:
    """Link `i` runs from `own[i]` to `other[i]`, and `weight[i]` records stand behind it."""

    def __init__(self, case: CaseScope, question: questions.Links) -> None:
        self.case, self.period = case, question
        via, period = question.via or list(VIA), question.model_dump(include={"start_date", "end_date"})
        calls = pair_totals(
            blocks.load_calls(case, None if "calls" in via else [], question.start_date, question.end_date)
        )
        directory = Directory(case)
        self.calls = calls.where(~directory.impersonal[calls.own] & ~directory.impersonal[calls.other])
        transfers = money.sums(case, Source(records="transfers", **period)) if "transfers" in via else []
        self.transfers = [total for total in transfers if total["key"] != NO_NUMBER]
        self.relations = case.rows(
            "select distinct person_no, other_no, label from relation where case_id = %(case_id)s and %(wanted)s"
            " order by 1, 2, 3",
            wanted="relations" in via,
        )
        phones, accounts = _nodes(directory.person, "N"), _nodes(_account_holders(case), "A")
        by_means: list[Any] = [
            np.column_stack([phones[self.calls.own], phones[self.calls.other], self.calls.calls + self.calls.texts]),
            [(accounts[total["own"]], accounts[total["key"]], total["transfers"]) for total in self.transfers],
            [(tie["person_no"] * 3, tie["other_no"] * 3, 1) for tie in self.relations],
        ]
        own, other, weight = np.concatenate([np.array(part, np.int64).reshape(-1, 3) for part in by_means]).T
        means = np.repeat(np.arange(3), [len(part) for part in by_means])
        index = np.concatenate([np.arange(len(part)) for part in by_means])
        services = case.values("select no * 3 from person where case_id = %(case_id)s and tag = 'service'")
        at = np.flatnonzero((own != other) & ~np.isin(own, services) & ~np.isin(other, services))
        at = at[np.lexsort((means[at], pair_key(own[at], other[at])))]
        starts = group_starts(own[at], other[at], means[at])
        self.own, self.other, self.means = own[at[starts]], other[at[starts]], means[at[starts]]
        self.weight = np.add.reduceat(weight[at], starts)
        self._index, self._starts = index[at], np.append(starts, len(at))

    def row(self, link: int) -> Row:
        behind, means = self._index[self._starts[link] : self._starts[link + 1]], int(self.means[link])
        row = (self._calls, self._transfers, self._relations)[means](behind)
        row.cells |= {
            "subject": handle_of(int(self.own[link])),
            "other": handle_of(int(self.other[link])),
            "via": list(VIA.values())[means].say(self.case.language),
        }
        return row

    def _calls(self, behind: Array) -> Row:
        pairs = self.calls.where(behind)
        source = source_in(self.period, owns=np.unique(pairs.own).tolist(), others=np.unique(pairs.other).tolist())
        return Row(
            cells={
                "calls": int(pairs.calls.sum()),
                "texts": int(pairs.texts.sum()),
                "firstDate": day_text(pairs.first.min()),
                "lastDate": day_text(pairs.last.max()),
            },
            source=source,
            cell_sources={"calls": narrowed(source, kind="call"), "texts": narrowed(source, kind="text")},
        )

    def _transfers(self, behind: Array) -> Row:
        totals = [self.transfers[i] for i in behind]
        owns, others = (sorted({total[side] for total in totals}) for side in ("own", "key"))
        source = source_in(self.period, records="transfers", owns=owns, others=others)
        cells: dict[str, Value] = {
            "transfers": sum(total["transfers"] for total in totals),
            "firstDate": min(total["first"] for total in totals).isoformat(),
            "lastDate": max(total["last"] for total in totals).isoformat(),
        }
        with localcontext(prec=MAX_PREC):
            cells |= {
                name: money.exact(sum((total[name] for total in totals), Decimal())) for name in ("received", "paid")
            }
        return Row(cells=cells, source=source, cell_sources=money.by_flow(source))

    def _relations(self, behind: Array) -> Row:
        return Row(cells={"relation": SEPARATOR.join(self.relations[i]["label"] for i in behind)})
