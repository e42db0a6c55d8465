"""A pytest plugin whose databases sort and fold text as English, as Aurora's do. A private server's locale is C."""

import psycopg
import pytest


@pytest.fixture(scope="session", autouse=True)
def english_template(superuser_url):
    with psycopg.connect(superuser_url, autocommit=True) as admin:
        admin.execute("create database english template template0 locale_provider icu icu_locale 'en-US'")
        admin.execute("alter database english is_template true allow_connections false")
        admin.execute("alter database template0 rename to plain")
        admin.execute("alter database english rename to template0")
