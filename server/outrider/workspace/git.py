"""Running git so that the repository's own config cannot start a program."""

from __future__ import annotations

import contextlib
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.workspace.processes import NO_CONSOLE, find_program

TIMEOUT_SECONDS = 20
_TOO_SLOW = f"No history: git took more than {TIMEOUT_SECONDS} s."
_INERT = ["core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false"]
_INERT += ["safe.bareRepository=explicit"]  # a clone can carry a bare one, config and all


class NoHistory(OutriderError):
    """Git has no answer. The message says why."""


def run_git(folder: Path, *arguments: str) -> bytes:
    """Git's output, or `NoHistory`. Use `Repository.run` for anything that reads commits."""
    try:
        done = subprocess.run(
            _command(folder, arguments),
            env=_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            creationflags=NO_CONSOLE,
        )
    except subprocess.TimeoutExpired:
        raise NoHistory(_TOO_SLOW) from None
    return _checked(done.returncode, done.stdout, done.stderr)


async def run_git_async(folder: Path, *arguments: str) -> bytes:
    """`run_git` for a command that may take long: cancelling it ends the process."""
    import asyncio  # the process that only walks has no other use for it

    process = await asyncio.create_subprocess_exec(
        *_command(folder, arguments),
        env=_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        creationflags=NO_CONSOLE,
    )
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            output, complaint = await process.communicate()
    except TimeoutError:
        raise NoHistory(_TOO_SLOW) from None
    finally:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    return _checked(process.returncode, output, complaint)


def git_setting(folder: Path, *arguments: str) -> list[str]:
    """The values that `git config` prints for these arguments, or none."""
    try:
        return os.fsdecode(run_git(folder, "config", "-z", *arguments)).split("\0")[:-1]
    except NoHistory:
        return []


def _command(folder: Path, arguments: Sequence[str]) -> list[str]:
    if (program := find_program("git")) is None:
        raise NoHistory("No history: git is not installed.")
    settings = (word for setting in _INERT for word in ("-c", setting))
    return [program, "--no-pager", "-C", str(folder), *settings, *arguments]


def _environment() -> dict[str, str]:
    # A partial clone fetches on demand, through whatever program its config names. Gits too old
    # for GIT_NO_LAZY_FETCH are stopped by an empty list of protocols, which outranks that config.
    return {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_ALLOW_PROTOCOL": "",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_LITERAL_PATHSPECS": "1",
        "LC_ALL": "C",
    }


def _checked(status: int | None, output: bytes, complaint: bytes) -> bytes:
    if status:
        raise NoHistory(f"No history: {_cause(complaint.decode(errors='replace'))}.")
    return output


def _cause(complaint: str) -> str:
    """Never git's own words: it quotes a damaged file, which may be a link to a secret."""
    if complaint.startswith(("xcode-select:", "xcrun:")):  # the stand-in that macOS ships
        return "git is not installed. Run `xcode-select --install`"
    if "dubious ownership" in complaint:
        return "another user owns this repository, and git's safe.directory does not list it"
    if "not a git repository" in complaint or "cannot change to" in complaint:
        return "this folder is not in a git repository"
    if "promisor remote" in complaint or "lazy fetching" in complaint:
        return "this partial clone lacks the older files, and Outrider never fetches them"
    if "HEAD" in complaint or "any commits yet" in complaint:
        return "this file has not been committed"
    return "git cannot read this repository. Run `git log` there to see why"
