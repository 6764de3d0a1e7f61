"""The git repository of a folder, checked to be that folder's own.

A `.git` that came in an archive can lead git to any other repository on the machine, whose files
a diff would then show. So only the other end is believed: nothing in a workspace can write there.
"""

from __future__ import annotations

import contextlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from outrider.workspace.git import NoHistory, git_setting, run_git, run_git_async
from outrider.workspace.text import Unreadable, read_bytes

_INDEX_ENTRY = re.compile(rb"([^\0]*)\0  ctime: (\d+):(\d+)\n.*\n.*ino: (\d+)\n.*\n.*\n")
_SAMPLED_FILES = 200


@dataclass(frozen=True)
class Repository:
    top: Path
    """The folder that holds `.git`, and the checked-out files."""
    git_dir: Path
    common_dir: Path
    """Where the commits are. Only a linked worktree's differs from its `git_dir`."""

    @classmethod
    def of(cls, folder: Path) -> Repository:
        """The repository that holds a folder, or `NoHistory`. Blocks."""
        if (top := top_of(folder)) is None:
            raise NoHistory("No history: this folder is not in a git repository.")
        # Git is left to find it, as only then does it check who owns it.
        asked = ("rev-parse", "--git-dir", "--git-common-dir")
        places = os.fsdecode(run_git(top, *asked)).splitlines()
        found = cls(top, *((top / place).resolve() for place in places[:2]))
        if len(places) != 2 or not found._is_own():
            raise NoHistory(
                "No history: .git leads to a repository that does not name this folder as its own. "
                'If it is yours, run "git worktree repair" for a worktree. For any other, run in '
                'its top folder: git config core.worktree "$PWD"'
            )
        if found._borrows() and not found._is_trusted():
            raise NoHistory(
                "No history: this repository borrows commits from another. If you cloned it "
                'yourself, run in its top folder: git config --global --add safe.directory "$PWD"'
            )
        return found

    def run(self, *arguments: str) -> bytes:
        """Git's output, run in the top folder."""
        return run_git(self.top, *self._pinned, *arguments)

    async def run_async(self, *arguments: str) -> bytes:
        return await run_git_async(self.top, *self._pinned, *arguments)

    def rows(self, folder: Path, *arguments: str) -> list[tuple[str, str]]:
        """The details and path in each row of `ls-tree -z` or the like, from a folder down."""
        rows = os.fsdecode(run_git(folder, *self._pinned, *arguments)).split("\0")[:-1]
        return [row.partition("\t")[::2] for row in rows]

    def name(self, file: Path) -> str:
        """What git calls a file."""
        return file.relative_to(self.top).as_posix()

    @property
    def _pinned(self) -> tuple[str, str]:
        """These outrank `core.worktree` and `core.bare`."""
        return f"--git-dir={self.git_dir}", f"--work-tree={self.top}"

    def _is_own(self) -> bool:
        if self.git_dir != self.common_dir:
            registered = self.git_dir.parent == self.common_dir / "worktrees"
            return registered and self._is_top(first_line(self.git_dir / "gitdir"), "/.git")
        if self.git_dir == self.top / ".git":
            return True
        if named := git_setting(self.top, "--get", "core.worktree"):  # as for a submodule
            return self._is_top(named[0], "")
        return self.git_dir.name != ".git" and self._checked_out_here()

    def _is_top(self, name: str, ending: str) -> bool:
        return bool(name) and (self.git_dir / name.removesuffix(ending)).resolve() == self.top

    def _checked_out_here(self) -> bool:
        """Whether git's index knows most of its files as the very ones that are here.

        `--separate-git-dir` records no way back. But an archive cannot choose a file's inode or
        the time of its last change, and git notes them only for a file that has the right text.
        """
        entries = _INDEX_ENTRY.findall(self.run("ls-files", "-z", "--debug"))
        entries = [entry for entry in entries if entry[1] != b"0"]  # never checked out
        sample = entries[:: len(entries) // _SAMPLED_FILES + 1]
        same = 0
        for name, seconds, nanoseconds, inode in sample:
            if os.path.lexists(file := self.top / os.fsdecode(name)):
                status = file.lstat()
                same += status.st_ctime_ns == int(seconds) * 10**9 + int(nanoseconds) or (
                    status.st_ino % 2**32 == int(inode) != 0
                )
        return same > 0 and same * 2 >= len(sample)

    def _borrows(self) -> bool:
        """Whether any commit or file may come from elsewhere, by `alternates` or by a link."""
        objects = self.common_dir / "objects"
        if objects.resolve() != objects or os.path.lexists(objects / "info" / "alternates"):
            return True
        folders = [str(objects)]
        for folder in folders:
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        if entry.is_symlink():
                            return True
                        if entry.is_dir():
                            folders.append(entry.path)
            except FileNotFoundError:  # git has just tidied up
                continue
            except OSError:  # git can open by name what cannot be listed
                return True
        return False

    def _is_trusted(self) -> bool:
        """Whether the user's own git config names this very folder. A `*` is not enough."""
        named = git_setting(self.top, "--global", "--path", "--get-all", "safe.directory")
        return any(Path(at).is_absolute() and Path(at).resolve() == self.top for at in named)


def top_of(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that holds a `.git`."""
    return next((at for at in (folder, *folder.parents) if os.path.exists(at / ".git")), None)  # noqa: PTH110 (it never raises)


def first_line(file: Path) -> str:
    """The path that one of git's own small files holds, or nothing."""
    with contextlib.suppress(OSError, Unreadable):
        if file.is_file():
            line = read_bytes(file.name, file).partition(b"\n")[0].partition(b"\0")[0]
            return line.decode(errors="replace").strip()
    return ""
