import os
import sys

import pytest
from inline_snapshot import snapshot
from pydantic_ai.workspaces import LocalWorkspaceBackend

from outrider.agent.remote_sandbox import HarnessShell, open_shell
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from outrider.sandbox import confiners
from outrider.sandbox.allowed import allow, allowed
from outrider.sandbox.local import LocalShell
from outrider.sandbox.running import Output
from outrider.sandbox.shell import NoSandbox
from outrider.workspace.files import Workspace
from tests.sandbox.test_back_ends import KEY, TREE, contents
from tests.trees import write_tree


@pytest.mark.parametrize(
    ("settings", "bwrap", "advice"),
    [
        ({}, None, "Install bubblewrap"),
        ({}, "bwrap: No permissions to create new namespace", "user namespaces allowed"),
        ({"sandbox_mounts": ["~"]}, "unused", "holds your home folder"),
        ({"sandbox_mounts": ["tools"]}, "unused", "absolute path"),
        ({"sandbox": "apptainer"}, None, "apptainer is not on PATH"),
        ({"sandbox": "ssh"}, None, "needs a host"),
        ({"sandbox": "ssh", "sandbox_target": "-V"}, None, "needs a host"),
        ({"sandbox": "docker"}, None, "needs an image"),
        ({"sandbox": "docker", "sandbox_target": "debian"}, None, "docker is not on PATH"),
    ],
)
async def test_says_why_there_is_no_sandbox(settings, bwrap, advice, root, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(confiners, "APPARMOR_SWITCH", tmp_path / "absent")
    if bwrap:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho {bwrap}; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(NoSandbox, match=advice):
        await open_shell(Workspace([root]), Settings(**settings), writable=False)


async def test_gives_the_apparmor_profile_for_the_real_program(root, tmp_path, monkeypatch):
    write_tree(
        tmp_path, {"switch": "1\n", "real/bwrap": "#!/bin/sh\necho Permission denied; exit 1"}
    )
    (tmp_path / "real/bwrap").chmod(0o755)
    (tmp_path / "bwrap").symlink_to("real/bwrap")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(confiners, "APPARMOR_SWITCH", tmp_path / "switch")
    with pytest.raises(NoSandbox) as refusal:
        await open_shell(Workspace([root]), Settings(), writable=True)
    assert str(refusal.value).replace(str(tmp_path), "") == snapshot(
        'bubblewrap cannot start here (Permission denied). AppArmor forbids it user namespaces. To allow them, run `echo \'abi <abi/4.0>, profile outrider-bwrap "/real/bwrap" flags=(unconfined) { userns, }\' | sudo tee /etc/apparmor.d/outrider-bwrap && sudo apparmor_parser -r /etc/apparmor.d/outrider-bwrap`. Or set `sandbox` to another back end; "local" runs commands with no sandbox.'
    )


def test_allowed_paths_are_kept_per_workspace_and_outside_it(workspace_of, root, tmp_path):
    workspace = workspace_of(TREE)
    before = contents(root)
    for path in (".env", "private.txt", ".git", ".ssh/config", "../beside", ".", "out\n/etc"):
        with pytest.raises(OutriderError):
            allow(workspace, ["conf/local.txt", path])
    allow(workspace, ["out/"])
    assert allowed(Workspace([root])) == {root / "out"}
    assert not allowed(Workspace([write_tree(tmp_path / "other", TREE)]))
    assert contents(root) == before


def test_streamed_output_masks_a_key_however_it_is_cut():
    text = f"..{KEY}-- done --"
    for size in range(1, len(text)):
        heard = []
        output = Output(heard.append)
        for start in range(0, len(text), size):
            output.add(text[start : start + size])
        assert output.finish() == "".join(heard) == text.replace("hunter2A", "*" * 8)


def test_an_unconfined_shell_says_so(root):
    assert LocalShell(Workspace([root])).where == snapshot(
        "OUTSIDE any sandbox: it can read and change all that you can, secret files included, and use the network"
    )


@pytest.mark.parametrize("platform", ["win32", "darwin"])
@pytest.mark.parametrize("sandbox", ["bubblewrap", "apptainer"])
async def test_says_that_a_back_end_needs_linux(platform, sandbox, root, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(NoSandbox, match="Linux"):
        await open_shell(Workspace([root]), Settings(sandbox=sandbox), writable=False)


async def test_on_windows_a_command_goes_to_the_bash_that_came_with_git(root, monkeypatch):
    tree = {
        "bash.exe": "",
        "Git/cmd/git.exe": "",
        "Git/bin/bash.exe": '#!/bin/sh\nexec /bin/sh "$@"',
    }
    programs = write_tree(root.parent / "Program Files", tree)
    for name in tree:
        (programs / name).chmod(0o755)
    shell = LocalShell(Workspace([root]))
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("PATH", str(programs))
    with pytest.raises(NoSandbox, match="Install Git for Windows"):
        await shell.run("true", 30)
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{programs}/Git/cmd")
    assert (await shell.run("printf %s 'a & \"é\" %PATH%'", 30)).output == 'a & "é" %PATH%'


async def test_says_so_when_the_folder_has_gone(root):
    shell = LocalShell(Workspace([root]))
    root.rmdir()
    with pytest.raises(NoSandbox, match="Cannot start the command in"):
        await shell.run("true", 30)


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
