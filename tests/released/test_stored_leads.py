"""Leads that release 0.1.0 stored keep their evidence and history, are still recognised, and can go stale."""

import json

from tests.released.leads.record import GLOVE, HERE, X, handle
from tests.released.test_releases import as_far_as
from tests.support.analysis import Session
from tests.support.client import Case
from tests.support.leads import clues, exported, leads
from tests.support.process import casewise, served


def test_the_leads_of_the_first_release_open_whole_and_work_goes_on(tmp_path):
    kept = json.loads((HERE / "0.1.0.json").read_text(encoding="utf-8"))
    restored = casewise("restore", HERE / "0.1.0.zip", "--data", tmp_path / "data")
    assert not restored.returncode, restored.stderr

    with served(tmp_path / "data") as server, server.client() as client:
        cases = {name: Case(client, then["id"]) for name, then in kept.items()}
        for name, case in cases.items():
            (then,), (now,) = kept[name]["leads"], leads(case)
            if name == "undone":
                then |= {"sourceWithdrawn": True, "clue": then["clue"] | {"imports": [1, 2]}}
            assert as_far_as(then, now) == then
            assert ("identity" in now["clue"]["staleReasons"]) == (name == "parted"), name
            assert "Checked" in exported(case, leadIds=[leads(case)[0]["id"]])[0]

        assert Session(cases["dismissed"], filters={"byPerson": True}).created["context"]["dismissed"] == 1

        paid = cases["paid"]
        (found,) = clues(paid)
        session = Session(paid, id=found["sessionId"])

        def marked():
            readings = [leads(paid)[0]["clue"], clues(paid)[0], session.get()]
            return {"identity" in one["staleReasons"] for one in readings}

        assert (found["lead"]["status"], found["kept"], marked()) == ("pursue", True, {False})
        paid.post(f"/parties/{handle(paid, GLOVE[0])}/part")
        assert marked() == {True}
        paid.post("/parties/join", handles=[handle(paid, X), handle(paid, GLOVE[0])])
        assert marked() == {False}
