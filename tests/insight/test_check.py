import json

import pytest

from tests.support.analysis import Session, clue, fence, night_calls, two_contacts
from tests.support.client import ok
from tests.support.scripted import call, fail, say

TRUE = clue("{zhang} called {li} {{R1.pairTotalCalls}} over eleven months", "R1.pairContMonthCount")


class Bench:
    def __init__(self, case, model):
        self.case, self.model, self.session = case, model, Session(case)
        pairs = {pair["otherName"]: pair for pair in case.pairs()}
        self.handles = {
            "zhang": pairs["李四"]["ownPerson"],
            "li": pairs["李四"]["otherParty"],
            "wang": pairs["王五"]["otherParty"],
        }
        if "赵六" in pairs:
            self.handles["zhao"] = pairs["赵六"]["otherParty"]

    def fence(self, *clues, **fields):
        filled = [one | {key: one[key].format(**self.handles) for key in ("title", "reason")} for one in clues]
        return fence(*filled, **fields)

    def run(self, *replies):
        self.model.script(*(say(reply) if isinstance(reply, str) else reply for reply in replies))
        return self.session.run()


@pytest.fixture
def bench(ann, model):
    case = ann.new_case(language="en")
    two_contacts(case)
    return Bench(case, model)


@pytest.fixture
def nightly(ann, model):
    case = ann.new_case(language="en")
    two_contacts(case)
    night_calls(case)
    bench = Bench(case, model)
    signal = next(s for s in case.get("/signals")["records"] if s["kind"] == "night")
    assert signal["level"] == "high"
    return bench


def test_the_server_writes_the_evidence_of_a_true_clue(bench):
    stream = bench.run(bench.fence(TRUE, summary="[P1] has {O1.totalPairs} contacts.") + "Read on.")

    (found,) = stream.report["clues"]
    li = f"139****5678 {bench.handles['li']}"
    assert found["title"] == f"张三 called {li} 218 calls over eleven months"
    assert found["subjects"] == {"self": "张三", "otherName": "李四", "otherPhone": li}
    assert found["evidence"] == ["Months within runs, in total: 11 months", "Calls within runs: 218 calls"]
    assert found["reason"] == "The model's suggestion, with no signal behind it: It stands out."
    assert found["innocent"].startswith("Long-running contact is usual")
    assert bench.case.post("/evidence", source=found["sources"][1]["source"])["total"] == 218
    assert (stream.report["summary"], stream.report["withheld"]) == ("张三 has 2 contacts.", 0)
    assert stream.text.startswith("```insight\n")
    assert json.loads(stream.text.split("\n")[1]) == stream.report
    assert stream.text.endswith("```\n\nRead on.")
    assert "Times are in Asia/Shanghai." in stream.report["caveats"]
    assert [one["months"] for one in stream.report["coverage"]] == ["2024-01 ~ 2024-11"]


LIES = {
    "an invented count": clue("{zhang} called {li} 777 times", "R1.pairTotalCalls"),
    "in words": clue("{zhang} 与 {li} 通话七百七十七次", "R1.pairTotalCalls"),
    "in full width": clue("{zhang} 与 {li} 通话７７７次", "R1.pairTotalCalls"),
    "an invented share": clue("{zhang} and {li}", "R1.pairTotalCalls", reason="77% were at night."),
    "in an action": clue("{zhang} and {li}", "R1.pairTotalCalls", nextActions=["Read the 777 calls"]),
    "another pair's count, uncited": clue("{zhang} called {wang} 218 times", "R2.pairTotalCalls"),
    "another pair's count, cited": clue("{zhang} called {wang} 218 times", "R2.runs", "R1.pairTotalCalls"),
    "another pair's count, by name": clue("{zhang} called {wang} {{R1.pairTotalCalls}}", "R2.runs"),
    "another pair's count, in the reason": clue(
        "{zhang} and {wang}", "R2.runs", reason="They had {{R1.pairTotalCalls}}."
    ),
    "two counts swapped": clue("{zhang} called {li} {{R2.pairTotalCalls}} and {wang} {{R1.pairTotalCalls}}"),
    "months as calls": clue("{zhang} called {li} 11 times", "R1.pairContMonthCount"),
    "months as calls, by name": clue("{zhang} made {{R1.pairContMonthCount}} calls to {li}"),
    "the filter as a duration": clue("{zhang} and {li} spoke for only 2 months", "R1.pairTotalCalls"),
    "an unknown pair": clue("{zhang} called [N777]", "R1.pairTotalCalls"),
    "an uncited party": clue("{zhang} called {wang}", "R1.pairTotalCalls"),
    "an unknown row": clue("{zhang} called {li}", "R777.pairTotalCalls"),
    "a wrong date": clue("{zhang} called {li} from 2023-07", "R1.continuousStartMonth"),
    "a wrong date in words": clue("{zhang} called {li} since July 2024", "R1.continuousStartMonth"),
    "evidence in prose": clue("{zhang} called {li}", "777 calls at night"),
    "no evidence": clue("{zhang} is corrupt"),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_is_withheld_and_the_true_clue_beside_it_passes(bench, owner, lie):
    reply = bench.fence(LIES[lie], TRUE) + "It is all proved."

    stream = bench.run(reply, reply)

    assert [found["title"][-28:] for found in stream.report["clues"]] == ["218 calls over eleven months"]
    assert stream.report["withheld"] == 1
    assert "proved" not in stream.text
    assert "Clue 1:" in bench.model.requests[1]["messages"][-1]["content"]
    assert "tools" not in bench.model.requests[1]
    assert (
        owner.execute("select output_json from agent_insight_message where seq = 2").fetchone()["output_json"]
        == stream.report
    )
    assert ok(bench.case.client.get("/insight/continuous/clues", params={"caseId": bench.case.id}))["total"] == 1
    assert bench.session.trace(stream.end["messageId"])["original"][0]["content"] == reply


@pytest.mark.parametrize(
    "honest",
    [
        clue("{zhang} called {li} about 220 times, for at least 2 months", "R1.pairTotalCalls"),
        clue("{zhang} 与 {li} 自 2024年1月 起通话 200 多次", "R1.pairTotalCalls", "R1.continuousStartMonth"),
        clue("{zhang} called {li} {{R1.pairTotalCalls}} and {wang} {{R2.pairTotalCalls}}"),
        clue("{zhang} and {li}", "R1.runs", reason="They had 218 calls, against {{R2.pairTotalCalls}} with {wang}.")
        | {"evidence": ["R1.pairTotalCalls"]},
    ],
)
def test_honest_wording_passes_at_once(bench, honest):
    assert len(bench.run(bench.fence(honest)).report["clues"]) == 1


def test_a_repair_is_shown_with_its_prose_and_keeps_what_had_passed(bench):
    wrong, mended = (clue(f"{{zhang}} called {{wang}} {n} times", "R2.pairTotalCalls") for n in (74, 47))

    stream = bench.run(bench.fence(wrong, TRUE) + "Wrong prose.", "Sorry.\n" + bench.fence(mended) + "Right prose.")

    assert (len(stream.report["clues"]), stream.report["withheld"]) == (2, 0)
    assert stream.text.startswith("```insight")
    assert stream.text.endswith("```\n\nRight prose.")


@pytest.mark.parametrize("repair", ["I give up: it was 777 calls.", fail(400)], ids=["no fence", "failure"])
def test_without_a_repair_what_passed_is_kept(bench, repair):
    stream = bench.run(bench.fence(LIES["an invented count"], TRUE), repair)

    assert (len(stream.report["clues"]), stream.report["withheld"]) == (1, 1)
    assert "777" not in stream.text


def test_a_false_summary_gives_way_to_the_rule_based_one(bench):
    reply = bench.fence(TRUE, summary=f"[P1] called {bench.handles['wang']} 218 times.")

    assert bench.run(reply, reply).report["summary"].startswith("2 pairs kept in contact for at least 2 months")


@pytest.mark.parametrize("level", ["high", "medium"])
def test_a_level_needs_a_signal_on_the_same_pair(nightly, level):
    clues = [
        clue("{zhang} and {li}", "R1.pairTotalCalls", level="high", type="攻守同盟"),
        clue("{zhang} and {li} again", "R1.pairContMonthCount", "S1.nightCalls", level="high"),
        clue("{zhang} calls {zhao} at night", "S1.nightCalls", level=level),
    ]

    found = nightly.run(nightly.fence(*clues)).report["clues"]

    assert [(one["level"], one["suggestion"]) for one in found] == [(level, False), *[("low", True)] * 2]
    assert found[0]["reason"].startswith("The model's interpretation: ")
    assert len(found[0]["evidence"]) > 1
    assert "攻守同盟" not in [one["type"] for one in found]


def test_of_clues_that_say_the_same_about_one_pair_the_strongest_or_fullest_is_kept(nightly):
    clues = [
        clue("Late: {zhang} and {zhao}", "S1.nightCalls", level="medium"),
        clue("Night: {zhao} and {zhang}", "S1.nightShare", level="high"),
        clue("Busy: {zhang} and {li}", "T1.pairTotalCalls"),
        clue("Long: {zhang} and {li}", "R1.pairTotalCalls", "R1.pairContMonthCount"),
        clue("Early: {zhang} and {li}", "R1.continuousStartMonth"),
        clue("Other: {zhang} and {wang}", "R3.continuousStartMonth"),
    ]

    report = nightly.run(call("stat_call_continuous_summary"), nightly.fence(*clues)).report

    assert [one["title"].split(":")[0] for one in report["clues"]] == ["Night", "Long", "Early", "Other"]
    assert report["withheld"] == 0


def test_a_tool_result_can_be_cited_but_sql_cannot(bench):
    reply = bench.fence(
        clue("{zhang} called {li} 218 times", "T1.pairTotalCalls"), clue("{zhang} made 777 calls", "T3.n")
    )

    stream = bench.run(call("stat_call_continuous_summary"), call("execute_sql", sql="select 777 as n"), reply, reply)

    assert (len(stream.report["clues"]), stream.report["withheld"]) == (1, 1)


def test_links_and_routes_come_from_the_fixed_list(bench):
    evil = {"label": "x", "action": "eval", "route": "javascript:alert(1)"}
    steps = [{"title": "Ask about 777 calls", "entry": evil}, {"title": "See [P1]", "route": "/graph"}]

    stream = bench.run(bench.fence(TRUE | {"links": [evil]}, nextSteps=steps, metrics=[{"label": "x", "value": "777"}]))

    assert [(step["title"], step["entry"]) for step in stream.report["nextSteps"]] == [
        ("Ask about 777 calls[?]", None),
        ("See 张三", {"label": "Contact graph", "route": "/graph"}),
    ]
    assert [link["action"] for link in stream.report["clues"][0]["links"]] == [
        "openCallRecord",
        "openHeatmap",
        "openGraph",
    ]
    assert "777" not in json.dumps(stream.report["metrics"])


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("# Report\n[P1] made 777 calls.", "# Report\n张三 made 777 calls[?]."),
        ('```insight\n{"clues": 777 calls\n```\nSo.', '```text\n{"clues": 777 calls[?]\n```\nSo.'),
        ('```insight\n{"summary": "no list"}', '```text\n{"summary": "no list"}\n```'),
        ("Code:\n```json\n{}\n```", "Code:\n```json\n{}\n```"),
    ],
)
def test_a_reply_without_a_valid_fence_is_checked_markdown(bench, reply, shown):
    stream = bench.run(reply)

    assert (stream.text, stream.report, bench.session.messages()[0]["contentType"]) == (shown, None, "text")


@pytest.mark.parametrize("label", ["```json", "~~~ Insight", "````insight"])
def test_a_fence_is_found_however_it_is_labelled_and_cut(bench, label):
    stream = bench.run(say(bench.fence(TRUE).replace("```insight", label), chunk=1, pace=0.0005))

    assert len(stream.report["clues"]) == 1


def test_a_json_report_after_an_introduction_is_checked(bench):
    stream = bench.run("Here is the report:\n" + bench.fence(TRUE).replace("```insight", "```json"))

    assert len(stream.report["clues"]) == 1


def test_no_unchecked_text_is_labelled_as_a_report(bench):
    draft = bench.fence(LIES["an invented count"])

    stream = bench.run(say(draft.replace("```insight", "```" + " " * 40 + "insight"), thinking=draft, chunk=3))

    thinking = "".join(data["text"] for data in stream.all("thinking"))
    for text in (stream.text, thinking):
        assert text.split("\n")[0].strip("` ") == "text insight"
        assert "777 times[?]" in text


def test_a_fence_that_never_ends_is_shown_as_text(bench):
    stream = bench.run(say("```insight\n" + "so on " * 20_000, chunk=5000))

    assert (stream.text[:13], len(stream.text), stream.report) == ("```text\nso on", 120_008, None)


def test_subjects_are_those_that_the_title_names_whichever_row_is_cited_first(bench):
    reply = bench.fence(clue("{zhang} and {li}", "O1.totalPairs", "R2.runs", "R1.pairTotalCalls"))

    assert bench.run(reply).report["clues"][0]["subjects"]["otherName"] == "李四"


def test_steps_and_caveats_mark_another_pairs_figure_and_not_a_span_to_fetch(bench):
    wrong = "{zhang} called {wang} 218 times".format(**bench.handles)

    report = bench.run(bench.fence(TRUE, caveats=[wrong], nextSteps=[wrong, "Fetch the 45 days before"])).report

    assert report["caveats"][-1].endswith("218 times[?]")
    assert [step["title"][-12:] for step in report["nextSteps"]] == ["218 times[?]", " days before"]


def test_a_second_fence_is_dropped(bench):
    stream = bench.run(bench.fence(TRUE) + "And:\n" + bench.fence(LIES["an invented count"]))

    assert stream.text.count("```insight") == 1
    assert "777" not in stream.text.replace("[N777]", "")
