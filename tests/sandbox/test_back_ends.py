"""Each promise, for every back end that makes it."""

import asyncio
import os
import socket
import subprocess
import sys

import psutil
import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.sandbox.allowed import allow
from outrider.workspace.files import Workspace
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
confined = on("bubblewrap", "build", "old", "apptainer")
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
    shell = await shell_of(kind, workspace)
    everything = "cat .env link; find . -type f -exec cat {} + | tr A B"
    output = (await shell.run(everything, 30)).output
    assert "saved" in output
    assert "hunter2" not in output
    write_tree(root, {"later/.env": "hunter2"})
    assert "hunter2" not in (await shell.run(everything, 30)).output


@filtered
async def test_a_secret_made_while_a_command_runs_is_out_of_sight(
    kind, shell_of, workspace_of, root
):
    shell = await shell_of(kind, workspace_of(TREE))
    ran = await shell.run(
        "echo started; sleep 0.5; cat .env.local conf/id_rsa",
        30,
        lambda _: write_tree(root, {".env.local": "hunter2", "conf/id_rsa": "hunter2"}),
    )
    assert ran.output.count("No such file") == 2


@on("bubblewrap", "build")
async def test_a_secret_made_in_a_dependency_meanwhile_gets_nowhere(
    kind, shell_of, workspace_of, root
):
    shell = await shell_of(kind, workspace_of(TREE))
    copies = "copy out ~/copy /tmp/copy node_modules/copy"
    with pytest.raises(OutriderError, match=r"node_modules/\.env appeared"):
        await shell.run(
            f"echo; sleep 0.2; cat node_modules/.env | tee {copies}",
            30,
            lambda _: write_tree(root, {"node_modules/.env": "hunter2"}),
        )
    assert (await shell.run(f"cat node_modules/.env {copies} 2>&-", 30)).output == ""
    assert not (root / "copy").exists()


@on("build", "old")
async def test_a_secret_that_a_command_makes_in_a_dependency_stays_in_the_sandbox(
    kind, shell_of, workspace_of, root
):
    shell = await shell_of(kind, workspace_of(TREE | {".venv/pyvenv.cfg": ""}))
    before = contents(root)
    ran = await shell.run("echo own | tee node_modules/.env .venv/.env node_*/left/.npmrc", 30)
    assert ran.output.endswith("own\n") and contents(root) == before


@on("build", "ssh")
async def test_a_file_saved_meanwhile_is_said_to_be_missed(kind, shell_of, workspace_of, root):
    shell = await shell_of(kind, workspace_of({"a.py": "old", "b.py": ""}))
    saved = {"a.py": "newer", "c.py": ""}
    ran = await shell.run("touch own.py; cat a.py", 30, lambda _: write_tree(root, saved))
    assert ran.notes == snapshot(
        ("The command did not see these changes, made in the workspace while it ran: a.py, c.py.",)
    )


@filtered
async def test_commands_see_the_disk(kind, shell_of, workspace_of, root):
    workspace = workspace_of(TREE)
    shell = await shell_of(kind, workspace)
    workspace.set_buffer(root / "app.py", "unsaved\n")
    assert (await shell.run("cat app.py", 30)).output == "saved\n"
    write_tree(root, {"app.py": "edited\n", "a/new.py": "new\n"})
    (root / "deploy.py").unlink()
    assert (await shell.run("cat app.py a/new.py deploy.py 2>&-", 30)).output == "edited\nnew\n"


@filtered
async def test_a_hidden_file_is_told_of_and_can_be_allowed(kind, shell_of, workspace_of):
    tree = {".gitignore": "_version.py\nout/", "pkg/_version.py": "1.0\n", "out/a/data": "data\n"}
    workspace = workspace_of(tree | {"out/.env": "hunter2", "out/key": KEY, ".env": "hunter2"})
    shell = await shell_of(kind, workspace)
    ran = await shell.run("test -e pkg/_v* || { echo No module named pkg._version; exit 1; }", 30)
    assert ran.needed == ("pkg/_version.py",)
    assert ran.notes == snapshot(
        ("Hidden from the command, as ignored or secret: pkg/_version.py, .env (private), out/.",)
    )
    allow(workspace, ["pkg/_version.py", "out/"])
    ran = await shell.run("cat pkg/_version.py out/a/data; cat out/.env out/key | tr A B", 30)
    assert ran.output.startswith("1.0\ndata\n") and "hunter2" not in ran.output


@confined
async def test_writes_to_ignored_places_last_and_harm_nothing(kind, shell_of, workspace_of, root):
    shell = await shell_of(kind, workspace_of(TREE))
    before = contents(root)
    files = "out/dump conf/local.txt node_modules/.temp/a node_modules/left/index.js /tmp/a ~/a"
    write = f"mkdir out node_modules/.temp && echo x | tee {files} private.txt && rm private.txt"
    assert (await shell.run(write, 30)).status == 0
    assert (await shell.run(f"cat {files}", 30)).output == "x\n" * 6
    assert contents(root) == before


@confined
async def test_a_secret_in_a_dependency_does_not_pass_for_empty(kind, shell_of, workspace_of):
    venv = {"env/pyvenv.cfg": "", "env/.gitignore": "*", "env/a.py": "a\n", "env/.env": "hunter2"}
    shell = await shell_of(kind, workspace_of(TREE | venv))
    ran = await shell.run(
        "for f in env/a.py env/.env node_*/left/.npmrc; do cat $f || echo no; done 2>&-", 30
    )
    assert ran.output == "a\nno\nno\n"


@on("bubblewrap", "apptainer")
async def test_a_link_left_by_a_command_is_not_followed(
    kind, shell_of, workspace_of, root, tmp_path
):
    (beside := tmp_path / "beside").mkdir()
    shell = await shell_of(kind, workspace_of({"src/a.py": "one"}))
    await shell.run(f"rm -r src; ln -s {beside} src", 30)
    write_tree(root, {"src/a.py": "two"})
    assert (await shell.run("cat src/a.py", 30)).output == "two"
    assert not contents(beside)


@on("build", "apptainer", "ssh")
async def test_each_of_several_folders_is_shown(kind, shell_of, tmp_path):
    write_tree(tmp_path, {"one/a": "a", "two/b": "b", "two/.env": "hunter2"})
    shell = await shell_of(kind, Workspace([tmp_path / "one", tmp_path / "two"]))
    assert (await shell.run("cat a ../two/b ../two/.env 2>&-; mv a ../two", 30)).output == "ab"
    assert (tmp_path / "two/a").exists() == (kind == "build")


@confined
async def test_package_caches_are_shown_without_their_tokens(
    kind, shell_of, workspace_of, private_home
):
    home = {".cargo/registry/crate": "crate\n", "go/pkg/mod/module": "module\n"}
    write_tree(private_home, home | {".cargo/credentials.toml": "hunter2", "go/src/a": "hunter2"})
    shell = await shell_of(kind, workspace_of({"Cargo.toml": "", "tool/go.mod": ""}))
    assert (await shell.run("cat $(find ~ -type f | sort)", 30)).output == "crate\nmodule\n"
    await shell.run("echo x > ~/.cargo/registry/crate; rm -rf ~/go", 30)
    assert {path: (private_home / path).read_text() for path in home} == home


@on("build")
async def test_java_caches_and_managed_versions_are_shown_without_credentials(
    kind, shell_of, workspace_of, private_home, monkeypatch
):
    node = ".asdf/installs/nodejs/22"
    shown = [".m2/repository/a.jar", ".gradle/caches/modules-2/b.jar", f"{node}/lib/c.js"]
    secret = [".m2/settings.xml", ".gradle/gradle.properties", ".gradle/init.d/login.gradle"]
    secret += [f"{node}/etc/npmrc", ".asdf/plugins/nodejs/.git/config"]
    programs = {
        ".asdf/shims/node": "#!/bin/sh\nexec $ASDF_DATA_DIR/installs/nodejs/$(cut -c8- ~/.tool-versions)/bin/node",
        f"{node}/bin/node": "#!/bin/sh\necho v22",
    }
    tree = dict.fromkeys(shown, "shown\n") | dict.fromkeys(secret, "hunter2") | programs
    write_tree(private_home, tree | {".tool-versions": "nodejs 22", f"{node}/include/node/h": ""})
    for name in programs:
        (private_home / name).chmod(0o755)
    unusable = "/x" + "x" * 300 + "/a/bin"
    monkeypatch.setenv("PATH", f"{private_home}/.asdf/shims:{os.environ['PATH']}:{unusable}")
    shell = await shell_of(kind, workspace_of({"pom.xml": "", "app/build.gradle.kts": ""}))
    ran = await shell.run(f"node; grep -rhE 'shown|hunter2' ~ {private_home}", 30)
    assert ran.output == "v22\n" + "shown\n" * 3


@on("build")
async def test_an_environment_behind_a_link_runs(
    kind, shell_of, workspace_of, tmp_path, monkeypatch
):
    real = write_tree(tmp_path / "real", {"pyvenv.cfg": "", "lib/a": "found", "bin/tool": ""})
    (tmp_path / "link").symlink_to(real)
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "link"))
    shell = await shell_of(kind, workspace_of(TREE))
    assert (await shell.run(f"cat {real}/lib/a", 30)).output == "found"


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
async def test_the_projects_python_runs_with_localhost_and_no_network(
    kind, shell_of, workspace_of, root
):
    workspace = workspace_of(TREE)
    venv = [sys.executable, "-m", "venv", "--without-pip", root / ".venv"]
    await asyncio.to_thread(subprocess.run, venv, check=True)
    shell = await shell_of(kind, workspace)
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket, sys; print(sys.prefix, socket.socket().connect_ex({server.getsockname()}) > 0)"
        assert (await shell.run(f'python -c "{code}"', 30)).output == f"{root}/.venv True\n"
    code = "from socket import *; s = create_server(('localhost', 0)); gethostbyname(gethostname())"
    code += "; create_connection(('localhost', s.getsockname()[1]))"
    assert (await shell.run(f'python -c "{code}"', 30)).status == 0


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
@pytest.mark.sandbox
async def test_our_death_ends_the_command_and_loses_nothing(
    kind, root, sleeper, host, tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    write_tree(root, {"notes.txt": "mine"})
    move = "" if kind == "local" else "mv notes.txt ~; "
    command = f"{move}{sleeper.command}; sleep 80"
    code = f"""
import asyncio, pathlib
from outrider.agent.remote_sandbox import Settings, Workspace, open_shell
async def main():
    settings = Settings(sandbox={kind.replace("build", "bubblewrap")!r}, sandbox_target={host!r})
    shell = await open_shell(Workspace([pathlib.Path({str(root)!r})]), settings, writable={kind == "build"})
    await shell.run({command!r}, 80)
asyncio.run(main())
"""
    owner = await asyncio.create_subprocess_exec(sys.executable, "-c", code)
    try:
        await sleeper.started()
        found = [*sleeper.running(), *psutil.Process(owner.pid).children()]
    finally:
        owner.kill()
        await owner.wait()
    assert not psutil.wait_procs(found, timeout=30)[1]
    assert (root / "notes.txt").read_text() == "mine"
    assert not list(tmp_path.glob("outrider-sandbox-*"))


@every
async def test_time_and_output_are_bounded(kind, shell_of, workspace_of):
    shell = await shell_of(kind, workspace_of(TREE))
    assert (await shell.run("sleep 80", 0.1)).status is None
    output = (await shell.run("echo first; seq 100000; echo last >&2", 30)).output
    assert output.startswith("first\n") and output.endswith("last\n")
    assert "\n[576,906 characters left out]\n" in output


@on("bubblewrap")
async def test_a_repository_cannot_mount_a_folder_by_calling_it_python(
    kind, shell_of, workspace_of, root, tmp_path
):
    write_tree(tmp_path, {"other/bin/python": "hunter2"})
    workspace = workspace_of(
        {".venv/pyvenv.cfg": f"home = {tmp_path}/other/bin", ".venv/bin/x": ""}
    )
    (root / ".venv/bin/python").symlink_to(tmp_path / "other/bin/python")
    shell = await shell_of(kind, workspace)
    assert (await shell.run("cat .venv/bin/python", 30)).status == 1
