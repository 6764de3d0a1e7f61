"""Each promise, for every back end that makes it."""

import asyncio
import socket
import subprocess
import sys

import psutil
import pytest

from tests.trees import write_tree

KEY = f"-----BEGIN PRIVATE KEY-----\n{'hunter2A' * 8}\n-----END PRIVATE KEY-----\n"
TREE = {
    "app.py": "saved\n",
    "deploy.py": KEY,
    ".env": "hunter2",
    ".gitignore": "/conf/local.txt\nout/\nnode_modules\n",
    ".outriderignore": "private.txt\n",
    "conf/local.txt": "hunter2",
    "out/dump": "hunter2",
    "private.txt": "hunter2",
    "node_modules/left/index.js": "installed\n",
    "node_modules/left/.npmrc": "hunter2",
}


def on(*kinds):
    marks = {kind: [] if kind == "local" else [pytest.mark.sandbox] for kind in kinds}
    return pytest.mark.parametrize("kind", [pytest.param(k, marks=m) for k, m in marks.items()])


workers = on("bubblewrap", "apptainer", "ssh")
confined = on("bubblewrap", "build", "apptainer")
filtered = on("bubblewrap", "build", "apptainer", "ssh")
every = on("bubblewrap", "build", "apptainer", "ssh", "local")


def contents(root):
    return {file: file.is_file() and file.read_bytes() for file in root.rglob("*")}


@workers
async def test_writes_last_between_commands_and_miss_the_workspace(
    kind, shell_of, workspace_of, root
):
    shell = await shell_of(kind, workspace_of(TREE))
    before = contents(root)
    await shell.run(
        "echo changed > app.py; echo new > new.txt; rm -rf deploy.py conf node_modules", 30
    )
    assert (await shell.run("cat app.py new.txt", 30)).output == "changed\nnew\n"
    assert contents(root) == before


@filtered
async def test_secret_and_ignored_files_are_out_of_sight(kind, shell_of, workspace_of, root):
    workspace = workspace_of(TREE)
    (root / "link").symlink_to(".env")
    workspace.set_buffer(root / ".env", "hunter2 unsaved")
    workspace.set_buffer(root / "new.py", KEY)
    shell = await shell_of(kind, workspace)
    everything = "cat .env link; find . -type f -exec cat {} + | tr A B"
    output = (await shell.run(everything, 30)).output
    assert "saved" in output
    assert "hunter2" not in output
    write_tree(root, {"later/.env": "hunter2"})
    assert "hunter2" not in (await shell.run(everything, 30)).output


@filtered
async def test_commands_see_unsaved_text(kind, shell_of, workspace_of, root):
    workspace = workspace_of(TREE)
    before = contents(root)
    shell = await shell_of(kind, workspace)
    workspace.set_buffer(root / "app.py", "edited\n")
    workspace.set_buffer(root / "a/new.py", "new\n")
    assert (await shell.run("cat app.py a/new.py", 30)).output == "edited\nnew\n"
    workspace.close_buffer(root / "app.py")
    workspace.close_buffer(root / "a/new.py")
    assert (await shell.run("cat app.py a/new.py 2>&-", 30)).output == "saved\n"
    assert contents(root) == before


@confined
async def test_only_named_folders_are_mounted(kind, shell_of, workspace_of, private_home, tmp_path):
    write_tree(private_home, {"planted": "hunter2"})
    write_tree(tmp_path, {"beside": "hunter2", "tools/data": "mounted\n"})
    shell = await shell_of(kind, workspace_of(TREE), sandbox_mounts=[str(tmp_path / "tools")])
    files = f"{private_home}/planted ~/planted ../beside ../tools/data node_modules/left/index.js"
    ran = await shell.run(f"echo x > ../tools/data; cat {files}", 30)
    assert "hunter2" not in ran.output
    assert "mounted\ninstalled\n" in ran.output


@confined
async def test_the_projects_python_runs_and_has_no_network(kind, shell_of, workspace_of, root):
    workspace = workspace_of(TREE)
    venv = [sys.executable, "-m", "venv", "--without-pip", root / ".venv"]
    await asyncio.to_thread(subprocess.run, venv, check=True)
    shell = await shell_of(kind, workspace)
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket, sys; print(sys.prefix, socket.socket().connect_ex({server.getsockname()}) > 0)"
        assert (await shell.run(f'python -c "{code}"', 30)).output == f"{root}/.venv True\n"


@every
async def test_our_keys_are_not_in_the_environment(kind, shell_of, workspace_of, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "OUTRIDER_API_KEY", "MODAL_TOKEN_SECRET"):
        monkeypatch.setenv(name, "hunter2")
    shell = await shell_of(kind, workspace_of(TREE))
    ran = await shell.run("env | grep -c hunter2; exit 3", 30)
    assert (ran.status, ran.output) == (3, "0\n")


@every
@pytest.mark.parametrize("ending", ["finished", "cancelled"])
async def test_no_process_outlives_a_command(kind, ending, shell_of, workspace_of, sleeper):
    shell = await shell_of(kind, workspace_of(TREE))
    run = asyncio.create_task(shell.run(f"{sleeper.command}; exec sleep 80", 60))
    await sleeper.started()
    if ending == "cancelled":
        run.cancel()
    else:
        await asyncio.to_thread(end_foreground)
    await asyncio.wait([run])
    assert not sleeper.running()


def end_foreground():
    while True:
        for process in psutil.Process().children(recursive=True):
            try:
                if process.cmdline() == ["sleep", "80"]:
                    return process.terminate()
            except psutil.Error:
                continue


@every
async def test_our_death_ends_the_command(kind, root, sleeper, host, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = f"{sleeper.command}; sleep 80"
    code = f"""
import asyncio, pathlib
from outrider.sandbox.opening import Settings, Workspace, open_shell
async def main():
    settings = Settings(sandbox={kind.replace("build", "bubblewrap")!r}, sandbox_target={host!r})
    shell = await open_shell(Workspace([pathlib.Path({str(root)!r})]), settings, writable={kind == "build"})
    await shell.run({command!r}, 80)
asyncio.run(main())
"""
    owner = await asyncio.create_subprocess_exec(sys.executable, "-c", code)
    try:
        found = await sleeper.started()
    finally:
        owner.kill()
        await owner.wait()
    assert not psutil.wait_procs(found, timeout=30)[1]


@every
async def test_time_and_output_are_bounded(kind, shell_of, workspace_of):
    shell = await shell_of(kind, workspace_of(TREE))
    assert (await shell.run("sleep 80", 0.1)).status is None
    output = (await shell.run("echo first; seq 100000; echo last >&2", 30)).output
    assert output.startswith("first\n") and output.endswith("last\n")
    assert "\n[576,906 characters left out]\n" in output
