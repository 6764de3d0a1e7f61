import contextlib
import math
import random

import pytest

from outrider.base.folders import cache_folder
from outrider.workspace import kept_listing, updating
from outrider.workspace.kept_listing import current_listing
from outrider.workspace.walk import walk
from tests.trees import write_tree
from tests.workspace.test_updating import change


@pytest.fixture(autouse=True)
def always_updating(monkeypatch):
    monkeypatch.setattr(kept_listing, "_CHANGED_SHARE", math.inf)


def seen(listing):
    return listing.files, listing.secrets, listing.ignored, listing.repositories


@pytest.mark.parametrize("with_git", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_after_any_changes_it_equals_a_fresh_walk(root, with_git):
    dice = random.Random(1)
    for _ in range(30):
        for _ in range(dice.randint(1, 6)):
            with contextlib.suppress(OSError):
                change(root, dice, with_git=with_git)
        assert seen(current_listing(root)) == seen(walk(root))


def test_a_new_file_is_found_where_folders_keep_their_stamps(root, monkeypatch):
    write_tree(root, {"a/b.py": ""})
    current_listing(root)
    write_tree(root, {"a/c.py": "", "a/d/e.py": ""})
    monkeypatch.setattr(kept_listing, "restamped", lambda _: [])
    monkeypatch.delattr(kept_listing, "walk")
    assert sorted(current_listing(root).files) == ["a/b.py", "a/c.py", "a/d/e.py"]


def test_a_users_new_rule_applies(root, tmp_path, monkeypatch):
    write_tree(root, {"a.py": "", "b.log": ""})
    assert len(current_listing(root).files) == 2
    write_tree(tmp_path, {"other/git/ignore": "*.log"})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "other"))
    assert list(current_listing(root).files) == ["a.py"]


def test_a_damaged_one_is_a_miss(root):
    write_tree(root, {"a.py": "", ".env": ""})
    whole = current_listing(root)
    [file] = (cache_folder() / "listings").iterdir()
    file.write_bytes(file.read_bytes().replace(b"secrets", b"ignored"))
    assert seen(current_listing(root)) == seen(whole)


def test_the_shares_of_a_restamping_make_up_the_whole(root):
    write_tree(root, dict.fromkeys("abc", ""))
    listing = walk(root)
    write_tree(root, dict.fromkeys("abc", "new"))
    halves = [path for share in (0, 1) for path in updating.restamped(listing, share, 2)]
    assert sorted(filter(None, halves)) == ["a", "b", "c"]
