"""A deleted case leaves no value in the planner's statistics and no file, even if its deletion is interrupted."""

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from casewise.db import deletion
from casewise.infra.settings import settings
from casewise.insight.cleanup import clean
from tests.storage.test_isolation import CASE_TABLES, filled
from tests.support.client import as_csv, ok, record

SHAPE = """
    select conname::text, condeferrable::text || convalidated from pg_constraint
    where connamespace = 'public'::regnamespace
    union all select tgname, tgenabled::text || tgdeferrable from pg_trigger where not tgisinternal order by 1, 2
"""


@pytest.fixture
def sampled(superuser_url, owner):
    """Everything that the planner keeps, as text. Only a superuser reads it all."""
    with psycopg.connect(make_conninfo(superuser_url, dbname=owner.info.dbname), autocommit=True) as admin:
        yield lambda: str(admin.execute("select s::text from pg_stats s where schemaname = 'public'").fetchall())


def sampled_case(client, owner, name="欧阳某"):
    case = client.new_case()
    calls = [record("13800000001", f"1390000000{n}", f"2024-01-0{n} 10:00:00", own_name=name) for n in (1, 2, 3)]
    case.upload(as_csv([*calls, record("13800000002", "13900000001", "2024-02-01 10:00:00", own_name="司马某")]))
    owner.execute("analyze")
    return case


@pytest.mark.parametrize("alone", [True, False])
def test_no_sample_outlives_its_case_whether_or_not_another_case_fills_the_tables(ann, owner, sampled, alone):
    other = None if alone else filled(ann)[0]
    filled_too = filled(ann)[0]
    case, shape = sampled_case(ann, owner), owner.execute(SHAPE).fetchall()
    secrets = ["欧阳某", case.id, filled_too.id]
    assert [secret for secret in secrets if secret in sampled()] == secrets

    ok(ann.delete(case.path))
    ok(ann.delete(filled_too.path))

    assert [secret for secret in secrets if secret in sampled()] == []
    assert alone or other.id in sampled()

    assert owner.execute(SHAPE).fetchall() == shape
    assert owner.execute("select from unfinished_deletion").rowcount == 0


def test_every_case_table_can_have_its_samples_replaced_when_empty(owner):
    for table in owner.execute(CASE_TABLES).fetchall():
        owner.execute("call owner_only.sample_blank_row(%s)", [table["name"]])
        assert owner.execute(f"select from {table['name']}").rowcount == 0
        assert owner.execute("select from pg_stats where tablename = %s", [table["name"]]).rowcount


def test_a_table_that_a_backup_is_reading_is_resampled_by_the_next_cleanup(ann, owner, sampled):
    case = sampled_case(ann, owner)
    with owner.transaction():
        owner.execute("select from person")
        ok(ann.delete(case.path))
    assert "欧阳某" in sampled()
    clean()
    assert "欧阳某" not in sampled()


def test_files_that_a_crashed_deletion_left_go_with_the_next_cleanup(ann, owner, monkeypatch):
    case = sampled_case(ann, owner)
    with monkeypatch.context() as patched:
        patched.setattr(deletion, "delete_case_files", lambda _: 1 / 0)
        assert ann.delete(case.path).status_code == 500
    clean()
    assert [path for path in (settings().data / "files").rglob("*") if path.is_file()] == []
