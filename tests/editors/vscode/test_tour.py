"""Taking a tour from the empty sidebar."""

import re

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.story import button
from tests.service.test_touring import APP
from tests.trees import write_tree

pytestmark = [pytest.mark.editor, pytest.mark.timeout(300)]


def test_the_editor_follows_the_steps_and_an_edit_makes_one_stale(vscode, tmp_path):
    with vscode.open(write_tree(tmp_path / "app", APP)) as window:
        tour = window.sidebar.get_by_role("region", name="Tour")
        window.command("Outrider: Open Chat")
        button(window, "Take a tour").click()
        window.expect_cursor("README.md", 3)
        expect(button(window, "Copy as Markdown")).to_be_visible()
        expect(window.sidebar.get_by_role("article")).not_to_contain_text("children")
        button(window, "Next").click()
        window.expect_cursor("page.html", 1)
        for key, path, line in [("F4", "web.py", 8), ("Shift+F4", "page.html", 1)]:
            window.page.keyboard.press(key)
            window.expect_cursor(path, line)
        window.page.locator(".editor-instance .view-lines").click()
        window.page.keyboard.press("F4")
        window.expect_cursor("web.py", 8)
        tour.get_by_title("place", exact=True).click()
        window.expect_cursor("orders.py", 4)

        window.open_file("orders.py", 7, 13)
        window.page.keyboard.type("now ")
        expect(tour).to_contain_text("The code of 1 step has changed.")
        button(window, "Refresh").click()
        window.expect_cursor("orders.py", 4)
        expect(tour).not_to_contain_text("changed")

        button(window, "Copy as Markdown").click()
        window.page.wait_for_function(
            "navigator.clipboard.readText().then(text => text.includes('```mermaid'))"
        )

        button(window, "Save as Markdown").click()
        expect(box := window.page.locator(".quick-input-box input")).to_have_value(
            re.compile(r"app/tour.*\.md")
        )
        box.press("Enter")
        expect(window.page.locator(".tab.active")).to_contain_text("tour")
        [page] = (tmp_path / "app").glob("tour*.md")
        assert "```mermaid" in page.read_text()
