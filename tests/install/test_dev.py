"""`dev.py`, with a stand-in for uv."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

import dev
from tests.trees import write_tree


def start(root, uv, *command):
    """In a checkout whose path has a space."""
    checkout = write_tree(root / "a clone", {".tools/uv/bin/uv": f"#!/bin/sh\n{uv}\n"})
    (checkout / ".tools/uv/bin/uv").chmod(0o755)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    line = [sys.executable, shutil.copy(dev.__file__, checkout), *command]
    return subprocess.Popen(line, text=True, start_new_session=True, **pipes)


def test_arguments_and_the_exit_status_pass_unchanged(root):
    process = start(root, r"printf '%s\n' " + '"$@"; exit 3', "outrider", 'why "$x"?')
    options = ["--locked", "--project", str(root / "a clone"), "--python", sys.executable]
    assert process.communicate()[0].splitlines() == ["run", *options, "outrider", 'why "$x"?']
    assert process.returncode == 3


def test_ctrl_c_is_the_commands_to_handle(root):
    with start(root, "trap 'exit 7' INT; echo ready; while :; do :; done", "pytest") as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (7, "")


def test_windows_keeps_programs_elsewhere():
    assert dev.tool("uv", "nt").parts[-2:] == ("Scripts", "uv.exe")


def test_an_old_python_is_told_so(monkeypatch):
    monkeypatch.setattr(dev, "OLDEST", (4, 0))
    with pytest.raises(SystemExit, match=r"or newer, and this is 3\."):
        dev.main(["pytest"])
