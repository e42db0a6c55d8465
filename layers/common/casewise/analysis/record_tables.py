"""The single records of each kind, as a table."""

from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from casewise.analysis import evidence
from casewise.analysis.declaration import AsTool, Pieces, analysis
from casewise.analysis.questions import Handles, Label, OfPairs
from casewise.analysis.record_filters import Ranged, fields_of
from casewise.analysis.sorting import Sort
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.party_types import PLACE
from casewise.domain.types import words
from casewise.records.kind import Choice, RecordKind
from casewise.records.kinds import record_kinds


def filter_field(choice: Choice) -> Any:
    label = Label(choice.label, {value: label for value, (label, _) in choice.values.items()})
    return Annotated[Literal[tuple(choice.values)] | None, label, Field(default=None)]


def _declare(kind: RecordKind) -> None:
    fields = {name: filter_field(choice) for name, choice in kind.filters.items()}
    fields["others"] = Annotated[Handles, Label((kind.other.holder or kind.other.column).label), Field(default=[])]
    fields |= fields_of([kind])
    asked = create_model(f"{kind.name.title()}Question", __base__=(OfPairs, Ranged), **fields)

    def compute(case: CaseScope, question: Any, part: slice, sort: Sort | None = None) -> Table:
        return evidence.some_records(case, evidence.asked_for(case, kind, question), part, sort)

    def for_model(case: CaseScope, question: Any, part: slice, sort: Sort | None = None) -> Table:
        return evidence.some_records(case, evidence.asked_for(case, kind, question), part, sort, for_model=True)

    def stream(case: CaseScope, question: Any, sort: Sort | None) -> Pieces:
        return evidence.every_record(case, evidence.asked_for(case, kind, question), sort)

    compute.__annotations__["question"] = for_model.__annotations__["question"] = asked
    columns = kind.columns + evidence.ORIGIN
    analysis(
        f"{kind.name}/records",
        label=words(kind.label.zh, kind.label.en.capitalize()),
        about=kind.about,
        group=kind.group,
        columns=columns,
        tool=AsTool(
            kind.tool,
            omits=evidence.whereabouts(kind),
            compute=for_model,
            searches_text="text" if kind.searched else None,
            lacks=() if kind.searched else ("text",),
        ),
        party_types=[kind.own.type, kind.other.type, *[PLACE] * ("places" in fields)],
        sorts=[column.name for column in columns],
        stream=stream,
        own_page=kind.own_page,
    )(compute)


for _kind in record_kinds().values():
    _declare(_kind)
