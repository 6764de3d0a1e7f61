"""Conversations that outlast the window, and a store that cannot be read."""

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.story import QUESTION, answer, last_turn

pytestmark = [pytest.mark.editor, pytest.mark.timeout(300)]


def stored(window, title):
    """Its row in the history, which must be open."""
    return window.page.locator(".quick-input-list .monaco-list-row").filter(has_text=title)


def press(row, name):
    row.hover()
    row.get_by_role("button", name=name).click()


def test_a_conversation_comes_back_and_is_opened_exported_and_deleted(vscode, shop, story):
    other = "What does $(pwd) do?"
    long = "Say more" + ", and more" * 100 + "."
    with vscode.open(shop, story.settings) as window:
        turns = window.sidebar.get_by_role("article")
        window.command("Outrider: Open Chat")
        window.question.press_sequentially("@tota")
        expect(window.sidebar.get_by_role("option", selected=True).first).to_contain_text("total")
        window.question.press("Enter")
        window.ask(QUESTION)
        answer(window)
        window.ask(long)
        answer(window, 2)
        window.reload()
        expect(answer(window)).to_contain_text("In two steps.")
        expect(turns.first.locator(".chip")).to_have_text("Cart.total")
        window.ask("And refunds?")
        answer(window, 3)
        assert QUESTION in story.main[-1].raw

        window.new_chat()
        window.ask(other)
        answer(window)
        window.page.get_by_role("button", name="Show History").click()
        expect(stored(window, other)).to_contain_text("1 run · open now")
        stored(window, QUESTION).click()
        expect(turns.get_by_role("heading", level=2)).to_have_text([QUESTION, long, "And refunds?"])

        window.command("Outrider: Show History")
        press(stored(window, QUESTION), "Export as Markdown")
        window.page.get_by_role("button", name="OK", exact=True).click()
        expect(window.page.locator(".tab.active")).to_contain_text("how-is-a-cart-charged.md")
        assert "And refunds?" in (shop / "how-is-a-cart-charged.md").read_text()

        window.command("Outrider: Show History")
        for reply in ("Cancel", "Delete"):
            press(stored(window, QUESTION), "Delete")
            expect(turns).to_have_count(3)
            window.page.get_by_role("dialog").get_by_role("button", name=reply, exact=True).click()
        expect(turns).to_have_count(0)
        expect(stored(window, other)).to_be_visible()
        expect(stored(window, QUESTION)).to_have_count(0)


def test_a_damaged_store_is_reported_and_questions_are_still_answered(vscode, shop, story):
    store = vscode.home / "xdg/data/outrider/conversations.sqlite"
    with vscode.open(shop, story.settings) as window:
        window.command("Outrider: Open Chat")
        window.ask(QUESTION)
        answer(window)
        store.write_text("not a database" * 100)
        try:
            window.ask("And refunds?")
            answer(window, 2)
            expect(last_turn(window)).to_contain_text("so this one starts afresh")
            expect(last_turn(window)).to_contain_text("This run was not saved.")

            window.reload()
            expect(window.sidebar.locator(".dock")).to_contain_text("are damaged")
            window.command("Outrider: Show History")
            expect(window.page.locator(".notifications-toasts")).to_contain_text("are damaged")
            assert store.read_text() == "not a database" * 100
        finally:
            store.unlink()
