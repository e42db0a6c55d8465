"""The built migrate function, as CloudFormation and an operator call it."""

import json

import psycopg
import pytest

from tests.aws.emulator import emulated


def change(stage, kind, new=2, old=1):
    event = stage.samples().event("migrate-deployment")
    layer = event["ResourceProperties"]["Layer"].rpartition(":")[0]
    event |= {"RequestType": kind, "PhysicalResourceId": "as-before", "ResourceProperties": {"Layer": f"{layer}:{new}"}}
    stage.invoke(
        "migrate", event | ({"OldResourceProperties": {"Layer": f"{layer}:{old}"}} if kind == "Update" else {})
    )
    answer = stage.told_cloudformation()
    assert answer["PhysicalResourceId"] == "as-before"
    assert all(answer[name] == event[name] for name in ("StackId", "RequestId", "LogicalResourceId"))
    return answer


def login(stage, name):
    return json.loads(stage.secrets.get_secret_value(SecretId=name)["SecretString"])


@pytest.fixture
def admin(stage):
    with psycopg.connect(stage.owner_url, autocommit=True) as connection:
        yield connection


def test_the_functions_get_logins_of_their_own_which_a_redeployment_keeps(stage, owner_login):
    before = [login(stage, "app"), login(stage, "sql")]

    assert change(stage, "Update")["Status"] == "SUCCESS"

    assert [login(stage, "app"), login(stage, "sql")] == before
    assert [each["username"] for each in before] == ["staged_app", "staged_sql"]
    assert len({each["password"] for each in [*before, owner_login]}) == 3


def test_a_warm_function_outlives_a_rotated_password(stage, admin):
    samples, old = stage.samples(), login(stage, "app")
    samples.answer("records-list-cases")

    assert samples.send("migrate-rotate") == {"applied": []}
    admin.execute("grant staged_app to keeper")
    ended = admin.execute("select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = 'staged_app'")
    assert ended.fetchall()
    admin.execute("revoke staged_app from keeper")

    samples.answer("records-list-cases")
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(stage.owner_url, user=old["username"], password=old["password"])


def test_older_code_is_refused_but_a_rollback_is_not(stage, admin):
    admin.execute("insert into owner_only.migration values ('999_later.sql', '')")
    try:
        downgrade, rollback = change(stage, "Update", new=10, old=9), change(stage, "Update", new=9, old=10)
    finally:
        admin.execute("delete from owner_only.migration where name = '999_later.sql'")

    assert (downgrade["Status"], rollback["Status"]) == ("FAILED", "SUCCESS")
    assert "999_later.sql" in downgrade["Reason"]


def test_deleting_the_stack_leaves_the_database_alone(stage):
    samples = stage.samples()
    samples.fill()

    assert change(stage, "Delete")["Status"] == "SUCCESS"

    assert samples.answer("records-continuous")["total"] == 2


def test_a_missing_owners_secret_fails_the_deployment_with_a_reason(stage):
    variables = stage.variables("migrate") | {"AWS_ACCESS_KEY_ID": "testing", "CASEWISE_OWNER_DATABASE_SECRET": "gone"}
    with emulated("migrate", variables, stage.log("migrate")) as invoke:
        invoke(stage.samples().event("migrate-deployment"))

    answer = stage.told_cloudformation()

    assert (answer["Status"], answer["Reason"][:15]) == ("FAILED", "DatabaseSecret:")
