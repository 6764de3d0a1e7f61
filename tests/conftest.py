import asyncio
import compileall
import gc
import os
import selectors
import sys
import time

import pytest

from outrider.workspace.files import Workspace
from tests.index.checks import InProcess
from tests.trees import SHOP, write_tree


def pytest_configure(config):
    """Caches bytecode even where Python is told not to, and collects garbage less often.

    Otherwise each run, and each process that a test starts, would compile everything afresh.
    """
    gc.set_threshold(50_000)  # as the program does
    sys.dont_write_bytecode = False
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(config.rootpath / "server", quiet=1)


def pytest_collection_finish():
    """Spares each later garbage collection from going through all that has been imported."""
    gc.freeze()


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the developer's settings, keys or cache."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith("OUTRIDER_") or name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)
    for kind in ("CONFIG", "CACHE", "STATE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
    return home


@pytest.fixture(autouse=True)
def long_grace(monkeypatch):
    """Stopped work gets to hand back what it has, however slow the machine."""
    monkeypatch.setattr("outrider.fanout.run.GRACE_SECONDS", 30)


@pytest.fixture
async def steady_clock(monkeypatch):
    """Stops the event loop's clock except while it waits, so timers fire as on a fast machine."""
    loop, select = asyncio.get_running_loop(), selectors.DefaultSelector.select
    now = loop.time()

    def timed(selector, timeout=None):
        nonlocal now
        began = time.monotonic()
        ready = select(selector, timeout)
        waited = time.monotonic() - began
        now += waited if timeout is None else min(waited, timeout)
        return ready

    monkeypatch.setattr(selectors.DefaultSelector, "select", timed)
    monkeypatch.setattr(loop, "time", lambda: now)


@pytest.fixture
def no_workers(monkeypatch):
    """Parses in this process. On a tiny tree, starting a worker takes most of a test's time."""
    monkeypatch.setattr("outrider.index.storage.store.Parsers", InProcess)


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def workspace_of(root):
    """Writes a tree (see `write_tree`) and opens it."""
    return lambda tree: Workspace([write_tree(root, tree)])


@pytest.fixture
def shop(root):
    return write_tree(root, SHOP)
