"""Stored data opens again: from a backup, from a copied folder, and never under code that is too old for it."""

import shutil
import zipfile

import psycopg
import pytest

from casewise.db.migrate import SQL, migrate
from casewise.domain.errors import SetupError
from casewise.local import environment
from casewise.local.postgres import private_postgres
from tests.catalog.desk import Catalog
from tests.support.analysis import Session, two_contacts
from tests.support.client import Case, ok
from tests.support.process import casewise, served
from tests.support.scripted import ScriptedModel, say


def test_a_backup_of_a_running_server_restores_whole(tmp_path):
    old, new, file = tmp_path / "old", tmp_path / "new", tmp_path / "all.zip"
    with ScriptedModel() as model, served(old) as server, server.client() as client:
        case = client.new_case()
        receipt, session = two_contacts(case), Session(case)
        session.run()
        before = case.pairs(), session.messages()
        card = Catalog(client).post("/model-cards", name="own", baseUrl=model.url, model="m", apiKey="sk-kept")

        assert casewise("backup", file, "--data", old).returncode == 0
        restored = casewise("restore", file, "--data", new)

        assert (restored.returncode, file.stat().st_mode & 0o777) == (0, 0o600), restored.stderr
        with served(new) as second, second.client() as again:
            session.client, session.case = again, Case(again, case.id)
            model.script(say("OK"))
            assert (session.case.pairs(), session.messages()) == before
            assert Catalog(again).post(f"/model-cards/{card['id']}/test")["ok"]
            assert Catalog(again).outcome(case, "execute_sql", sql="select count(*) from calls") == "ok"
            assert ok(again.get("/cases"))["total"] == 1
    original = f"files/originals/{case.id}/{receipt['id']}"
    assert (new / original).read_bytes() == (old / original).read_bytes()
    assert model.headers[0]["authorization"] == "Bearer sk-kept"


def test_a_backup_and_a_restoration_overwrite_nothing(tmp_path):
    (tmp_path / "secret").write_text("mine")
    (tmp_path / "a.zip").write_text("mine")

    refusals = [
        casewise("backup", tmp_path / "a.zip", "--data", tmp_path, DATABASE_URL="postgresql://127.0.0.1:9/unused"),
        casewise("backup", tmp_path / "b.zip", "--data", tmp_path / "misspelt"),
        casewise("restore", tmp_path / "a.zip", "--data", tmp_path),
    ]

    for done, complaint in zip(refusals, ["new file", "not a data folder", "not empty"], strict=True):
        assert (done.returncode, complaint in done.stderr) == (1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"secret": "mine", "a.zip": "mine"}


def test_an_empty_database_is_never_saved_in_place_of_the_real_one(tmp_path, new_database):
    (tmp_path / "files").mkdir()
    arguments = ["backup", tmp_path / "a.zip", "--data", tmp_path]

    forgotten, mistaken = casewise(*arguments), casewise(*arguments, DATABASE_URL=new_database())

    assert [(done.returncode, "DATABASE_URL" in done.stderr) for done in (forgotten, mistaken)] == [(1, True)] * 2
    assert [path.name for path in tmp_path.iterdir()] == ["files"]


@pytest.mark.parametrize(("member", "complaint"), [("keys/a", "not made by"), ("database.dump", "pg_restore")])
def test_a_failed_restoration_leaves_the_folder_empty(tmp_path, new_database, member, complaint):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(member, "no dump at all")

    done = casewise("restore", tmp_path / "a.zip", "--data", tmp_path / "new", DATABASE_URL=new_database())

    assert (done.returncode, complaint in done.stderr, list((tmp_path / "new").iterdir())) == (1, True, [])


def test_a_copied_folder_opens_without_its_secret_and_modes_but_not_on_another_major_version(tmp_path):
    (tmp_path / "old").mkdir()
    with private_postgres(tmp_path / "old", "first", durable=False) as url, psycopg.connect(url) as connection:
        connection.execute("create table kept as select 7 as n")
    cluster = shutil.copytree(tmp_path / "old/postgres", tmp_path / "copy/postgres")
    cluster.chmod(0o755)

    with private_postgres(tmp_path / "copy", "from a new secret") as url, psycopg.connect(url) as connection:
        assert connection.execute("select n from kept").fetchone() == (7,)

    (cluster / "PG_VERSION").write_text("99\n")
    with pytest.raises(SetupError, match="programs postgres 99"), private_postgres(tmp_path / "copy", "first"):
        pass


def test_a_newer_database_is_refused_and_can_still_be_saved(tmp_path, new_database):
    url, later = new_database(), shutil.copytree(SQL, tmp_path / "sql")
    (later / "999_later.sql").write_text("create table later ();")
    migrate(url, folder=later)
    (tmp_path / "data/files").mkdir(parents=True)

    refused = casewise("serve", "--port", "0", "--data", tmp_path / "data", DATABASE_URL=url)
    saved = casewise("backup", tmp_path / "a.zip", "--data", tmp_path / "data", DATABASE_URL=url)

    assert (refused.returncode, "Upgrade Casewise" in refused.stderr, saved.returncode) == (1, True, 0)


def test_a_failed_migration_is_explained_and_changes_nothing(new_database):
    url = new_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("create table skill ()")

        with pytest.raises(SetupError, match=r'as it was: relation "skill" already exists'):
            environment.bring_up_to_date(url)

        assert connection.execute("select to_regclass('cases')").fetchone() == (None,)
