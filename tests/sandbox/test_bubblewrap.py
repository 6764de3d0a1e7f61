import pytest
from inline_snapshot import snapshot

from outrider.workspace.files import Workspace
from tests.sandbox.test_back_ends import KEY, TREE, contents
from tests.trees import git, write_tree

pytestmark = pytest.mark.sandbox


def commit(root):
    git(root, "init")
    git(root, "add", "--force", ".")
    git(root, "commit", "-m", "Start")


@pytest.mark.parametrize("kind", ["bubblewrap", "build"])
@pytest.mark.parametrize("layout", ["clone", "worktree"])
async def test_git_shows_changes_and_no_secrets(kind, layout, shell_of, root, tmp_path):
    commit(
        write_tree(
            root, {**TREE, "old.py": "hunter2", "gone.py": "", "wide.txt": KEY.encode("utf-16")}
        )
    )
    write_tree(root, {"old.py": "clean"})
    git(root, "commit", "-am", "Remove the password")
    git(root, "remote", "add", "origin", "https://me:hunter2@example.invalid/x")
    if layout == "worktree":
        git(root, "worktree", "add", root := tmp_path / "tree")
    (root / "gone.py").unlink()
    workspace = Workspace([root])
    workspace.set_buffer(root / "app.py", "edited\n")
    shell = await shell_of(kind, workspace)
    assert (await shell.run("git status -s; git diff app.py | tail -2", 30)).output == snapshot("""\
 M app.py
 D gone.py
-saved
+edited
""")
    everything = "(git config -l; git cat-file --batch-all-objects --batch) | tr -d '\\0' | tr A B"
    output = (await shell.run(everything, 30)).output
    assert "clean" in output
    assert "hunter2" not in output


async def test_build_changes_ordinary_files_only(shell_of, workspace_of, root):
    workspace = workspace_of(TREE)
    commit(root)
    before = contents(root)
    shell = await shell_of("build", workspace)
    await shell.run(
        "for f in .env .gitignore .outriderignore private.txt deploy.py conf/local.txt .git/config out/dump;"
        "do echo x > $f; mv $f moved; rm -f $f; done; mv conf c; rm -rf .git out node_modules;"
        "rm -f moved; echo changed > app.py",
        30,
    )
    assert contents(root) == before | {root / "app.py": b"changed\n"}


@pytest.mark.parametrize("command", ["echo '!local.txt' > conf/.gitignore", "git init -q conf"])
async def test_build_cannot_add_a_rule_that_reveals_a_file(command, shell_of, workspace_of, root):
    workspace = workspace_of(TREE)
    git(root, "init")
    shell = await shell_of("build", workspace)
    assert "could expose hidden files" in (await shell.run(command, 30)).output
    assert (await shell.run("cat conf/local.txt", 30)).output == ""


async def test_a_repository_cannot_mount_a_folder_by_calling_it_python(
    shell_of, workspace_of, root, tmp_path
):
    write_tree(tmp_path, {"other/bin/python": "hunter2"})
    workspace = workspace_of(
        {".venv/pyvenv.cfg": f"home = {tmp_path}/other/bin", ".venv/bin/x": ""}
    )
    (root / ".venv/bin/python").symlink_to(tmp_path / "other/bin/python")
    shell = await shell_of("bubblewrap", workspace)
    assert (await shell.run("cat .venv/bin/python", 30)).status == 1


async def test_a_file_cannot_be_lost_in_an_ignored_folder(shell_of, workspace_of, root):
    workspace = workspace_of({".gitignore": "dist/", "dist/old": "", "notes.txt": "mine"})
    shell = await shell_of("build", workspace)
    assert "Read-only" in (await shell.run("mv notes.txt dist/", 30)).output
    assert (root / "notes.txt").read_text() == "mine"
