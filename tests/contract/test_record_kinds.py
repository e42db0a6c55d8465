"""What every kind of record gets from its declaration."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from casewise.records.kinds import record_kinds
from tests.catalog.desk import Catalog
from tests.contract.conftest import SAMPLES, add_sample
from tests.parties.state import undo
from tests.tools.test_exports import export

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", record_kinds())
def test_a_kind_is_imported_shown_everywhere_and_undone(desk, ann, name):
    kind, case, n = record_kinds()[name], desk.case, len(SAMPLES[name]) - 1
    first, again = add_sample(desk, name), add_sample(desk, name)
    assert (first["stored"], again["stored"], again["duplicates"]) == (n, 0, n)

    def tool(code, **arguments):
        answer = Catalog(ann).post(f"/tools/{code}/execute", caseId=case.id, input=arguments)
        assert answer["ok"], answer
        return answer["result"]

    listed = case.get(f"/{name}/records")["rows"]
    assert len(listed) == desk.evidence(records=name)["total"] == tool(kind.tool)["total"] == n
    assert len(export(desk, f"{name}/records")) == n + 1
    assert [row["source"] for row in case.get("/timeline")["rows"]] == [row["source"] for row in listed]
    for role in kind.roles:
        handle = listed[0]["cells"][role.column.name]
        theirs = [row["source"] for row in listed if row["cells"][role.column.name] == handle]
        assert [row["source"] for row in case.get("/timeline", parties=[handle])["rows"]] == theirs, role.name

    edges = case.get("/graph", via=[name])["edges"]
    assert sum(edge["weight"] for edge in edges) == n
    assert sum(desk.evidence(**row["source"])["total"] for edge in edges for row in edge["rows"]) == n
    assert {row["source"]["records"] for row in case.get("/subjects/coverage")["rows"]} == {name}

    assert name in [table["name"] for table in tool("list_tables")["tables"]]
    assert tool("execute_sql", sql=f"select * from {name}")["columns"] == list(kind.view.columns)
    (described,) = [one for one in case.get("/declarations")["fileKinds"] if one["value"] == name]
    assert [field["value"] for field in described["fields"]] == list(kind.fields)

    undo(case, again)
    undo(case, first)
    assert [case.get(path)["total"] for path in (f"/{name}/records", "/timeline", "/graph")] == [0, 0, 0]


def test_the_web_app_has_the_declared_types_of_party():
    declared = subprocess.check_output([sys.executable, ROOT / "scripts/party_types.py"])

    assert json.loads(declared) == json.loads((ROOT / "web/src/api/party-types.json").read_bytes()), "make web-client"
