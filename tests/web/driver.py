"""The app as an analyst uses it."""

import threading

from playwright.sync_api import expect

from casewise.api.auth import local_token
from casewise.domain.types import User
from tests.support.analysis import clue, fence
from tests.support.scripted import Step, delta, ending

REPORT = fence(clue("[N1] and [N2] keep in touch", "R1.pairTotalCalls"), summary="One pair is worth a look.")


class Paused:
    """A model's answer that waits in the middle until the test lets it go on."""

    def __init__(self, first, rest):
        self._go = threading.Event()
        self.go_on = self._go.set
        self.step = Step(self._pieces(first, rest))

    def _pieces(self, first, rest):
        yield delta(content=first)
        self._go.wait(60)
        yield delta(content=rest) + ending()


class App:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.errors, self.expected_errors, self.requests = [], [], []
        page.on("console", lambda line: line.type in ("error", "warning") and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self.main = page.get_by_role("main")
        self.drawer = page.get_by_role("complementary")
        self.dialog = page.get_by_role("dialog").last
        self.rows = self.main.locator("tbody tr")

    def visit(self, path="/", user="ann"):
        self.page.goto(f"{self.url}/#{path}{'&' if '?' in path else '?'}token={local_token(User(user))}")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def go(self, name):
        self.page.get_by_role("navigation").get_by_role("link", name=name).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(name)

    def choose(self, select, option):
        select.click()
        self.pick(option)

    def pick(self, option):
        self.page.locator(".n-base-select-option:visible, .n-dropdown-option:visible").filter(
            has_text=option
        ).last.click()

    def field(self, label, within=None):
        return (within or self.page).locator(".field").filter(has=self.page.get_by_text(label, exact=True))

    def analyse(self, case):
        self.visit(f"{case.path}/continuous")
        expect(self.rows.first).to_be_visible()
        self.button("AI analysis").click()

    def settled(self):
        expect(self.button("Send")).to_be_visible()
        expect(self.drawer.locator("[aria-busy=true]")).to_have_count(0)

    def ask(self, question):
        self.settled()
        self.drawer.get_by_label("Question").fill(question)
        self.page.keyboard.press("Enter")

    def close_dialog(self):
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def confirm(self, name):
        self.button(name, self.page.locator(".n-dialog")).click()
        expect(self.page.locator(".n-dialog")).to_have_count(0)

    def hold(self, pattern):
        """Keeps the next such request waiting, and gives the function that lets it go."""
        held = []
        self.page.route(pattern, lambda route: held.append(route), times=1)

        def release():
            while not held:
                self.page.wait_for_timeout(20)
            held[0].continue_()

        return release

    def export(self, within, option, button="Export"):
        self.button(button, within).click()
        with self.page.expect_download() as download:
            self.pick(option)
        return download.value.path()
