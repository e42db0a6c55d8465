import re

import pytest

from tests.support.analysis import ZHANG, Session, clue, fence, night_calls, two_contacts
from tests.support.client import ok, record
from tests.support.leads import clues, keep
from tests.support.scripted import ScriptedModel, say


@pytest.fixture
def nightly(case):
    two_contacts(case)
    return night_calls(case)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_without_a_model_the_rules_write_a_complete_report(ann, language):
    case = ann.new_case(language=language)
    two_contacts(case)
    night_calls(case)
    session = Session(case)

    stream = session.run()

    report, found = stream.report, stream.report["clues"][0]
    assert (report["author"], stream.end["status"], session.messages()[0]["contentType"]) == (
        "rules",
        "DONE",
        "insight",
    )
    assert (found["level"], found["kinds"], found["subjects"]["otherName"]) == ("medium", ["night", "sparse"], "赵六")
    assert all([report["summary"], report["metrics"], report["nextSteps"], found["innocent"], found["nextActions"]])
    assert "Asia/Shanghai" in str(report["caveats"])
    assert "2024-01 ~ 2024-11" in str(report["caveats"])
    assert case.post("/evidence", source=found["sources"][0]["source"])["total"] == 30
    assert not re.search(r"\{[SR][0-9]|\[P[0-9]|13600000009", stream.text)
    assert bool(re.search("[\u4e00-\u9fff]{4}", stream.text)) == (language == "zh")


def test_a_question_without_a_model_says_how_to_set_one(case, configure):
    session = Session(case)
    session.run()
    configure(OPENAI_API_KEY="a key alone sends nothing")

    status, problem = session.refusal("Why?")

    assert (status, "CASEWISE_MODEL" in problem["message"], len(session.messages())) == (400, True, 2)
    with ScriptedModel() as model:
        configure(model="later", OPENAI_BASE_URL=model.url)
        model.script(say("Because."))
        assert session.run("Why?").text == "Because."


def test_with_nothing_to_report_it_says_so_and_why(ann):
    case = ann.new_case(language="en")
    assert "no call file yet" in Session(case).run().report["summary"]
    case.add_calls(record(ZHANG, "13900000001", f"2024-0{month}-11 10:00:00") for month in (1, 2, 4))

    report = Session(case).run().report

    assert (report["clues"], report["coverage"][0]["months"]) == ([], "2024-01 ~ 2024-02, 2024-04")
    assert "nothing to report: no pair" in report["summary"]


def test_at_most_six_clues_are_shown_and_the_rest_counted(ann):
    case = ann.new_case(language="en")
    case.add_calls(
        record(
            f"1380000010{own}",
            f"139000{own}{other:04}",
            f"2024-{n % 10 + 1:02}-{n // 10 + 20} {hour}:{n:02}:00",
            direction="主叫" if n % 2 else "被叫",
        )
        for own in range(8)
        for other, hour in ((0, "02"), (1, "10"), (2, "14"), (3, "16"))
        for n in range(30)
    )

    report = Session(case).run().report

    assert [found["id"] for found in report["clues"]] == ["C1", "C2", "C3", "C4", "C5", "C6"]
    assert "Showing 6 of 8 pairs with a signal." in report["caveats"]
    assert (len(clues(case, level="medium", limit=4, page=2)), clues(case, level="low")) == (2, [])


def test_an_older_report_opens_the_same_rows_and_says_that_it_predates(case, nightly):
    session = Session(case)
    source = session.run().report["clues"][0]["sources"][0]["source"]
    before = case.post("/evidence", source=source, limit=100)
    assert (session.get()["predates"], clues(case)[0]["predates"]) == (False, False)

    case.add_calls([record(ZHANG, "13600000009", "2024-03-03 02:00:00")])

    after = case.post("/evidence", source=source, limit=100)
    assert after["records"] == before["records"]
    assert (after["predates"], session.get()["predates"], clues(case)[0]["predates"]) == (True, True, True)


def test_undoing_an_import_marks_only_the_clues_that_cited_it(case, nightly):
    unrelated = case.add_calls([record("13800000088", "13900000088", "2024-03-03 10:00:00")])
    session = Session(case)
    keep(case, session.run(), "pursue")

    case.post(f"/imports/{unrelated['id']}/undo")
    assert clues(case)[0]["sourceWithdrawn"] is False

    case.post(f"/imports/{nightly['id']}/undo")
    assert clues(case)[0]["sourceWithdrawn"] is True
    assert ok(case.client.get("/insight/leads", params={"caseId": case.id}))["records"][0]["sourceWithdrawn"] is True
    assert session.get()["withdrawnImports"] == [nightly["no"], unrelated["no"]]


def test_a_lead_has_a_history_and_outlives_its_session(case, nightly, sign_in):
    session = Session(case)
    lead = keep(case, session.run(), "pursue", "Ask the operator")
    ok(case.client.delete(session.path, params={"caseId": case.id}))
    case.post("/members", userId="bob")
    path, body = f"/insight/leads/{lead['id']}/history", {"caseId": case.id}

    ok(sign_in("bob").post(path, json=body | {"note": "A night nurse"}))
    lead = ok(case.client.post(path, json=body | {"status": "explained"}))

    assert [(entry["author"], entry["status"], entry["note"]) for entry in lead["history"]] == [
        ("ann", "pursue", "Ask the operator"),
        ("bob", "pursue", "A night nurse"),
        ("ann", "explained", ""),
    ]
    assert case.scope.rows("update lead_entry set note = 'x' returning 1") == []
    assert case.scope.rows("delete from lead_entry returning 1") == []
    assert Session(case).run().report["clues"][0]["lead"] == {"id": lead["id"], "status": "explained"}


def test_a_dismissed_lead_is_not_raised_again_by_the_rules_or_a_model(case, nightly, configure):
    first = Session(case).run()
    keep(case, first, "dismissed", "His sister")
    pair = first.report["clues"][0]["pair"]

    again = Session(case).run().report

    assert pair not in [found["pair"] for found in again["clues"]]
    assert "已排除的 1 条线索不再列出。" in again["caveats"]
    with ScriptedModel() as model:
        configure(model="scripted", OPENAI_BASE_URL=model.url)
        model.script(say(fence(clue("Worth a look", "R1.pairTotalCalls"))))
        report = Session(case, filters={"otherName": "赵六"}).run().report
    assert (report["clues"], report["withheld"]) == ([], 0)
