"""The MCP server that the extension offers to VS Code's agents."""

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.editor, pytest.mark.timeout(300)]


def test_an_agent_can_call_our_tools_with_no_set_up(vscode, project):
    with vscode.open(project, {"chat.disableAIFeatures": False}) as window:
        window.page.keyboard.press("F1")  # with AI features on, the title bar has no palette
        window.page.locator(".quick-input-box input").wait_for()
        window.command("Scripted: Find Callers")
        notice = window.page.locator(".notification-list-item-message").filter(has_text="Calls of")
        expect(notice).to_contain_text("shop/checkout.py:6")
