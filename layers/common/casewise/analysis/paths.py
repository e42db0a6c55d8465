"""The shortest paths between two parties."""

from collections import Counter
from heapq import nlargest
from typing import Annotated

import numpy as np
from pydantic import Field

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.links import COLUMNS, Links, OfLinks, nodes_of, stands_for_someone
from casewise.analysis.questions import (
    labelled,
)
from casewise.db.rollup.arrays import distinct
from casewise.db.rollup.month_runs import Array
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError
from casewise.domain.facts import Table, column
from casewise.domain.handles import Handle
from casewise.domain.phrases import Phrase
from casewise.domain.types import described, words

MOST_PATHS = 10_000
PATH = [column("path", "count", "路径", "Path"), column("step", "count", "第几步", "Step"), *COLUMNS]
SHORTEST = words(
    "仅列最短路径，每步取记录最多的一条联系。路径不表示先后或知情。",
    "Shortest paths only, each step by its link with most records. A path implies neither order nor knowledge.",
)
NO_PATH = words(
    "在所给步数内没有路径。路径不经过地点、服务号码和未知号码。",
    "There is no path within the steps allowed. None passes through places, service numbers or the unknown number.",
)


class Question(OfLinks):
    source: Annotated[Handle, labelled("起点", "From")]
    target: Annotated[Handle, labelled("终点", "To")]
    max_steps: Annotated[int, labelled("最多几步", "Most steps")] = Field(
        default=3, ge=1, le=5, **described("最多 5 步", "5 at most")
    )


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
        # Two guests of one hotel, perhaps years apart, are not linked by it.
        frontier = frontier[stands_for_someone(frontier) | (frontier == target)]
    steps: list[list[tuple[int, int, int]]] = []
    wanted = np.array([target])
    for edges in reversed(outward):
        at = edges[np.isin(head[edges], wanted)]
        at = at[np.argsort(links.weight[at % len(links.own)], kind="stable")]
        steps.insert(0, list(zip(tail[at].tolist(), head[at].tolist(), (at % len(links.own)).tolist(), strict=True)))
        wanted = tail[at]
    return steps


@analysis(
    "graph/paths",
    label=words("关联路径", "Paths"),
    about=words(
        "两个对象之间由通话、转账和已知关系构成的最短路径，每一步一行。",
        "The shortest chains of calls, transfers and known relations between two parties, one row a step.",
    ),
    group="graph",
    columns=PATH,
    tool=AsTool("find_paths"),
)
def paths(case: CaseScope, question: Question, part: slice) -> Table:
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
