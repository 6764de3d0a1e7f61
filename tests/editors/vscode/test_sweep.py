"""A sweep's table in the sidebar."""

import threading

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.story import button
from tests.fanout.sweeping import QUESTION, handlers, judge, names
from tests.model_server import ModelServer

pytestmark = [pytest.mark.editor, pytest.mark.timeout(300)]


def test_the_table_fills_as_it_goes_is_filtered_and_opens_lines(vscode, tmp_path):
    go = threading.Event()

    def child(request):
        if "handle0" not in names([request]):
            go.wait()
        return judge(request, skipping=["handle3"])

    with ModelServer(child) as model:
        settings = {"outrider.model": "openai-chat:scripted", "outrider.baseUrl": model.url}
        with vscode.open(handlers(tmp_path / "app", 70), settings) as window:
            table = window.sidebar.get_by_role("region", name="Sweep")
            try:
                window.command("Outrider: Sweep…")
                window.pick("Callers of…")
                for asked, typed in (("A name, or", "save"), ("What to ask", QUESTION)):
                    expect(window.page.locator(".quick-input-widget")).to_contain_text(asked)
                    window.page.keyboard.type(f"{typed}\n")
                expect(button(window, "64 waiting")).to_be_in_viewport()
                expect(table).to_contain_text("70 to examine in 10 batches")
            finally:
                go.set()
            expect(button(window, "1 not examined")).to_be_visible()
            button(window, "14 no").click()
            expect(table.get_by_role("row")).to_have_count(14)
            table.get_by_role("searchbox").fill("part001")
            expect(table.get_by_role("row")).to_have_count(1)
            table.get_by_role("link", name="handle10").click()
            window.expect_cursor("app/part001.py", 21)
            table.get_by_role("searchbox").fill("")
