import pytest

from casewise.insight import export
from tests.support.analysis import ZHANG, Session, night_calls, two_contacts
from tests.support.client import as_csv, ok, record
from tests.support.leads import exported, plain
from tests.support.scripted import say

NAME = '=HYPERLINK("x") <w:b/>'


@pytest.fixture
def case(ann):
    case = ann.new_case(language="en")
    two_contacts(case)
    case.night = night_calls(case, name=NAME)
    case.upload(
        as_csv([record(ZHANG, "1.39E+10", "2024-01-05 10:00:00"), record(ZHANG, "10086", "2024-01-05 10:00:00")]),
        f"{ZHANG}.csv",
    )
    return case


def test_a_report_is_exported_with_its_method_and_records(case):
    stream = Session(case, filters={"personNames": [ZHANG]}).run()
    found = stream.report["clues"][0]

    text, sheets = exported(case, messageId=stream.end["messageId"])

    expected = [
        found["title"],
        found["innocent"],
        found["evidence"][0],
        *(line.partition(" · ")[2] for line in found["evidence"]),
        case.night["sha256"],
        "Times are in Asia/Shanghai.",
    ]
    expected += ["Subjects: 138****0001", "138****0001.csv|1 / 0 / 1|", "Fewest night calls: 6 calls"]
    assert [line for line in expected if plain(line) not in text] == []
    assert NAME in found["title"]
    assert sheets["Index"][1] == ["C1", plain(found["evidence"][0]), 30, "C1-1", "not yet judged", ""]
    assert len(sheets["C1-1"]) == 31
    assert ZHANG not in text + str(sheets)


def test_full_numbers_are_given_on_request_and_audited(case):
    text, sheets = exported(case, messageId=Session(case).run().end["messageId"], fullNumbers=True)

    assert "13600000009" in text
    assert "13600000009" in str(sheets["C1-1"])
    assert "****" not in text
    entry = case.get("/audit")["records"][0]
    assert (entry["action"], entry["detail"]["fullNumbers"]) == ("export.report", True)


def test_leads_are_exported_with_their_history_and_a_withdrawn_source(case):
    body = {"caseId": case.id, "messageId": Session(case).run().end["messageId"], "clueId": "C1", "note": "Ask\x0b him"}
    lead = ok(case.client.post("/insight/leads", json=body))
    case.post(f"/imports/{case.night['id']}/undo")

    text, sheets = exported(case, leadIds=[lead["id"]])

    assert "|ann|pursue|Ask him" in text
    assert "Source withdrawn" in text
    assert sheets["Index"][1][2] == 0


def test_a_markdown_answer_is_exported_with_its_doubts(case, model):
    model.script(say("[P1] made 777 calls."))

    text, _ = exported(case, messageId=Session(case).run().end["messageId"])

    assert "张三 made 777 calls[?].\nA figure marked [?]" in text


def test_past_the_limit_baselines_are_left_out_and_then_it_is_refused(case, monkeypatch):
    request = {"messageId": Session(case).run().end["messageId"]}
    monkeypatch.setattr(export, "MOST_RECORDS", 150)
    assert "Too many to include" in str(exported(case, **request)[1]["Index"])

    monkeypatch.setattr(export, "MOST_RECORDS", 10)
    assert case.client.post("/insight/exports", json={"caseId": case.id, **request}).status_code == 413
    assert "Too many to include" in str(exported(case, whole=True)[1]["Index"][1])
