"""The files that release 0.1.0 kept open their rows, and can be read anew."""

import json

from tests.imports.test_uploads import ended
from tests.released.record import HERE
from tests.support.client import Case
from tests.support.process import casewise, served


def test_the_imports_of_0_1_0_open_their_rows_and_are_read_anew_to_the_same_pairs(tmp_path):
    assert not casewise("restore", HERE / "0.1.0.zip", "--data", tmp_path).returncode
    with served(tmp_path) as server, server.client() as client:
        case = Case(client, json.loads((HERE / "0.1.0.json").read_text("utf-8"))["case"])

        def pairs():
            return [(pair["personPhone"], pair["otherName"], pair["pairTotalCalls"]) for pair in case.pairs()]

        before, record = pairs(), case.post("/evidence", source={"records": "calls"})["records"][0]
        place = dict(zip(("importNo", "sheet", "row"), record["source"]["rows"][0], strict=True))
        cells = {cell["title"]: cell["text"] for cell in case.get("/original-row", **place)["cells"]}
        assert cells["本方号码"] == before[0][0]

        for old in case.get("/imports", status="DONE")["records"]:
            new = ended(case, case.post(f"/imports/{old['id']}/reread")["id"])
            assert (new["status"], new["rowsRead"]) == ("DONE", old["rowsRead"])
        assert pairs() == before
