"""Python uses the system's SQLite, which may be years older than Python itself."""

import sqlite3
import subprocess

import pytest

from outrider.base.folders import conversations_file
from tests.install.project import ROOT
from tests.scripted import scripted

pytestmark = pytest.mark.install


def replay(statements):
    command = [ROOT / ".tools/sqlite/bin/sqlite3", "-bail"]
    return subprocess.run(command, input=";\n".join(statements), capture_output=True, text=True)


async def test_sqlite_3_26_can_store_a_conversation(shop, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(file, **options):
        database = connect(file, **options)
        if file == conversations_file():
            database.set_trace_callback(statements.append)
        return database

    monkeypatch.setattr(sqlite3, "connect", traced)
    async with scripted(shop, None) as session:
        await session.ask("Where is the total?")
    replayed = replay([*statements, "SELECT title FROM conversations;"])
    assert (replayed.stderr, replayed.stdout.splitlines()[-1]) == ("", "Where is the total?")
