"""Filters on amount, duration, hour, place and text, by every way that records are asked for."""

import pytest

from tests.catalog.desk import Chat, outcomes
from tests.contract.conftest import SAMPLES, add_sample
from tests.support.scripted import calls, say
from tests.tools.parties import CARD_A, CARD_X
from tests.tools.test_exports import export


@pytest.fixture
def filled(desk):
    for kind in SAMPLES:
        add_sample(desk, kind)
    desk.add_transfers([[CARD_A, "张三", "2025-05-01 22:00:00", "出", "0.10", CARD_X, "王五", "给王五的ＶＩＰ酒 100%"]])
    desk.case.post("/events", day="2025-03-02", label="借款合同签订")
    return desk


def test_route_export_and_source_select_the_same_records(filled):
    cell, hotel = (filled.case.get(f"/{kind}/records")["rows"][0]["cells"]["place"] for kind in ("calls", "stays"))
    for kind, query, total in [
        ("transfers", {"minAmount": 900}, 2),
        ("transfers", {"minAmount": 0.1, "maxAmount": 900}, 2),
        ("transfers", {"maxAmount": 0}, 0),
        ("transfers", {"text": "款"}, 2),
        ("transfers", {"text": "vip"}, 1),
        ("transfers", {"text": "%"}, 1),
        ("transfers", {"text": "张三", "hours": [12]}, 1),
        ("calls", {"minDuration": 60}, 1),
        ("calls", {"text": "李四"}, 1),
        ("calls", {"places": [cell]}, 1),
        ("calls", {"places": [hotel]}, 0),
        ("stays", {"places": [hotel], "text": "0802"}, 1),
        ("stays", {"text": "宾馆"}, 2),
    ]:
        assert filled.case.get(f"/{kind}/records", **query)["total"] == total, query
        assert len(export(filled, f"{kind}/records", query)) - 1 == total, query
        assert "places" in query or filled.evidence(records=kind, **query)["total"] == total, query
    for wrong in ({"minAmount": 5, "maxAmount": 1}, {"minAmount": "nan"}, {"text": "a\0"}):
        assert filled.case.client.get(f"{filled.case.path}/transfers/records", params=wrong).status_code == 400

    for query, kinds in [
        ({"minAmount": 1000}, ["transfer"]),
        ({"minAmount": 1000, "minDuration": 60}, ["call", "transfer"]),
        ({"text": "借款"}, ["transfer", "event"]),
        ({"places": [cell, hotel]}, ["call", "stay", "stay"]),
        ({"hours": [9, 22]}, ["call", "transfer"]),
    ]:
        assert [row["cells"]["kind"] for row in filled.case.get("/timeline", **query)["rows"]] == kinds, query


@pytest.mark.parametrize("reads_text", [False, True])
def test_a_model_searches_only_text_that_it_would_be_shown(filled, model, configure, reads_text):
    configure(model_reads_text=reads_text)
    tools, texts = ("get_transfer_records", "get_timeline"), ("酒", "王", "合同")
    asked = [(tool, {"text": text}) for tool in tools for text in texts]
    model.script(calls(*asked, ("get_call_records", {"text": "李"})), say("Done."))

    stream = Chat(filled.case).run("Search")

    assert outcomes(stream) == ["ok" if reads_text else "text_unreadable"] * 6 + ["invalid_arguments"]
    totals = [event["result"]["total"] for event in stream.all("tool_result") if event["ok"]]
    assert totals == ([1, 0, 0] * 2 if reads_text else [])
