"""The pages when an upload is cut, and when an answer is too large for its function."""

from playwright.sync_api import expect

from tests.support.client import as_csv, ok, record


def test_an_upload_that_never_reaches_storage_is_not_left_waiting(app, ann):
    case = ann.new_case(language="en")
    app.expected_errors.append("ERR_CONNECTION_RESET")
    app.page.route("**/files/uploads/**", lambda route: route.abort("connectionreset"))
    app.visit(f"{case.path}/imports")
    content = as_csv([record("13800000001", "13912345678", "2024-01-05 10:00:00")])
    with app.page.expect_response(lambda answer: answer.url.endswith("/wait") and answer.json()["status"] == "FAILED"):
        app.page.locator("input[type=file]").first.set_input_files({"name": "a.csv", "mimeType": "", "buffer": content})
    app.page.reload()
    expect(app.rows.last).to_contain_text("The upload ended early")


def test_a_list_that_is_too_large_for_one_answer_is_shown_whole(app, admin):
    for n in range(60):
        skill = {"name": f"Skill {n:02}", "description": "Long", "instructions": "话" * 20_000}
        ok(admin.client.post("/api/ai/v1/skills", json=skill))
    app.visit("/catalog/skills")
    expect(app.main).to_contain_text("Skill 59")
    assert any("/files/downloads/" in url for url in app.requests)
