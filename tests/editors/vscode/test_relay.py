"""The editor's own model, offered by the extension in scripted-model/."""

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.story import (
    QUESTION,
    answer,
    ask_and_hold,
    button,
    expect_children,
    last_turn,
)
from tests.model_server import Call, Fault

pytestmark = [pytest.mark.editor, pytest.mark.timeout(300)]


@pytest.fixture(scope="module")
def shared_window(vscode, project, served_story):
    with vscode.open(project, {"scriptedModel.url": served_story.url}) as window:
        window.command("Outrider: Open Chat")
        button(window, "Choose model").click()
        window.pick("Parrot")
        expect(button(window, "Choose model")).to_contain_text("parrot")
        yield window


@pytest.fixture
def window(shared_window, story):
    shared_window.new_chat()
    return shared_window


def test_children_call_tools_and_one_is_stopped_mid_request(window, story):
    ask_and_hold(window, story)
    button(window, "Stop child 1").click()
    expect_children(window, "cancelled", "running", "running")
    story.go.set()
    expect(answer(window).get_by_role("link", name="shop/cart.py:10")).to_be_visible()
    expect_children(window, "cancelled", "completed", "completed")

    assert {request.model for request in story.requests} == {"parrot"}
    reported = [r for r in story.requests if r.results and r not in story.main][-1]
    assert sorted(reported.tools) == ["glob", "grep", "lsp", "read"]
    assert "return sum(self.prices)" in reported.results[0]
    assert "a remark that only a reader sees" in reported.results[1]


def test_a_run_stops_while_the_model_is_silent(window, story):
    ask_and_hold(window, story)
    button(window, "Stop run").click()
    expect_children(window, "cancelled", "cancelled", "cancelled")
    expect(button(window, "Stop run")).to_have_count(0)


def test_the_models_error_is_shown(window, story):
    story.answer = Fault(400, "The quota is used up")
    window.ask(QUESTION)
    expect(window.sidebar.get_by_role("article")).to_contain_text("The quota is used up")
    expect(last_turn(window).get_by_role("button", name="Choose model")).to_be_visible()


def test_a_rate_limit_is_waited_out(window, story):
    story.faults.append(Fault(429, "Slow down"))
    window.ask(QUESTION)
    expect(answer(window)).to_contain_text("In two steps.")
    expect(last_turn(window).locator(".turn-footer")).to_contain_text("8 editor requests")


def test_a_model_that_never_stops_is_kept_from_using_up_the_quota(window, story):
    story.report = [Call("read", path="shop/cart.py")]
    window.ask(QUESTION)
    expect(last_turn(window).locator(".turn-footer")).to_contain_text("editor requests")
    button(window, "outrider.maxEditorRequests").click()
    expect(window.page.locator(".settings-editor .setting-item")).to_contain_text(
        "Max Editor Requests"
    )
    assert len(story.requests) <= 30
    expect(last_turn(window)).not_to_contain_text("max_editor_requests")
