import os
import random
import shutil

import pytest

from outrider.base.errors import OutriderError
from outrider.workspace import early_walk, updating, watching
from outrider.workspace.files import Workspace
from tests.trees import git, write_tree

FOLDERS = ["", "a/", "a/b/", "build/", "build/x/", ".ssh/", "node_modules/"]
NAMES = ["m.py", "n.log", ".env", "b", "build"]
RULES = ["", "*.log", "build/", "*", "!n.log", "/b\nm.py"]


def seen(workspace):
    omitted = [(at.path, at.reason) for at in workspace.omissions()]
    return workspace.stamps(), workspace.paths(), omitted, sorted(workspace.repositories)


def change(root, dice, *, with_git):
    """One of the things that people and tools do to a tree."""
    folder, other = (root / dice.choice(FOLDERS) for _ in range(2))
    file = folder / dice.choice(NAMES)
    match dice.randrange(12 if with_git else 9):
        case 0 | 1 | 2:
            folder.mkdir(parents=True, exist_ok=True)
            file.write_text("x" * dice.randrange(1000))
        case 3:
            rules = folder / dice.choice([".gitignore", ".outriderignore"])
            rules.write_text(dice.choice(RULES) + "\n" * dice.randrange(1000))
        case 4:
            (folder / dice.choice([*NAMES, ".gitignore", ".outriderignore"])).unlink()
        case 5 if folder != root:
            shutil.rmtree(folder)
            folder.mkdir()
        case 6 if root not in (folder, other):
            folder.rename(other)
        case 7 if watching.UNIT != "tree":  # on Linux, a tree's watch would follow the link
            file.symlink_to(other)
        case 8 if folder != root:
            shutil.rmtree(folder)
        case 9 if folder.is_dir():
            git(folder, "init")
        case 10 if (root / ".git").exists() and file.is_file() and file.resolve() == file:
            git(folder, "update-index", "--add", "--replace", file.name)
        case 11:
            shutil.rmtree(folder / ".git")


@pytest.fixture
def watched(monkeypatch):
    watchers = []

    def watch(workspace, unit):
        monkeypatch.setattr(watching, "UNIT", unit)
        watchers.append(watcher := watching.Watcher(workspace))
        if unit:
            watcher.start()
        return watcher

    yield watch
    for watcher in watchers:
        watcher.stop()


@pytest.mark.parametrize(
    ("unit", "seed", "steps", "with_git"),
    [
        (None, 0, 40, False),
        *(
            pytest.param(unit, seed, 60, True, marks=pytest.mark.slow)
            for seed, unit in enumerate([None, "folder", "tree"])
        ),
    ],
)
def test_after_any_changes_the_listing_equals_a_fresh_one(
    root, watched, unit, seed, steps, with_git
):
    workspace, dice, heard = Workspace([root]), random.Random(seed), set()
    watcher, before = watched(workspace, unit), workspace.stamps()
    workspace.subscribe(heard.update)
    for _ in range(steps):
        for _ in range(dice.randint(1, 4)):
            try:
                change(root, dice, with_git=with_git)
            except OSError:
                continue
        watcher.catch_up()
        assert seen(workspace) == seen(Workspace([root]))
        assert heard == {path for path, _ in before.items() ^ workspace.stamps().items()}
        before = workspace.stamps()
        heard.clear()


def test_only_what_came_or_went_is_walked(workspace_of, root, monkeypatch):
    workspace = workspace_of({"a.py": "", "a.log": "", "far/b.py": "", ".gitignore": "*.log"})
    monkeypatch.setattr("outrider.workspace.walk._CLOCK_LAG_NS", 0)
    workspace.paths()
    heard, walked, walk = [], [], updating.walk
    workspace.subscribe(heard.append)
    monkeypatch.setattr(updating, "walk", lambda *given: walked.append(at := walk(*given)) or at)
    write_tree(root, {"a.py": "new", "a.log": "new"})
    workspace.disk.update([root / name for name in ["a.py", "a.log", "gone.tmp"]])
    workspace.disk.restamp()
    assert (heard, walked) == ([{"a.py"}], [])
    write_tree(root, {"new/c.py": "", "b.log": ""})
    (root / "a.py").unlink()
    workspace.disk.restamp()
    assert heard[1:] == [{"a.py", "new/c.py"}]
    assert [(list(at.files), sorted(at.folders)) for at in walked] == [(["new/c.py"], ["", "new/"])]


def test_rules_outside_the_tree_count_at_once(workspace_of, root, private_home):
    git(root, "init")
    workspace = workspace_of({"a.log": "", "a.swp": "", ".gitignore": "*.log"})
    assert workspace.paths() == [".gitignore", "a.swp"]
    git(root, "add", "--force", "a.log")
    workspace.disk.update([])
    assert "a.log" in workspace
    write_tree(private_home, {"config/git/ignore": "*.swp"})
    workspace.disk.update([])
    assert "a.swp" not in workspace


def test_nothing_is_taken_in_until_it_is_asked_for(workspace_of, root, watched, monkeypatch):
    workspace = workspace_of({".gitignore": "build/", "build/a.py": ""})
    watcher = watched(workspace, watching.UNIT)
    monkeypatch.delattr("outrider.workspace.disk.walk")
    for path in ["new/a.py", "new/b.py"]:
        write_tree(root, {path: "", "build/b.py": ""})
        assert path not in workspace
        watcher.catch_up()
        assert path in workspace
    assert workspace.subfolders == {root, root / "new"}


def test_an_early_walk_is_brought_up_to_date(workspace_of, root, monkeypatch):
    workspace = workspace_of({"a.py": "", "b.py": "", "c.py": ""})
    early_walk.begin(root, is_asked=False)
    assert root not in early_walk._walking
    monkeypatch.setattr(early_walk, "_FEW_ENTRIES", 2)
    early_walk.begin(root, is_asked=False)
    early_walk._walking[root][0].stdout.peek()
    monkeypatch.delattr("outrider.workspace.disk.walk")
    (root / "a.py").unlink()
    write_tree(root, {".gitignore": "b.py", "new/d.py": ""})
    assert workspace.paths() == [".gitignore", "c.py", "new/d.py"]


def test_no_change_is_lost_to_a_walk_that_fails(workspace_of, root, watched):
    workspace = workspace_of({"a.py": "", "sub/b.py": ""})
    watcher, heard = watched(workspace, watching.UNIT), set()
    workspace.subscribe(heard.update)
    write_tree(root, {"a.py": "new", "c.py": ""})
    os.mkfifo(root / "sub/.gitignore")
    with pytest.raises(OutriderError, match="not an ordinary file"):
        watcher.catch_up()
    (root / "sub/.gitignore").unlink()
    watcher.catch_up()
    assert heard == {"a.py", "c.py"}
    watcher._process.kill()
    write_tree(root, {"d.py": ""})
    watcher.catch_up()
    assert "d.py" in workspace


@pytest.mark.slow
def test_a_new_folder_whose_rules_are_a_link(workspace_of, root, watched):
    workspace = workspace_of({"rules": "*.log"})
    watcher = watched(workspace, watching.UNIT)
    write_tree(root, {"sub/a.py": "", "sub/a.log": ""})
    (root / "sub/.gitignore").symlink_to(root / "rules")
    watcher.catch_up()
    assert workspace.paths() == ["rules", "sub/a.py"]
