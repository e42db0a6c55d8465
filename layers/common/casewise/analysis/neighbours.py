"""The links around some parties."""

from typing import Annotated

import numpy as np
from pydantic import Field

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.links import BY_RELATIONS, COLUMNS, Links, OfLinks, nodes_of
from casewise.analysis.questions import Handles, labelled
from casewise.db.rollup.arrays import distinct
from casewise.db.rollup.month_runs import Array, pair_key
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.types import described, words

AS_RECORDED = words(
    "每行只从“记录所属”一方计算，双方的行不可相加。不含服务号码和未知号码。",
    "Each row counts from one side, so two sides' rows must not be added."
    " Service numbers and the unknown number are left out.",
)


class Network(OfLinks):
    parties: Annotated[Handles, labelled("中心对象", "Centre")] = Field(
        default=[], **described("中心对象，默认为全部调查对象", "The centre; every subject by default")
    )


def around(links: Links, parties: list[str]) -> Array:
    """Links within the centre come first, then those to nodes that more of it reaches, then the heavier."""
    centre = nodes_of(links.case, parties) if parties else links.own[links.means != BY_RELATIONS]
    from_centre, to_centre = np.isin(links.own, centre), np.isin(links.other, centre)
    at = np.flatnonzero(from_centre | to_centre)
    near = np.where(from_centre, links.own, links.other)[at]
    far = np.where(from_centre, links.other, links.own)[at]
    reach = np.bincount(distinct(pair_key(far, near)) >> 32)[far]
    # Calls are so many that a transfer or a declared relation would never reach the first page.
    order = np.lexsort((-links.weight[at], -links.means[at], -reach, ~(from_centre & to_centre)[at]))
    return at[order]


@analysis(
    "graph/neighbours",
    label=words("关联对象", "Neighbours"),
    about=words(
        "通过各类记录或已知关系与指定对象相关联的人和地点。",
        "Who and what is linked to the parties by records of any kind, or by known relations.",
    ),
    group="graph",
    columns=COLUMNS,
    tool=AsTool("get_neighbours"),
    own_page=True,
)
def neighbours(case: CaseScope, question: Network, part: slice) -> Table:
    links = Links(case, question)
    found = around(links, question.parties)
    rows = [links.row(link) for link in found[part].tolist()]
    return Table(columns=COLUMNS, rows=rows, total=len(found), note=AS_RECORDED.say(case.language))
