import pytest

from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable
from tests.trees import git, write_tree


def test_a_nested_repository_follows_its_own_rules(root):
    write_tree(root, {"a.log": "", "lib/.gitignore": "*.log", "lib/a.py": "", "lib/a.log": ""})
    git(root, "init")
    git(root / "lib", "init")
    assert Workspace([root]).paths() == ["a.log", "lib/.gitignore", "lib/a.py"]


def test_a_worktree_follows_its_repositorys_rules(root, tmp_path):
    git(write_tree(root, {".gitignore": "*.log", "a.py": ""}), "init")
    git(root, "add", ".")
    git(root, "commit", "--message", "first")
    git(root, "worktree", "add", tmp_path / "tree")
    write_tree(root, {".git/info/exclude": "*.tmp"})
    tree = write_tree(tmp_path / "tree", {"a.log": "", "a.tmp": ""})
    workspace = Workspace([tree])
    assert workspace.paths() == [".gitignore", "a.py"]
    for path in ["a.tmp", "new.tmp", "new.log", "new.py"]:
        workspace.set_buffer(tree / path, "text")
    assert workspace.paths() == [".gitignore", "a.py", "new.py"]


def test_loops_of_links_end(workspace_of, root):
    workspace = workspace_of({"app/a.py": ""})
    for name, target in {"app/up": "..", "one": "two", "two": "one", "self.py": "self.py"}.items():
        (root / name).symlink_to(target)
    assert workspace.paths() == ["app/a.py"]
    assert workspace.find("app/up/app/up/app/a.py") == "app/a.py"
    with pytest.raises(Unreadable):
        workspace.read(workspace.find("one"))


def test_a_root_reached_through_a_link(root, tmp_path):
    (tmp_path / "link").symlink_to(write_tree(root, {"a.py": "text"}))
    assert Workspace([tmp_path / "link"]).read("a.py").content == "text"


@pytest.mark.parametrize("folder", ["app/deep", "app", "."])
def test_a_folder_that_becomes_a_link_is_refused(workspace_of, root, tmp_path, folder):
    workspace = workspace_of({"app/deep/a.py": ""})
    workspace.paths()
    (root / folder).symlink_to((root / folder).rename(tmp_path / "moved"))
    with pytest.raises(Unreadable, match="link"):
        workspace.read("app/deep/a.py")
