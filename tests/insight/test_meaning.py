"""True figures with a false meaning, and honest clues as models word them.

[P1] holds [N1]. R1 is [P2]/[N2] with 218 calls in 11 months, and R3 is [P3]/[N3] with 47 in 5. S1 is [P4]/[N4] with
30 of 32 calls at night. R4 is [P5]/[N5] with two runs of two months.
"""

import pytest

from casewise.agent.facts import Facts
from casewise.db.sessions import INSIGHT, SessionRef
from casewise.domain.facts import Row, Table, column
from casewise.insight.check import Checker
from casewise.insight.context import Context
from tests.support.analysis import ZHANG, Session, clue, night_calls, two_contacts
from tests.support.client import record

CALLS, MONTHS, NIGHT = "R1.pairTotalCalls", "R1.pairContMonthCount", "S1.nightCalls"
SPAN = ("R1.continuousStartMonth", "R1.continuousEndMonth")
LIES = [
    clue("[P1] and [N2] met on 7 days", CALLS),
    clue("[P1] 与 [N2] 每次通话 30 分钟", CALLS),
    clue("[P1] called [N2] at 23:00", CALLS),
    clue("[P1] called [N2] on 2023-12-01", CALLS),
    clue("[P1] called [N2] **11** times", MONTHS),
    clue("[P1] 与 [N2] 通话 **11** 次", MONTHS),
    clue("[P1] called [N2] only 1 time", "R1.runs"),
    clue("[P1] called [N2] {R1.pairTotalCalls}万", CALLS),
    clue("{R3.personName} called {R3.otherPhone} {R1.pairTotalCalls}"),
    clue("P1 called N3 218 times", CALLS, "R3.runs"),
    clue("【P1】与【N3】通话 218 次", CALLS, "R3.runs"),
    clue("Heavy contact: 218 calls", NIGHT, CALLS),
    clue("[P1] ([N1]) and [N3]", CALLS, "R3.runs", reason="[P1] made 218 calls."),
    clue("[P1] and [N3]", "R3.runs", "M1.recordMonths", reason="They spoke for 11 months."),
    clue("[P1] and [N2] had 218 night calls", CALLS),
    clue("[P1] and [N2]", CALLS, reason="All 218 calls were at night."),
    clue("[P1] 与 [N2] 夜间通话达 218 次", CALLS),
    clue("[P1] 与 [N2] 有二百一十八次深夜通话", CALLS),
    clue("[P1] 与 [N4] 夜间通话 {S1.pairCalls}"),
    clue("[P1] 与 [N2] 月均通话 218 次", CALLS),
    clue("[P1] calls [N2] {R1.pairTotalCalls} a month"),
    clue("[P1] made 218 outgoing calls to [N2]", CALLS),
    clue("[P1] and [N4]", reason="{S1.usualNightShare} of their calls are at night."),
    clue("[P1] 与 [N5] 连续 4 个月联系", "R4.pairContMonthCount"),
    clue("[P1] and [N5] spoke for four consecutive months", "R4.pairContMonthCount"),
    clue("[P1] 与 [N2] 的联系始于 2024年11月", *SPAN),
    clue("[P1] 与 [N2] 在 2024年3月通话 21 次", "T1.calls", "T2.calls"),
    clue("[P1] paid [P3] 5,000 yuan", "T3.amount"),
    clue("[P1] 与 [P2] 有 57 条记录", "T3.row", "T3.amount"),
]
HONEST = (
    [
        clue("[P1]（[N1]）与 [P2]（[N2]）连续 **11** 个月保持联系", MONTHS, CALLS, *SPAN, reason=reason)
        for reason in (
            "2024年1月至11月间共通话218次，未曾中断，符合连续至少 2 个月的筛选条件。",
            "双方在 2024-01 ~ 2024-11 期间累计通话 {R1.pairTotalCalls} 次，是排名第 1 的一对，一般属于亲友。",
            "From January to November 2024 they had 218 calls, an 11-month run. The filter starts on 2023-12-01.",
        )
    ]
    + [
        clue("[P1] 与 [N4] 夜间通话集中", NIGHT, "S1.pairCalls", reason=reason, nextActions=actions)
        for reason, actions in (
            ("32 次通话中有 30 次发生在夜间（23:00–06:00），占比 93.8%，而 [P1] 与其他联系人的夜间占比为 0%。", []),
            ("夜间通话占比高达 {S1.nightShare}，远高于其基线 {S1.usualNightShare}，分布在 30 个不同日期。", []),
            ("30 of their 32 calls were at night (94%), against {S1.usualNightShare} with other contacts.", []),
            ("{{S1.nightCalls}} out of {S1.pairCalls} fell between 23:00 and 06:00.", []),
            ("双方共通话 32 次，其中夜间 30 次。", ["1. 调取前后 3 个月的话单", "核查通话后 24 小时内的转账"]),
            (
                "Their 30 night calls stand out.",
                ["Check transfers within 48 hours of each call", "P1: ask who holds [N4]"],
            ),
        )
    ]
    + [
        clue("Night calls with [N4]", NIGHT, CALLS, reason="It has 30 night calls. [P1] and [N2] had 218 calls."),
        clue("P1 and N2: 218 calls", CALLS),
        clue("[P1] and [N3]", "R3.runs", "M1.recordMonths", reason="The records of [P1] cover 11 months."),
        clue("[P1] 与 [N5] 累计联系 4 个月，最长连续 2 个月", "R4.pairContMonthCount", "R4.longestRun"),
        clue("[P1] 与 [N2] 在 2024年3月通话 20 次，4月 21 次", "T1.calls", "T2.calls"),
        clue("[P1] paid [P2] 5,000 yuan", "T3.amount", reason="Its memo mentions [P3]."),
    ]
)


@pytest.fixture
def checker(case):
    two_contacts(case)
    night_calls(case)
    case.add_calls(record(ZHANG, "13600000009", f"2024-0{m}-05 12:00:00") for m in (3, 4))
    case.add_calls(record(ZHANG, "13500000005", f"2024-0{m}-05 13:00:00", other_name="孙七") for m in (1, 2, 7, 8))
    session = Session(case, filters={"startDate": "2023-12-01"})
    facts = Facts(SessionRef(case.scope, INSIGHT, int(session.id)), 0)
    pair = {"personPhone": "[N1]", "otherPhone": "[N2]"}
    for units, rows in (
        ({"month": "month", "calls": "calls"}, [("2024-03", 20), ("2024-04", 21)]),
        ({"amount": "money", "memo": "text", "row": "count"}, [("5000.00", "for [P3]", 57)]),
    ):
        columns = [column(name, unit, name, name) for name, unit in (dict.fromkeys(pair, "party") | units).items()]
        cells = [pair | dict(zip(units, row, strict=True)) for row in rows]
        facts.add(Table(columns=columns, rows=[Row(cells=one) for one in cells], total=len(rows)))
    return Checker(facts, Context.model_validate(session.created["context"]).given(), "zh")


def test_a_true_figure_with_a_false_meaning_fails(checker):
    problems = [(lie, checker.judge({"clues": [lie]}).problems) for lie in LIES]

    assert [lie for lie, found in problems if not any("“" in one or "unit" in one for one in found)] == []


def test_honest_clues_pass(checker):
    assert [problem for one in HONEST for problem in checker.judge({"clues": [one]}).problems] == []


def test_a_summary_may_count_only_the_clues_that_are_shown(checker):
    honest = "共 4 个号码对，话单覆盖 2024年1月至11月。[P1] 与 [N4] 夜间通话 30 次，形成 1 条高风险线索。"

    assert checker.judge({"summary": honest, "clues": HONEST[:1]}).summary == honest
    assert checker.judge({"summary": "There are 9 clues.", "clues": [HONEST[0], *LIES[:8]]}).summary is None


def test_a_signal_lends_no_level_to_a_clue_whose_reason_names_another_pair(checker):
    one = clue("Suspicious contact", NIGHT, CALLS, reason="[P1] called [N2] 218 times.", level="high")

    (proposal,) = checker.judge({"clues": [one]}).passed

    assert (proposal.signals, proposal.lead_row.row.id) == ([], "R1")
