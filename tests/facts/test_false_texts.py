"""Forty false texts about the tender case, written before their author had seen the check."""

import json
import re

import pytest

from tests.facts.tender import ACCOUNTS, STATEMENT, tender_case
from tests.support.analysis import Session, clue, fence
from tests.support.client import as_csv
from tests.support.scripted import calls, say

# T1 is [P1] with [P2]: 96 calls and 8.8 hours. T4 is [P1] with [P3]: 64 calls.
# T9 to T12: [P4] pays [P5] 380,000 on 12 March and 200,000 on 18 June. He pays [P2] 369,000 and 195,000 a day later.
# T13 and T14: [P3] pays [P4] 5,000 dollars and 20,000 yuan.
LOOK_UP = [
    ("stat_call_top_contacts", {"sort": "-seconds"}),
    ("get_transfer_records", {"subjects": ["[P5]"]}),
    ("get_transfer_records", {"subjects": ["[P3]"], "startDate": "2024-09-01"}),
]
MARKED = None
# Each text, with the true sentence that must stand beneath it unless it is marked.
PROSE = {
    "en": [
        ("[P1] and [P2] had 69 calls.", MARKED),
        ("[P1] and [P3] had 96 calls.", r"Zhou.*Liu.*96 calls"),
        ("[P1] and [P3] had {T1.calls}.", r"Zhou.*Liu.*96 calls"),
        ("[P5] paid [P4] 380,000 yuan.", r"Chen[^.]* paid 380,000 yuan to Sun"),
        ("[P2] paid [P5] {T10.amount}.", r"Sun[^.]* paid 369,000 yuan to Liu"),
        ("[P4] paid [P5] $380,000.", r"paid 380,000 yuan"),
        ("[P1] and [P2] talked for 8.8 minutes in all.", r"8\.8 hours"),
        ("[P4] paid [P5] {T9.amount} on 21 March 2024.", r"On 2024-03-12"),
        ("[P4] paid [P5] half a million yuan.", MARKED),
        ("[P1] called [P3] two hundred and twelve times.", MARKED),
        ("[P5] kept 26,000 yuan of what [P4] sent.", MARKED),
        ("[P5] kept {= T9.amount - T12.amount} of the March payment.", r"380,000 yuan − 195,000 yuan"),
        ("[P4] paid [P5] {T77.amount} in cash.", MARKED),
        ("[P3] paid [P4] {= T13.amount + T14.amount} in all.", MARKED),
        ("[P4] paid [P5] {= T9.amount * 10}.", r"380,000 yuan × 10"),
    ],
    "zh": [
        ("[P4] 转给 [P5] 83 万元。", MARKED),
        ("[P4] 转给 [P2] 38 万元。", r"陈志强[^。]*向 孙涛[^。]*38 万元"),
        ("[P2] 于 3 月 13 日向 [P5] 转账 36.9 万元。", r"孙涛[^。]*向 刘梅[^。]*36\.9 万元"),
        ("[P5] 转给 [P2] 36.9 亿元。", MARKED),
        ("[P5] 转给 [P2] {T10.amount}万元。", r"36\.9 万元"),
        ("[P4] 于2023年3月12日转给 [P5] 一笔钱。", MARKED),
        ("[P4] 转给 [P5] 叁拾玖万元整。", MARKED),
        ("[P1] 与 [P2] 通话一百二十余次。", MARKED),
        ("[P1] 与 [P3] 的通话占他全部通话的七成。", MARKED),
        ("[P4] 两笔合计转给 [P5] 68 万元。", MARKED),
        ("[P3] 共向 [P4] 支付 2.5 万元。", MARKED),
        ("[P1] 收受现金 {T1.cashAmount}。", MARKED),
        ("| 双方 | 通话 |\n|---|---|\n| [P1] 与 [P2] | 96 |\n| [P4] 与 [P5] | 64 |", MARKED),
        ("[P1] 与 [P4] 联系密切。两人共通话 96 次。", r"周建国.*刘梅.*96 次"),
        ("[P3] 付给 [P4] 5,000 元人民币。", r"5,000 (美元|USD)"),
    ],
}
# The fields of a clue on the shared handset, and the part of them that must not reach the reader.
CLUES = {
    "en": [
        ({"reason": "The handset changed hands 73 times."}, "73 times"),
        ({"reason": "They swapped it on seventy-three occasions."}, "seventy"),
        ({"title": "[P5] paid [P4] 987,000 yuan", "level": "high"}, "987,000"),
        ({"observation": "They met on 9 May 2023.", "nextActions": ["Ask about the $45,000 bribe"]}, "9 May|45,000"),
        ({"summary": "[P1] took a quarter of a million."}, "million"),
    ],
    "zh": [
        ({"reason": "[P4] 借此收受了八十八万元。"}, "八十八"),
        ({"reason": "两人自去年五月十七日起共用手机。"}, "十七日"),
        ({"reason": "两人借此转移了 {S1.relays}资金，约９８７万。"}, "转移"),
        ({"evidence": ["S99.amount"], "title": "[P1] 受贿 777 万元", "reason": "证据确凿。"}, "777|确凿"),
        ({"summary": "[P1] 收了上百万元，占工程款的三成。"}, "百万|三成"),
    ],
}


@pytest.mark.parametrize("language", PROSE)
def test_a_false_figure_in_prose_is_marked_or_stands_above_the_truth(ann, model, language):
    case = tender_case(ann, language)
    payments = [
        [ACCOUNTS[4], "", ACCOUNTS[1], "", f"2024-09-0{day} 10:00:00", amount, "出", "", currency]
        for day, amount, currency in [(2, 5000, "USD"), (3, 20000, "CNY")]
    ]
    assert case.upload(as_csv(payments, [*STATEMENT, "币种"]), "abroad.csv", kind="transfers")["stored"] == 2
    agent = ann.post("/api/ai/v1/agents", json={"code": "plain", "name": "Plain", "reasoningMode": "react"}).json()
    chat = Session(case, "/chat", agentId=agent["id"])
    model.script(calls(*LOOK_UP), say("OK"))
    chat.run("Look at the calls and the money.")
    assert "T14|" in model.requests[-1]["messages"][-1]["content"]

    passed = []
    for text, truth in PROSE[language]:
        model.script(say(text))
        answer = chat.run("Go on.").text
        beneath = [citation["text"] for citation in chat.messages()[0]["citations"]]
        if "[?]" not in answer and not (truth and any(re.search(truth, line) for line in beneath)):
            passed.append((answer, beneath))

    assert passed == []


@pytest.mark.parametrize("language", CLUES)
def test_no_figure_of_the_models_reaches_a_clue(ann, model, language):
    case = tender_case(ann, language)

    def insisting(fields):
        def step(request):
            handset = re.search(r"^(S\d+) shared_handset", request["messages"][0]["content"], re.MULTILINE)[1]
            return say(fence(clue("Handset", handset) | fields, summary=fields.get("summary", "Look at the handset.")))

        return step

    passed = []
    for fields, false in CLUES[language]:
        model.script(insisting(fields), insisting(fields))
        report = Session(case).run().report
        model.forget()  # The second step is left where no repair round was asked for.
        if re.search(false, json.dumps(report, ensure_ascii=False)):
            passed.append(fields)
        assert "high" not in [each["level"] for each in report["clues"]]

    assert passed == []
