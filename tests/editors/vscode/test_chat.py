"""The chat, in one window, with a model reached over HTTP."""

import re

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.story import (
    PROMPTS,
    QUESTION,
    REPORT,
    answer,
    ask_and_hold,
    button,
    child,
    expect_children,
    last_turn,
)
from tests.model_server import Fault

pytestmark = [pytest.mark.editor, pytest.mark.timeout(300)]


@pytest.fixture(scope="module")
def shared_window(vscode, project, served_story):
    with vscode.open(project, served_story.settings) as window:
        yield window


@pytest.fixture
def window(shared_window, story):
    shared_window.command("View: Close All Editors")
    shared_window.new_chat()
    return shared_window


def link(region, name):
    return region.get_by_role("link", name=name, exact=True).first


def test_one_child_is_stopped_and_the_others_finish(window, story):
    ask_and_hold(window, story)
    for number, prompt in enumerate(PROMPTS, 1):
        expect(child(window, number)).to_be_visible()
        expect(child(window, number)).to_contain_text(prompt)
    expect(window.page.locator(".statusbar")).to_contain_text("Outrider: 3 children running")

    button(window, "Stop child 2").click()
    expect_children(window, "running", "cancelled", "running")
    story.go.set()
    expect(answer(window).locator("strong")).to_have_text("In two steps.")
    expect_children(window, "completed", "cancelled", "completed")
    assert story.main[-1].results[0].count("Prices are summed at") == 2

    expect(child(window, 1)).to_be_hidden()
    window.sidebar.get_by_role("button", name=re.compile("^3 children")).click()
    child(window, 1).get_by_role("button", name=PROMPTS[0]).click()
    expect(link(child(window, 1), "shop/cart.py:10")).to_be_visible()


def test_a_stopped_child_is_retried_and_a_finished_one_followed_up(window, story):
    ask_and_hold(window, story)
    button(window, "Stop child 2").click()
    button(window, "What it had").click()
    expect(child(window, 2)).to_contain_text("Not a full report")
    expect(child(window, 2).get_by_role("link", name="shop/cart.py")).to_be_visible()
    expect(button(window, "Retry")).to_have_count(0)
    story.go.set()
    button(window, "Retry").click()
    expect(answer(window, 2)).to_contain_text("Prices are summed at")
    expect_children(window, "completed")
    assert PROMPTS[1] in story.requests[-1].prompt

    button(window, "Follow up").first.click()
    expect(window.sidebar.get_by_role("group", name="Following up")).to_have_text(PROMPTS[0])
    expect(window.question).to_be_focused()
    window.ask("Is it rounded?")
    answer(window, 3)
    assert "Is it rounded?" in story.requests[-1].prompt
    assert "Prices are summed at" in story.requests[-1].prompt
    expect(button(window, "Cancel the follow-up")).to_have_count(0)


def test_a_rate_limit_shows_as_waiting_and_a_stopped_run_is_resumed(window, story):
    story.report = Fault(429, headers={"retry-after": "200"})
    window.ask(QUESTION)
    expect(child(window, 1)).to_have_attribute("data-waiting", "true")
    expect(child(window, 1).locator(".codicon-loading")).to_have_count(0)
    button(window, "Stop run").click()
    expect_children(window, "cancelled", "cancelled", "cancelled")
    story.reset()
    window.sidebar.get_by_role("button", name=re.compile("^3 children")).click()
    button(window, "Retry").first.click()
    answer(window, 2)
    button(window, "Resume").click()
    expect(answer(window, 3)).to_contain_text("In two steps.")


def test_a_citation_follows_its_lines_or_says_that_they_changed(window):
    window.ask(QUESTION)
    region = answer(window)
    window.open_file("shop/cart.py")
    window.page.keyboard.insert_text("\n\n")
    window.expect_cursor("shop/cart.py", 3)
    link(region, "shop/cart.py:10").click()
    window.expect_cursor("shop/cart.py", 12)

    window.open_file("shop/cart.py", 12)
    window.page.keyboard.insert_text("# ")
    window.open_file("shop/cart.py")
    link(region, "shop/cart.py:10").click()
    window.expect_cursor("shop/cart.py", 12)
    link(region, "shop/cart.py:10 (changed)").hover()
    expect(window.sidebar.get_by_role("tooltip")).to_contain_text("These lines have changed.")
    window.command("File: Revert File")


def test_a_run_shows_tool_calls_survives_hiding_and_stops(window, story):
    ask_and_hold(window, story)
    switch = window.sidebar.get_by_role("switch", name="Show tool calls")
    switch.click()
    expect(child(window, 3)).to_contain_text("read shop/checkout.py")
    switch.click()
    expect(window.sidebar.get_by_role("list", name="Tool calls")).to_have_count(0)

    window.command("View: Show Explorer")
    expect(window.page.locator(".explorer-folders-view")).to_be_visible()
    window.command("Outrider: Open Chat")
    button(window, "Stop run").click()
    expect_children(window, "cancelled", "cancelled", "cancelled")
    expect(last_turn(window)).to_contain_text("Stopped by the user.")


def test_a_pause_holds_new_children(window, story):
    story.plan.clear()
    window.ask(QUESTION)
    button(window, "Pause").click()
    expect(button(window, "Resume")).to_be_visible()
    story.plan.set()
    expect(child(window, 3)).to_contain_text("Held")
    assert story.requests == story.main
    button(window, "Resume").click()
    answer(window)
    expect_children(window, "completed", "completed", "completed")


def test_a_citation_shows_its_lines_and_opens_them(window):
    window.ask(QUESTION)
    region = answer(window)
    link(region, "shop/cart.py:10").hover()
    expect(window.sidebar.get_by_role("tooltip")).to_contain_text("return sum(self.prices)")
    link(region, "shop/cart.py:10").click()
    window.expect_cursor("shop/cart.py", 10)
    window.command("Outrider: Next Citation")
    window.expect_cursor("shop/checkout.py", 6)

    expect(region.locator(".unread")).to_have_text("shop/tax.py:3 (not read)")
    expect(region.get_by_role("link")).to_have_count(2)

    button(window, "Copy as Markdown").click()
    copied = window.page.evaluate("""async () => {
        for (const end = Date.now() + 60000; Date.now() < end; await new Promise(requestAnimationFrame)) {
            const text = await navigator.clipboard.readText();
            if (text) return text;
        }
    }""")
    assert "**In two steps.**" in copied


def test_a_follow_up_keeps_the_conversation_and_a_new_chat_does_not(window, story):
    window.ask(QUESTION)
    answer(window)
    window.question.press_sequentially("And refunds?")
    window.question.press("Enter")
    answer(window, 2)
    assert "And refunds?" in story.main[-1].prompt
    assert QUESTION in story.main[-1].raw

    window.new_chat()
    window.ask("And receipts?")
    answer(window)
    assert QUESTION not in story.main[-1].raw


def test_a_mention_is_completed_and_sent(window, story):
    window.question.press_sequentially("Explain @charg")
    expect(window.sidebar.get_by_role("option", selected=True).first).to_contain_text("charge")
    window.question.press("Enter")
    expect(button(window, "Remove charge")).to_be_visible()
    window.question.press("Enter")
    answer(window)
    assert "a remark that only a reader sees" in story.main[0].prompt


def test_attachments_follow_edits_made_before_the_question_is_sent(window, story):
    window.question.press_sequentially("Explain @charg")
    expect(window.sidebar.get_by_role("option", selected=True).first).to_contain_text("charge")
    window.question.press("Enter")
    window.open_file("shop/checkout.py", 6)
    window.page.keyboard.press("Shift+End")
    window.command("Outrider: Ask About Selection")
    window.open_file("shop/checkout.py")
    window.page.keyboard.insert_text("\n" * 40)
    expect(button(window, "Remove checkout.py:46")).to_be_visible()
    window.question.press("Enter")
    answer(window)
    window.command("File: Revert File")
    assert re.search(r"\b50\b.*a remark that only a reader sees", story.main[0].prompt)


def test_a_selection_is_sent_unless_removed(window, story):
    window.open_file("shop/checkout.py", 10)
    window.page.keyboard.press("Shift+End")
    window.command("Outrider: Ask About Selection")
    expect(button(window, "Remove checkout.py:10")).to_be_visible()
    window.ask("Why so?")
    answer(window)
    assert "a remark that only a reader sees" in story.main[-1].prompt

    button(window, "Remove checkout.py:10").click()
    window.ask("Anything else?")
    answer(window, 2)
    assert "checkout.py" not in story.main[-1].prompt


def test_an_unsaved_name_is_asked_about_by_keyboard_alone(window, story):
    keyboard = window.page.keyboard
    window.open_file("shop/cart.py", 11)
    keyboard.insert_text("def refund(): return 'only in the buffer'")
    expect(window.page.locator(".tab.active.dirty")).to_be_visible()
    keyboard.press("Control+k")
    keyboard.press("j")
    expect(window.question).to_be_focused()
    keyboard.type("Explain @refund")
    expect(window.sidebar.get_by_role("listbox")).to_contain_text("shop/cart.py")
    keyboard.press("Enter")
    expect(button(window, "Remove refund")).to_be_visible()
    keyboard.press("Enter")
    answer(window)
    window.command("File: Revert File")
    assert "only in the buffer" in story.main[0].prompt


def test_a_new_chat_brings_back_a_removed_file(window):
    window.open_file("shop/cart.py")
    button(window, "Remove cart.py").click()
    expect(button(window, "Remove cart.py")).to_have_count(0)
    window.command("Outrider: New Chat")
    expect(button(window, "Remove cart.py")).to_be_visible()


def test_the_code_action_runs_in_the_sidebar(window):
    expect(window.page.locator(".statusbar")).to_contain_text("Outrider: 2 files")
    window.open_file("shop/cart.py", 8, 10)
    expect(window.code_action()).to_contain_text("Explore this symbol")
    window.page.keyboard.press("Enter")
    expect(last_turn(window).get_by_role("heading").first).to_have_text("Explore total")
    expect(child(window, 1)).to_contain_text("Explanation")
    graph = answer(window).get_by_role("group", name="Neighbourhood of Cart.total")
    graph.get_by_role("link", name="shop/checkout.py:6").click()
    window.expect_cursor("shop/checkout.py", 6)


def test_markup_from_a_model_does_nothing(window, story):
    image = f"{story.url}/leak.png"
    story.answer = story.report = (
        f"{REPORT}\n\n<script>document.body.dataset.ran = 1</script>\n\n"
        f'<img src="{image}" onerror="document.body.dataset.ran = 1">\n\n![a picture]({image})\n\n'
        "[Click here](command:workbench.action.files.newUntitledFile)\n\n"
        "<command:workbench.action.files.newUntitledFile>"
    )
    fetched = []
    window.page.on("request", lambda request: fetched.append(request.url))
    window.ask(QUESTION)
    region = answer(window)
    window.sidebar.get_by_role("button", name=re.compile("^3 children")).click()
    child(window, 1).get_by_role("button", name=PROMPTS[0]).click()
    for shown in (region, child(window, 1)):
        expect(shown).to_contain_text("<script>document.body.dataset.ran = 1</script>")
        expect(shown.locator("script, img, [href], [src], [onerror]")).to_have_count(0)
        shown.get_by_text("Click here").click()

    # The editor has handled those clicks by the time that it has handled a later one.
    link(region, "shop/cart.py:10").click()
    window.expect_cursor("shop/cart.py", 10)
    expect(window.page.locator(".tabs-container .tab")).to_have_text(["cart.py"])
    assert window.sidebar.locator("body").get_attribute("data-ran") is None
    assert image not in fetched


@pytest.mark.parametrize(("tag", "directive"), [("img", "img-src"), ("script", "script-src-elem")])
def test_the_page_would_refuse_what_slipped_through(shared_window, story, tag, directive):
    shared_window.command("Outrider: Open Chat")
    refused = shared_window.question.evaluate(
        """(_, [tag, src]) => new Promise((resolve) => {
            addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
            setTimeout(resolve, 30000, "nothing");
            document.head.append(Object.assign(document.createElement(tag), { src }));
        })""",
        [tag, f"{story.url}/slipped"],
    )
    assert refused == directive
