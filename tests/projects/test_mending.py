"""With default settings, `build` edits a file, sees a test fail, mends it and sees it pass."""

import os
import sys
from pathlib import Path

import pytest

from outrider.cli.setup import Editor, config
from outrider.service.archive import Archive
from outrider.workspace.files import Workspace
from tests.editors.programs import ROOT
from tests.editors.terminal import terminal
from tests.editors.users import Neovim
from tests.model_server import ModelServer
from tests.projects.samples import with_go, with_pytest, with_vitest
from tests.trees import write_tree

pytestmark = [pytest.mark.editor, pytest.mark.timeout(240)]
APPROVALS = [("Apply", "Edit"), ("Run", "Run a command")] * 2


def in_a_terminal(root, task, home):
    with terminal(root, "sh", "-c", "outrider ask --agent build mend; read line") as screen:
        for option, _ in APPROVALS:
            screen.see(rf"\[1\] {option} .*\n.*Enter means no\):\s*\Z")
            screen.type("y<Enter>")
        screen.see(r"exit\s+status\s+0[\s\S]*--resume")


def in_neovim(root, task, home):
    with terminal(
        root, *Neovim.command(config(Editor.NEOVIM), home / "config"), task.path
    ) as screen:
        user = Neovim(screen)
        ready = ":lua print('ready: ' .. #vim.lsp.get_clients({ name = 'outrider' }))<Enter>"
        screen.see("ready: 1", pressing=ready)
        screen.type(user.ask.format("/build mend"))
        for option, title in APPROVALS:
            user.choose(option, title)
        screen.see(r"All mended[\s\S]*exit status")


def mend(root, task, front_end, sandboxed, home, monkeypatch):
    """Returns the commands, as they were stored."""
    no_sandbox = write_tree(home / "programs", {"bwrap": "#!/bin/sh\nexit 1\n"})
    (no_sandbox / "bwrap").chmod(0o755)
    programs = ROOT / ".tools/sandboxes/programs" if sandboxed else no_sandbox
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}")
    with ModelServer(task.script) as model:
        monkeypatch.setenv("OUTRIDER_MODEL", "openai-chat:scripted")
        monkeypatch.setenv("OUTRIDER_BASE_URL", model.url)
        front_end(root, task, home)
    return Archive(Workspace([root])).runs("last")[0].commands


@pytest.mark.parametrize(
    ("project", "front_end", "sandboxed", "passed"),
    [
        (with_pytest, in_a_terminal, True, "100%"),
        (with_pytest, in_neovim, False, "100%"),
        (with_vitest, in_a_terminal, False, "1 passed"),
        (with_vitest, in_neovim, True, "1 passed"),
        (with_go, in_a_terminal, True, "ok"),
    ],
)
def test_a_test_fails_and_then_passes(
    root, private_home, monkeypatch, project, front_end, sandboxed, passed
):
    task = project(root, monkeypatch)
    failing, passing = mend(root, task, front_end, sandboxed, private_home, monkeypatch)
    assert (failing.exit_status, passing.exit_status) == (1, 0), passing.output
    assert "FAIL" in failing.output
    assert passed in passing.output
    assert passing.sandboxed == sandboxed
    assert task.right in (root / task.path).read_text()
