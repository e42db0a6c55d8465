"""Ways around the catalog's pages."""

from playwright.sync_api import expect

from casewise.api.auth import local_token
from casewise.domain.types import User


def manage(app, page):
    app.page.goto(f"{app.url}/#/catalog/{page}?token={local_token(User('ann', admin=True))}")


def fill(within, fields):
    for label, text in fields.items():
        within.get_by_role("textbox", name=label, exact=True).fill(text)


def tick(app, label, option, within=None):
    """Chooses in a list that takes several, and closes it."""
    app.field(label, within).locator(".n-base-selection").click()
    app.page.keyboard.type(option)
    app.pick(option)
    app.field(label, within).get_by_text(label, exact=True).click()


def save(app):
    app.button("Save", app.dialog).click()
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def region(app, name):
    return app.page.get_by_role("region", name=name, exact=True)
