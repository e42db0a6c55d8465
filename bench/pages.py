"""How long each page of the web app takes to have all its data, in a new tab with an empty cache."""

from playwright.sync_api import Page, sync_playwright

from bench import rig
from casewise.api.auth import local_token
from tests.web import chromium

OF_A_CASE = (
    "continuous signals leads records heatmap graph matrix transfers meetings imports parties settings audit chat"
)
CATALOG = "agents packs skills knowledge tools mcp policies calls models persona"
LAST_RESPONSE = "Math.max(...performance.getEntriesByType('resource').map((entry) => entry.responseEnd))"


def _load(page: Page, url: str) -> float:
    started: list[object] = []
    ended: list[object] = []
    page.on("request", lambda request: started.append(request))
    page.on("requestfinished", lambda request: ended.append(request))
    page.goto(url)
    page.wait_for_selector("h1")
    for _ in range(400):
        before = len(ended)
        page.wait_for_timeout(300)
        if len(started) == before:
            return float(page.evaluate(LAST_RESPONSE))
    raise AssertionError(f"{url.partition('?')[0]} never settled")


def timed(url: str, case_id: str) -> dict[str, float]:
    paths = {"cases": "", **{name: f"cases/{case_id}/{name}" for name in OF_A_CASE.split()}}
    paths |= {name: f"catalog/{name}" for name in CATALOG.split()}
    times = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium.executable(), args=chromium.QUIET)
        for name, path in paths.items():
            with browser.new_page() as page:
                times[f"Page `{name}`"] = _load(page, f"{url}/#/{path}?token={local_token(rig.USER)}")
    return times
