import subprocess
import time
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import psycopg
import pytest

from casewise.db.agent_sql import gate
from casewise.db.agent_sql.parser import checked
from casewise.db.connection import borrow, close_all
from casewise.db.migrate import migrate
from casewise.domain.errors import ToolRefusal
from casewise.domain.tool_groups import Group
from casewise.records.kinds import sql_views
from tests.support.client import as_csv, record
from tests.tools.parties import CARD_A, CARD_B, CARD_X, A, B, X, Y, fill

GROUPS = list(get_args(Group))
AGENT = SimpleNamespace(sql_groups=lambda: GROUPS)


def read(scope, query, groups=GROUPS):
    return gate.run(scope, groups, query)


@pytest.fixture
def two_cases(desk, desk_in):
    other = desk_in()
    desk.case.add_calls([record(A, X, "2024-01-31 23:30:00", own_name="张三")])
    other.case.add_calls([record(B, Y, f"2024-02-0{day} 10:00:00") for day in (1, 2)])
    return desk.scope, other.scope


def test_ordinary_queries_give_what_the_database_alone_gives(desk):
    fill(desk)
    for query in (
        "SELECT own, count(*) FILTER (WHERE NOT is_text) n, round(avg(duration), 1) FROM Calls GROUP BY 1 ORDER BY 1",
        "select to_char(started_at, 'YYYY-MM') m, count(distinct other) from calls group by 1 order by 1",
        "select date_trunc('month', started_at)::date, extract(hour from started_at), date_part('dow', started_at),"
        " date(started_at) + interval '1 day', duration / 7 from calls order by started_at, own limit 3",
        "with t as (select *, started_at - lag(started_at) over (partition by own order by started_at) gap from calls)"
        " select min(gap), percentile_cont(0.5) within group (order by duration) from t where other in ('[N0]')",
        "select p.person, sum(abs(amount)), string_agg(distinct t.other, ',') from transfers t"
        " left join accounts p on p.account = t.own where exists (select 1 from people) group by 1 order by 1",
        "select phone, case when tag is null then 'a' else 'b' || tag end from phones where phone like '[N%'"
        " union all select person, other from relations order by 1, 2",
    ):
        through_parser = desk.run("execute_sql", AGENT, sql=query + "; -- done").data
        assert through_parser["rows"] == read(desk.scope, query).rows != []


def test_the_views_are_as_described_and_hold_no_name_or_number(desk, owner):
    fill(desk)
    stay = [["张三", A, "西湖宾馆", "2024-01-05 20:00:00"]]
    desk.case.upload(as_csv(stay, ["旅客姓名", "手机号码", "旅馆名称", "入住时间"]), kind="stays")
    views = owner.execute("select viewname from pg_views where schemaname = 'model_views'")
    assert {row["viewname"] for row in views} == {
        table["name"] for table in desk.run("list_tables", AGENT).data["tables"]
    }

    for name, view in sql_views().items():
        answer = read(desk.scope, f"select * from {name}")
        assert answer.columns == list(view.columns)
        assert not any(
            secret in str(answer) for secret in ("张三", "王五", "同学", "1380000", "1390000", "622202", ".csv")
        )
    assert [table["name"] for table in desk.run("search_table_schema", AGENT, query="转账金额").data["tables"]] == [
        "transfers"
    ]
    sums = desk.run("execute_sql", AGENT, sql="select own, sum(amount) from transfers group by own").data["rows"]
    assert dict(sums) == {
        desk.handle(CARD_A): "12345678901234567.59",
        desk.handle(CARD_B): "-12345678901234067.89",
        desk.handle(CARD_X): "0.30",
    }


def test_without_the_parser_a_query_reads_only_its_own_case(two_cases):
    mine, other = two_cases
    moved = f"set_config('casewise.case_id', '{other.id}', true)"

    assert read(mine, "select started_at from calls").rows == [["2024-01-31T23:30:00"]]
    assert read(mine, f"select count(*) from (select {moved}) s, calls").rows == [[1]]
    assert read(other, "select count(*) from calls").rows == [[2]]
    for query in (
        "select name from public.person",
        "select * from public.party",
        "select * from public.cases_of('ann')",
        "select * from owner_only.login",
        "select * from model_gate.scope",
        f"select model_gate.enter({other.id}, array['call'])",
        "select set_config('role', 'keeper', true)",
        "select query_to_xml('select name from public.person', true, true, '')",
    ):
        with pytest.raises(ToolRefusal, match=r"permission denied|cannot set"):
            read(mine, query)
    assert read(mine, "select * from pg_stats where schemaname = 'public'").rows == []


def test_without_the_parser_each_view_opens_to_its_own_groups_alone(desk):
    fill(desk)
    assert gate.views_of(["base", "call"]) == ["calls", "people", "phones"]
    assert gate.views_of(["base"]) == []

    for group in GROUPS:
        for view in sql_views().keys() - gate.views_of([group]):
            for query in (f"select count(*) from {view}", f"select query_to_xml('table {view}', true, true, '')"):
                with pytest.raises(ToolRefusal, match=f"may not read {view}"):
                    read(desk.scope, query, [group])
        for view in gate.views_of([group]):
            assert read(desk.scope, f"table {view}", [group]) == read(desk.scope, f"table {view}")


def test_a_query_in_a_small_case_reads_no_row_of_a_large_one(two_cases, owner):
    mine, other = two_cases
    owner.execute(
        "insert into call_record (case_id, started_at, import_no, row_no, own, other, sheet, direction, is_text)"
        " select %s, now(), 1, n, 1, 2, 0, 0, false from generate_series(10, 20000) n",
        [other.id],
    )
    owner.execute("analyze call_record")
    scanned = "pg_stat_get_xact_tuples_returned('public.call_record'::regclass)"

    answer = read(mine, f"select {scanned}, (select sum(duration) from calls), {scanned}")

    before, seconds, after = answer.rows[0]
    assert (seconds, after - before) == (60, 0)


def test_without_the_parser_a_query_cannot_write_or_leave_anything_behind(two_cases, owner):
    mine, _ = two_cases
    for query in (
        "delete from calls",
        "with gone as (delete from public.call_record returning 1) select * from gone",
        "select 1) a; create temp table t (); select * from (select 1",
        "select 1) a; commit; select * from (select 1",
        "select set_config('transaction_read_only', 'off', true)",
    ):
        with pytest.raises(ToolRefusal):
            read(mine, query)
    read(mine, "select pg_advisory_lock(1), set_config('work_mem', '1GB', false)")

    assert owner.execute("select count(*) from call_record").fetchone() == {"count": 3}
    assert owner.execute("select from pg_locks where locktype = 'advisory'").fetchall() == []
    assert read(mine, "select current_setting('work_mem')").rows != [["1GB"]]
    with borrow("sql") as connection, pytest.raises(psycopg.errors.RaiseException, match="rolled back"):
        connection.execute("select model_gate.enter(%s, '{}')", [mine.id])


def test_without_the_parser_time_rows_and_bytes_are_bounded(desk, monkeypatch):
    many = read(desk.scope, "select generate_series(1, 100000000)")
    assert (len(many.rows), many.cut) == (100, True)
    assert not read(desk.scope, "select generate_series(1, 100)").cut
    wide = read(desk.scope, "select repeat('x', 7000) from generate_series(1, 9)")
    assert (len(wide.rows), wide.cut) == (2, True)

    monkeypatch.setattr(gate, "SECONDS", 0.2)
    started = time.monotonic()
    with pytest.raises(ToolRefusal, match="took more than"):
        read(desk.scope, "select set_config('statement_timeout', '0', true), pg_sleep(30)")
    assert time.monotonic() - started < 10


@pytest.mark.parametrize(
    "query",
    [
        "delete from calls",
        "select 1; select 2",
        "select * into t from calls",
        "select * from calls for update",
        "select * from pg_class",
        "select * from information_schema.tables",
        "select * from (with pg_roles as (select 1) select 1) a, pg_roles",
        "select * from person",
        "select pg_sleep(1)",
        "select pg_catalog.lower('a')",
        "select set_config('work_mem', '1GB', true)",
        "select current_user",
        "select 'cases'::regclass",
        "select repeat('x', 1000000000)",
        "select * from generate_series(1, 9)",
        "with recursive t as (select 1 union all select 1 from t) select * from t",
        "select " + "(" * 2000 + "1" + ")" * 2000,
        "select 'unfinished",
        "-- nothing",
    ],
    ids=lambda query: query[:40],
)
def test_the_parser_takes_one_plain_select_only(query):
    with pytest.raises(ToolRefusal):
        checked(query, sql_views())


def test_a_dump_restored_without_owners_is_confined_again_by_the_migration(
    two_cases, database, new_database, configure, superuser_url
):
    mine, _ = two_cases
    with psycopg.connect(superuser_url) as admin:
        programs = Path(admin.execute("select setting from pg_config where name = 'BINDIR'").fetchone()[0])
    dump = subprocess.run([programs / "pg_dump", "--no-owner", "--no-acl", database], capture_output=True, check=True)
    restored = new_database()
    subprocess.run(
        [programs / "psql", "-Xv", "ON_ERROR_STOP=1", restored], input=dump.stdout, capture_output=True, check=True
    )
    with psycopg.connect(restored) as keeper:
        keeper.read_only = True
        with pytest.raises(psycopg.DatabaseError, match="not confined"):
            keeper.execute("select model_gate.run('select 1', 1, 100)")

    close_all()
    migrate(restored)
    configure(sql_database_url=migrate(restored).sql_url)

    assert read(mine, "select count(*) from calls").rows == [[1]]
    with pytest.raises(ToolRefusal, match="permission denied"):
        read(mine, "select name from public.person")
