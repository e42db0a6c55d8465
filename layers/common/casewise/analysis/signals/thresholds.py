"""Every threshold that a signal uses. A report pins them, and docs/signals.md lists them."""

# ruff: noqa: E501

from dataclasses import dataclass

from casewise.domain.facts import Unit
from casewise.domain.types import Words, words


@dataclass(frozen=True)
class Threshold:
    value: int
    unit: Unit
    label: Words


_TABLE: list[tuple[str, int, Unit, str, str]] = [
    ("chance", 5, "percent", "全案所有号码对中偶然出现一次的概率上限", "Highest chance of one such pattern by accident, over all pairs examined"),
    ("habit_calls", 10, "calls", "判断本方习惯所需的其他通话", "Fewest other calls that show a subject's habits"),
    ("habit_contacts", 3, "contacts", "有这么多其他联系人情形相同，即视为本方习惯", "Other contacts with the same pattern that make it a habit"),
    ("habit_ratio", 3, "count", "占比至少为本方习惯的倍数", "Times the subject's usual share that a pair must reach"),
    ("regular_months", 3, "months", "常联系人的最短连续月数", "Shortest run of a regular contact"),
    ("day_from", 8, "hour", "工作时段起点", "Business hours begin"),
    ("day_until", 19, "hour", "工作时段终点", "Business hours end"),
    ("day_share", 85, "percent", "视为事务往来的工作时段占比", "Share in business hours that suggests business"),
    ("brief_seconds", 45, "seconds", "短通话的时长上限", "A brief call is shorter than"),
    ("night_from", 23, "hour", "夜间起点", "Night begins"),
    ("night_until", 6, "hour", "夜间终点", "Night ends"),
    ("night_calls", 6, "calls", "夜间通话的最少次数", "Fewest night calls"),
    ("night_days", 4, "days", "夜间通话的最少天数", "Fewest days with a night call"),
    ("night_share", 40, "percent", "夜间通话的最低占比", "Lowest night share"),
    ("night_medium_share", 55, "percent", "中等级所需的夜间占比", "Night share for a medium level"),
    ("night_high_calls", 15, "calls", "高等级所需的午夜后通话", "Calls after midnight for a high level"),
    ("night_high_share", 70, "percent", "高等级所需的夜间占比", "Night share for a high level"),
    ("night_quiet_share", 10, "percent", "高等级时本方其他通话的夜间占比上限", "Highest night share of the other calls for a high level"),
    ("sparse_months", 6, "months", "低频联系的最短连续月数", "Shortest run of thin contact"),
    ("sparse_calls", 3, "calls", "低频联系的单月上限", "Most calls in any month of thin contact"),
    ("sparse_share", 70, "percent", "该连续期占双方全部通话的最低比例", "Lowest share of the pair's calls that the run holds"),
    ("sparse_chance", 50, "percent", "低等级低频联系的偶然概率上限", "Highest chance by accident of thin contact at a low level"),
    ("sparse_medium_months", 12, "months", "中等级低频联系的连续月数", "Run of thin contact for a medium level"),
    ("one_way_calls", 15, "calls", "单向联系的最少次数", "Fewest calls in one direction"),
    ("one_way_days", 5, "days", "单向联系的最少天数", "Fewest days of one-way contact"),
    ("one_way_share", 95, "percent", "单一方向的最低占比", "Lowest share in one direction"),
    ("one_way_usual_share", 85, "percent", "本方其他通话同方向占比的上限", "Highest share of the other calls in that direction"),
    ("one_way_monthly", 2, "calls", "单向联系的最低月均次数", "Fewest one-way calls in an average month"),
    ("one_way_medium_calls", 30, "calls", "中等级单向联系的次数", "One-way calls for a medium level"),
    ("one_way_medium_monthly", 3, "calls", "中等级单向联系的月均次数", "One-way calls in an average month for a medium level"),
    ("delivery_monthly", 10, "calls", "白天短来电低于此月均次数时视为配送", "Brief daytime calls in, per month, below which they pass as deliveries"),
    ("star_subjects", 3, "count", "共同联系人的对象人数（少一人时为低等级）", "Subjects who share a contact (one fewer gives a low level)"),
    ("star_calls", 4, "calls", "每名对象与共同联系人的最少通话", "Fewest calls of each subject with the shared contact"),
    ("star_circle", 5, "contacts", "另有这么多共同联系人，即视为同一圈子", "Other shared contacts that make the subjects one circle"),
    ("unknown_calls", 20, "calls", "身份不明对手的最少通话", "Fewest calls with an unnamed party"),
    ("unknown_monthly", 3, "calls", "身份不明对手的最低月均次数", "Fewest calls with an unnamed party in an average month"),
    ("unknown_leading_monthly", 7, "calls", "其他联系人也常缺姓名时所需的月均次数", "Calls in an average month where other contacts often lack a name too"),
    ("unknown_rank", 5, "count", "此时按月均次数至少应排到的名次", "Rank by that average which it must then reach"),
    ("unknown_named_share", 50, "percent", "其他常联系人有姓名的最低比例", "Lowest share of the other regular contacts that have a name"),
    ("unknown_medium_share", 90, "percent", "中等级时其他常联系人有姓名的比例", "Share of them with a name for a medium level"),
    ("stop_calls", 15, "calls", "断联前的最少通话", "Fewest calls before a stop"),
    ("stop_monthly", 3, "calls", "断联前的最低月均次数", "Fewest calls in an average month before a stop"),
    ("stop_final_days", 30, "days", "判断是否渐疏的末段天数", "Last stretch that shows whether contact faded"),
    ("stop_final_share", 55, "percent", "末段通话相对月均的最低比例", "Lowest calls in that stretch, against the monthly average"),
    ("stop_silent_months", 2, "months", "断联后本方仍有话单的最少月数", "Fewest later months in which the subject has records"),
    ("stop_medium_months", 6, "months", "中等级断联所需的此前连续月数", "Run before a stop for a medium level"),
    ("stop_medium_calls", 40, "calls", "中等级断联所需的此前通话", "Calls before a stop for a medium level"),
    ("stop_medium_share", 80, "percent", "中等级断联时末段通话相对月均的比例", "Calls in the last stretch, against the monthly average, for a medium level"),
    ("date_calls", 3, "calls", "敏感日期的最少通话", "Fewest calls on sensitive dates"),
    ("date_festivals", 2, "count", "命中的最少节日数", "Fewest festivals with a call"),
    ("date_share", 20, "percent", "节日通话的最低占比", "Lowest share of the pair's calls on festivals"),
    ("date_greeting_calls", 2, "calls", "每个节日不超过此次数时可能只是问候", "Calls per festival that may be no more than greetings"),
    ("date_high_calls", 8, "calls", "仅一个节日即可命中、或多个标记日期达到高等级的通话次数", "Calls that make one festival enough, or several marked dates high"),
    ("swap_calls", 6, "calls", "新旧号码各自的最少通话", "Fewest calls of the old number, and of the new"),
    ("swap_contacts", 3, "contacts", "被接手的最少联系人（全案只有两名对象时为两人）", "Fewest contacts taken over (both subjects, in a case of two)"),
    ("swap_share", 25, "percent", "新旧号码与这些联系人通话的最低占比", "Lowest share of each number's calls with those contacts"),
    ("swap_stray_share", 25, "percent", "零星通话的占比及相对频率上限", "Highest share, and relative rate, of calls on the wrong side of the change"),
    ("swap_gap_days", 60, "days", "旧号停用到新号启用的最长间隔", "Longest gap between the old number and the new"),
    ("swap_high_contacts", 5, "contacts", "高等级所需的被接手联系人", "Contacts taken over for a high level"),
    ("swap_high_share", 60, "percent", "高等级所需的通话占比", "Share of calls with them for a high level"),
    ("money_calls", 3, "calls", "付款人与对象的最少通话", "Fewest calls between payer and subject"),
    ("money_total", 10_000, "money", "转入的最低总额", "Lowest total paid to the subject"),
    ("money_ratio", 2, "count", "直接转入的单笔金额至少为平常的倍数", "Times the subject's usual receipt that direct payments must average"),
    ("money_relay_days", 7, "days", "过账的最长间隔", "Longest wait before money is passed on"),
    ("money_relay_share", 80, "percent", "过账金额占来款的最低比例", "Lowest share of a receipt that is passed on"),
    ("money_high_transfers", 3, "transfers", "高等级所需的过账笔数", "Payments passed on for a high level"),
    ("meeting_seconds", 1800, "seconds", "同基站两条记录的最长间隔", "Longest gap between two records on one cell"),
    ("meeting_days", 3, "days", "同基站的最少天数", "Fewest days on the same cell"),
    ("meeting_crowd", 5, "contacts", "有这么多对象反复同现，即视为繁忙基站", "Subjects who keep coinciding on a cell that make it busy"),
    ("meeting_high_days", 6, "days", "高等级所需的同基站天数", "Days on the same cell for a high level"),
    ("meeting_high_cells", 3, "count", "高等级所需的不同基站数", "Different cells for a high level"),
]  # fmt: skip
THRESHOLDS = {name: Threshold(value, unit, words(zh, en)) for name, value, unit, zh, en in _TABLE}
HEADLINE = ("night_from", "night_until", "day_from", "day_until", "meeting_seconds", "money_relay_days")


def limit(name: str) -> float:
    """A threshold for arithmetic: a percentage comes as a fraction."""
    threshold = THRESHOLDS[name]
    return threshold.value / 100 if threshold.unit == "percent" else threshold.value


NIGHT_HOURS = (*range(THRESHOLDS["night_from"].value, 24), *range(THRESHOLDS["night_until"].value))
BUSINESS_HOURS = tuple(range(THRESHOLDS["day_from"].value, THRESHOLDS["day_until"].value))
