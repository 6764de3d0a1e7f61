"""What a start imports. Each of these libraries costs every user 10 ms to 1 s, on every start."""

import json
import subprocess
import sys

import pytest

NEVER = {"pydantic_ai", "mcp", "rich", "yaml", "chardet", "watchfiles", "httpx2"}
WIRING = {f"outrider.index.wiring.{name}" for name in ("frameworks", "rows", "survey", "terms")}
MARKDOWN = {"markdown_it", "mdformat"}
LISTING_IMPORTS = """
import os, sys
leave = os._exit
os._exit = lambda status: (os.write(2, " ".join(sys.modules).encode()), leave(status))
import runpy
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def imported(folder, *arguments, given=b""):
    command = [sys.executable, "-P", "-c", LISTING_IMPORTS, *arguments]
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True)
    assert done.stdout, done.stderr
    names = done.stderr.decode().split()
    return {*names, *(name.partition(".")[0] for name in names)}


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        (["explore", "total"], {"lsprotocol", *WIRING}),
        pytest.param(["search", "total"], {"lsprotocol", *MARKDOWN}, marks=pytest.mark.slow),
        pytest.param(["index"], {"lsprotocol", "typer", *MARKDOWN}, marks=pytest.mark.slow),
    ],
)
def test_a_command_in_a_pipe(shop, command, unneeded):
    found = imported(shop, "outrider", *command)
    assert "outrider.index" in found
    assert not found & (NEVER | unneeded)


def test_the_language_server(shop):
    params = {"rootUri": shop.as_uri(), "capabilities": {}}
    body = json.dumps({"id": 1, "method": "initialize", "params": params}).encode()
    found = imported(
        shop, "outrider", "serve", given=b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
    )
    assert "pygls" in found
    assert not found & (NEVER | MARKDOWN | {"pydantic", "tree_sitter", "typer", "psutil"})


def test_the_early_walk(shop):
    found = imported(shop, "outrider.workspace.early_walk", str(shop))
    assert "rignore" in found
    assert not found & (NEVER | {"asyncio", "pydantic", "pathspec"})
