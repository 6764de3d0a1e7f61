"""Conversations on disk: one SQLite file that only the user can read. Every call blocks."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from msgspec import DecodeError
from msgspec.structs import replace

from outrider.base.data import Data
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.runs import ChildState, RunState
from outrider.base.sweeps import Basis, Item

FORMAT = 2
"""Raise it with any change to the tables or to the meaning of their JSON, and add a migration."""
_VERDICTS_PER_KEY = 3
_APPLICATION = int.from_bytes(b"OUTR")
_TABLES = [
    """conversations (id TEXT PRIMARY KEY, workspace TEXT NOT NULL, title TEXT NOT NULL,
        updated REAL NOT NULL, messages TEXT NOT NULL DEFAULT '', heard INTEGER NOT NULL DEFAULT 0,
        shown TEXT NOT NULL DEFAULT '{}')""",
    """runs (id TEXT PRIMARY KEY, owner TEXT NOT NULL, state TEXT NOT NULL,
        conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE)""",
    """children (run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, id INTEGER NOT NULL,
        state TEXT NOT NULL, PRIMARY KEY (run, id))""",
]
_SINCE_FORMAT_1 = [
    """CREATE TABLE items (run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, id INTEGER NOT NULL,
        state TEXT NOT NULL, key TEXT NOT NULL, basis TEXT, PRIMARY KEY (run, id))""",
    "CREATE INDEX items_by_key ON items (key)",
    f"PRAGMA user_version = {FORMAT}",
]


class Damaged(OutriderError):
    pass


class Summary(Data):
    conversation: str
    title: str
    updated: float
    runs: int


@dataclass
class Memory:
    """What the main agent carries from one turn to the next."""

    messages: str = ""
    """As `agent/` wrote them."""
    heard: int = 0
    """How many of the conversation's runs those messages cover."""
    shown: str = "{}"


class Store:
    """A conversation belongs to the `workspace` in which it began, and is seen only from there."""

    def __init__(self, file: Path, workspace: str) -> None:
        self._file, self._workspace = file, workspace
        self._checked = False

    def summaries(self) -> list[Summary]:
        """Latest first."""
        with self._open() as database:
            rows = database.execute(
                "SELECT id, title, updated, (SELECT count(*) FROM runs WHERE conversation = c.id)"
                " FROM conversations c WHERE workspace = ? ORDER BY updated DESC",
                [self._workspace],
            )
            return [Summary(conversation=a, title=b, updated=c, runs=d) for a, b, c, d in rows]

    def load(self, conversation: str) -> tuple[Memory, list[RunState]]:
        """A run whose process is gone comes back failed, with the children that it finished."""
        with self._open() as database:
            row = database.execute(
                "SELECT messages, heard, shown FROM conversations WHERE id = ? AND workspace = ?",
                [conversation, self._workspace],
            ).fetchone()
            if row is None:
                raise _unknown(conversation)
            runs = []
            query = "SELECT owner, state FROM runs WHERE conversation = ? ORDER BY rowid"
            for owner, state in database.execute(query, [conversation]).fetchall():
                run = RunState.from_stored(state)
                rows = database.execute(
                    "SELECT state FROM children WHERE run = ? ORDER BY id", [run.run]
                )
                run.children = [ChildState.from_stored(child) for (child,) in rows]
                if run.sweeps:
                    rows = database.execute(
                        "SELECT state, key, NULL FROM items WHERE run = ? ORDER BY id", [run.run]
                    )
                    run.items = [_item(*item) for item in rows]
                if run.live and not _is_alive(owner):
                    run.interrupt()
                runs.append(run)
            json.loads(row[2])
            return Memory(*row), runs

    def verdicts(self, keys: list[str], model: str | None, runs: list[str]) -> list[Item]:
        """For each key, its last few verdicts by this model or from these runs, oldest first."""
        query = (
            "SELECT run, items.state, basis FROM items JOIN runs ON runs.id = run"
            " JOIN conversations ON conversations.id = conversation"
            " WHERE key = ? AND workspace = ? AND basis NOTNULL ORDER BY items.rowid DESC"
        )
        found: list[Item] = []
        with self._open(writing=True) as database:  # format 1 gains the table only when writing
            for key in keys:
                with closing(database.execute(query, [key, self._workspace])) as rows:
                    fitting = (
                        _item(state, key, basis)
                        for run, state, basis in rows
                        if run in runs or json.loads(basis)["model"] == model
                    )
                    found += islice(fitting, _VERDICTS_PER_KEY)
        return found[::-1]

    def save(
        self,
        run: RunState,
        children: list[ChildState],
        memory: Memory | None = None,
        items: Sequence[Item] = (),
    ) -> None:
        with self._open(writing=True) as database:
            database.execute(
                "INSERT INTO conversations (id, workspace, title, updated) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET updated = excluded.updated",
                [run.conversation, self._workspace, "", time.time()],
            )
            database.execute(
                "INSERT INTO runs VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET state = ?3",
                [
                    run.run,
                    _owner(os.getpid()),
                    replace(run, children=[], items=[]).stored(),
                    run.conversation,
                ],
            )
            database.execute(
                "UPDATE conversations SET title = ?1 WHERE id = ?2"
                " AND (SELECT count(*) FROM runs WHERE conversation = ?2) = 1",
                [one_line(run.title, 200), run.conversation],
            )
            rows = [(run.run, child.id, child.stored()) for child in children]
            database.executemany("INSERT OR REPLACE INTO children VALUES (?, ?, ?)", rows)
            database.executemany(
                "INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?)",
                [
                    (
                        run.run,
                        at.id,
                        replace(at, key="", basis=None).stored(),
                        at.key,
                        at.basis and at.basis.stored(),
                    )
                    for at in items
                ],
            )
            if memory:
                database.execute(
                    "UPDATE conversations SET messages = ?, heard = ?, shown = ? WHERE id = ?",
                    [memory.messages, memory.heard, memory.shown, run.conversation],
                )

    def delete(self, conversation: str) -> list[str]:
        """The ids of its runs."""
        with self._open(writing=True) as database:
            rows = database.execute("SELECT id FROM runs WHERE conversation = ?", [conversation])
            runs = [run for (run,) in rows]
            query = "DELETE FROM conversations WHERE id = ? AND workspace = ?"
            if not database.execute(query, [conversation, self._workspace]).rowcount:
                raise _unknown(conversation)
            return runs

    @contextmanager
    def _open(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. A file that is damaged, newer or not ours is refused, untouched."""
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._file.exists():  # closing a descriptor would drop this process's locks
                self._file.touch(mode=0o600)
            with closing(sqlite3.connect(self._file, isolation_level=None)) as database, database:
                for setting in ("foreign_keys = ON", "secure_delete = ON", "synchronous = NORMAL"):
                    database.execute(f"PRAGMA {setting}")
                is_new = not self._file.stat().st_size
                database.execute("BEGIN IMMEDIATE" if writing or is_new else "BEGIN")
                self._check(database, thoroughly=writing and not self._checked)
                if writing and database.execute("PRAGMA user_version").fetchone()[0] == 1:
                    for statement in _SINCE_FORMAT_1:
                        database.execute(statement)
                yield database
        except (OSError, sqlite3.OperationalError) as error:
            raise OutriderError(f"Cannot use the conversations in {self._file}: {error}.") from None
        except (sqlite3.DatabaseError, DecodeError, json.JSONDecodeError):
            raise Damaged(
                f"The conversations in {self._file} are damaged, and have been left as they are. "
                "Restore that file, or move it aside to start afresh."
            ) from None

    def _check(self, database: sqlite3.Connection, *, thoroughly: bool) -> None:
        def ask(query: str) -> object:
            return database.execute(query).fetchone()[0]

        marks = ask("PRAGMA application_id"), database.execute("PRAGMA user_version").fetchone()[0]
        if marks == (0, 0) and not ask("SELECT count(*) FROM sqlite_master"):
            for table in _TABLES:
                database.execute(f"CREATE TABLE {table}")
            database.execute("CREATE INDEX runs_by_conversation ON runs (conversation)")
            database.execute(f"PRAGMA application_id = {_APPLICATION}")
            for statement in _SINCE_FORMAT_1:
                database.execute(statement)
        elif marks[0] == _APPLICATION and marks[1] > FORMAT:
            raise OutriderError(
                f"The conversations in {self._file} were written by a newer Outrider "
                f"(format {marks[1]}), and have been left as they are. Upgrade Outrider."
            )
        elif (
            marks[0] != _APPLICATION
            or marks[1] < 1
            or (thoroughly and ask("PRAGMA quick_check") != "ok")
        ):
            raise sqlite3.DatabaseError
        self._checked |= thoroughly


def _item(state: str, key: str, basis: str | None) -> Item:
    item = Item.from_stored(state)
    item.key, item.basis = key, Basis.from_stored(basis) if basis else None
    return item


def _unknown(conversation: str) -> OutriderError:
    return OutriderError(
        f"This workspace has no conversation {one_line(conversation)!r}. "
        "`outrider conversations` lists those that it has."
    )


def _owner(pid: int) -> str:
    """A process, told apart from a later one with its number."""
    import psutil

    try:
        process = psutil.Process(pid)
        return (
            "" if process.status() == psutil.STATUS_ZOMBIE else f"{pid} {process.create_time():.0f}"
        )
    except psutil.Error:
        return ""


def _is_alive(owner: str) -> bool:
    pid = owner.partition(" ")[0]
    return pid.isdigit() and _owner(int(pid)) == owner
