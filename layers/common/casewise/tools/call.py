"""Tools on call records."""

from pydantic import Field

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.contacts import Filters
from casewise.domain.facts import Table
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Summary(Paged, questions.OfPairs):
    month_val: int = Field(default=2, ge=1, le=1200, description="Fewest adjacent months in a run")
    by_person: bool = False


class Detail(Paged, questions.PairMonths):
    limit: int | None = Field(default=36, ge=1)


class Records(Paged, questions.CallRecords):
    pass


class Top(Paged, questions.OfPairs):
    pass


class Common(Paged, questions.CommonContacts):
    pass


class Changes(Paged, questions.Changes):
    pass


@tool("call")
def stat_call_continuous_summary(case: CaseScope, args: Summary) -> Table:
    """Ranks the pairs that called each other in runs of adjacent months."""
    from casewise.analysis import continuous
    from casewise.analysis.tables import analysis

    filters = Filters.model_validate(args.model_dump(exclude={"page", "limit"}))

    @analysis
    def summary(case: CaseScope) -> Table:
        return continuous.as_table(*continuous.ranked(case, filters, args.offset, args.size), filters)

    return summary(case)


@tool("call")
def stat_call_continuous_detail(case: CaseScope, args: Detail) -> Table:
    """One pair, month by month. Tells a month without calls from a month without records."""
    from casewise.analysis.habits import pair_by_month

    return pair_by_month(case, args, args.part)


@tool("call")
def get_call_records(case: CaseScope, args: Records) -> Table:
    """Single calls and texts, oldest first."""
    from casewise.analysis.evidence import single_records
    from casewise.analysis.tables import without

    return without(single_records(case, args, args.part), "cell", "file", "sheet", "row")


@tool("call")
def stat_call_top_contacts(case: CaseScope, args: Top) -> Table:
    """Ranks pairs by calls, with direction, duration and first and last dates."""
    from casewise.analysis.contacts import top_contacts

    return top_contacts(case, args, args.part)


@tool("call")
def stat_call_profile(case: CaseScope, args: questions.Profile) -> Table:
    """Calling habits: night share, share initiated and mean duration, or calls by hour or weekday."""
    from casewise.analysis.habits import profile

    return profile(case, args, slice(None))


@tool("call")
def stat_call_common_contacts(case: CaseScope, args: Common) -> Table:
    """Contacts that several subjects share."""
    from casewise.analysis.contacts import common_contacts

    return common_contacts(case, args, args.part)


@tool("call")
def stat_call_contact_changes(case: CaseScope, args: Changes) -> Table:
    """Numbers that appeared or vanished in the period while the subject's records went on."""
    from casewise.analysis.contacts import changes

    return changes(case, args, args.part)
