"""One private PostgreSQL and one server for the run; a clone of a migrated database for each test."""

import itertools
import os
from contextlib import ExitStack

import psycopg
import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from psycopg.conninfo import make_conninfo
from psycopg.rows import dict_row

from casewise.catalog.install import install
from casewise.db.connection import close_all
from casewise.db.migrate import migrate
from casewise.infra.settings import settings
from casewise.insight.toolset import every_tool
from casewise.local.postgres import private_postgres
from casewise.local.server import listening
from tests.support.client import Client
from tests.support.scripted import ScriptedModel

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith(("CASEWISE_", "OPENAI_", "DATABASE_URL", "AWS_PROFILE"))]:
    del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    SAM_CLI_TELEMETRY="0",
    OPENAI_BASE_URL="http://127.0.0.1:9/v1",
)
_numbers = itertools.count()


@pytest.fixture(scope="session")
def superuser_url(tmp_path_factory):
    with private_postgres(tmp_path_factory.mktemp("cluster"), "testing", durable=False) as url:
        yield url


@pytest.fixture(scope="session")
def new_database(superuser_url):
    """Makes a database whose owner is no superuser, as on RDS, and gives the owner's URL."""
    with psycopg.connect(superuser_url, autocommit=True) as admin:
        admin.execute("create role keeper login createrole password 'keeper'")

    def make(template="template0"):
        name = f"test{next(_numbers)}"
        with psycopg.connect(superuser_url, autocommit=True) as admin:
            admin.execute(f"create database {name} owner keeper template {template}")
        return make_conninfo(superuser_url, user="keeper", password="keeper", dbname=name)

    return make


@pytest.fixture(scope="session")
def template(new_database):
    url = new_database()
    migrated = migrate(url)
    install(url, every_tool())
    return psycopg.conninfo.conninfo_to_dict(url)["dbname"], migrated


@pytest.fixture(scope="session")
def base_url():
    with listening(0, threads=48) as url:
        yield url


@pytest.fixture
def configure(monkeypatch):
    """configure(top_n=3) sets CASEWISE_TOP_N for this test. A name in capitals is taken as it is."""

    def apply(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name if name.isupper() else f"CASEWISE_{name.upper()}", str(value))
        settings.cache_clear()

    settings.cache_clear()
    yield apply
    settings.cache_clear()


@pytest.fixture
def database(superuser_url, new_database, template, configure, tmp_path, base_url):
    """Points the functions at a fresh database and data folder, and gives the owner's URL."""
    url = new_database(template[0])
    name = psycopg.conninfo.conninfo_to_dict(url)["dbname"]
    (tmp_path / "data").mkdir()
    configure(
        app_database_url=make_conninfo(template[1].app_url, dbname=name),
        sql_database_url=make_conninfo(template[1].sql_url, dbname=name),
        data=tmp_path / "data",
        public_url=base_url,
        private_hosts="127.0.0.1",
    )
    yield url
    close_all()
    with psycopg.connect(superuser_url, autocommit=True) as admin:
        admin.execute(f"drop database {name} with (force)")


@pytest.fixture
def owner(database):
    """A connection that row-level security does not confine, for looking behind the handlers."""
    with psycopg.connect(database, autocommit=True, row_factory=dict_row) as connection:
        yield connection


@pytest.fixture
def sign_in(database, base_url):
    with ExitStack() as stack:
        yield lambda name, admin=False: stack.enter_context(Client(base_url, name, admin))


@pytest.fixture
def ann(sign_in):
    return sign_in("ann")


@pytest.fixture
def case(ann):
    return ann.new_case()


@pytest.fixture
def model(configure):
    """The default model, scripted. A test fails if it leaves steps unused or asks for more."""
    with ScriptedModel() as scripted:
        configure(model="scripted", OPENAI_BASE_URL=scripted.url, OPENAI_API_KEY="sk-scripted")
        yield scripted
        assert not scripted.unused
        assert not scripted.unexpected
