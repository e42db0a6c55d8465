"""The commands that docs/operating.md gives for a dump and its restoration."""

import subprocess

import psycopg
from psycopg import sql

from casewise.catalog.install import install
from casewise.db.connection import borrow, close_all
from casewise.db.migrate import migrate
from casewise.insight.toolset import every_tool
from casewise.local.programs import postgres_folder
from scripts.samples import EVENTS
from tests.support.client import ok

TABLES = "select schemaname, tablename from pg_tables where schemaname not in ('pg_catalog', 'information_schema')"
OBJECTS = """
    select format('%s %s', indexname, indexdef) from pg_indexes where schemaname != 'pg_catalog'
    union all select format('%s %s %s', tablename, policyname, qual) from pg_policies
    union all select format('%s %s', relname, relrowsecurity) from pg_class where relrowsecurity
    union all select format('%s %s', conrelid::regclass, conname) from pg_constraint where contype != 'n'
    union all select format('%s %s', sequencename, last_value) from pg_sequences
"""


def run(program, *arguments):
    subprocess.run([(postgres_folder() / "postgres").resolve().with_name(program), *arguments], check=True)


def contents(url):
    with psycopg.connect(url) as connection:
        rows = {
            table: sorted(connection.execute(sql.SQL("select t::text from {} t").format(sql.Identifier(*table))))
            for table in connection.execute(TABLES).fetchall()
        }
        return rows, sorted(connection.execute(OBJECTS))


def test_a_dump_by_the_owner_restores_whole(database, new_database, ann, case, configure, tmp_path):
    assert case.upload((EVENTS / "calls.csv").read_bytes())["stored"] == 16
    ids = {"caseId": case.id}
    session = ok(ann.post("/insight/continuous/sessions", json=ids))["sessionId"]
    assert "event: done" in ann.post("/insight/continuous/stream", json=ids | {"sessionId": session}).text

    def answers():
        counting = ids | {"input": {"sql": "select count(*) from calls"}}
        counted = ok(ann.post("/api/ai/v1/tools/execute_sql/execute", json=counting))
        assert counted["ok"], counted
        return case.pairs(), ok(ann.get(f"/insight/continuous/sessions/{session}/messages", params=ids)), counted

    before, restored = answers(), new_database()

    run("pg_dump", "--format=custom", f"--file={tmp_path}/dump", database)
    options = ["--no-owner", "--no-privileges", "--single-transaction"]
    run("pg_restore", *options, f"--dbname={restored}", f"{tmp_path}/dump")

    assert contents(restored) == contents(database)
    migrated = migrate(restored)
    install(restored, every_tool())
    assert migrated.applied == []
    close_all()
    configure(app_database_url=migrated.app_url, sql_database_url=migrated.sql_url)
    assert answers() == before
    with borrow() as unscoped:
        assert unscoped.execute("select * from call_record").fetchall() == []
