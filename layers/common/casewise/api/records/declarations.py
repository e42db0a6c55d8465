"""What the server declares, so that the web app names no type of party, kind of record or analysis."""

from typing import Any, Literal

from pydantic import Field

from casewise.analysis import links
from casewise.analysis.declaration import Analysis
from casewise.analysis.questions import Label
from casewise.api.routing import Router
from casewise.db.scope import CaseScope
from casewise.domain.party_types import PARTY_TYPES, PERSON
from casewise.domain.tool_groups import Group
from casewise.domain.types import Model, Period, Words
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


class AnalysisView(Model):
    name: str = Field(description="Its route, after /cases/{id}/")
    label: Words
    about: Words
    group: Group
    filters: list[FilterView]
    has_period: bool = Field(description="It takes `startDate` and `endDate` too")
    party_letters: str = Field(description="The types of party that its filters take")
    own_page: bool


class Declarations(Model):
    party_types: list[Option] = Field(description="By the letter of their handles")
    links: list[Option] = Field(description="What an edge of the graph can stand for")
    analyses: list[AnalysisView]


def _options(labels: dict[str, Words]) -> list[Option]:
    return [Option(value=value, label=label) for value, label in labels.items()]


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
                    default=schemas[field.alias].get("default") or None,
                    choices=_options(label.choices),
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
        filters=_filters(table),
        has_period=issubclass(table.question, Period),
        party_letters="".join(dict.fromkeys(party_type.letter for party_type in types)),
        own_page=table.own_page,
    )


@router.get("/cases/{case_id}/declarations")
def read_declarations(case: CaseScope) -> Declarations:
    return Declarations(
        party_types=_options({letter: party_type.label for letter, party_type in PARTY_TYPES.items()}),
        links=_options(links.VIA),
        analyses=[_view(table) for table in analyses().values() if not table.own_route],
    )
