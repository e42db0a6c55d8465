"""A pytest plugin that puts PgBouncer, in transaction mode, between the functions and each test's database."""

import os
import shutil
import tempfile
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from casewise.infra.settings import settings
from scripts.programs import SERVERS, pgbouncer
from tests.aws.emulator import await_port, free_ports, running

CONFIG = """
[databases]
* = host={host} port={port} auth_user={user}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {listen}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
stats_users = {user}
pool_mode = transaction
; Taken in turn, so that a client meets the session that another left.
default_pool_size = 20
server_round_robin = 1
max_client_conn = 500
query_wait_timeout = 15
"""


@pytest.fixture(scope="session")
def pooler_port(superuser_url):
    server, [port] = conninfo_to_dict(superuser_url), free_ports(1)
    # It refuses to run as root, so its files cannot be in pytest's private folder.
    account = {} if os.geteuid() else {"user": "nobody"}
    libraries = os.pathsep.join(map(str, SERVERS.glob("pgbouncer/usr/lib/*-linux-*")))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config").write_text(CONFIG.format(listen=port, **server))
        (folder / "users").write_text('"{user}" "{password}"\n'.format(**server))
        if account:
            shutil.chown(folder, "nobody")
        options = {"cwd": folder, "env": {"LD_LIBRARY_PATH": libraries}, **account}
        with running([pgbouncer(), "config"], folder / "log", **options) as process:
            await_port(port, process)
            yield port
            console = make_conninfo(superuser_url, port=port, dbname="pgbouncer")
            with psycopg.connect(console, autocommit=True, cursor_factory=psycopg.ClientCursor) as connection:
                totals = {row[0]: row[1] for row in connection.execute("show totals")}
            # Newer releases take SIGTERM as leave to wait for their clients.
            process.kill()
    assert int(totals["total_xact_count"]) > 0, "the tests did not go through PgBouncer"


@pytest.fixture(autouse=True)
def through_the_pooler(request):
    if "outage" in request.fixturenames:
        pytest.skip("While the server is down, PgBouncer makes its clients wait instead of refusing them.")
    if "database" in request.fixturenames:
        port = request.getfixturevalue("pooler_port")
        request.getfixturevalue("database")
        request.getfixturevalue("configure")(
            app_database_url=make_conninfo(settings().app_database_url, port=port),
            sql_database_url=make_conninfo(settings().sql_database_url, port=port),
        )
