"""One case never sees another: not through any route, and not through a query that forgets its filter."""

import re
from typing import get_args

import psycopg
import pytest

from casewise.api.http import Function, routes_of
from casewise.db.connection import close_all
from casewise.db.scope import Db
from casewise.infra.settings import settings
from tests.support.analysis import Session, night_calls, two_contacts
from tests.support.client import as_csv, ok

ROUTES = [route for function in get_args(Function) for route in routes_of(function)]
CASE_TABLES = """
    select c.relname as name, c.relrowsecurity as confined from pg_class c join pg_attribute a on a.attrelid = c.oid
    where a.attname = 'case_id' and c.relkind = 'r' and c.relnamespace = 'public'::regnamespace
"""


def filled(client):
    case = client.new_case()
    two_contacts(case)
    receipt = night_calls(case)
    transfer = ["6222020200001234567", "2024-02-01 10:00:00", "+500.00"]
    case.upload(as_csv([transfer], ["交易卡号", "交易时间", "交易金额"]), kind="transfers")
    case.upload(b"A statement.", "note.txt", kind="document")
    case.post("/dates", day="2024-05-20", label="Tender")
    session = Session(case)
    message = session.run().end["messageId"]
    lead = ok(client.post("/insight/leads", json={"caseId": case.id, "messageId": message, "clueId": "C1"}))
    return case, {"session_id": session.id, "message_id": message, "lead_id": lead["id"], "import_id": receipt["id"]}


def send(client, route, case_id, ids, body=None):
    path = re.sub(r"\{(\w+)\}", lambda part: {"case_id": case_id, **ids}.get(part[1], "1"), route.path)
    if "body" in route.parameters:
        return client.request(route.method, path, json={"caseId": case_id, **(body or {})})
    return client.request(route.method, path, params={"caseId": case_id})


def test_every_route_needs_a_token(ann):
    del ann.headers["authorization"]

    assert {send(ann, route, "1", {}).status_code for route in ROUTES} == {401}


def test_every_route_of_a_case_refuses_a_stranger_even_an_administrator(ann, sign_in):
    case, ids = filled(ann)
    stranger = sign_in("root", admin=True)

    answers = {
        route.path: send(stranger, route, case.id, ids).status_code for route in ROUTES if "case" in route.parameters
    }

    assert set(answers.values()) == {403}
    assert [
        r.path for r in ROUTES if re.search("case_id|session_id|message_id", r.path) and r.path not in answers
    ] == []


def test_every_route_refuses_another_cases_ids_even_to_a_member_of_both(ann):
    _, ids = filled(ann)
    own = ann.new_case()
    needs = {
        "starred": True,
        "approve": True,
        "seconds": 0,
        "sessionId": ids["session_id"],
        "messageId": ids["message_id"],
        "clueId": "C1",
        "position": 1,
    }
    answers = {}
    for route in ROUTES:
        fields = (
            {field.alias for field in route.parameters["body"].model_fields.values()}
            if "body" in route.parameters
            else set()
        )
        body = {name: value for name, value in needs.items() if name in fields}
        if body or ids.keys() & route.pattern.groupindex.keys():
            answers[route.method, route.path] = send(ann, route, own.id, ids, body).status_code

    assert len(answers) > 20
    assert answers == {(method, path): 403 if path.endswith("/stream") else 404 for method, path in answers}


def test_a_query_with_no_filter_sees_only_its_own_case(ann, owner):
    mine, _ = filled(ann)
    theirs, _ = filled(ann)
    tables = owner.execute(CASE_TABLES).fetchall()

    assert [table["name"] for table in tables if not table["confined"]] == []
    for name in [*(table["name"] for table in tables), "party"]:
        assert set(mine.scope.values(f"select case_id from {name}")) <= {int(mine.id)}
        assert Db().rows(f"select case_id from {name}") == []
    assert mine.scope.value("select count(*) from call_record") == 301
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        mine.scope.rows("insert into case_member values (%(theirs)s, 'eve')", theirs=int(theirs.id))


def test_deleting_a_case_deletes_all_that_belongs_to_it(ann, owner):
    case, _ = filled(ann)
    kept, _ = filled(ann)

    ok(ann.delete(case.path))

    for table in owner.execute(CASE_TABLES).fetchall():
        assert {str(row["case_id"]) for row in owner.execute(f"select case_id from {table['name']}")} <= {kept.id}
    files = [str(path) for path in settings().data.rglob("*") if path.is_file()]
    assert (any(kept.id in path for path in files), any(case.id in path for path in files)) == (True, False)


def test_the_audit_log_cannot_be_changed(case):
    assert case.scope.rows("delete from audit_log returning 1") == []
    assert case.scope.rows("update audit_log set user_id = 'eve' returning 1") == []
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        case.scope.rows("truncate audit_log")


def test_the_functions_refuse_a_role_that_could_bypass_security(ann, database, superuser_url, configure):
    for url in (database, superuser_url):
        configure(app_database_url=url)
        close_all()

        response = ann.get("/cases")

        assert (response.status_code, "bypass" in response.json()["message"]) == (503, True)
