"""Bytes by key, shared between processes. Whatever goes wrong with it is a miss."""

from __future__ import annotations

import contextlib
import hashlib
import logging
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

SPARE_BYTES = 250_000_000
"""How much is kept that no workspace claims. Up to as much again gathers between sweeps."""
CLAIM_SECONDS = 30 * 24 * 3600
_KEYS_A_QUERY = 900
_LOCK_SECONDS = 0.2
_ERRORS = (sqlite3.Error, OSError, UnicodeError)
_TRANSIENT = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_FULL,
)

_log = logging.getLogger(__name__)


class Cache:
    """For one thread. Each value carries a checksum of itself and its key.

    What a workspace has claimed in the last month, or this object has used, is never evicted. That
    covers the keys that add `/ending` to such a key.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self._connection: sqlite3.Connection | None = None
        self._used: set[str] = set()
        self.failure: str | None = None
        """Why values could not be saved, if any could not."""

    def get(self, key: str) -> bytes | None:
        try:
            query = "SELECT value, checksum FROM entries WHERE key = ?"
            for value, checksum in self._connect().execute(query, (key,)).fetchall():
                if isinstance(value, bytes) and checksum == _checksum(key, value):
                    self._used.add(_stem(key))
                    return value
        except _ERRORS as error:
            self._recover(error)
        return None

    def held(self, keys: Iterable[str]) -> set[str]:
        """Those of the keys that have a value. No value is read, so one may prove damaged."""
        wanted, found = sorted(keys), set[str]()
        try:
            for start in range(0, len(wanted), _KEYS_A_QUERY):
                some = wanted[start : start + _KEYS_A_QUERY]
                query = f"SELECT key FROM entries WHERE key IN ({','.join('?' * len(some))})"
                found.update(key for (key,) in self._connect().execute(query, some).fetchall())
        except _ERRORS as error:
            self._recover(error)
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        def insert(database: sqlite3.Connection) -> None:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            # The size after the last sweep is kept in `user_version`, in pages.
            pages, size = _used_pages(database), _pragma(database, "page_size")
            if abs(pages - _pragma(database, "user_version")) * size > SPARE_BYTES:
                self._sweep(database)

        if rows := [(key, value, _checksum(key, value)) for key, value in values.items()]:
            self._used.update(map(_stem, values))
            self._write(insert)

    def claim(self, workspace: str, keys: Iterable[str]) -> None:
        """Says which keys a workspace needs, in place of those that it named before."""
        row = workspace, time.time(), "\n".join(keys).encode()
        self._write(lambda at: at.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, ?)", row))

    def _write(self, change: Callable[[sqlite3.Connection], object]) -> None:
        for is_last_try in (False, True):
            try:
                with self._connect() as database:
                    change(database)
                return
            except _ERRORS as error:
                self._recover(error)  # a damaged file is now gone, and a lock may be
                if is_last_try:
                    self.failure = f"{self._file}: {getattr(error, 'strerror', None) or error}"

    def _sweep(self, database: sqlite3.Connection) -> None:
        """Deletes what nobody needs, except the newest of it."""
        database.execute("DELETE FROM claims WHERE time < ?", (time.time() - CLAIM_SECONDS,))
        needed, spare, evicted = set(self._used), 0, []
        for (keys,) in database.execute("SELECT CAST(keys AS TEXT) FROM claims"):
            needed.update(str(keys).split("\n"))
        newest_first = "SELECT rowid, key, length(value) FROM entries ORDER BY rowid DESC"
        for row, key, size in database.execute(newest_first):
            if _stem(str(key)) not in needed and (spare := spare + (size or 0)) > SPARE_BYTES:
                evicted.append((row,))
        database.executemany("DELETE FROM entries WHERE rowid = ?", evicted)
        database.execute(f"PRAGMA user_version = {_used_pages(database)}")

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._file, timeout=_LOCK_SECONDS)
            self._connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value, checksum);"
                "CREATE TABLE IF NOT EXISTS claims (workspace TEXT PRIMARY KEY, time, keys)"
            )
        return self._connection

    def _recover(self, error: Exception) -> None:
        """Close the file, and delete it unless the trouble may pass."""
        _log.debug("The cache at %s missed: %s", self._file, error)
        self.close()
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _TRANSIENT:
            for ending in ("", "-wal", "-shm"):
                with contextlib.suppress(OSError):
                    Path(f"{self._file}{ending}").unlink()


def fingerprint(code: Iterable[Path], context: str) -> str:
    """For keys, so that values made by other versions of the code are never found."""
    contents = [context.encode(errors="replace"), *(file.read_bytes() for file in code)]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def _pragma(database: sqlite3.Connection, name: str) -> int:
    return int(database.execute(f"PRAGMA {name}").fetchone()[0])


def _used_pages(database: sqlite3.Connection) -> int:
    return _pragma(database, "page_count") - _pragma(database, "freelist_count")


def _stem(key: str) -> str:
    return key.partition("/")[0]


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))
