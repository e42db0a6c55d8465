"""What people get wrong on a command line."""

import os
import pty
import signal
import socket
import subprocess
import sys

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from tests.support.analysis import LI, ZHANG, eventually
from tests.support.client import as_csv, record
from tests.support.process import CASEWISE, Served, casewise

CALLS = as_csv(record(ZHANG, LI, f"2024-0{month}-10 10:00:00") for month in (1, 2))


def complaint(done):
    assert (done.returncode > 0, "Traceback" in done.stderr) == (True, False), done.stderr
    return done.stderr


def test_a_port_in_use_is_named_before_any_folder_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = casewise("serve", "--data", tmp_path / "data", "--port", taken.getsockname()[1])

    assert (complaint(done)[:7], list(tmp_path.iterdir())) == ("--port:", [])


def test_a_file_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "postgres.users").mkdir()

    assert complaint(casewise("serve", "--data", tmp_path, "--port", 0)).endswith("postgres.users: Is a directory.\n")


def test_a_malformed_database_url_is_named_without_its_password(tmp_path):
    done = casewise("serve", "--data", tmp_path, "--port", 0, DATABASE_URL="postgresql:/ann:hunter2@127.0.0.1/x")

    assert (complaint(done)[:13], "hunter2" in done.stderr) == ("DATABASE_URL:", False)


def test_a_database_that_is_not_in_utf8_is_refused(tmp_path, superuser_url):
    with psycopg.connect(superuser_url, autocommit=True) as admin:
        admin.execute("create database bytes encoding 'SQL_ASCII' template template0")

    done = casewise("serve", "--data", tmp_path, "--port", 0, DATABASE_URL=make_conninfo(superuser_url, dbname="bytes"))

    assert "encoding is SQL_ASCII" in complaint(done)


def test_a_token_says_when_no_server_would_take_it(tmp_path):
    arguments = ["token", "--user", "ann", "--data", tmp_path]

    first, second = casewise(*arguments), casewise(*arguments)

    assert ("is a new data folder" in first.stderr, second.stderr, second.stdout.count(".")) == (True, "", 2)
    assert "issuer" in complaint(casewise(*arguments, CASEWISE_OIDC_ISSUER="http://127.0.0.1:9"))
    assert "--user" in complaint(casewise("token", "--user", " ", "--data", tmp_path))
    assert "--token" in complaint(casewise("check", "http://127.0.0.1:9", "--token", "令牌"))


@pytest.mark.parametrize("arguments", [["--version"], ["token", "--user", "a"]])
def test_a_small_command_does_not_load_the_database_driver(tmp_path, arguments):
    command = [sys.executable, "-X", "importtime", CASEWISE, *arguments]

    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    assert (bool(done.stdout), "psycopg" in done.stderr) == (True, False)


def test_a_case_is_kept_only_if_one_of_its_files_was_read(tmp_path, new_database):
    url, data = new_database(), tmp_path / "data"
    (tmp_path / "a.csv").write_bytes(CALLS)
    (tmp_path / "b.csv").touch()

    failed = casewise("analyse", tmp_path / "b.csv", "--data", data, DATABASE_URL=url)
    unreached = casewise("analyse", tmp_path / "a.csv", "--data", data, DATABASE_URL=url, CASEWISE_MODEL="down")

    assert ("b.csv" in complaint(failed), "Without CASEWISE_MODEL" in complaint(unreached)) == (True, True)
    with psycopg.connect(url) as connection:
        assert connection.execute("select count(*) from cases").fetchone() == (1,)
    assert len(list(data.glob("files/*/*/*"))) == 1


@pytest.mark.parametrize("moment", ["postgres-*/global", "postgres.port"])
def test_ctrl_c_during_the_first_start_leaves_no_draft_and_no_server(tmp_path, moment):
    command = [CASEWISE, "serve", "--data", tmp_path, "--port", "0"]
    as_in_a_terminal = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **as_in_a_terminal) as process:
        eventually(lambda: any(tmp_path.glob(moment)), 60)
        process.send_signal(signal.SIGINT)

        assert "Traceback" not in process.communicate()[1]
    assert [*tmp_path.glob("postgres-*"), *tmp_path.glob("postgres/postmaster.pid")] == []


def test_a_server_outlives_its_terminal_under_nohup_and_keeps_requests_off_it(tmp_path, new_database):
    screen, terminal = pty.openpty()
    command = [CASEWISE, "serve", "--data", tmp_path, "--port", "0"]
    options = {
        "env": os.environ | {"DATABASE_URL": new_database()},
        "preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    }
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, text=True, **options) as process:
        try:
            with Served(process).client() as client:
                process.send_signal(signal.SIGHUP)
                assert client.get("/me").is_success
        finally:
            process.terminate()
    os.write(terminal, b"$")

    assert (process.returncode, os.read(screen, 1000)) == (128 + signal.SIGTERM, b"$")
    os.close(screen)
    os.close(terminal)
