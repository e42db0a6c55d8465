"""Sign-in against a real OIDC server, with the client and the settings that the manual gives for Keycloak."""

import re
import subprocess
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from playwright.sync_api import expect

from casewise.local.programs import NODE, find
from tests.support.client import NO_TLS
from tests.web.driver import App

ISSUER = Path(__file__).with_name("issuer")
MANUAL = Path(__file__).parents[2] / "docs/serving.md"


@pytest.fixture(scope="module")
def issuer(base_url):
    assert (ISSUER / "node_modules").exists(), "Run `make browser` first."
    command = [find(NODE) / "node", ISSUER / "server.js", base_url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()
        process.terminate()


@pytest.fixture(autouse=True)
def documented_settings(database, issuer, configure):
    exports = " ".join(re.findall(r"^export .*", MANUAL.read_text(encoding="utf-8"), re.MULTILINE))
    given = dict(re.findall(r"(CASEWISE_(?:OIDC_\w+|GROUPS_CLAIM))=(\S+)", exports))
    configure(**given | {"CASEWISE_OIDC_ISSUER": issuer})


def log_in(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_role("button", name="Log in").click()


def enter(app, username="alee", path="/"):
    app.page.goto(f"{app.url}/#{path}", wait_until="commit")
    log_in(app.page, username)


def open_new_case(app):
    app.button("New case").first.click()
    app.dialog.get_by_label("Name", exact=True).fill("Harbour")
    app.dialog.get_by_text("English").click()
    app.button("Create").click()
    app.go("Case settings")


def sign_out(app, name):
    app.button(name).click()
    app.pick("Sign out")
    app.button("Log out").click()
    expect(app.button("Sign in")).to_be_visible()


def new_tab(app):
    tab = App(app.page.context.new_page(), app.url)
    tab.page.goto(app.url)
    expect(tab.button("Ann Lee")).to_be_visible()
    return tab


def refuse_saving(app, times):
    """Answers as the server does to a token that has expired."""

    def refuse(route):
        if route.request.method == "PATCH" and next(refusals, False):
            route.fulfill(status=401, json={"code": "UNAUTHORIZED", "message": "Expired."})
        else:
            route.fallback()

    refusals = iter([True] * times)
    app.expected_errors += ["401"]
    app.page.route("**/cases/*", refuse)


def save_after_the_sign_in_has_ended(app, issuer):
    app.expected_errors += ["400"]
    enter(app)
    open_new_case(app)
    app.main.get_by_label("Name", exact=True).fill("Harbour tender")
    httpx2.post(f"{issuer}/end-sessions", trust_env=False, verify=NO_TLS).raise_for_status()
    refuse_saving(app, times=1)
    app.button("Save").click()
    expect(app.page.get_by_role("alertdialog")).to_have_css("height", "900px")
    with app.page.expect_popup() as opened:
        app.button("Sign in again").click()
    return opened.value


def test_the_documented_client_gives_an_administrator_who_picks_colleagues_by_name(app):
    for_administrators = app.page.get_by_role("navigation").locator("[href*=persona]")
    enter(app, "zhangw", "/catalog/agents")
    expect(app.main.get_by_role("heading", level=1)).to_have_text("Agents")
    assert app.page.url == f"{app.url}/#/catalog/agents"
    expect(for_administrators).to_have_count(0)
    sign_out(app, "张伟")

    app.button("Sign in").click()
    log_in(app.page, "alee")
    expect(app.button("Ann Lee")).to_be_visible()
    app.page.goto(f"{app.url}/#/catalog/agents")
    expect(for_administrators).to_be_visible()

    app.page.get_by_role("link", name="Casewise").click()
    open_new_case(app)
    app.field("User").locator(".n-select").click()
    app.page.keyboard.type("nobody")
    expect(app.page.get_by_text("Colleagues are listed once they have signed in")).to_be_visible()
    app.field("User").locator("input").fill("张")
    app.pick("张伟 (zhangw)")
    app.button("Add member").click()
    expect(app.rows).to_contain_text(["Ann Lee (alee)", "张伟 (zhangw)"])
    app.go("Audit log")
    expect(app.rows.filter(has_text="Added a member")).to_contain_text(re.compile("Ann Lee.*张伟"))


def test_the_issuer_is_asked_for_the_configured_scope_in_the_users_language(app, issuer, configure):
    configure(oidc_scope="openid profile groups")
    app.page.add_init_script("localStorage.setItem('casewise.language', 'zh')")

    with app.page.expect_request(f"{issuer}/auth?*") as asked:
        app.page.goto(app.url, wait_until="commit")

    query = dict(parse_qsl(urlsplit(asked.value.url).query))
    assert query.items() >= {"scope": "openid profile groups", "ui_locales": "zh-CN", "lang": "zh-CN"}.items()


def test_idle_tabs_share_one_sign_in_keep_it_alive_and_leave_together(app, issuer):
    context, answers = app.page.context, []
    context.clock.install()
    enter(app)
    expect(app.button("Ann Lee")).to_be_visible()
    # Cognito's own cookie lasts only an hour.
    context.clear_cookies()
    tab = new_tab(app)
    context.on("response", lambda response: response.url == f"{issuer}/token" and answers.append(response.status))

    for _ in range(3):
        with context.expect_event("response", lambda response: response.url == f"{issuer}/token"):
            context.clock.fast_forward("04:00")
        # Time for the other tab to renew as well, which it must not.
        app.page.wait_for_timeout(1000)

    assert answers == [200] * 3
    open_new_case(tab)
    app.button("Ann Lee").click()
    app.pick("Sign out")
    expect(tab.button("Sign in")).to_be_visible()


def test_a_refused_token_is_renewed_and_the_request_sent_again(app, issuer):
    enter(app)
    open_new_case(app)
    app.main.get_by_label("Name", exact=True).fill("Harbour tender")
    refuse_saving(app, times=1)

    app.button("Save").click()

    expect(app.page.get_by_role("banner")).to_contain_text("Harbour tender")
    assert app.requests.count(f"{issuer}/token") == 2


def test_what_was_typed_is_saved_once_its_user_has_signed_in_again(app, issuer):
    window = save_after_the_sign_in_has_ended(app, issuer)

    with window.expect_event("close"):
        log_in(window, "alee")

    expect(app.page.get_by_role("alertdialog")).to_be_hidden()
    expect(app.page.get_by_role("banner")).to_contain_text("Harbour tender")


def test_somebody_else_who_signs_in_gets_neither_the_page_nor_its_request(app, issuer, owner):
    app.expected_errors += ["403"]
    window, methods = save_after_the_sign_in_has_ended(app, issuer), []
    app.page.on("request", lambda request: methods.append(request.method))

    log_in(window, "zhangw")

    expect(app.button("张伟")).to_be_visible()
    expect(app.main).to_contain_text("This could not be loaded")
    assert "PATCH" not in methods
    assert owner.execute("select name from cases").fetchall() == [{"name": "Harbour"}]


def test_an_issuer_that_is_down_for_a_while_ends_nothing(app, issuer):
    app.expected_errors += ["ERR_FAILED"]
    app.page.clock.install()
    enter(app)
    open_new_case(app)
    app.main.get_by_label("Name", exact=True).fill("Harbour tender")
    app.page.route(f"{issuer}/token", lambda route: route.abort(), times=1)
    refuse_saving(app, times=1)
    app.button("Save").click()
    expect(app.page.get_by_role("alertdialog")).to_be_visible()

    app.page.clock.fast_forward("04:00")

    expect(app.page.get_by_role("banner")).to_contain_text("Harbour tender")


def test_a_server_that_takes_none_of_the_issuers_tokens_says_so_and_does_not_loop(app, issuer, configure):
    configure(user_claim="employee_number")
    app.expected_errors += ["401"]

    enter(app)

    expect(app.main.get_by_role("alert")).to_contain_text("employee_number")
    assert app.requests.count(f"{issuer}/token") <= 3
