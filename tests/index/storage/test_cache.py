import random
import sqlite3
from contextlib import closing

import pytest

from outrider.base.errors import OutriderError
from outrider.cli.indexing import fill
from outrider.index.storage import cache
from outrider.index.storage.cache import Cache

VALUES = {f"key {n}": bytes([n]) * 900 for n in range(30)}


@pytest.fixture
def file(tmp_path):
    with closing(Cache(tmp_path / "index.sqlite")) as filled:
        filled.put(VALUES)
    return tmp_path / "index.sqlite"


def test_two_share_it(file):
    with closing(Cache(file)) as one, closing(Cache(file)) as other:
        assert other.get("new") is None
        one.put({"new": b"1"})
        assert other.get("new") == b"1"


@pytest.mark.parametrize("seed", range(20))
def test_damage_is_a_miss(file, seed):
    chance, data = random.Random(seed), bytearray(file.read_bytes())
    for _ in range(40):
        data[chance.randrange(len(data) if seed % 2 else 9000)] ^= 0xFF
    file.write_bytes(data[: chance.randrange(len(data))] if seed % 5 == 0 else data)
    with closing(Cache(file)) as damaged:
        assert all(damaged.get(key) in (value, None) for key, value in VALUES.items())
        damaged.put(VALUES)


def test_a_ruined_file_is_replaced(file):
    file.write_bytes(b"not a database" * 100)
    with closing(Cache(file)) as ruined:
        ruined.put({"new": b"1"})
        assert (ruined.get("key 1"), ruined.get("new"), ruined.failure) == (None, b"1", None)


def test_a_lock_loses_only_the_write(file):
    with closing(sqlite3.connect(file)) as holder, closing(Cache(file)) as locked:
        holder.execute("BEGIN EXCLUSIVE")
        locked.put({"new": b"1"})
        assert (locked.get("new"), locked.get("key 1")) == (None, VALUES["key 1"])


def test_a_folder_that_cannot_be_made(file):
    unwritable = Cache(file / "index.sqlite")
    unwritable.put(VALUES)
    assert unwritable.get("key 1") is None
    assert unwritable.failure == f"{file}/index.sqlite: File exists"


async def test_the_index_command_fails_if_it_cannot_save(file, shop, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(file))
    with pytest.raises(OutriderError, match=r"Cannot save the index in .*: Not a directory"):
        await fill(shop, json=False)


def test_only_the_oldest_that_nobody_needs_go_when_it_is_full(file, monkeypatch):
    with closing(Cache(file)) as other:
        other.claim("shop", ["key 1"])
        other.put({"key 1/names": b"n" * 20_000, "newest": b"1"})
    monkeypatch.setattr(cache, "SPARE_BYTES", 500)
    with closing(Cache(file)) as full:
        full.get("key 2")
        full.put({"mine": b"1" * 1000})
        kept = {"key 1", "key 1/names", "key 2", "newest", "mine"}
        assert full.held({*VALUES, *kept}) == kept


def test_a_claim_lapses(file, monkeypatch):
    monkeypatch.setattr(cache, "SPARE_BYTES", 500)
    monkeypatch.setattr(cache, "CLAIM_SECONDS", -1)
    with closing(Cache(file)) as full:
        full.claim("shop", ["key 1"])
        full.put({"new": b"1"})
        assert full.held(VALUES) == set()
