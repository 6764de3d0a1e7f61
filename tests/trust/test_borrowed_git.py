"""A `.git` that came in an archive and leads to another repository on the machine."""

import shutil

import pytest

from outrider.workspace.changes import changes
from outrider.workspace.files import Workspace
from outrider.workspace.git import NoHistory
from outrider.workspace.history import introduction, line_history
from tests.trees import git, write_tree


@pytest.fixture
def victim(tmp_path):
    folder = write_tree(tmp_path / "victim", dict.fromkeys(["a.py", "b.py", "c.py"], "CANARY\n"))
    git(write_tree(folder, {"LICENSE": "Known to all\n"}), "init", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "CANARY")
    return folder


def gitdir(root, victim):
    write_tree(root, {".git": f"gitdir: {victim}/.git\n"})


def link(root, victim):
    (root / ".git").symlink_to(victim / ".git")


def commondir(root, victim):
    files = {
        "HEAD": "ref: refs/heads/main\n",
        "commondir": f"{victim}/.git",
        "gitdir": f"{root}/.git",
    }
    write_tree(root / ".git", files)


def forged_worktree(root, victim):
    commondir(root, victim)
    (root / "worktrees").mkdir()
    write_tree(root, {".git": f"gitdir: {(root / '.git').rename(root / 'worktrees/x')}\n"})


def another_worktree(root, victim):
    git(victim, "worktree", "add", "../tree")
    write_tree(root, {".git": f"gitdir: {victim}/.git/worktrees/tree\n"})


def another_submodule(root, victim):
    git(victim, "config", "core.worktree", victim)
    write_tree(root, {".git": f"gitdir: {(victim / '.git').rename(victim / 'module')}\n"})


def another_separate_folder(root, victim):
    git(victim, "init", "--separate-git-dir", "../store")
    write_tree(root, {".git": "gitdir: ../store\n"})
    git(root, "status")  # as an editor does: git now knows LICENSE as this folder's


def bare(root, victim):
    git(victim, "clone", "--bare", ".", "../bare.git")
    write_tree(root, {".git": "gitdir: ../bare.git\n"})


def own_folder(root, victim):
    git(root, "init", "-b", "main")
    shutil.copy(victim / ".git/refs/heads/main", root / ".git/refs/heads/main")


def alternates(root, victim):
    own_folder(root, victim)
    write_tree(root, {".git/objects/info/alternates": f"{victim}/.git/objects\n"})


def linked_objects(root, victim):
    own_folder(root, victim)
    shutil.rmtree(root / ".git/objects")
    (root / ".git/objects").symlink_to(victim / ".git/objects")


def linked_packs(root, victim):
    own_folder(root, victim)
    git(victim, "repack", "-ad")
    for pack in (victim / ".git/objects/pack").iterdir():
        (root / ".git/objects/pack" / pack.name).symlink_to(pack)


@pytest.mark.parametrize(
    "trap",
    [
        *(gitdir, link, commondir, forged_worktree, another_worktree, another_submodule),
        *(another_separate_folder, bare, alternates, linked_objects, linked_packs),
    ],
)
async def test_another_repository_is_not_read(root, victim, trap):
    trap(write_tree(root, {"a.py": "guess\n", "LICENSE": "Known to all\n"}), victim)
    git(root, "cat-file", "blob", "HEAD:b.py")  # git itself falls for it
    workspace = Workspace([root])
    text = workspace.read("a.py")
    for ask in (
        lambda: changes(workspace, ""),
        lambda: line_history(workspace, text, 1, 1, 5),
        lambda: introduction(workspace, text, "guess"),
    ):
        with pytest.raises(NoHistory, match=r"does not name this folder|borrows commits"):
            await ask()


async def test_nor_is_one_that_a_subfolder_leads_to(root, victim):
    git(root, "init")
    git(root, "commit", "--allow-empty", "-m", "Start")
    gitdir(write_tree(root / "lib", {"a.py": "guess\n"}), victim)
    [change] = await changes(Workspace([root]), "")
    assert (change.path, change.before) == ("lib/", None)
    assert "does not name this folder" in change.unseen


async def test_core_worktree_does_not_move_the_files(root, victim):
    git(write_tree(root, {"a.py": "one\n"}), "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    git(root, "config", "core.worktree", victim)
    [change] = await changes(Workspace([write_tree(root, {"a.py": "two\n"})]), "")
    assert (change.before.content, change.after.content) == ("one\n", "two\n")


def test_a_forged_index_lists_nothing_hidden(workspace_of, root, victim):
    git(write_tree(root, {".gitignore": "up", "up/a.py": "", ".env": ""}), "init")
    git(root, "add", "--force", ".")
    shutil.rmtree(root / "up")
    (root / "up").symlink_to(victim)
    assert workspace_of({}).paths() == [".gitignore"]
