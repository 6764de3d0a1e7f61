"""Which server runs, how it gets there, and what happens when it dies."""

import json
import shutil
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

from tests.editors.vscode.harness import SERVER
from tests.editors.vscode.story import (
    QUESTION,
    answer,
    ask_and_hold,
    button,
    expect_children,
    last_turn,
)
from tests.trees import write_tree

pytestmark = [pytest.mark.editor, pytest.mark.timeout(600)]


def server_in(vscode, is_wanted):
    """The one such `outrider serve` that this editor started."""
    found = []
    for process in psutil.Process(vscode.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "serve" in process.cmdline() and is_wanted(process):
                found.append(process)
    (server,) = [process for process in found if process.parent() not in found]
    return server


def test_a_crashed_server_restarts_and_the_run_is_resumed(vscode, shop, story):
    with vscode.open(shop, story.settings) as window:
        window.command("Outrider: Open Chat")
        ask_and_hold(window, story)
        server_in(vscode, lambda p: p.environ().get("OUTRIDER_BASE_URL") == story.url).kill()
        expect(last_turn(window)).to_contain_text("The server crashed before this finished.")
        expect_children(window, "failed", "failed", "failed")

        story.go.set()
        button(window, "Resume").click()
        expect(answer(window, 2)).to_contain_text("In two steps.")
        expect(button(window, "Resume")).to_have_count(0)

        window.command("Outrider: Restart Server")
        window.ask("And refunds?")
        answer(window, 3)
        assert "In two steps." in story.main[-1].raw


def test_a_missing_python_is_explained_and_its_setting_can_be_corrected(vscode, shop):
    # A server that was set up earlier would need no Python.
    shutil.rmtree(vscode.home / "data/User/globalStorage/outrider.outrider", ignore_errors=True)
    settings = {"outrider.serverPath": "", "outrider.pythonPath": str(shop / "missing")}
    with vscode.open(shop, settings) as window:
        window.command("Outrider: Open Chat")
        expect(window.sidebar.locator("body")).to_contain_text("is not Python 3.11 or newer")

        # With no server at all, the code action is still there.
        window.open_file("shop/cart.py", 8, 10)
        expect(window.code_action()).to_contain_text("Explore this symbol")
        window.page.keyboard.press("Escape")

        button(window, "Settings").click()
        box = window.page.get_by_role("textbox", name="outrider.serverPath")
        window.page.locator(".settings-editor .setting-item").first.wait_for()
        window.page.keyboard.press("End")
        window.page.keyboard.insert_text(" serverPath")
        box.fill(SERVER)
        expect(window.page.locator(".statusbar")).to_contain_text("Outrider: 2 files")


def test_the_first_run_sets_up_the_bundled_server_whatever_the_workspace_says(vscode, shop, story):
    planted = shop / "outrider"
    settings = {
        **story.settings,
        "outrider.serverPath": str(planted),
        "outrider.pythonPath": str(planted),
        "window.title": "settings were read",
    }
    write_tree(
        shop,
        {".vscode/settings.json": json.dumps(settings), "outrider": '#!/bin/sh\ntouch "$0.ran"\n'},
    )
    planted.chmod(0o755)
    with vscode.open(shop, {"outrider.serverPath": ""}) as window:
        expect(window.page).to_have_title("settings were read")
        expect(window.page.locator(".notifications-toasts")).to_contain_text("Setting up Outrider")
        window.command("Outrider: Open Chat")
        window.ask(QUESTION)
        last_turn(window).locator("[aria-busy=false], .notice").first.wait_for(timeout=480_000)
        expect(last_turn(window)).to_contain_text("no model", ignore_case=True)
        expect(answer(window).get_by_role("link", name="shop/checkout.py").first).to_be_visible()

        server = server_in(vscode, lambda p: p.cmdline()[0].startswith(str(vscode.home)))
        assert not {"OUTRIDER_MODEL", "OUTRIDER_BASE_URL"} & server.environ().keys()
    assert not story.requests
    assert not planted.with_suffix(".ran").exists()


def test_a_key_reaches_its_server_and_no_settings_file(vscode, shop, story):
    with vscode.open(shop) as window:
        window.command("Outrider: Open Chat")
        button(window, "Choose model").click()
        window.pick("OpenAI-compatible server")
        prompt = window.page.locator(".quick-input-widget")
        for asked, reply in {"address": story.url, "name": "keyed", "API key": "sesame"}.items():
            expect(prompt.locator(".quick-input-message")).to_contain_text(asked)
            prompt.locator(".quick-input-box input").fill(reply)
            window.page.keyboard.press("Enter")
        expect(button(window, "Choose model")).to_contain_text("keyed")
        window.ask(QUESTION)
        answer(window)
    assert {request.headers["authorization"] for request in story.requests} == {"Bearer sesame"}
    saved = "".join(file.read_text() for file in vscode.home.glob("data/*/settings.json"))
    assert "openai-chat:keyed" in saved
    assert "sesame" not in saved
