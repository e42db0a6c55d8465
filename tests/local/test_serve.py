import os
import re
import signal
from pathlib import Path

import psycopg
import pytest

from casewise.domain.errors import SetupError
from casewise.local.postgres import private_postgres
from casewise.local.serving import check_exposure
from tests.support.analysis import Session, eventually
from tests.support.client import Case, Client, ok
from tests.support.keys import AUDIENCE, issuer
from tests.support.process import casewise, served


def test_the_demo_opens_signed_in_on_a_fictional_case_and_passes_the_check(tmp_path):
    with served(tmp_path, "--demo") as server, server.client() as client:
        case = Case(client, re.search(r"/#/cases/(\d+)/overview\?token=", server.link)[1])
        report = Session(case).run().report
        token = casewise("token", "--data", tmp_path, "--user", "bob").stdout.strip()
        checked = casewise("check", server.url, "--token", token)
        refused = casewise("check", server.url, "--token", "stale")

        assert (case.get()["fictional"], len(report["coverage"]) >= 8, report["clues"][0]["level"]) == (
            True,
            True,
            "high",
        )
        assert (checked.returncode, checked.stdout.count("ok  ")) == (0, 5), checked.stderr
        assert (refused.returncode, "401" in refused.stderr) == (1, True)
        with Client(server.url, "bob", token=token) as bob:
            assert ok(bob.get("/cases"))["total"] == 0
    assert not (tmp_path / "postgres/postmaster.pid").exists()


def test_the_private_database_needs_its_password_and_survives_being_killed(tmp_path):
    data = tmp_path / "closed folder"
    data.mkdir(mode=0o700)
    with private_postgres(data, "right") as url:
        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(url, password="wrong")
        with psycopg.connect(url) as connection:
            connection.execute("create table kept as select 7 as n")
            assert connection.execute("show listen_addresses").fetchone() == ("127.0.0.1",)
        os.kill(int((data / "postgres/postmaster.pid").read_text().split()[0]), signal.SIGKILL)

        with private_postgres(data, "right") as again, psycopg.connect(again) as connection:
            assert connection.execute("select n from kept").fetchone() == (7,)
    assert data.stat().st_mode & 0o777 == 0o700


def children(server):
    tasks = Path(f"/proc/{server.process.pid}/task").iterdir()
    return {int(pid) for task in tasks for pid in (task / "children").read_text().split()}


def test_a_team_server_runs_several_processes_on_their_database_with_their_issuer(tmp_path, new_database):
    url = new_database()
    with issuer() as (issuer_url, sign):
        environment = {"DATABASE_URL": url, "CASEWISE_OIDC_ISSUER": issuer_url, "CASEWISE_OIDC_AUDIENCE": AUDIENCE}
        arguments = ["--host", "127.0.0.1", "--processes", "2"]
        with served(tmp_path, *arguments, **environment) as server, Client(server.url, "dana", token=sign()) as client:
            idle = Session(client.new_case())
            assert "token" not in server.link
            assert casewise("check", server.url, CASEWISE_TOKEN=sign()).returncode == 0
            victim = min(children(server))
            os.kill(victim, signal.SIGKILL)
            eventually(lambda: len(children(server) - {victim}) == 2)

        with psycopg.connect(url, autocommit=True) as owner:
            owner.execute("update agent_insight_session set last_message_at = '2020-01-01' where id = %s", [idle.id])
            with served(tmp_path, CASEWISE_RETENTION_DAYS="30", **environment):
                eventually(lambda: not owner.execute("select 1 from agent_insight_session").fetchall())
    assert not (tmp_path / "postgres").exists()


def test_leaving_loopback_needs_an_issuer_and_a_tls_address(configure):
    check_exposure("127.0.0.1")
    with pytest.raises(SetupError, match="CASEWISE_OIDC_ISSUER"):
        check_exposure("0.0.0.0")
    configure(oidc_issuer="https://issuer.example", oidc_audience=AUDIENCE)
    with pytest.raises(SetupError, match="CASEWISE_PUBLIC_URL"):
        check_exposure("0.0.0.0")
    configure(public_url="https://casewise.example")
    check_exposure("0.0.0.0")
