"""What `render_chart` and `render_graph` give the browser to draw. Parties are handles."""

from typing import Literal

from pydantic import Field

from casewise.domain.facts import Column, Value
from casewise.domain.types import Model


class Series(Model):
    column: Column
    values: list[Value] = Field(description="Null where a row has no figure, which is not zero")


class Chart(Model):
    """`rows`, `labels` and each series' `values` run in step."""

    kind: Literal["bar", "line", "pie"]
    rows: list[str]
    axis: Column
    labels: list[Value]
    series: list[Series]


class Edge(Model):
    source: str
    target: str
    row: str
    weight: Value


class Graph(Model):
    nodes: list[str]
    edges: list[Edge]
    weight: Column | None
