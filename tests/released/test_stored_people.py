"""The people that release 0.1.0 stored read the same, stay so through later work, and their files can be undone."""

import json

import pytest

from tests.released.people.record import HERE, change, holder, seen, upload
from tests.released.test_releases import as_far_as
from tests.support.client import Case
from tests.support.process import casewise, served

KEPT = json.loads((HERE / "0.1.0.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    data = tmp_path_factory.mktemp("people") / "data"
    restored = casewise("restore", HERE / "0.1.0.zip", "--data", data)
    assert not restored.returncode, restored.stderr
    with served(data) as server, server.client() as client:
        yield client


def take_back_latest(case):
    case.post(f"/party-decisions/{case.get('/party-decisions')['records'][0]['no']}/undo")


@pytest.mark.parametrize("name", KEPT)
def test_people_read_the_same_and_later_work_disturbs_nobody(client, name):
    then, case = KEPT[name], Case(client, KEPT[name]["id"])
    restored = seen(case)
    assert as_far_as(then["pairs"], restored["pairs"]) == then["pairs"]
    for handle, party in then["parties"].items():
        assert as_far_as(party, case.get(f"/parties/{handle}")) == party
    # Only the numbers that undone files had left behind are no longer listed.
    gone = then["parties"].keys() - restored["parties"].keys()
    assert [then["parties"][handle]["name"] for handle in gone] == [None] * (4 if name == "undone" else 0)

    change(case, holder(case, "13800000001"), name="Somebody else")
    take_back_latest(case)
    assert seen(case) == restored

    first = [receipt for receipt in case.get("/imports")["records"] if receipt["status"] == "DONE"][::-1]
    again = [upload(case, receipt["filename"].removesuffix(".csv"), positive="in") for receipt in first]
    # A join or a parting in 0.1.0 erased what the list had said of those numbers.
    new_rows = {"people_joined": 2, "parted": 3, "lists_overlap": 1}.get(name, 0)
    assert sum(receipt["stored"] for receipt in again) == new_rows
    if name == "people_joined":
        assert "张伟" not in {party["name"] for party in seen(case)["parties"].values()}
    for receipt in again:
        case.post(f"/imports/{receipt['id']}/undo")
    assert seen(case) == restored

    for receipt in first:
        case.post(f"/imports/{receipt['id']}/undo")
    left = [party["name"] or party["number"] for party in seen(case)["parties"].values()]
    assert left == {"typed": ["13800000004"], "undone": ["张大伟"]}.get(name, [])
