import asyncio
import os
import shlex
import shutil
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import psutil
import pytest

from outrider.agent.remote_sandbox import open_shell
from outrider.base.settings import Settings
from tests.trees import write_tree

PROGRAMS = Path(__file__).parents[2] / ".tools" / "sandboxes" / "programs"


@pytest.fixture(autouse=True)
def machine(monkeypatch, private_home):
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(private_home))
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "SSH_AUTH_SOCK", "CARGO_HOME", "GOPATH"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def host(request):
    on_ssh = "kind" in request.fixturenames and request.getfixturevalue("kind") == "ssh"
    return request.getfixturevalue("ssh_host") if on_ssh else None


@pytest.fixture
async def shell_of(host, request):
    """Opens a back end by name. "build" is writable bubblewrap, and "old" is that without layers."""
    shells = []

    async def opened(kind, workspace, **settings):
        if kind == "old":
            kind = request.getfixturevalue("old_bubblewrap") or "build"
        settings["sandbox_target"] = host
        chosen = Settings(sandbox="bubblewrap" if kind == "build" else kind, **settings)
        shells.append(await open_shell(workspace, chosen, writable=kind == "build"))
        return shells[-1]

    yield opened
    for shell in shells:
        await shell.close()


@pytest.fixture
def old_bubblewrap(tmp_path_factory, monkeypatch):
    """Refuses layers, as the versions in Debian 12 and Ubuntu 24.04 do."""
    folder = tmp_path_factory.mktemp("old")
    script = f"""#!/bin/sh
        options=$(mktemp -p {folder}); cat <&3 >$options
        grep -qa -e --overlay $options && echo bwrap: Unknown option --overlay-src && exit 1
        exec {shutil.which("bwrap")} "$@" 3<$options"""
    (write_tree(folder, {"bwrap": script}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def ssh_host(tmp_path_factory, monkeypatch):
    """A real sshd on a loopback port, with its own keys and, in a namespace, its own account."""
    folder = tmp_path_factory.mktemp("ssh")
    ssh, sshd, keygen = (shutil.which(name) for name in ("ssh", "sshd", "ssh-keygen"))
    assert ssh and sshd and keygen, "OpenSSH is missing: run .ci/sandboxes"
    for name in ("host", "user"):
        subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    files = {
        "passwd": f"worker:*:4242:4242::{folder}:/bin/sh\n",
        "known": f"box {(folder / 'host.pub').read_text()}",
        "sshd_config": f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\n"
        f"AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nPasswordAuthentication no\n"
        f"KbdInteractiveAuthentication no\nSetEnv TMPDIR={folder} PATH={Path(sys.executable).parent}:/usr/bin:/bin\n",
        "config": f"Host box\nHostName 127.0.0.1\nPort {port}\nUser worker\nHostKeyAlias box\n"
        f"IdentityFile {folder}/user\nIdentitiesOnly yes\nUserKnownHostsFile {folder}/known\n",
        "ssh": f'#!/bin/sh\nexec {shlex.quote(ssh)} -F {folder}/config "$@"\n',
    }
    (write_tree(folder, files) / "ssh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    account = ["bwrap", "--unshare-user", "--uid", "4242", "--gid", "4242", "--die-with-parent"]
    account += ["--dev-bind", "/", "/", "--ro-bind", folder / "passwd", "/etc/passwd"]
    line = [*account, sshd, "-D", "-e", "-f", folder / "sshd_config"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Server listening" in said for said in server.stderr)
            yield "box"
        finally:
            server.terminate()


class Sleeper:
    """A detached process that can be recognised from outside any sandbox."""

    def __init__(self):
        self.seconds = f"80.{uuid.uuid4().int % 10**12}"
        self.command = f"(setsid env -i sleep {self.seconds} >/dev/null 2>&1 &)"

    def running(self):
        wanted = ["sleep", self.seconds]
        return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == wanted]

    async def started(self):
        async with asyncio.timeout(30):
            while not (found := await asyncio.to_thread(self.running)):
                pass
        return found


@pytest.fixture
def sleeper():
    return Sleeper()
