"""The switch that lets a model read text, and the text that an analyst sees whatever it says."""

from playwright.sync_api import expect

from tests.catalog.desk import Chat, sent
from tests.support.scripted import call, say
from tests.web.forms import manage, region, save


def test_an_administrator_lets_a_card_read_text(app, admin, model):
    admin.post("/model-cards", name="Ours", baseUrl=model.url, model="m")
    manage(app, "models")
    expect(region(app, "Ours")).to_contain_text("Not sent")

    app.button("Edit").click()
    app.dialog.get_by_role("checkbox", name="Let it read the text of cases").click()
    save(app)

    expect(region(app, "Ours")).not_to_contain_text("Not sent")
    assert admin.get("/model-cards")[0]["readsText"]


def test_the_analyst_reads_a_passage_that_the_model_did_not_get(app, filled, model):
    filled.upload("张三, director of the bureau, met 李四.".encode(), "statement.txt", kind="document")
    model.script(call("search_documents", query="director"), say("One passage."))
    chat = Chat(filled)
    chat.run("Search")

    app.visit(f"{filled.path}/chat?session={chat.id}")
    app.main.locator("details.trace > summary").click()
    app.main.locator("details.trace details > summary").first.click()

    expect(app.main).to_contain_text("张三, director of the bureau, met 李四.")
    assert "bureau" not in sent(model)
