"""Stores leads of several sorts. It is run by path, from a checkout of release 0.1.0 with `PYTHONPATH=.`."""

import json
import tempfile
from pathlib import Path

from tests.signals.small import X
from tests.signals.test_money import GLOVE, RELAYED, prepare
from tests.support.analysis import Session, night_calls, two_contacts
from tests.support.client import as_csv, ok
from tests.support.process import casewise, served

HERE = Path(__file__).parent


def handle(case, number):
    return next(one["handle"] for one in case.get("/parties", search=number)["records"] if one["number"] == number)


def keep(case, status, session=None):
    session = session or Session(case)
    body = {"caseId": case.id, "messageId": session.run().end["messageId"], "clueId": "C1", "status": status}
    ok(case.client.post("/insight/leads", json=body | {"note": "Checked"}))
    return session


def fill(client):
    cases = {name: client.new_case(name, language="en") for name in ("paid", "parted", "undone", "dismissed")}
    for name in ("paid", "parted"):
        prepare(cases[name], RELAYED)
        keep(cases[name], "pursue")
    cases["parted"].post(f"/parties/{handle(cases['parted'], GLOVE[0])}/part")

    case = cases["undone"]
    receipts = [two_contacts(case), night_calls(case)]
    session = Session(case)
    for receipt in receipts:
        case.post(f"/imports/{receipt['id']}/undo")
    keep(case, "pursue", session)

    # A second number, a short number and a relation, and then the session is deleted.
    case = cases["dismissed"]
    two_contacts(case)
    night_calls(case)
    night_calls(case, "6009", "")
    people = [["赵六", "13600000009", "张三", "同学"], ["赵六", X, "", ""], ["张三", "13800000001", "", ""]]
    case.upload(as_csv(people, ["姓名", "电话", "关系人", "关系"]), kind="people")
    ok(client.put(f"{case.path}/parties/{handle(case, '6009')}/full-number", json={"number": "13600000009"}))
    ok(client.delete(keep(case, "dismissed").path, params={"caseId": case.id}))
    return {
        name: {"id": case.id, "leads": ok(client.get("/insight/leads", params={"caseId": case.id}))["records"]}
        for name, case in cases.items()
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        with served(data) as server:
            with server.client() as client:
                kept = fill(client)
            saved = casewise("backup", HERE / "0.1.0.zip", "--data", data)
        assert not saved.returncode, saved.stderr
    (HERE / "0.1.0.json").write_text(json.dumps(kept, ensure_ascii=False) + "\n", encoding="utf-8")
