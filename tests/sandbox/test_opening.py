import pytest
from inline_snapshot import snapshot
from pydantic_ai.workspaces import LocalWorkspaceBackend

from outrider.agent.remote_sandbox import HarnessShell, open_shell
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from outrider.sandbox.opening import unconfined
from outrider.sandbox.shell import NoSandbox
from outrider.workspace.files import Workspace


@pytest.mark.parametrize(
    ("settings", "bwrap", "advice"),
    [
        ({}, None, "Install bubblewrap 0.11"),
        ({}, "bwrap: Unknown option --overlay-src", "is too old"),
        ({}, "bwrap: No permissions to create new namespace", "user namespaces allowed"),
        ({"sandbox_mounts": ["~"]}, None, "holds your home folder"),
        ({"sandbox_mounts": ["tools"]}, None, "absolute path"),
        ({"sandbox": "apptainer"}, None, "apptainer is not on PATH"),
        ({"sandbox": "ssh"}, None, "needs a host"),
        ({"sandbox": "ssh", "sandbox_target": "-V"}, None, "needs a host"),
        ({"sandbox": "docker"}, None, "needs an image"),
        ({"sandbox": "docker", "sandbox_target": "debian"}, None, "docker is not on PATH"),
    ],
)
async def test_says_why_there_is_no_sandbox(settings, bwrap, advice, root, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    if bwrap:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho {bwrap}; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(NoSandbox, match=advice):
        await open_shell(Workspace([root]), Settings(**settings), writable=False)


def test_an_unconfined_shell_says_so(root):
    assert unconfined(Workspace([root])).where == snapshot(
        "OUTSIDE any sandbox: it can read and change all that you can, secret files included, and use the network. It sees only saved text"
    )


@pytest.mark.parametrize("command", ["a\0b", "\ud800", "x" * 30_000], ids=["nul", "lone", "long"])
async def test_refuses_a_command_that_cannot_be_passed_on(command, root):
    with pytest.raises(OutriderError, match="command"):
        await unconfined(Workspace([root])).run(command, 30)


async def test_a_harness_back_end_is_sent_only_permitted_files(workspace_of, tmp_path):
    (far := tmp_path / "far").mkdir()
    destroyed = []

    async def destroy(ref):
        destroyed.append(ref)

    backend = LocalWorkspaceBackend(far)
    shell = HarnessShell(workspace_of({"app.py": "", ".env": "hunter2"}), "Test", backend, destroy)
    ran = await shell.run("ls -A; exit 3", 30)
    assert (ran.status, ran.output) == (3, "app.py\n")
    assert (await shell.run("sleep 80", 0.1)).status is None
    await shell.close()
    assert destroyed == [backend.ref]
