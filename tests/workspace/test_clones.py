"""Repositories as people have them: worktrees, submodules, and shallow, sparse or partial clones."""

import pytest

from outrider.workspace.changes import changes
from outrider.workspace.files import Workspace
from outrider.workspace.git import NoHistory
from outrider.workspace.history import introduction, line_history
from tests.trees import git, write_tree

LOCAL = ("-c", "protocol.file.allow=always")


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("origin")
    git(folder, "init", "-b", "main")
    git(folder, "config", "uploadpack.allowFilter", "true")
    for subject, tree in {
        "Start": {"app/a.py": "one\ntwo\n", "lib/b.py": "old\n", "c.py": "c\n"},
        "Other": {"lib/b.py": "new\n"},
        "Change two": {"app/a.py": "one\n2\n"},
    }.items():
        git(write_tree(folder, tree), "add", ".")
        git(folder, "commit", "-m", subject)
    return folder


@pytest.fixture
def clone(origin, root):
    return lambda *options: git(root, "clone", *options, origin.as_uri(), ".") or root


async def diff(folder, base=""):
    return {
        at.path: at.unseen or tuple(text and text.content for text in (at.before, at.after))
        for at in await changes(Workspace([folder]), base)
    }


async def history(folder, path, line):
    workspace = Workspace([folder])
    found = await line_history(workspace, workspace.read(path), line, line, 5)
    return [commit.subject for commit in found.commits], found.cut


def worktree(clone, root):
    git(clone(), "worktree", "add", "../tree")
    return root.parent / "tree"


def worktree_of_a_bare_clone(clone, root):
    git(clone("--bare"), "worktree", "add", "../tree")
    return root.parent / "tree"


def separate(clone, root):
    return clone("--separate-git-dir", root.parent / "store")


def linked(clone, root):
    store = (clone() / ".git").rename(root.parent / "store")
    (root / ".git").symlink_to(store)
    return root


def submodule(clone, root):
    git(outer := write_tree(root.parent / "outer", {"x.py": ""}), "init")
    git(outer, *LOCAL, "submodule", "add", clone(), "inner")
    return outer / "inner"


@pytest.mark.parametrize(
    "layout", [worktree, worktree_of_a_bare_clone, separate, linked, submodule]
)
async def test_a_git_folder_kept_elsewhere_works(clone, root, layout):
    folder = write_tree(layout(clone, root), {"app/a.py": "1\n2\n"})
    assert await diff(folder) == {"app/a.py": ("one\n2\n", "1\n2\n")}
    assert await diff(folder / "app") == {"a.py": ("one\n2\n", "1\n2\n")}
    assert await history(folder / "app", "a.py", 2) == (["Change two", "Start"], "")


async def test_a_clone_that_borrows_works_once_the_user_vouches(origin, root, monkeypatch):
    monkeypatch.setenv("HOME", str(root.parent))
    git(root, "clone", "--shared", origin, ".")
    git(root, "config", "safe.directory", root)
    git(root, "config", "--global", "safe.directory", "*")
    with pytest.raises(NoHistory, match=r"--global --add safe\.directory"):
        await diff(root)
    git(root, "config", "--global", "--add", "safe.directory", root)
    assert await diff(root) == {}


async def test_a_shallow_clone_credits_nothing_to_its_oldest_commit(clone):
    root = clone("--depth", "2")
    commits, cut = await history(root, "app/a.py", 2)
    assert commits == ["Change two"]
    assert "shallow" in cut
    workspace = Workspace([root])
    text = workspace.read("app/a.py")
    assert (await introduction(workspace, text, "2")).subject == "Change two"
    for ask in (history(root, "app/a.py", 1), introduction(workspace, text, "one")):
        with pytest.raises(NoHistory, match="shallow"):
            await ask
    with pytest.raises(NoHistory, match="shallow"):
        await diff(root, "HEAD~2")


async def test_a_shallow_clone_that_reaches_the_start_is_whole(clone):
    assert await history(clone("--depth", "3"), "app/a.py", 1) == (["Start"], "")


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
async def test_what_a_sparse_checkout_leaves_out_is_not_deleted(clone, index):
    git(root := clone(), "sparse-checkout", "set", "--cone", index, "app")
    assert await diff(root) == {}
    (root / "c.py").unlink()
    assert await diff(root, "HEAD~2") == {
        "app/a.py": ("one\ntwo\n", "one\n2\n"),
        "c.py": ("c\n", None),
        "lib/b.py": "it changed, but is outside this sparse checkout",
    }


async def test_a_submodule_is_compared_with_the_commit_that_is_recorded(origin, root):
    git(root, "init")
    for name in ("used", "unused"):
        git(root, *LOCAL, "submodule", "add", origin, name)
    git(root, "commit", "-m", "Add")
    git(root, "submodule", "deinit", "unused")
    git(root, "clone", origin, "nested")
    assert await diff(root) == {}
    git(root / "used", "checkout", "HEAD~1")
    write_tree(root, {"used/c.py": "d\n"})
    assert await diff(root) == {
        "used/app/a.py": ("one\n2\n", "one\ntwo\n"),
        "used/c.py": ("c\n", "d\n"),
    }


async def test_a_blobless_clone_never_fetches(clone):
    root = clone("--filter=blob:none")
    git(root, "config", "protocol.file.allow", "always")
    stored = set((root / ".git/objects").rglob("*"))
    assert await diff(write_tree(root, {"c.py": "d\n"})) == {"c.py": ("c\n", "d\n")}
    lacking = "it changed, but this clone lacks its old text"
    assert await diff(root, "HEAD~1") == {"app/a.py": lacking, "c.py": ("c\n", "d\n")}
    with pytest.raises(NoHistory, match="partial clone"):
        await history(root, "app/a.py", 2)
    assert set((root / ".git/objects").rglob("*")) == stored


async def test_a_file_in_git_lfs_is_no_change(root):
    digest = "2c8b08da5ce60398e1f19af0e5dccc744df274b826abe585eaba68c525434806"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 4\n"
    git(write_tree(root, {"a.csv": pointer, "b.csv": pointer}), "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    write_tree(root, {"a.csv": "one\n", "b.csv": "two\n"})
    assert await diff(root) == {"b.csv": "it changed, but Git LFS holds its old text"}


async def test_ignore_rules_do_not_hide_what_git_tracks(root):
    names = ["a.log", "build/deep/b.py", "build/.env", "build/private.py", "node_modules/c.js"]
    rules = {".gitignore": "*.log\nbuild/\n", ".outriderignore": "private.py"}
    git(write_tree(root, dict.fromkeys(names, "one\n") | rules), "init")
    git(root, "add", "--force", ".")
    git(root, "commit", "-m", "Start")
    write_tree(root, {"new.log": "", "build/deep/new.py": ""})
    assert Workspace([root]).paths() == [*rules, "a.log", "build/deep/b.py"]
    assert Workspace([root / "build"]).paths()[0] == "deep/b.py"
    (root / "a.log").unlink()
    assert await diff(root) == {"a.log": ("one\n", None)}
