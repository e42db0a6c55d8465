"""A model's report and answers, as the analyst sees them."""

import re

from playwright.sync_api import expect

from tests.support.analysis import clue, fence
from tests.support.scripted import say


def test_citations_stand_beneath_an_answer_and_open_its_rows(model, app, filled):
    steps = [{"title": "Read these calls", "route": "/records", "evidence": ["R3"]}]
    model.script(say(fence(clue("", "S1"), nextSteps=steps)), say("[P1] had 218 night calls with {R1.otherName}."))
    app.analyse(filled)
    expect(app.drawer.locator(".clue")).to_contain_text("100% of their calls are at night")

    app.ask("How many?")

    citation = app.drawer.locator(".citations button")
    expect(citation).to_have_text(re.compile(r"张三 138\*+0001, contact's number 李四 .* Calls within runs: 218 calls"))
    citation.click()
    expect(app.dialog).to_contain_text("218")
    app.close_dialog()
    app.button("Call records", app.drawer.locator(".steps")).click()
    expect(app.dialog).to_contain_text("王五")
