"""A browser on the real server. A test fails on any console error, and on any request that leaves loopback."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from casewise.local.pages import APP
from tests.catalog.desk import Catalog
from tests.support.analysis import night_calls, two_contacts
from tests.web import chromium
from tests.web.driver import App

expect.set_options(timeout=20_000)


# Playwright keeps an event loop running in this thread, which must be gone before other modules' tests.
@pytest.fixture(scope="module")
def browser():
    assert (APP / "index.html").exists(), "Run `make web` first."
    assert chromium.executable(), "Run `make browser` first."
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium.executable(), args=chromium.QUIET)
        yield launched
        launched.close()


@pytest.fixture
def app(browser, database, base_url):
    context = browser.new_context(viewport={"width": 1440, "height": 900}, locale="en-GB", reduced_motion="reduce")
    context.set_default_timeout(20_000)
    app = App(context.new_page(), base_url)
    yield app
    errors = [error for error in app.errors if not any(expected in error for expected in app.expected_errors)]
    context.close()
    assert not errors
    assert {urlsplit(url).hostname for url in app.requests} <= {"127.0.0.1"}


@pytest.fixture
def filled(ann):
    """An English case with three pairs, of which one calls at night."""
    case = ann.new_case(language="en")
    two_contacts(case)
    night_calls(case)
    return case


@pytest.fixture
def admin(sign_in):
    return Catalog(sign_in("ann", admin=True))
