"""The key store and the database logins, in this process, on moto."""

import json
import os
import stat
import subprocess
import sys
import time

import boto3
import psycopg
import pytest
from moto import mock_aws

from casewise.db import connection
from casewise.db.credentials import open_as
from casewise.domain.errors import SetupError, Unavailable
from casewise.infra import secrets
from tests.aws.conftest import certificate


@pytest.fixture
def manager(monkeypatch):
    monkeypatch.setattr(secrets, "_cached", {})
    with mock_aws():
        secrets._client.cache_clear()
        yield boto3.client("secretsmanager")
    secrets._client.cache_clear()


@pytest.fixture(params=["manager", "folder"])
def either_store(request, manager, configure, tmp_path):
    configure(**{"secret_prefix": "stage/keys/"} if request.param == "manager" else {"data": tmp_path})


def test_a_key_is_stored_replaced_and_deleted(either_store):
    assert secrets.get("cards/1") == ""
    for key in ["first", "第二\r\n"]:
        secrets.put("cards/1", key)
        assert secrets.get("cards/1") == key
    for _ in range(2):
        secrets.delete("cards/1")
        assert secrets.get("cards/1") == ""


@pytest.mark.parametrize("name", ["", "..", "../secret", "a b", "a\n", "x" * 81])
def test_a_name_cannot_leave_the_store(either_store, name):
    with pytest.raises(ValueError, match="name"):
        secrets.put(name, "key")


def test_a_local_key_is_its_owners_alone(configure, tmp_path):
    configure(data=tmp_path)
    secrets.put("cards/1", "key")

    assert sorted(stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")) == [0o600, 0o700]


def test_the_default_models_key_is_read_again_after_a_while(manager, configure, monkeypatch):
    configure(model_key_secret=manager.create_secret(Name="model", SecretString="old\n")["ARN"])
    assert secrets.default_model_key() == "old"
    manager.put_secret_value(SecretId="model", SecretString="new")
    assert secrets.default_model_key() == "old"

    monkeypatch.setattr(time, "monotonic", lambda now=time.monotonic: now() + secrets.CACHE_SECONDS)

    assert secrets.default_model_key() == "new"


def test_a_missing_model_key_is_a_setup_error(manager, configure):
    configure(model_key_secret="absent")

    with pytest.raises(SetupError, match="CASEWISE_MODEL_KEY_SECRET"):
        secrets.default_model_key()


def test_a_store_that_refuses_is_a_503(manager, configure):
    configure(secret_prefix="stage/keys/")
    manager.create_secret(Name="stage/keys/1", SecretString="key")
    manager.delete_secret(SecretId="stage/keys/1")

    with pytest.raises(Unavailable):
        secrets.get("1")


def test_a_password_rotated_since_it_was_cached_is_read_again(manager, configure, owner_login):
    configure(app_database_secret="app")
    manager.create_secret(Name="app", SecretString=json.dumps(owner_login | {"password": "the-last-one"}))
    secrets.read("app")
    manager.put_secret_value(SecretId="app", SecretString=json.dumps(owner_login))

    with open_as("app", connection.connect) as opened:
        assert opened.pgconn.ssl_in_use


@pytest.mark.parametrize(
    "change",
    [{"ca": certificate()[0]}, {"ca": ""}, {"host": "localhost"}],
    ids=["other authority", "public authorities", "other name"],
)
def test_a_server_with_the_wrong_certificate_is_refused(manager, configure, owner_login, change):
    configure(app_database_secret="app")
    manager.create_secret(Name="app", SecretString=json.dumps(owner_login | change))

    with pytest.raises(psycopg.OperationalError, match="certificate"):
        open_as("app", connection.connect)


def test_the_file_of_authorities_goes_with_its_process(tmp_path):
    program = "from casewise.db.credentials import Login; print(Login(username='a', password='b', ca='PEM').url())"

    url = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"TMPDIR": str(tmp_path)}, text=True
    )

    assert (f"sslrootcert={tmp_path}/" in url, list(tmp_path.iterdir())) == (True, [])


def test_a_malformed_login_is_named_without_its_content(manager, configure):
    configure(app_database_secret="app")
    manager.create_secret(Name="app", SecretString='{"password": "hunter2"}')

    with pytest.raises(SetupError, match="username") as raised:
        open_as("app", connection.connect)

    assert "hunter2" not in str(raised.value)


def test_a_connection_is_given_up_before_the_server_closes_it_for_idling(database, monkeypatch):
    def session():
        with connection.borrow() as borrowed:
            query = "select pg_backend_pid(), setting::int from pg_settings where name = 'idle_session_timeout'"
            return tuple(borrowed.execute(query).fetchone().values())

    first = session()
    assert session() == first
    assert first[1] > connection.IDLE_SECONDS * 1000

    monkeypatch.setattr(time, "time", lambda now=time.time: now() + connection.IDLE_SECONDS)

    assert session()[0] != first[0]
