import re
import threading

from playwright.sync_api import expect

from tests.support.analysis import Session, eventually, night_calls
from tests.support.client import ok, record
from tests.support.scripted import Step, call, fail, say, stall
from tests.web.driver import REPORT, Paused


def sessions_of(case):
    return ok(case.client.get("/insight/continuous/sessions", params={"caseId": case.id}))["records"]


def test_stopping_keeps_the_text_and_continue_finishes_it(model, app, filled):
    model.script(say(REPORT), stall("The beginning.\n"), say("The rest."), fail(400))
    app.analyse(filled)
    app.ask("Why?")
    expect(app.drawer).to_contain_text("The beginning.")

    app.button("Stop").click()
    expect(app.drawer).to_contain_text("This answer was interrupted")
    app.button("Continue").click()

    expect(app.drawer).to_contain_text("The rest.")
    expect(app.drawer.locator(".question")).to_have_text(["Why?", "Continue"])
    expect(app.drawer).to_contain_text("The beginning.")

    app.ask("And then?")
    expect(app.drawer.locator(".composer").get_by_role("alert")).to_be_visible()
    expect(app.button("Continue")).to_be_visible()


def test_closing_the_drawer_cancels_the_run(model, app, filled):
    model.script(stall("Looking.\n"))
    app.analyse(filled)
    expect(app.drawer).to_contain_text("Looking.")

    with app.page.expect_response("**/cancel"):
        app.button("Close").click()

    assert model.closed.wait(15)
    eventually(lambda: sessions_of(filled)[0]["status"] == "ACTIVE")


def test_a_reload_in_the_middle_of_a_run_picks_it_up(model, app, filled):
    answer = Paused("Reading the pairs.\n", REPORT + "That is all.")
    model.script(answer.step)
    app.analyse(filled)
    expect(app.drawer).to_contain_text("Reading the pairs.")

    app.page.reload()
    expect(app.drawer).to_contain_text("picked up again")
    expect(app.drawer).to_contain_text("Reading the pairs.")
    answer.go_on()

    expect(app.drawer).to_contain_text("One pair is worth a look.")
    expect(app.drawer.locator("article")).to_have_count(1)
    expect(app.drawer).to_contain_text("That is all.")


def test_a_lost_connection_picks_the_run_up(model, app, filled):
    answer = Paused("Reading the pairs.\n", REPORT)
    model.script(answer.step)
    app.analyse(filled)
    expect(app.drawer).to_contain_text("Reading the pairs.")
    app.expected_errors += ["net::ERR_"]

    app.page.context.set_offline(True)
    app.page.evaluate("stop()")
    expect(app.drawer).to_contain_text("Reconnecting")
    expect(app.drawer).to_contain_text("Reading the pairs.")
    answer.go_on()
    app.page.context.set_offline(False)

    expect(app.drawer).to_contain_text("One pair is worth a look.")
    app.settled()


def test_a_run_from_elsewhere_keeps_the_question_and_is_not_cancelled_by_closing(model, app, filled):
    answer = Paused("Somebody else asked.\n", "Done.")
    model.script(say(REPORT), answer.step)
    session = Session(filled)
    session.run()
    app.analyse(filled)
    app.settled()
    app.expected_errors += ["409"]

    with session.open("Theirs") as events:
        app.ask("Mine")
        expect(app.drawer).to_contain_text("already running elsewhere")
        expect(app.drawer.get_by_label("Question")).to_have_value("Mine")
        app.button("Close").click()
        expect(app.drawer).to_have_count(0)
        answer.go_on()
        assert list(events)[-1][1]["status"] == "DONE"

    assert not [url for url in app.requests if url.endswith("/cancel")]


def test_sixty_messages_load_on_scroll_without_a_jump_or_a_repeat(model, app, filled):
    model.script(say(REPORT), *[say("An answer.\n\nAnd some more.", chunk=99) for _ in range(30)])
    session = Session(filled)
    for question in [None, *["A question?"] * 29]:
        session.run(question)
    app.analyse(filled)
    messages, scroller = app.drawer.locator("article"), app.drawer.get_by_label("Conversation")
    expect(messages).to_have_count(20)
    expect(messages.last).to_be_in_viewport()
    # Shifts the pages under the reader.
    session.run("One more?")

    app.expected_errors += ["net::ERR_"]
    app.page.route("**/messages?*", lambda route: route.abort(), times=1)
    scroller.evaluate("list => list.scrollTop = 0")
    expect(app.button("Loading failed. Try again")).to_be_visible()
    expect(messages).to_have_count(20)

    for count in (38, 58, 59):
        anchor = app.drawer.locator(f"[data-seq='{messages.first.get_attribute('data-seq')}']")
        top = anchor.evaluate("m => (m.closest('.messages').scrollTop = 0, m.getBoundingClientRect().top)")
        if count == 38:
            app.button("Loading failed. Try again").click()
        expect(messages).to_have_count(count)
        assert abs(anchor.bounding_box()["y"] - top) < 2
    assert messages.evaluate_all("all => all.map(m => +m.dataset.seq)") == list(range(2, 61))


def test_markup_in_names_and_answers_stays_text(model, app, ann):
    name = "<img src=x onerror=alert(1)>"
    case = ann.new_case(language="en")
    case.add_calls(record("13800000001", "13912345678", f"2024-0{n}-05 10:00:00", other_name=name) for n in (1, 2, 3))
    tricks = ["<script>alert(1)</script>", "[click](javascript:alert(1))", "![x](http://127.0.0.1:9/pixel.png)"]
    model.script(
        call("render_graph", rows=["R1"], target="otherName"),
        say(REPORT + "\n\n".join([*tricks, "{R1.otherName} has **[N2]**, not [N1], and made 777 calls."])),
    )
    app.page.on("dialog", lambda dialog: app.errors.append("A script ran."))
    app.analyse(case)
    app.settled()

    expect(app.rows).to_contain_text(name)
    prose = app.drawer.locator(".markdown")
    for text in ["<script>alert(", "[click](javascript:alert(", "![x](http://", name, "not 138****0001, and"]:
        expect(prose).to_contain_text(text)
    expect(prose.locator("strong")).to_have_text("139****5678")
    expect(prose.locator(".doubt").last).to_have_attribute("title", re.compile("matches no record"))
    expect(app.button(name, app.drawer.get_by_role("group", name="Contact graph"))).to_be_attached()
    app.button("139****5678", prose.locator("strong")).click()
    expect(app.dialog.get_by_label("Name", exact=True)).to_have_value(name)
    expect(app.page.locator("img:not(header img), .markdown :is(a, script)")).to_have_count(0)
    assert not [url for url in app.requests if url.endswith(("/x", ".png"))]


def test_a_report_shows_numbers_that_open_their_party_and_no_handle(model, app, filled):
    model.script(say(REPORT))
    app.analyse(filled)
    app.settled()

    card = app.drawer.locator(".clue").first
    expect(card).to_contain_text("Clue 1")
    expect(app.drawer).not_to_contain_text(re.compile(r"\[[A-Z]\d+\]|\bC\d"))
    app.drawer.locator(".report .handle").filter(has_text="138****0001").first.click()
    expect(app.dialog).to_contain_text("13800000001")


def test_a_long_answer_never_redraws_its_finished_paragraphs(model, app, filled):
    paragraph = "The pair **keeps** a steady habit, and nothing in it departs from the usual day of the subject. " * 2
    text = "Opening.\n\n1. One\n\n2. Two\n\nSo:\na | b\n--|--\nc | d\n\n" + f"{paragraph}\n\n" * 105 + "The end.\n"
    finish = threading.Event()
    words = say(text, chunk=4).pieces
    model.script(
        say(REPORT), Step((piece for piece in words if piece is not words[-1] or finish.wait(60)), pace=0.0003)
    )
    app.analyse(filled)
    app.settled()
    app.page.evaluate("""() => {
        Object.assign(window, { drawings: 0, most: 0, began: performance.now() })
        new MutationObserver((changes) => {
            const redrawn = changes.filter(({ target }) => target.matches?.('[aria-busy] .markdown > div'))
            drawings += Math.sign(redrawn.length)
            most = Math.max(most, redrawn.length)
        }).observe(document.body, { childList: true, subtree: true })
    }""")

    app.ask("Tell me everything.")

    expect(app.drawer.get_by_text("The end.")).to_be_in_viewport()
    drawings, most, milliseconds = app.page.evaluate("[drawings, most, performance.now() - began]")
    assert 0 < drawings < milliseconds / 50
    assert most == 1
    streamed = app.drawer.locator("[aria-busy] .markdown").inner_html()
    finish.set()
    assert app.drawer.locator("[data-seq='4'] .markdown").inner_html() == streamed


def test_an_unchanged_analysis_is_reused_and_an_outdated_one_says_so(app, filled, configure):
    configure(top_n=2)
    app.analyse(filled)
    expect(app.drawer).to_contain_text("Written by rules")
    expect(app.drawer).to_contain_text("The top 2 of 3 pairs")
    app.settled()
    app.button("Close").click()
    app.button("AI analysis").click()
    expect(app.drawer).to_contain_text("Written by rules")
    expect(app.drawer).not_to_contain_text("filters have changed")
    assert [session["messageCount"] for session in sessions_of(filled)] == [2]

    app.expected_errors += ["400"]
    app.ask("Why?")
    expect(app.drawer).to_contain_text("Questions need a model")
    expect(app.drawer.get_by_label("Question")).to_have_value("Why?")

    app.main.get_by_label("Contact’s name").fill("李四")
    expect(app.drawer).to_contain_text("The filters have changed")
    app.button("Analyse again").last.click()
    expect(app.drawer).to_contain_text("Other side: 李四")
    app.settled()

    night_calls(filled, "13600000010", "钱七")
    app.button("History").click()
    app.drawer.locator(".session .link").last.click()
    expect(app.drawer).to_contain_text("Files were imported after this analysis")
    expect(app.drawer).to_contain_text("3 pairs")


def test_one_pair_is_analysed_and_its_session_renamed_pinned_archived_and_deleted(app, filled):
    app.analyse(filled)
    expect(app.drawer).to_contain_text("赵六")
    app.settled()
    app.drawer.get_by_label("Question").fill("Half a thought")
    app.button("中文").click()
    with app.page.expect_request("**/stream") as stream:
        app.rows.filter(has_text="王五").get_by_role("button").last.click()
    app.button("English").click()
    assert stream.value.headers["accept-language"] == "zh"
    expect(app.drawer).to_contain_text("One pair")
    expect(app.drawer.locator(".report")).to_contain_text(re.compile("王五.*47"))
    expect(app.drawer).not_to_contain_text(re.compile("赵六|李四"))
    expect(app.drawer.get_by_label("Question")).to_have_value("")
    app.settled()

    sessions = app.drawer.locator(".session")
    app.button("History").click()
    app.button("Rename", sessions.last).click()
    sessions.get_by_label("Name", exact=True).fill("<i>All</i> pairs")
    app.drawer.get_by_text("2 in all").click()
    expect(sessions).to_contain_text(["One pair", "<i>All</i> pairs"])
    app.button("Pin", sessions.last).click()
    expect(sessions).to_contain_text(["<i>All</i> pairs", "One pair"])
    app.button("Archive", sessions.last).click()
    expect(sessions).to_have_count(1)
    expect(app.drawer).to_contain_text("This session is archived")
    app.drawer.get_by_text("Archived only").click()
    app.button("Restore", sessions).click()
    expect(sessions).to_have_count(0)
    app.drawer.get_by_text("Archived only").click()

    sessions.get_by_text("<i>All</i> pairs").click()
    expect(app.drawer.get_by_label("Question")).to_have_value("Half a thought")
    app.button("History").click()
    app.button("Delete", sessions.first).click()
    app.confirm("Delete")
    expect(app.drawer).to_have_count(0)
    assert [session["scope"] for session in sessions_of(filled)] == ["PAIR"]


def test_a_report_that_cannot_be_parsed_shows_as_prose_with_its_basis(model, app, filled):
    model.script(say("```insight\nnot JSON at all\n```\nSo read **this**."))
    app.analyse(filled)

    expect(app.drawer.locator("article")).to_contain_text("Times are in Asia/Shanghai")
    expect(app.drawer.locator("article")).to_contain_text("2024-01 ~ 2024-11")
    expect(app.drawer.locator(".markdown strong")).to_have_text("this")
    expect(app.drawer.locator(".report")).to_have_count(0)


def test_the_keyboard_alone_goes_from_the_table_to_the_evidence_and_back(app, filled):
    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            app.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    press = app.page.keyboard.press
    app.visit(f"{filled.path}/continuous")
    expect(app.rows).to_have_count(3)
    tab_to(app.button("AI analysis"))
    press("Enter")
    app.settled()
    assert app.drawer.bounding_box()["width"] == 640

    line = app.drawer.locator(".evidence button").first
    tab_to(line)
    press("Enter")
    expect(app.dialog).to_contain_text("30 in all")
    app.close_dialog()
    expect(line).to_be_focused()

    tab_to(app.drawer.get_by_role("separator"))
    press("ArrowLeft")
    expect(app.drawer).to_have_css("width", "680px")
    app.button("Full screen").press("Enter")
    expect(app.drawer).to_have_css("width", "1440px")
    press("Escape")
    press("Escape")
    expect(app.drawer).to_have_count(0)
    expect(app.button("AI analysis")).to_be_focused()
