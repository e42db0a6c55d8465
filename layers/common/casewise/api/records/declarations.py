"""What the server declares, so that the web app names no kind of file, field or analysis."""

from functools import cache
from typing import Any, Literal

from pydantic import Field

from casewise.analysis import links
from casewise.analysis.declaration import Analysis
from casewise.analysis.questions import Label
from casewise.analysis.tables import HOLDERS
from casewise.api.routing import Router
from casewise.db.scope import CaseScope
from casewise.domain.party_types import PARTY_TYPES, PERSON
from casewise.domain.tool_groups import Group
from casewise.domain.types import Model, Period, Words, words
from casewise.imports.file_kinds import file_kinds
from casewise.tools.analyses import analyses

router = Router()


class Option(Model):
    value: str
    label: Words


class FilterView(Model):
    name: str
    label: Words
    type: Literal["party", "choice", "integer", "number", "boolean", "string"]
    many: bool
    required: bool
    default: str | float | bool | None
    choices: list[Option]
    minimum: float | None
    maximum: float | None


class AnalysisView(Model):
    name: str = Field(description="Its route, after /cases/{id}/")
    label: Words
    about: Words
    group: Group
    tool: str | None
    filters: list[FilterView]
    has_period: bool = Field(description="It takes `startDate` and `endDate` too")
    party_letters: str = Field(description="The types of party that its filters take")
    own_page: bool


class FileKindView(Option):
    fields: list[Option] = Field(description="What `mapping` takes")


class Declarations(Model):
    file_kinds: list[FileKindView]
    holders: dict[str, str] = Field(description="For a column of numbers, the column that names who holds them")
    links: list[Option] = Field(description="What an edge of the graph can stand for")
    analyses: list[AnalysisView]


def _heading(label: Words) -> Words:
    return words(label.zh, label.en[:1].upper() + label.en[1:])


def _options(labels: dict[str, Words]) -> list[Option]:
    return [Option(value=value, label=_heading(label)) for value, label in labels.items()]


def _filters(table: Analysis) -> list[FilterView]:
    """A field without a label is left off the page."""
    schemas, filters = table.question.model_json_schema()["properties"], []
    for field in table.question.model_fields.values():
        for label in (note for note in field.metadata if isinstance(note, Label)):
            schema = schemas[field.alias].get("anyOf", [schemas[field.alias]])[0]
            one: dict[str, Any] = schema.get("items", schema)
            filters.append(
                FilterView(
                    name=str(field.alias),
                    label=label.words,
                    type="choice"
                    if label.choices
                    else "party"
                    if "[0-9]{1,9}" in one.get("pattern", "")
                    else one["type"],
                    many="items" in schema,
                    required=field.is_required(),
                    default=schemas[field.alias].get("default") if "items" not in schema else None,
                    choices=_options(label.choices),
                    minimum=one.get("minimum"),
                    maximum=one.get("maximum"),
                )
            )
    return filters


def _view(table: Analysis) -> AnalysisView:
    types = [PERSON, *table.party_types] if table.party_types else PARTY_TYPES.values()
    return AnalysisView(
        name=table.name,
        label=table.label,
        about=table.about,
        group=table.group,
        tool=table.tool.code if table.tool else None,
        filters=_filters(table),
        has_period=issubclass(table.question, Period),
        party_letters="".join(dict.fromkeys(party_type.letter for party_type in types)),
        own_page=table.own_page,
    )


@cache
def _declarations() -> Declarations:
    return Declarations(
        file_kinds=[
            FileKindView(
                value=name,
                label=_heading(kind.label),
                fields=_options({key: field.label for key, field in kind.fields.items()}),
            )
            for name, kind in file_kinds().items()
        ],
        holders=HOLDERS,
        links=_options(links.VIA),
        analyses=[_view(table) for table in analyses().values() if not table.own_route],
    )


@router.get("/cases/{case_id}/declarations")
def read_declarations(case: CaseScope) -> Declarations:
    return _declarations()
