"""The link chart: some parties, and every link among them.

Parties are chosen first and no link among them is cut, so a line that one period lacks has no records in that period.
"""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated

import numpy as np
from pydantic import Field

from casewise.analysis.funds.ledger import Ledger
from casewise.analysis.funds.passes import THROUGH_ACCOUNT
from casewise.analysis.links import KINDS, RELATIONS, Links, OfLinks, handle_of, nodes_of
from casewise.analysis.neighbours import Network, around
from casewise.db.parties import describe
from casewise.db.rollup.month_runs import Array
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Source
from casewise.domain.handles import Handle, Party
from casewise.domain.party_types import ACCOUNT
from casewise.domain.types import Model, Period
from casewise.records.kinds import record_kind

MOST_PARTIES = 300
Size = Annotated[int, Field(ge=1, le=MOST_PARTIES)]
Many = Annotated[list[Handle], Field(max_length=5000)]
PAYING = [at for at, kind in enumerate(KINDS) if any(measure.column.unit == "money" for measure in kind.measures)]


class ChartFilters(Network):
    limit: Size = Field(default=25, description="How many parties to draw around the centre")
    compared: Period | None = Field(default=None, description="A second period")
    fold_merchants: bool = True


class ChartQuestion(ChartFilters):
    """A handle stands for whoever holds it now. One that the case no longer has is passed over."""

    added: Many = Field(default=[], description="Drawn even if nothing links them")
    hidden: Many = []  # noqa: RUF012
    expanded: dict[Handle, Size] = Field(default={}, max_length=200, description="How many of each one's neighbours")
    placed: Many = Field(default=[], description="Only looked up, for `holders`")


class ChartNode(Model):
    id: str = Field(description="A handle. For folded merchants, a plus and their customer's handle")
    subject: bool = False
    merchants: int = Field(default=0, description="How many are folded into it")
    undrawn: int = Field(default=0, description="Neighbours that expanding would add")


class ChartFigure(Model):
    value: str
    source: Source | None


class ChartEdge(Model):
    source: str
    target: str
    via: str
    money: bool = Field(description="Its figures are sums paid by the source to the target. Otherwise, records")
    figures: list[ChartFigure | None] = Field(description="For each period. A relation's is its name")


class LinkChart(Model):
    nodes: list[ChartNode]
    edges: list[ChartEdge]
    parties: dict[str, Party]
    holders: dict[str, str] = Field(description="The node that each handle of the question stands for")
    total: int = Field(description="The parties that there are around the centre")


def _merchants(case: CaseScope) -> list[int]:
    ledger = Ledger(case, Period())
    holders = ledger.holders
    found = {*np.flatnonzero(ledger.merchants(THROUGH_ACCOUNT.least_part)).tolist()}
    found |= set(filter(holders.is_public, holders.names))
    return nodes_of(case, [ACCOUNT.handle(holder) for holder in found - holders.near_subjects])


def _ranked(periods: list[Links], folded: list[Array], centre: list[str]) -> list[int]:
    """The parties around the centre, in the order of their best link in either period."""
    ranks: dict[int, int] = {}
    for links, is_folded in zip(periods, folded, strict=True):
        at = around(links, centre)
        at = at[~is_folded[at]]
        nodes, first = np.unique(np.column_stack([links.own[at], links.other[at]]), return_index=True)
        for node, rank in zip(nodes.tolist(), first.tolist(), strict=True):
            ranks[node] = min(rank, ranks.get(node, rank))
    return sorted(ranks, key=ranks.__getitem__)


def _lines(via: str, row: Row, own: str, other: str) -> Iterator[tuple[tuple[str, str, str, bool], ChartFigure]]:
    """An arrow for each way that money went, or else one line for the records."""
    ends = min(own, other), max(own, other)
    if via == RELATIONS:
        yield (own, other, via, False), ChartFigure(value=str(row.cells["relation"]), source=None)
        return
    measures = record_kind(via).measures
    sums = [m for m in measures if m.column.unit == "money" and Decimal(str(row.cells[m.column.name]))]
    for measure in sums:
        payer, payee = (own, other) if measure.narrowing["direction"] == "out" else (other, own)
        name = measure.column.name
        yield (payer, payee, via, True), ChartFigure(value=str(row.cells[name]), source=row.source_of(name))
    if not sums:
        records = sum(int(row.cells[m.column.name] or 0) for m in measures if m.column.unit != "money")
        yield (*ends, via, False), ChartFigure(value=str(records), source=row.source)


def _rows(links: Links, shown: list[int], groups: dict[int, list[int]]) -> Iterator[tuple[str, Row, str, str]]:
    for link in np.flatnonzero(np.isin(links.own, shown) & np.isin(links.other, shown)).tolist():
        yield links.via(link), links.row(link), handle_of(int(links.own[link])), handle_of(int(links.other[link]))
    for customer, its in groups.items():
        yield links.via(its[0]), links.together(its), handle_of(customer), f"+{handle_of(customer)}"


def link_chart(case: CaseScope, question: ChartQuestion) -> LinkChart:
    asked = describe(case, [*question.parties, *question.added, *question.hidden, *question.expanded, *question.placed])
    node_of = dict(zip(asked, nodes_of(case, list(asked)), strict=True))
    periods = [
        Links(case, OfLinks(start_date=period.start_date, end_date=period.end_date, via=question.via))
        for period in filter(None, [question, question.compared])
    ]
    paying = [np.isin(links.means, PAYING) for links in periods]
    merchants = _merchants(case) if question.fold_merchants and any(map(np.any, paying)) else []
    pinned = {node_of[handle] for handle in (*question.parties, *question.added, *question.expanded) if handle in asked}
    merchants = [node for node in merchants if node not in pinned]
    folded = [pays & np.isin(links.other, merchants) for links, pays in zip(periods, paying, strict=True)]

    centre = [handle for handle in question.parties if handle in asked]
    ranked = _ranked(periods, folded, centre) if centre or not question.parties else []
    chosen = pinned | set(ranked[: question.limit])
    for handle, size in question.expanded.items():
        if handle in asked:
            chosen |= set([node for node in _ranked(periods, folded, [handle]) if node not in chosen][:size])
    hidden = {node_of[handle] for handle in question.hidden if handle in asked}
    shown = sorted(chosen - hidden)

    edges: dict[tuple[str, str, str, bool], list[ChartFigure | None]] = defaultdict(lambda: [None] * len(periods))
    shops: dict[int, set[int]] = defaultdict(set)
    beyond: dict[int, set[int]] = defaultdict(set)
    subjects: set[int] = set()
    for period, (links, is_folded) in enumerate(zip(periods, folded, strict=True)):
        subjects.update(np.unique(links.own[links.means < len(KINDS)]).tolist())
        groups: dict[int, list[int]] = defaultdict(list)
        for near, far in ((links.own, links.other), (links.other, links.own)):
            for link in np.flatnonzero(np.isin(near, shown) & ~np.isin(far, list(chosen | hidden))).tolist():
                in_group = is_folded[link] and far is links.other
                (shops if in_group else beyond)[int(near[link])].add(int(far[link]))
                if in_group:
                    groups[int(near[link])].append(link)
        for via, row, own, other in _rows(links, shown, groups):
            for key, figure in _lines(via, row, own, other):
                # Both sides' files may show the same records. The fuller one is drawn, and the two are never added.
                rival = edges[key][period]
                if rival is None or Decimal(figure.value) > Decimal(rival.value):
                    edges[key][period] = figure

    nodes = [ChartNode(id=handle_of(node), subject=node in subjects, undrawn=len(beyond[node])) for node in shown]
    return LinkChart(
        nodes=nodes + [ChartNode(id=f"+{handle_of(node)}", merchants=len(its)) for node, its in shops.items()],
        edges=[
            ChartEdge(source=a, target=b, via=via, money=money, figures=its)
            for (a, b, via, money), its in edges.items()
        ],
        parties=describe(case, map(handle_of, chosen | hidden)),
        holders={handle: handle_of(node) for handle, node in node_of.items()},
        total=len(ranked),
    )
