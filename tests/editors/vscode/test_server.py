"""Which server runs, how it gets there, and what happens when it dies."""

import json
import re
import shutil
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
from tests.model_server import Fault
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
    proxy = story.url.removesuffix("/v1")
    settings = {**story.settings, "http.proxy": proxy, "http.noProxy": ["a.test", "b.test"]}
    with vscode.open(shop, settings) as window:
        window.command("Outrider: Open Chat")
        ask_and_hold(window, story)
        server = server_in(vscode, lambda p: p.environ().get("OUTRIDER_BASE_URL") == story.url)
        assert server.environ()["https_proxy"] == server.environ()["HTTPS_PROXY"] == proxy
        assert server.environ()["no_proxy"] == "a.test,b.test"
        server.kill()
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


@contextmanager
def listing(*models):
    """A server that lists these models to whoever has the key "sesame", and takes no question."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.headers["authorization"] == "Bearer sesame" else 401)
            self.end_headers()
            self.wfile.write(json.dumps({"data": [{"id": model} for model in models]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_a_model_is_listed_or_typed_and_its_key_reaches_only_its_server(vscode, shop, story):
    with vscode.open(shop) as window, listing("small", "large") as elsewhere:
        prompt = window.page.locator(".quick-input-widget")
        box = prompt.locator(".quick-input-box input")

        def reply(asked, text):
            expect(prompt.locator(".quick-input-message")).to_contain_text(asked)
            box.fill(text)
            window.page.keyboard.press("Enter")

        def choose_server(address, key):
            button(window, "Choose model").click()
            window.pick("OpenAI-compatible server")
            reply("address", address)
            reply("API key", key)

        window.command("Outrider: Open Chat")
        choose_server(elsewhere, "sesame")
        window.pick("large")
        expect(button(window, "Choose model")).to_contain_text("large")

        choose_server(story.url, "wrong")
        expect(box).to_have_attribute("placeholder", re.compile("Type a model's name"))
        box.fill("keyed")
        window.pick("Use “keyed”")
        expect(button(window, "Choose model")).to_contain_text("keyed")
        story.faults.append(Fault(401, "Bad key"))
        window.ask(QUESTION)
        expect(last_turn(window)).to_contain_text("Bad key")
        expect(last_turn(window)).not_to_contain_text("api_key", ignore_case=True)
        button(window, "Enter API key").click()
        reply("API key", "open sesame")
        button(window, "Resume").click()
        answer(window, 2)
    keys = [request.headers["authorization"] for request in story.requests]
    assert (keys[0], set(keys[1:])) == ("Bearer wrong", {"Bearer open sesame"})
    saved = "".join(file.read_text() for file in vscode.home.glob("data/*/settings.json"))
    assert "openai-chat:keyed" in saved
    assert "sesame" not in saved
