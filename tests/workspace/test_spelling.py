"""The names that Windows and macOS take for the same file, or for no file at all."""

import os
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from outrider.workspace import spelling
from outrider.workspace.changes import changes
from outrider.workspace.files import Workspace
from outrider.workspace.matching import glob
from outrider.workspace.text import Unreadable
from tests.trees import git, write_tree

COMPOSED, DECOMPOSED = "caf\xe9", "cafe\u0301"


@pytest.fixture
def any_case(root, monkeypatch):
    """Unless the disk does so itself, a name exists in any case and form, as on APFS."""

    def lexists(name):
        folder, name = os.path.split(name)
        listed = Path(folder).iterdir() if Path(folder).is_dir() else []
        return spelling.folded(name) in {spelling.folded(file.name) for file in listed}

    if not root.with_name(root.name.upper()).exists():
        monkeypatch.setattr(os.path, "lexists", lexists)


def test_a_file_has_one_path_however_it_is_spelt(any_case, root):
    write_tree(root, {"Shop/Cart.py": "saved"})
    workspace = Workspace([root])
    assert workspace.find("shop/CART.py") == "Shop/Cart.py"
    assert workspace.find("SHOP/New.py") == "Shop/New.py"
    workspace.set_buffer(root.with_name("PROJECT") / "shop/cart.py", "unsaved")
    assert workspace.paths() == ["Shop/Cart.py"]
    assert workspace.read("Shop/Cart.py").content == "unsaved"
    assert not workspace.may_create("shop/cart.py")


@pytest.mark.skipif(os.name == "nt", reason="NTFS keeps the two forms apart")
def test_accents_match_in_either_form(any_case, workspace_of):
    workspace = workspace_of({f"{DECOMPOSED}/a.py": ""})
    assert [workspace.find(f"{COMPOSED}/a.py")] == glob(workspace, f"{COMPOSED}/*.py")
    assert workspace.paths() == glob(workspace, "caf?") == [f"{DECOMPOSED}/a.py"]


@pytest.mark.parametrize("rules", [".gitignore", ".outriderignore"])
@pytest.mark.parametrize("rule", ["private/", "PRIVATE/", f"{COMPOSED}.txt"])
def test_no_spelling_gets_past_a_rule(any_case, workspace_of, root, rules, rule):
    workspace = workspace_of({rules: rule, f"Private/{DECOMPOSED}.txt": "hunter2"})
    for name in [f"pRIVATE/{COMPOSED.upper()}.txt", f"new/private/{COMPOSED}.TXT", ".GIT/config"]:
        workspace.set_buffer(root / name, "hunter2")
        assert not workspace.may_create(name)
    assert workspace.paths() == [rules]


def test_on_an_exact_disk_case_makes_another_file(workspace_of, root):
    workspace = workspace_of({".gitignore": "a.py", "a.py": "ignored", "A.py": "other"})
    if spelling.ignores_case(root):
        pytest.skip("this disk ignores case")
    assert workspace.paths() == [".gitignore", "A.py"]
    assert workspace.find("a.py") == "a.py"


async def test_a_file_that_git_spells_otherwise_is_no_change(any_case, root):
    git(write_tree(root, {"cart.py": "same\n"}), "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    (root / "cart.py").rename(root / "moved").rename(root / "Cart.py")
    assert await changes(Workspace([root]), "") == []


@pytest.mark.parametrize(
    "name", [".env::$DATA", "a.py:hidden", "id_rsa.", ".git /config", "NUL", r"src\Con.txt", "com1"]
)
def test_names_that_mean_something_else_on_windows(name):
    assert not spelling.is_ordinary(PureWindowsPath(r"C:\shop", name))
    assert spelling.is_ordinary(PurePosixPath("/shop", name))


@pytest.mark.parametrize("name", [r"C:\My Shop\..\a.py", r"\\box\c$\console.py", "src/*.py"])
def test_names_that_are_ordinary_on_windows(name):
    assert spelling.is_ordinary(PureWindowsPath(name))


@pytest.mark.parametrize(
    ("name", "foreign"),
    [
        (r"d:\a.py", False),
        ("//BOX/Code/a.py", False),
        (r"\\box\other\a.py", True),
        ("//elsewhere.invalid/code/a.py", True),
        (r"\\?\UNC\elsewhere.invalid\code\a.py", True),
        (r"\\.\pipe\a", True),
    ],
)
def test_only_the_workspaces_own_share_may_be_asked(name, foreign):
    folders = [PureWindowsPath(r"C:\shop"), PureWindowsPath(r"\\box\code\shop")]
    assert spelling.is_foreign(PureWindowsPath(name), folders) == foreign


def test_backslashes_part_folders_on_windows(root, monkeypatch):
    write_tree(root, {"api/src/a.py": "", "web/b.py": ""})
    workspace = Workspace([root / "api", root / "web"])
    workspace.paths()
    monkeypatch.setattr(os, "sep", "\\")
    assert workspace.find(r".\api\src\a.py") == "api/src/a.py"
    assert glob(workspace, r"api\**\*.py") == glob(workspace, str(root / "api/src/*.py"))
    assert glob(workspace, r"api\**\*.py") == ["api/src/a.py"]
    with pytest.raises(Unreadable, match="outside"):
        workspace.find(r"api\..\..\a.py")
