import os
import sys

import pytest

from outrider.base.errors import OutriderError
from outrider.workspace import editing


def edit(workspace, old, new):
    change = editing.replacing(workspace.read("a.py"), old, new)
    editing.write(workspace, editing.planned(workspace, change))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encoding_line_ends_and_permissions_survive(workspace_of, root, encoding, newline):
    workspace = workspace_of({"a.py": "é = 1\nb = 2".replace("\n", newline).encode(encoding)})
    (root / "a.py").chmod(0o750)
    edit(workspace, "1", "3\nü = 4")
    assert (root / "a.py").read_bytes() == "é = 3\nü = 4\nb = 2".replace("\n", newline).encode(
        encoding
    )
    assert (root / "a.py").stat().st_mode & 0o777 == 0o750
    assert [file.name for file in root.iterdir()] == ["a.py"]


@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root can keep owners"
)
def test_an_edit_by_root_leaves_the_file_its_owners(workspace_of, root):
    workspace = workspace_of({"a.py": "a = 1"})
    os.chown(root / "a.py", 1234, 1235)
    edit(workspace, "1", "2")
    assert ((root / "a.py").stat().st_uid, (root / "a.py").stat().st_gid) == (1234, 1235)


def test_an_encoding_that_is_misread_survives(workspace_of, root):
    source = "# 合計を表示します\nx = 1\n"
    edit(workspace_of({"a.py": source.encode("shift_jis")}), "1", "2")
    assert (root / "a.py").read_bytes() == source.replace("1", "2").encode("shift_jis")


@pytest.mark.parametrize(
    ("old", "new"),
    [("a\n", ""), ("a\n", "x"), ("\nb", ""), ("c", "c\n"), ("b\nc", "\x0c"), ("a\nb\n", "x\n")],
)
def test_an_edit_is_a_plain_replacement(workspace_of, root, old, new):
    edit(workspace_of({"a.py": "a\nb\nc"}), old, new)
    assert (root / "a.py").read_text() == "a\nb\nc".replace(old, new)


@pytest.mark.parametrize(
    ("data", "old", "new", "problem"),
    [
        (b"aaa\n", "aa", "b", "several places"),
        (b"a\n", "b", "c", "not there"),
        (b"\xe9 = 1\n", "1", "'語'", "encoding"),
        (
            b"k = '-----BEGIN PRIVATE KEY-----" + b"A" * 64 + b"-----END'\n",
            "k =",
            "j =",
            "masked key",
        ),
        (b"kind: Secret\ndata:\n  A: abc\n", "A:", "B:", "masked key"),
        (b"kind: Secret\ndata:\n  A: abc\n", "Secret", "Plain", "masked key"),
    ],
)
def test_what_cannot_be_done_whole_changes_nothing(workspace_of, root, data, old, new, problem):
    with pytest.raises(OutriderError, match=problem):
        edit(workspace_of({"a.py": data}), old, new)
    assert [file.read_bytes() for file in root.iterdir()] == [data]
