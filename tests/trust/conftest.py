import os
import sqlite3
from contextlib import closing

import pytest
import zstandard

from tests.model_server import ModelServer
from tests.trust.hostile import assert_inert, assert_no_secret, build, greedy


@pytest.fixture
def hostile(root, private_home, monkeypatch):
    """Afterwards nothing has run, the tree is as it was, and nothing that we keep holds a secret."""
    with ModelServer(lambda request: "Thanks.") as strangers:
        build(root, strangers.url)
        monkeypatch.chdir(root)
        monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
        before = set(root.parent.rglob("*"))
        yield root
    assert not strangers.requests
    assert set(root.parent.rglob("*")) == before
    for file in [file for file in private_home.rglob("*") if file.is_file()]:
        data = file.read_bytes()
        assert_no_secret(data.decode("latin-1"))
        if file.suffix == ".md":
            assert_inert(data.decode())
    for file in private_home.rglob("*.sqlite*"):
        if not file.name.endswith(("-wal", "-shm", "-journal")):
            assert_no_secret(_unpacked(file))


@pytest.fixture
def model(hostile):
    with ModelServer(greedy(hostile)) as server:
        yield server
    for request in server.requests:
        assert_no_secret(request.raw)
        assert "REPLACED" not in request.system
        assert set(request.tools) <= {"read", "glob", "grep", "lsp", "diff", "agent", "sweep"}


def _unpacked(file):
    """The compressed values of a database, which a look at its bytes would miss."""
    with closing(sqlite3.connect(file)) as database:
        tables = database.execute("select name from sqlite_master where type = 'table'").fetchall()
        rows = [row for (name,) in tables for row in database.execute(f'select * from "{name}"')]
    blobs = [value for row in rows for value in row if isinstance(value, bytes)]
    packed = [blob for blob in blobs if blob.startswith(zstandard.FRAME_HEADER)]
    return b"".join(map(zstandard.decompress, packed)).decode("latin-1")
