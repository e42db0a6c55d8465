"""A page that is out of date, or a double click, changes nothing that was not meant."""

from playwright.sync_api import expect

from tests.catalog.calculator import Calculator
from tests.catalog.desk import Chat
from tests.support.scripted import call, say
from tests.web.forms import fill, manage, region, save

SUMMARY = "stat_call_continuous_summary"


def click_twice(app, button, between):
    """A double click whose first press has taken full effect before the second."""
    expect(button).to_be_enabled()
    button.hover()
    for count in (1, 2):
        app.page.mouse.down(click_count=count)
        app.page.mouse.up(click_count=count)
        between()


def test_an_older_tab_leaves_a_narrowed_agent_narrow_and_overwrites_nothing(app, admin):
    path = f"/agents/{admin.agent()}"
    manage(app, path[1:])
    fill(app.main, {"Description": "Mine"})
    admin.patch(path, toolGroups=["call"])
    app.button("Save").click()
    expect(app.main.get_by_role("checkbox", checked=True)).to_have_count(1)
    assert [admin.get(path)[field] for field in ("description", "allTools")] == ["Mine", False]

    app.expected_errors.append("409")
    admin.patch(path, description="Theirs")
    fill(app.main, {"Description": "Mine again"})
    app.button("Save").click()
    expect(app.page.get_by_text("This was changed after you opened it")).to_be_visible()
    expect(app.main.get_by_role("textbox", name="Description")).to_have_value("Mine again")
    assert admin.get(path)["description"] == "Theirs"


def test_older_dialogs_send_only_what_was_edited(app, admin, model):
    card = admin.post("/model-cards", name="Card", baseUrl=model.url, model="one", isDefault=True)
    skill = admin.post("/skills", name="Skill", description="When", instructions="Old")
    for page, path, theirs in (
        ("models", f"/model-cards/{card['id']}", {"isDefault": False, "model": "two"}),
        ("skills", f"/skills/{skill['id']}", {"instructions": "New"}),
    ):
        manage(app, page)
        expect(app.main.get_by_role("heading", name=admin.get(path)["name"], exact=True).first).to_be_visible()
        app.button("Edit").click()
        admin.patch(path, **theirs)
        fill(app.dialog, {"Name": "Renamed"})
        save(app)

        assert admin.get(path).items() >= (theirs | {"name": "Renamed"}).items()


def test_a_double_click_approves_one_call_and_the_chat_says_who_decided(app, admin, filled, model):
    admin.policy(SUMMARY, "APPROVAL")
    model.script(call(SUMMARY, monthVal=2), call(SUMMARY, monthVal=7), say("Enough."))
    chat = Chat(filled)
    chat.run("Who?")
    app.visit(f"{filled.path}/chat?session={chat.id}")
    card = region(app, "Approval")
    approve = app.button("Approve", card)

    def next_call_is_ready():
        expect(card.locator("dd")).to_have_text("7")
        expect(approve).to_be_enabled()
        approve.hover()

    click_twice(app, approve, next_call_is_ready)
    app.button("Reject", card).click()

    expect(app.main).to_contain_text("Enough.")
    app.page.reload()
    expect(app.main.get_by_text("ann approved: Summarise continuous contact")).to_have_count(1)
    expect(app.main.get_by_text("ann rejected: Summarise continuous contact")).to_have_count(1)


def test_a_double_click_archives_one_session(app, filled):
    chats = [Chat(filled) for _ in range(3)]
    app.visit(f"{filled.path}/chat")
    app.button("Earlier chats").click()

    click_twice(app, app.button("Archive").first, lambda: expect(app.button("Archive")).to_have_count(2))

    assert sum("/chat/sessions/" in url for url in app.requests) == 1
    assert [chat.get()["status"] for chat in chats].count("ARCHIVED") == 1


def test_a_server_registered_on_the_page_is_off_until_its_tools_were_shown(app, admin):
    with Calculator() as calculator:
        manage(app, "mcp")
        app.button("Register a server").click()
        fill(app.dialog, {"Code": "calc", "URL": calculator.url})
        save(app)
    expect(app.main).to_contain_text("4 tools are off until they are accepted")
    switch = app.main.get_by_role("switch", name="calc__math_add")
    for state in ("false", "true"):
        switch.click()
        expect(switch).to_have_attribute("aria-checked", state)
    expect(app.page.get_by_text("calc__math_add stays off until its definition is accepted")).to_be_visible()

    app.button("Review all").click()
    expect(app.dialog).to_contain_text("Adds two numbers.")
    app.button("Accept these 4 definitions").click()

    expect(app.main.get_by_text("Accepted", exact=True)).to_have_count(4)


def test_an_analysis_made_without_a_model_stops_asking_for_one_once_it_is_set(app, admin, filled):
    app.analyse(filled)
    hint = app.drawer.get_by_text("Follow-up questions need a default model")
    expect(hint).to_be_visible()
    app.settled()
    admin.post("/model-cards", name="Card", baseUrl="http://127.0.0.1:1/v1", model="one", isDefault=True)

    with app.page.expect_response("**/assembly"):
        app.page.reload()

    app.settled()
    expect(hint).to_have_count(0)
