import pytest
from inline_snapshot import snapshot

from outrider.workspace.files import Workspace
from tests.sandbox.test_back_ends import KEY, TREE
from tests.trees import git, write_tree

pytestmark = pytest.mark.sandbox


def commit(root):
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")


@pytest.mark.parametrize("kind", ["build", "apptainer"])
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
    shell = await shell_of(kind, Workspace([write_tree(root, {"app.py": "edited\n"})]))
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


async def test_git_works_in_a_folder_of_a_repository(shell_of, root):
    commit(write_tree(root, {"app/a.py": "", "beside.py": "hunter2"}))
    shell = await shell_of("build", Workspace([root / "app"]))
    assert (await shell.run("git ls-files; git status -s", 30)).output == "a.py\n"
    ran = await shell.run("git commit --allow-empty -m Lost", 30)
    assert ran.status != 0 and "commit, run outside the sandbox" in ran.notes[0]


async def test_the_stand_in_leaves_no_empty_folder_that_tools_take_for_a_repository(shell_of, root):
    commit(write_tree(root, {"a.py": ""}))
    shell = await shell_of("build", Workspace([root]))
    await shell.run("git status", 30)
    ran = await shell.run("ls -A", 30)
    assert (ran.output, ran.notes) == ("a.py\n", ())
