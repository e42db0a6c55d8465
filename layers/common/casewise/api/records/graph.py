"""The links around some parties, as nodes and edges to draw."""

from pydantic import Field

from casewise.analysis import questions
from casewise.analysis.links import RELATIONS, Via
from casewise.analysis.neighbours import Network, neighbours
from casewise.api.records.tables import Portion
from casewise.api.routing import Router
from casewise.api.views import view
from casewise.db.scope import CaseScope
from casewise.domain.facts import Column, Row
from casewise.domain.handles import Party
from casewise.domain.types import Model
from casewise.records.kinds import record_kind

router = Router()


class GraphQuery(Portion, Network):
    pass


class NetworkNode(Party):
    subject: bool = Field(description="An edge here comes from this party's own records")


class NetworkEdge(Model):
    source: str
    target: str
    via: Via
    weight: int = Field(description="The records of the side that has more, for the width of the line")
    rows: list[Row] = Field(description="What each side's own records say")


class CaseNetwork(Model):
    nodes: list[NetworkNode]
    edges: list[NetworkEdge]
    columns: list[Column]
    total: int = Field(description="Above the number of the edges' rows when the graph was cut")


@router.get("/cases/{case_id}/graph")
def read_graph(case: CaseScope, query: GraphQuery) -> CaseNetwork:
    table = view(case, neighbours(case, query, questions.part_of(query)), "graph.read")
    edges: dict[tuple[frozenset[str], str], NetworkEdge] = {}
    for row in table.rows:
        source, target = str(row.cells["subject"]), str(row.cells["other"])
        via = row.source.records if row.source else RELATIONS
        edge = NetworkEdge(source=source, target=target, via=via, weight=1, rows=[])
        edge = edges.setdefault((frozenset((source, target)), via), edge)
        counts = [m.column.name for m in record_kind(via).measures if m.column.unit != "money"] if row.source else []
        edge.weight = max(edge.weight, sum(int(row.cells[name] or 0) for name in counts))
        edge.rows.append(row)
    subjects = {row.cells["subject"] for row in table.rows if row.source}
    nodes = [NetworkNode(**vars(party), subject=handle in subjects) for handle, party in table.parties.items()]
    return CaseNetwork(nodes=nodes, edges=list(edges.values()), columns=table.columns, total=table.total)
