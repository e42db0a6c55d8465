"""Whose figure it is, in free prose.

[P1] holds [N1], and has 218 calls in 11 months with [P2]/[N2] (R1), 47 in 5 with [P3]/[N3] (R3), and 30 at night with
[P4]/[N4] (S1). [P5] holds [N5], and has 87 calls with [P6]/[N6].
"""

import pytest

from casewise.agent.facts import Facts
from casewise.agent.prose import Prose
from casewise.db.sessions import INSIGHT, SessionRef
from casewise.domain.facts import Row, Source, Table, column
from casewise.insight.context import Context
from tests.support.analysis import Session, night_calls, two_contacts
from tests.support.client import record
from tests.support.scripted import say

# ‸ stands where the mark belongs.
FALSE = [
    "[P1] called [N2] 87 times‸.",
    "[P1] called [N2] 47 times‸.",
    "[P1] 与 [P3] 通话 218 次‸，持续 5 个月。",
    "[P1] 与 [P3] 仅联系 5 个月，共通话两百一十八次‸",
    "[P1] made 218 calls‸ to [N3].",
    "There were 218 calls‸ between [N1] and [N3].",
    "[P1] called [N3] {R1.pairTotalCalls}‸.",
    "{R3.personName} called {R3.otherPhone} 218 times‸.",
    "[P1] called [N3] nearly 220 times‸.",
    "[P3] has 87 calls‸.",
    "[P1] called [N2] 218 times. [P1] called [N3] 218 times‸.",
    "| [P1] | [N3] | 218‸ |\n| [P1] | [N2] | 218 |",
    "[P1]'s top contact [N2] had 47 calls‸.",
    "[P1] last called [N3] on 2024-11-27‸.",
]
TRUE = [
    "[P1] called [N2] 218 times over 11 months, and [N3] 47 times.",
    "[P1] called [N2] 218 times, against 47 calls for the next contact.",
    "[P1] 与 [N2] 通话 218 次，而排名第二的只有 47 次。",
    "[P1] 与 [N2] 通话 218 次，高于 [P5] 的 87 次。",
    "[P1] and [N2] had 218 calls, more than the 87 of any other pair.",
    "[N2] and [N3] had 218 and 47 calls.",
    "[P1] and [N2] had 218 calls, while [P5] never passed 87 calls.",
    "[P1]'s busiest contact has 218 calls.",
    "[P1] called [N3] 47 times, out of 295 calls in all.",
    "[P1] called [N3] 47 times, and the case holds 382 calls.",
    "Of the 4 pairs, [P1] and [N3] kept up at least 2 months.",
    "[P1] called [N2] more than 40 times.",
    "[P1] 与 [N4] 在 23:00 至 06:00 通话 30 次，其间未见 7 天内的转账。",
    "[N3] is weaker. It had 47 calls, fewer than [N2].",
    "[N3] is weaker. Unlike [N2], it had 47 calls.",
    "[P1] and [N3] were not in touch by November 2024.",
    "Fetch the 10 months before [P1] first called [N3].",
    "With 47 calls, [N3] trails.",
    "Somebody made 87 calls. [P1] did not.",
    "[N1] paid [N2] 5,000 yuan on 2024-11-27.",
]


@pytest.fixture
def session(case, model):
    two_contacts(case)
    night_calls(case)
    case.add_calls(
        record("13800000005", "13900000006", f"2024-0{n % 2 + 1}-{n % 28 + 1:02} {n // 28 + 9}:00:00", **names)
        for n in range(87)
        for names in [{"own_name": "周八", "other_name": "吴九"}]
    )
    return Session(case)


@pytest.fixture
def new_prose(session):
    facts = Facts(SessionRef(session.case.scope, INSIGHT, int(session.id)), 0)
    calls = column("calls", "calls", "通话", "Calls")
    totals = [Row(cells={"calls": 295}, source=Source(owns=[1])), Row(cells={"calls": 382})]
    facts.add(Table(columns=[calls], rows=totals, total=2))
    units = {"payer": "party", "payee": "party", "amount": "money", "day": "date"}
    paid = Row(cells=dict(zip(units, ["[P1]", "[P2]", "5000.00", "2024-11-27"], strict=True)))
    facts.add(Table(columns=[column(name, unit, name, name) for name, unit in units.items()], rows=[paid], total=1))
    seen = {f"[{letter}{no}]" for letter in "PN" for no in range(1, 7)}
    return lambda: Prose(facts, "en", lambda: seen, Context.model_validate(session.created["context"]).given)


def streamed(prose, text, size):
    return "".join(prose.feed(text[at : at + size]) for at in range(0, len(text), size)) + prose.flush()


def test_only_a_figure_of_other_parties_is_marked(new_prose):
    expected = [new_prose().whole(text, figures=False).replace("‸", "[?]") for text in FALSE + TRUE]

    for size in (1, 3, 500):
        shown = [streamed(new_prose(), text.replace("‸", ""), size) for text in FALSE + TRUE]
        assert [text for text, right in zip(shown, expected, strict=True) if text != right] == []


def test_a_figure_waits_only_while_its_parties_may_still_follow(new_prose):
    tails = {
        "[P1] called [N2] 218 times, and so": "218 times, and so",
        "[P1] made 218 calls, mostly to the": "made ",
        "[P1] made 218 calls. Then": "218 calls. Then",
        "[P1] made 218 calls" + " and more" * 20: "and more",
    }
    for text, tail in tails.items():
        assert "".join(map(new_prose().feed, text)).endswith(tail)


def test_the_mark_reaches_the_analyst(session, model):
    model.script(say("[P1] called [P2] 87 times, and [P3] 47 times."))

    assert session.run("How often?").text == "张三 called 李四 87 times[?], and 王五 47 times."
