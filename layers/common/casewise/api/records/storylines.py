"""The storylines of a case, in words."""

from pydantic import Field

from casewise.api.records.signals import KindName, PartyView, SignalView, called, signal_views
from casewise.api.routing import Router
from casewise.db.parties import describe
from casewise.db.scope import CaseScope
from casewise.domain.contacts import Filters
from casewise.domain.handles import HANDLE
from casewise.domain.signals import SignalParty
from casewise.domain.types import Id, Language, Level, Model
from casewise.infra.paging import Page, PageRequest
from casewise.insight.report import LeadStatus
from casewise.insight.storylines import Story, stories

router = Router()


class StorylinesQuery(Filters, PageRequest):
    pass


class StorylineView(Model):
    level: Level
    title: str
    parties: list[PartyView] = Field(description="Each once, with its role in the first signal that names it")
    kinds: list[KindName]
    things: list[str] = Field(description="The independent things that agree")
    signals: list[SignalView] = Field(description="The one that tells it best comes first")
    status: LeadStatus | None = Field(description="Null while a part of it is undecided and none is pursued")
    leads: list[Id]


def storyline_view(case: CaseScope, story: Story, asked_language: Language | None) -> StorylineView:
    line = story.line
    signals = [line.opening, *(signal for signal in line.signals if signal is not line.opening)]
    roles: dict[str, SignalParty] = {}
    for party in (party for signal in signals for party in signal.parties):
        roles.setdefault(party.handle, party)
    roles = {handle: roles[handle] for handle in line.parties}
    known = describe(case, [*roles, *story.people])
    return StorylineView(
        level=line.level,
        title=HANDLE.sub(lambda handle: called(known[handle[0]], case.language), story.title(case.language)),
        parties=[PartyView(**vars(one), name=known[h].name, number=known[h].number) for h, one in roles.items()],
        kinds=line.kinds,
        things=[thing.value.say(case.language) for thing in line.things],
        signals=signal_views(case, signals, asked_language),
        status=story.status,
        leads=list(dict.fromkeys(matter.decision.lead_id for matter in story.matters if matter.decision)),
    )


@router.get("/cases/{case_id}/storylines")
def list_storylines(
    case: CaseScope, query: StorylinesQuery, asked_language: Language | None = None
) -> Page[StorylineView]:
    """The signals that concern the same people, strongest first."""
    case.audit("signals.read")
    with case.transaction(snapshot=True) as tx:
        found = stories(tx, query)
        shown = [storyline_view(tx, story, asked_language) for story in found[query.offset : query.offset + query.size]]
    return Page.of(shown, len(found), query)
