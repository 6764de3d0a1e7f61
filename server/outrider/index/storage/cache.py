"""Bytes by key, shared between processes. Whatever goes wrong with it is a miss."""

from __future__ import annotations

import contextlib
import hashlib
import logging
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

MAX_BYTES = 500_000_000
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
    """For one thread. Each value carries a checksum of itself and its key."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._connection: sqlite3.Connection | None = None
        self.failure: str | None = None
        """Why values could not be saved, if any could not."""

    def get(self, key: str) -> bytes | None:
        try:
            query = "SELECT value, checksum FROM entries WHERE key = ?"
            for value, checksum in self._connect().execute(query, (key,)).fetchall():
                if isinstance(value, bytes) and checksum == _checksum(key, value):
                    return value
        except _ERRORS as error:
            self._recover(error)
        return None

    def put(self, values: Mapping[str, bytes]) -> None:
        if not values:
            return
        rows = [(key, value, _checksum(key, value)) for key, value in values.items()]
        try:
            try:
                self._insert(rows)
            except _ERRORS as error:
                self._recover(error)  # a damaged file is now gone, and a lock may be
                self._insert(rows)
        except _ERRORS as error:
            self._recover(error)
            self.failure = f"{self._file}: {getattr(error, 'strerror', None) or error}"

    def _insert(self, rows: list[tuple[str, bytes, int]]) -> None:
        with self._connect() as database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            pages, free, size = (
                database.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
            if (pages - free) * size > MAX_BYTES:
                database.execute(
                    "DELETE FROM entries WHERE rowid < (SELECT avg(rowid) FROM entries)"
                )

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
                "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value, checksum)"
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


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))
