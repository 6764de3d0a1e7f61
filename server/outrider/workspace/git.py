"""Running git so that the repository's own config cannot start a program."""

from __future__ import annotations

import asyncio
import contextlib
import os
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.workspace.processes import NO_CONSOLE, find_program

TIMEOUT_SECONDS = 20
_INERT = ["core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false"]
_INERT += ["safe.bareRepository=explicit"]  # a clone can carry a bare one, config and all


class NoHistory(OutriderError):
    pass


async def run_git(folder: Path, *arguments: str) -> bytes:
    if (program := find_program("git")) is None:
        raise NoHistory("No history: git is not installed.")
    # A partial clone fetches on demand, through whatever program its config names. An empty list
    # of protocols outranks that config.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment |= {"GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    environment["GIT_LITERAL_PATHSPECS"] = "1"
    process = await asyncio.create_subprocess_exec(
        *(program, "--no-pager", "-C", folder),
        *(word for setting in _INERT for word in ("-c", setting)),
        *arguments,
        env=environment,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        creationflags=NO_CONSOLE,
    )
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            output, complaint = await process.communicate()
    except TimeoutError:
        raise NoHistory(f"No history: git took more than {TIMEOUT_SECONDS} s.") from None
    finally:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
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
    if "HEAD" in complaint or "any commits yet" in complaint:
        return "this file has not been committed"
    return "git cannot read this repository. Run `git log` there to see why"
