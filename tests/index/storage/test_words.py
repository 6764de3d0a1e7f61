"""The word tier and search on disk. Every segment is stored here, however small."""

import os
import random
import shutil
import time
from contextlib import closing, contextmanager

import pytest

from outrider.index.index import Index
from outrider.index.search.ranking import Search
from outrider.index.storage import parsers, segments, shelf, words
from outrider.index.storage.words import Words
from outrider.index.storage.work import Cancelled, Work
from outrider.workspace import early_walk
from outrider.workspace.files import Workspace
from tests.index.checks import InProcess

NAMES = ["cart", "Cart", "addItem", "add_item", "total", "price", "checkout", "größe"]
QUERIES = ["cart total", "addItem", "class Cart", "chekout", "shop/m3.py price", "ledger"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(segments, "STORED_BYTES", 1)
    monkeypatch.setattr(segments, "WORKER_BYTES", 8_000)
    return tmp_path / "cache" / "words"


@pytest.fixture
def root(tmp_path):
    chance = random.Random(0)
    for number in range(12):
        save(tmp_path / f"tree/shop/m{number}.py", prose(chance))
    save(tmp_path / "tree/README.md", "The cart and its total")
    save(tmp_path / "tree/data/books.csv", "ledger,cart")
    save(tmp_path / "tree/logo.png", "\0cart")
    return tmp_path / "tree"


def prose(chance):
    return " ".join(chance.choices([*NAMES, "class"], k=chance.randrange(1, 200)))


def save(file, text):
    """Writes it as of a while ago, since a fresh stamp vouches for nothing."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    os.utime(file, (time.time() - 60,) * 2)


@contextmanager
def opened(root):
    workspace = Workspace([root])
    tier = Words(workspace, InProcess(), Work())
    tier.workspace = workspace
    tier.forget(set(), workspace.paths())
    workspace.subscribe(lambda paths: tier.forget(paths, [p for p in paths if p in workspace]))
    try:
        yield tier
    finally:
        tier.close()


def search_of(tier):
    """A search that knows no declarations."""
    return Search(tier.workspace, tier, lambda paths: {}, lambda name: [])


def answers(tier):
    search = search_of(tier)
    return (
        {name: tier.holding(name, "text") for name in NAMES},
        tier.resembling("dite"),
        tier.unreadable("text"),
        [search.query(query, 20) for query in QUERIES],
    )


def fresh_answers(root, buffers=()):
    with pytest.MonkeyPatch.context() as patch, opened(root) as tier:
        patch.setattr(shelf, "cache_folder", lambda: root.parent / "unused")
        patch.setattr(segments, "STORED_BYTES", 10**9)
        for path, text in dict(buffers).items():
            tier.workspace.set_buffer(root / path, text)
        return answers(tier)


def fill(tier):
    while tier.fill():
        pass


def stored(cache):
    return b"".join(file.read_bytes() for file in cache.glob("*/*"))


def test_a_word_is_whole_and_keeps_its_case(tmp_path):
    for name, text in {"a": "Cart(x)", "b": "cart_x", "c": "x.cart—y", "d": "\x03art"}.items():
        save(tmp_path / f"tree/{name}.py", text)
    with opened(tmp_path / "tree") as tier:
        assert (tier.holding("Cart"), tier.holding("cart")) == (["a.py"], ["c.py"])
        assert tier.resembling("car") == ["a.py", "b.py", "c.py"]


@pytest.mark.parametrize(
    ("pattern", "likely"),
    [
        (r"\.sock\(", "buffer changed kelvin long whole"),
        ("(?i)SOCK|basket", "buffer changed kelvin long other whole"),
        ("sock|.", "buffer changed kelvin long other whole"),
        ("basket", "buffer changed kelvin long other"),
    ],
)
async def test_grep_passes_over_only_what_cannot_match(tmp_path, monkeypatch, pattern, likely):
    monkeypatch.setattr("outrider.index.index._FEW_FILES", 0)
    monkeypatch.setattr(segments, "WORKER_BYTES", 10**9)
    texts = {"buffer": "", "changed": "", "kelvin": "soc\u212a", "long": "x" * 40_000 + "sock"}
    for name, text in {**texts, "other": "baskets", "whole": "a.sock()"}.items():
        save(tmp_path / "tree" / name, text)
    with closing(Index(workspace := Workspace([tmp_path / "tree"]))) as index:
        await index.fill()
        workspace.set_buffer(tmp_path / "tree/buffer", "sock")
        save(tmp_path / "tree/changed", "sock")
        assert await index.may_match(pattern, workspace.paths()) == likely.split()


def test_workers_start_ahead_only_on_a_large_tree_that_was_never_indexed(root, monkeypatch):
    def starts_workers():
        started = []
        monkeypatch.setattr(parsers.Parsers, "warm_up", lambda _: started.append(True))
        Index(Workspace([root])).close()
        return bool(started)

    assert not starts_workers()
    monkeypatch.setattr(early_walk, "is_begun", lambda _: True)
    assert starts_workers()
    with opened(root) as tier:
        fill(tier)
    assert not starts_workers()


def test_a_later_process_reads_no_file(root, monkeypatch):
    with opened(root) as tier:
        fill(tier)
    monkeypatch.setattr(segments.Segments, "_start", lambda *_, **__: pytest.fail("it read"))
    with opened(root) as tier:
        fill(tier)
        assert "data/books.csv" in tier.holding("cart", "text")
        assert tier.unreadable("text") == {"logo.png": "a binary file"}
        assert search_of(tier).query("cart", 1)


def test_a_scan_finds_what_the_index_would(root, monkeypatch):
    (root / "wide.py").write_bytes("cart = 1".encode("utf-16"))
    (root / "japanese.py").write_bytes(
        "# これは買い物かごのテストです。ソースコードcart".encode("cp932")
    )
    save(root / "near.py", "carts go_cart")
    expected = fresh_answers(root, {"shop/m1.py": "cart", "shop/m2.py": "other"})
    monkeypatch.setattr(words, "SCANNED_BYTES", 1)
    monkeypatch.setattr(words, "WORKER_BYTES", 1)
    with opened(root) as tier:
        tier.workspace.set_buffer(root / "shop/m1.py", "cart")
        tier.workspace.set_buffer(root / "shop/m2.py", "other")
        assert "wide.py" in tier.holding("cart")
        for name, paths in tier.holding_each(set(NAMES)).items():
            assert paths == [path for path in expected[0][name] if path.endswith(".py")]
        assert tier.holding("cart", "text") == expected[0]["cart"]
        assert tier.unreadable("text") == expected[2]
        assert not tier.segments.all


def test_two_processes_equal_a_fresh_index_through_any_edits(root, cache):
    chance, buffers = random.Random(1), {}
    with opened(root) as one, opened(root) as other:
        for step in range(12):
            for _ in range(chance.choice([1, 1, 6])):
                file = root / f"shop/m{chance.randrange(14)}.py"
                if chance.random() < 0.2:
                    file.unlink(missing_ok=True)
                else:
                    save(file, prose(chance))
            buffers["shop/new.py"] = f"{prose(chance)} unsavedword"
            for tier in (one, other):
                tier.workspace.refresh()
                tier.workspace.set_buffer(root / "shop/new.py", buffers["shop/new.py"])
            assert answers(other if step % 3 else one) == fresh_answers(root, buffers)
    assert len(list(cache.glob("*/*.catalogue"))) <= 8
    assert b"savedword" not in stored(cache)


def test_a_file_that_changes_while_it_is_indexed_is_read_again(root):
    with opened(root) as tier:
        assert tier.fill()
        save(root / "README.md", "checkout")
        tier.workspace.refresh()
        assert answers(tier) == fresh_answers(root)


@pytest.mark.parametrize("suffix", ["catalogue", "words", "texts"])
@pytest.mark.parametrize("harm", ["flip", "cut", "delete"])
def test_damage_changes_no_answer(root, cache, suffix, harm):
    with opened(root) as tier:
        expected = answers(tier)
    for file in cache.glob(f"*/*.{suffix}"):
        data = file.read_bytes()
        file.write_bytes(data[:-9] if harm == "cut" else data.replace(b"art", b"arm"))
        if harm == "delete":
            file.unlink()
    with opened(root) as tier:
        assert answers(tier) == expected


def test_it_answers_when_nothing_can_be_saved(root, cache):
    cache.parent.write_text("")
    with opened(root) as tier:
        assert answers(tier) == fresh_answers(root)
        assert tier.segments.failure.endswith(": File exists")


def test_a_file_that_becomes_ignored_leaves_the_disk(root, cache):
    save(root / "private.txt", "zzconfidential")
    with opened(root) as tier:
        fill(tier)
    assert b"zzconfidential" in stored(cache)
    save(root / ".gitignore", "private.txt")
    with opened(root) as tier:
        tier.digest("README.md")
    assert b"zzconfidential" not in stored(cache)


def test_work_that_was_done_twice_is_kept_once(root, cache):
    with opened(root) as one, opened(root) as other:
        other.segments.restore()
        fill(one)
        once = len(list(cache.glob("*/*")))
        fill(other)
    assert len(list(cache.glob("*/*"))) > once
    with opened(root) as tier:
        tier.digest("README.md")
    assert len(list(cache.glob("*/*"))) == once


def test_what_nobody_needs_is_deleted(root, cache):
    folders = {}
    for name in ("gone", "forgotten", "kept"):
        with opened(shutil.copytree(root, root.with_name(name))) as tier:
            fill(tier)
            folders[name] = tier.segments.restore().folder
    shutil.rmtree(root.with_name("gone"))
    (half_written := folders["kept"] / "killed.words").touch()
    for old in (folders["forgotten"], half_written):
        os.utime(old, (time.time() - shelf.UNUSED_SECONDS - 1,) * 2)
    with opened(root.with_name("kept")) as tier:
        fill(tier)
    assert list(cache.iterdir()) == [folders["kept"]]
    assert not half_written.exists()


@pytest.mark.parametrize("steps", range(0, 40, 6))
def test_a_cancelled_search_spoils_nothing(root, monkeypatch, steps):
    left = iter(range(steps))

    def step(_):
        if next(left, None) is None:
            raise Cancelled

    with opened(root) as tier:
        with monkeypatch.context() as patch, pytest.raises(Cancelled):
            patch.setattr(Work, "step", step)
            answers(tier)
        assert answers(tier) == fresh_answers(root)


@pytest.mark.slow
async def test_workers_scan_and_write(root, cache, monkeypatch):
    monkeypatch.setattr(words, "SCANNED_BYTES", 1)
    with closing(Index(Workspace([root]))) as index:
        holding = await index.query(lambda at: at.store.holding("ledger"))
        await index.fill()
        assert holding == await index.query(lambda at: at.store.holding("ledger"))
        assert (holding, index.cache_failure) == (["data/books.csv"], None)
    assert b"ledger" in stored(cache)
