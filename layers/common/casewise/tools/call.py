"""Tools on call records."""

from pydantic import Field

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.contacts import Filters
from casewise.domain.facts import Table
from casewise.domain.types import described, words
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Summary(Paged, questions.OfPairs):
    month_val: int = Field(default=2, ge=1, le=1200, **described("至少连续的月数", "Fewest adjacent months in a run"))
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


@tool(
    "call",
    words(
        "列出连续多个月都有通话的关系对，并排序。", "Ranks the pairs that called each other in runs of adjacent months."
    ),
)
def stat_call_continuous_summary(case: CaseScope, args: Summary) -> Table:
    from casewise.analysis import continuous
    from casewise.analysis.tables import analysis

    filters = Filters.model_validate(args.model_dump(exclude={"page", "limit"}))

    @analysis
    def summary(case: CaseScope) -> Table:
        return continuous.as_table(*continuous.ranked(case, filters, args.offset, args.size), filters)

    return summary(case)


@tool(
    "call",
    words(
        "逐月查看一个关系对，区分“没有通话”的月份和“没有话单”的月份。",
        "One pair, month by month. Tells a month without calls from a month without records.",
    ),
)
def stat_call_continuous_detail(case: CaseScope, args: Detail) -> Table:
    from casewise.analysis.habits import pair_by_month

    return pair_by_month(case, args, args.part)


@tool("call", words("逐条列出通话和短信，从早到晚。", "Single calls and texts, oldest first."))
def get_call_records(case: CaseScope, args: Records) -> Table:
    from casewise.analysis.evidence import single_records
    from casewise.analysis.tables import without

    return without(single_records(case, args, args.part), "cell", "file", "sheet", "row")


@tool(
    "call",
    words(
        "按通话次数给关系对排序，附主被叫方向、时长和首末日期。",
        "Ranks pairs by calls, with direction, duration and first and last dates.",
    ),
)
def stat_call_top_contacts(case: CaseScope, args: Top) -> Table:
    from casewise.analysis.contacts import top_contacts

    return top_contacts(case, args, args.part)


@tool(
    "call",
    words(
        "通话习惯：夜间占比、主叫占比和平均时长，或按小时、按星期统计的通话次数。",
        "Calling habits: night share, share initiated and mean duration, or calls by hour or weekday.",
    ),
)
def stat_call_profile(case: CaseScope, args: questions.Profile) -> Table:
    from casewise.analysis.habits import profile

    return profile(case, args, slice(None))


@tool("call", words("多个调查对象的共同联系人。", "Contacts that several subjects share."))
def stat_call_common_contacts(case: CaseScope, args: Common) -> Table:
    from casewise.analysis.contacts import common_contacts

    return common_contacts(case, args, args.part)


@tool(
    "call",
    words(
        "在调查对象话单未中断的情况下，该时段内新出现或消失的号码。",
        "Numbers that appeared or vanished in the period while the subject's records went on.",
    ),
)
def stat_call_contact_changes(case: CaseScope, args: Changes) -> Table:
    from casewise.analysis.contacts import changes

    return changes(case, args, args.part)
