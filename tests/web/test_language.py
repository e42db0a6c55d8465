"""What the server words follows the page's language."""

from playwright.sync_api import expect

from tests.language.test_values import with_withheld_calls
from tests.web.forms import manage


def test_a_missing_number_follows_a_switch_of_language(app, ann):
    app.visit(f"{with_withheld_calls(ann.new_case(language='en')).path}/continuous")
    expect(app.rows.first).to_contain_text("Unknown number")

    app.button("中文").click()

    expect(app.rows.first).to_contain_text("未知号码")


def test_tool_descriptions_follow_a_switch_of_language(app, admin):
    manage(app, "tools")
    expect(app.main).to_contain_text("Single calls and texts, oldest first.")

    app.button("中文").click()

    expect(app.main).to_contain_text("逐条列出通话和短信，从早到晚。")
