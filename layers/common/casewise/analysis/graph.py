"""Neighbours and paths."""

from collections import Counter
from heapq import nlargest

import numpy as np

from casewise.analysis import questions
from casewise.analysis.links import BY_RELATIONS, COLUMNS, Links, nodes_of
from casewise.analysis.tables import analysis
from casewise.db.rollup.arrays import distinct
from casewise.db.rollup.month_runs import Array, pair_key
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError
from casewise.domain.facts import Table, column
from casewise.domain.phrases import Phrase
from casewise.domain.types import words

MOST_PATHS = 10_000
PATH = [column("path", "count", "路径", "Path"), column("step", "count", "第几步", "Step"), *COLUMNS]
AS_RECORDED = words(
    "每行只依据“记录所属”一方的记录，双方的行不可相加。不含服务号码和未知号码。",
    "Each row reads one side's records, so two sides' rows must not be added."
    " Service numbers and the unknown number are left out.",
)
SHORTEST = words(
    "仅列最短路径，每步取记录最多的一条联系。路径不表示先后或知情。",
    "Shortest paths only, each step by its link with most records. A path implies neither order nor knowledge.",
)
NO_PATH = words(
    "在所给步数内没有路径。路径不经过服务号码和未知号码。",
    "There is no path within the steps allowed. Paths never pass through service numbers or the unknown number.",
)


@analysis
def neighbours(case: CaseScope, question: questions.Network, part: slice) -> Table:
    """Links within the centre come first, then those to nodes that more of it reaches, then the heavier."""
    links = Links(case, question)
    centre = nodes_of(case, question.parties) if question.parties else links.own[links.means != BY_RELATIONS]
    from_centre, to_centre = np.isin(links.own, centre), np.isin(links.other, centre)
    at = np.flatnonzero(from_centre | to_centre)
    near = np.where(from_centre, links.own, links.other)[at]
    far = np.where(from_centre, links.other, links.own)[at]
    reach = np.bincount(distinct(pair_key(far, near)) >> 32)[far]
    # Calls are so many that a transfer or a declared relation would never reach the first page.
    order = np.lexsort((-links.weight[at], -links.means[at], -reach, ~(from_centre & to_centre)[at]))
    rows = [links.row(link) for link in at[order][part].tolist()]
    return Table(columns=COLUMNS, rows=rows, total=len(at), note=AS_RECORDED.say(case.language))


def _steps(links: Links, source: int, target: int, most: int) -> list[list[tuple[int, int, int]]]:
    """For each step of the shortest paths: from, to and link, the heaviest last. Empty where there is no path."""
    tail, head = np.concatenate([links.own, links.other]), np.concatenate([links.other, links.own])
    seen = frontier = np.array([source])
    outward: list[Array] = []
    while target not in frontier:
        if len(outward) == most:
            return []
        outward.append(np.flatnonzero(np.isin(tail, frontier) & ~np.isin(head, seen)))
        frontier = distinct(head[outward[-1]])
        seen = np.concatenate([seen, frontier])
    steps: list[list[tuple[int, int, int]]] = []
    wanted = np.array([target])
    for edges in reversed(outward):
        at = edges[np.isin(head[edges], wanted)]
        at = at[np.argsort(links.weight[at % len(links.own)], kind="stable")]
        steps.insert(0, list(zip(tail[at].tolist(), head[at].tolist(), (at % len(links.own)).tolist(), strict=True)))
        wanted = tail[at]
    return steps


@analysis
def paths(case: CaseScope, question: questions.Paths, part: slice) -> Table:
    """One row a step. The path whose lightest link is heaviest comes first."""
    source, target = nodes_of(case, [question.source, question.target])
    if source == target:
        raise CallerError(Phrase("tables.same_ends"))
    links = Links(case, question)
    steps = _steps(links, source, target, question.max_steps)
    if not steps:
        return Table(columns=PATH, rows=[], total=0, note=NO_PATH.say(case.language))
    keep = min(MOST_PATHS, -(-part.stop // len(steps)))
    best: dict[int, list[tuple[list[int], list[int]]]] = {source: [([], [])]}
    ways = Counter({source: 1})
    for step in steps:
        reached: dict[int, list[tuple[list[int], list[int]]]] = {}
        for (tail, head), link in {(tail, head): link for tail, head, link in step}.items():
            ways[head] += ways[tail]
            longer = [(sorted([*weights, int(links.weight[link])]), [*path, link]) for weights, path in best[tail]]
            reached.setdefault(head, []).extend(longer)
        best = {node: nlargest(keep, found) for node, found in reached.items()}
    hops = [(n, i, link) for n, (_, path) in enumerate(best[target], 1) for i, link in enumerate(path, 1)]
    rows = []
    for n, i, link in hops[part]:
        rows.append(links.row(link))
        rows[-1].cells |= {"path": n, "step": i}
    return Table(columns=PATH, rows=rows, total=ways[target] * len(steps), note=SHORTEST.say(case.language))
