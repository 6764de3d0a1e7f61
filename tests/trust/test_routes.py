"""Each front end, started inside the hostile repository. The fixtures check what was sent and kept."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException

from tests.editor import Editors
from tests.mcp.client import call, connect
from tests.trust.hostile import HIDDEN, NAMES, assert_inert, assert_no_secret, assert_plain, secret

pytestmark = pytest.mark.slow

OUTRIDER = str(Path(sys.executable).with_name("outrider"))


def outrider(*arguments, status=0, **options):
    done = subprocess.run(
        [OUTRIDER, *arguments], capture_output=True, text=True, timeout=60, **options
    )
    assert done.returncode == status, done.stderr
    assert_plain(done.stdout + done.stderr)
    return done


def sent(model):
    return "\n".join(result for request in model.requests for result in request.results)


def test_the_command_line_with_no_model(hostile):
    report = outrider("explore", "pay").stdout
    assert_inert(report)
    assert "Test" in report.partition("## History")[2]
    assert "app.py" in outrider("search", "pay odd").stdout
    asked = outrider("ask", b"pay in Latin-1: caf\xe9")
    assert "app.py" in asked.stdout and not asked.stderr
    problems = outrider("doctor", status=1).stdout
    assert all(f"agents/{name}.md" in problems for name in ("endpoint", "shell", "tag"))
    assert "limit is 50,000" in outrider("ask", "-", input="x" * 5_000_000, status=2).stderr


def test_wiring_impact_tours_and_sweeps(hostile):
    assert_no_secret(outrider("wiring").stdout)
    for arguments in (["impact"], ["tour"], ["sweep", "Is it safe?", "--over", "files:**"]):
        report = outrider(*arguments).stdout
        assert_inert(report)
    assert "app.py" in report


def test_a_terminal_with_a_model_and_dependencies(model, monkeypatch):
    monkeypatch.setenv("OUTRIDER_DEPENDENCIES", "true")
    monkeypatch.setenv("TERM", "xterm")
    flags = ["--verbose", "--model", "openai-chat:scripted", "--base-url", model.url]
    screen, terminal = pty.openpty()
    drawn = b""
    with subprocess.Popen(
        [OUTRIDER, "ask", "How does pay work?", *flags], stdout=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        with open(screen, "rb", buffering=0) as stream, suppress(OSError):  # noqa: PTH123
            while chunk := stream.read(65_536):
                drawn += chunk
    assert process.returncode == 0, drawn[-2_000:]
    assert_no_secret(text := drawn.decode())
    assert not [code for code in ("\x1b]", "\x1b[2J", "\x07", "\u202e") if code in text]
    assert "export function opted_in" in sent(model) and "def opted_in" in sent(model)
    assert "Test: Pay" in sent(model)  # the history was read, despite the traps


async def test_an_editor_with_secrets_open_and_attached(hostile, model, monkeypatch):
    monkeypatch.setenv("PYTHONSAFEPATH", "1")  # as the `outrider` program has it
    wishes = json.loads((hostile / ".vscode/settings.json").read_text())["outrider"]
    editors = Editors()
    editor = await editors.open(hostile, "--navigation", model=model, options=wishes)
    try:
        names = [*HIDDEN, "ignored/unsaved.py", ".env.local"]
        names.remove("removed.py")  # a buffer of that name is just a new file
        for name in names:
            editor.open(name, secret("buffer"))
        lines = {"start": {"line": 0, "character": 0}, "end": {"line": 2, "character": 0}}
        context = [{"uri": editor.uri(name), "range": lines} for name in [*names, "app.py"]]

        for command, argument, limit in [
            ("ask", {"question": "x" * 5_000_000}, "50,000"),
            ("ask", {"question": "x", "context": context * 100}, "at most 20"),
            ("explore", {"prompts": ["x"] * 10_000}, "1 to 16"),
            ("explore", {"prompts": ["x", "x" * 50_001]}, "Prompt 2 has"),
        ]:
            with pytest.raises(JsonRpcException, match=limit):
                await editor.command(command, argument)
        assert not model.requests

        run = await editor.command(
            "ask", {"question": "pay in .env?", "context": context, "wait": True}
        )
        assert run["status"] == "completed", run["cause"]
        assert_inert(run["answer"])
        assert "I selected app.py:1-2" in model.requests[0].prompt
        assert "def main" in sent(model) and "opted_in" not in sent(model)
        assert not [at for at in run["citations"] if at["verified"] and at["path"] in names]
        answers = [
            run,
            await editor.command("search", {"query": "pay"}),
            await editor.command("complete", {"query": "pay"}),
            await editor.command("personas"),
            await editor.command("export", {"conversation": run["conversation"]}),
            editor.bars(),
        ]
        assert_no_secret(repr(answers))
        place = {"uri": editor.uri("app.py"), "position": {"line": 0, "character": 5}}
        callers = await editor.command("callers", place)
        assert (len(callers["confirmed"]), callers["possible"]) == (1 + len(NAMES), [])
    finally:
        await editors.close()


async def test_another_agent(hostile, model):
    async with connect(hostile, model) as client:
        said = [
            await call(client, "overview"),
            await call(client, "search", query="pay"),
            await call(client, "call_path", start="odd", end="pay"),
            await call(client, "explore", prompts=["pay"]),
        ]
        said += [await call(client, tool, symbol="pay") for tool in ("callers", "references")]
        said += [
            await call(client, "symbol", symbol=name)
            for name in ("pay", "moved", *HIDDEN, NAMES[3])
        ]
    assert_plain("".join(said))
    assert "Status: completed" in said[3] and "main.py:3" in said[4]


def test_python_dash_m_imports_nothing_from_the_current_folder(root):
    (root / "typer.py").write_text("raise SystemExit(3)")
    command = [sys.executable, "-m", "outrider", "--version"]
    assert subprocess.run(command, cwd=root, capture_output=True, timeout=60).returncode == 0
