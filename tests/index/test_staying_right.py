"""Whatever happens to the files or the cache, the answers are those of a fresh index."""

import asyncio
import json
import os
import random
import sqlite3
import sys
from contextlib import closing

import pytest

from outrider.base.folders import cache_folder
from outrider.index.index import Index
from outrider.index.storage import store
from outrider.workspace.files import Workspace
from tests.trees import git, write_tree

pytestmark = pytest.mark.slow

PATHS = ["a.py", "b.py", "p/__init__.py", "p/a.py", "a.ts", "b.ts", "p/index.ts"]
PATHS += ["tsconfig.json", ".gitignore"]
LINES = {
    "py": [
        "class A:\n    def run(self): ...",
        "class B(A):\n    def run(self): super().run()",
        *("from a import A", "from b import *", "from p import A, B", "from .a import *"),
        *("A().run()", "B().run()", "x.run()", "def broken("),
    ],
    "ts": [
        *("export class A { run() {} }", "export class B extends A { run() { super.run() } }"),
        *("import { A } from './a';", "import { A, B } from 'lib';", "export * from '../b';"),
        *("new A().run();", "new B().run();", "class {"),
    ],
    "json": [f'{{"compilerOptions": {{"paths": {{"lib": ["./{to}"]}}}}}}' for to in "abp"],
    "gitignore": ["", "", "b.*", "p/"],
}


def text(chance, path):
    lines = LINES[path.rpartition(".")[2]]
    return "\n".join(chance.sample(lines, 5 if len(lines) > 5 else 1)) + "\n"


def random_tree(chance, count=None):
    return {path: text(chance, path) for path in chance.sample(PATHS, count or len(PATHS))}


async def everything(index):
    """Each kind of answer, about each symbol and place."""

    def ask(at):
        found = [at.search("run A", 20)]
        for path in at.workspace.paths():
            found.append(at.outline(path))
            for number, line in enumerate(at.workspace.read(path).lines, 1):
                found.append(at.enclosing(path, number))
                columns = [line.find(name) for name in ("A", "B", "run") if name in line]
                found += [at.definitions(path, number, column) for column in columns]
        about = at.callers, at.references, at.callees, at.implementations, at.bases
        for name in ("A", "B", "run"):
            for symbol in at.lookup(name):
                found += [(symbol, question(symbol)) for question in about]
        return found

    answers = await index.query(ask), await index.complete("r", 20, files=True)
    await index.fill()
    return answers, index.state()


async def fresh_answers(root, buffers=()):
    with closing(Index(Workspace([root]))) as index:
        for path, content in buffers:
            index.workspace.set_buffer(root / path, content)
        return await everything(index)


@pytest.mark.parametrize("seed", range(2))
async def test_after_any_edits_answers_equal_a_fresh_index(
    root, tmp_path, monkeypatch, no_workers, seed
):
    monkeypatch.setattr(store, "_RESIDENT_BYTES", 1000)
    chance, buffers = random.Random(seed), {}
    git(root, "init")
    for branch in ("one", "two"):
        git(root, "switch", "--orphan", branch)
        write_tree(root, random_tree(chance, 7))
        git(root, "add", "--force", ".")
        git(root, "commit", "--message", branch)
    steps = ["write", "switch", "delete", "rename", "move", "type", "type", "save", "close"] * 2
    workspace = Workspace([root])
    with closing(Index(workspace)) as index:
        for number, step in enumerate(chance.sample(steps, len(steps))):
            path, other = chance.sample(PATHS[:-1], 2)
            match step:
                case "write":
                    write_tree(root, random_tree(chance, 2))
                case "switch":
                    branch = "one" if branch == "two" else "two"
                    git(root, "checkout", "--force", branch)
                case "delete":
                    (root / path).unlink(missing_ok=True)
                case "rename" if (root / path).exists():
                    os.renames(root / path, root / other)
                case "move" if (root / "p").exists():
                    (root / "p").rename(root / f"p{number}")
                case "type":
                    buffers[path] = text(chance, path)
                    workspace.set_buffer(root / path, buffers[path])
                case "save":
                    write_tree(root, buffers)
                case "close" if buffers:
                    workspace.close_buffer(root / buffers.popitem()[0])
            workspace.refresh()
            for name in [name for name in buffers if (root / name).is_file()]:
                if (root / name).read_text() == buffers[name]:  # saved: the disk counts again
                    del buffers[name]
            monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache{number}"))
            assert await everything(index) == await fresh_answers(root, buffers.items()), step


@pytest.fixture
def settled(root):
    """Old enough for its words to be cached too."""
    tree = random_tree(random.Random(1)) | {".gitignore": ""}
    for path in tree:
        os.utime(write_tree(root, {path: tree[path]}) / path, (0, 0))
    return root


@pytest.mark.parametrize("damage", ["cut", "flipped", "swapped", "foreign", "read-only", "folder"])
async def test_a_damaged_cache_changes_no_answer(settled, no_workers, damage):
    expected = await fresh_answers(settled)
    file = cache_folder() / "index.sqlite"
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        data = file.read_bytes()
        if damage == "swapped":
            database.executescript("UPDATE entries SET value = (SELECT min(value) FROM entries)")
        if damage == "foreign":
            database.executescript("DROP TABLE entries; CREATE TABLE entries (other)")
    match damage:
        case "cut":
            file.write_bytes(data[: len(data) // 2])
        case "flipped":
            file.write_bytes(bytes(byte ^ (at % 301 == 300) for at, byte in enumerate(data)))
        case "read-only":
            file.chmod(0o400)
            file.parent.chmod(0o500)
        case "folder":
            file.unlink()
            file.mkdir()
    assert [await fresh_answers(settled), await fresh_answers(settled)] == [expected, expected]


async def test_two_processes_fill_one_cache_at_once(settled, tmp_path, monkeypatch, no_workers):
    write_tree(settled, {f"many/m{n}.py": f"def f{n}(): ..." for n in range(100)})

    async def fill():
        command = sys.executable, "-m", "outrider", "index", "--json", "--root", settled
        process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        return json.loads((await process.communicate())[0])["parsed"]

    assert await asyncio.gather(fill(), fill()) == [107, 107]
    shared = await fresh_answers(settled)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "own"))
    assert shared == await fresh_answers(settled)


SOURCES = {
    "py": "# é\n\ndef {0}(): ...\ndef main():\n    '{1}'; {0}()\ndef broken(:\n",
    "ts": "// é\n\nlet {0} = () => 1;\nfunction main() {{\n    '{1}'; {0}() }}\nclass {{ (\n",
}


@pytest.mark.parametrize("suffix", SOURCES)
@pytest.mark.parametrize(
    ("encoding", "name", "string"),
    [
        ("utf-8", "合計", "😀"),
        ("utf-8-sig", "合計", "😀"),
        ("utf-16", "合計", "😀"),
        ("latin-1", "café", "àé"),
    ],
)
async def test_encodings_crlf_names_and_syntax_errors(
    workspace_of, no_workers, suffix, encoding, name, string
):
    path, source = f"購入 é/計算.{suffix}", SOURCES[suffix].format(name, string)
    with closing(
        Index(workspace_of({path: source.replace("\n", "\r\n").encode(encoding)}))
    ) as index:
        [symbol] = await index.lookup(name)
        [call] = (await index.callers(symbol)).confirmed
        assert (symbol.path, symbol.span.line, symbol.span.column) == (path, 3, 4)
        assert symbol.span.end_column == 4 + len(name.encode())
        assert (call.within.name, call.span.line, call.span.column) == ("main", 5, 12)
        assert await index.definitions(path, 5, 12) == [symbol]
        assert (await index.search(name, 1))[0].symbol == symbol


async def test_a_file_that_defeats_the_parser_is_listed_until_it_is_mended(workspace_of, root):
    tree = {"a.py": "def total(): ...", "deep.py": "x = (total" + "\n.b" * 400 + ")"}
    if sys.platform == "linux":  # only there is a worker's memory capped
        tree["greedy.ts"] = "total;" + "a<\n" * 300_000
    with closing(Index(workspace_of(tree))) as index:
        [symbol] = await index.lookup("total")
        assert (await index.callers(symbol)).skipped == list(tree)[1:]
        assert list(index.state().skipped) == list(tree)[1:]
        index.workspace.set_buffer(root / "deep.py", "from a import total\ntotal()")
        found = await index.callers(symbol)
        assert (len(found.confirmed), found.skipped) == (1, list(tree)[2:])
        assert list(index.state().skipped) == list(tree)[2:]


async def test_built_copies_come_after_the_source(workspace_of, no_workers):
    code = {
        "cart": "export class Cart { total() {} }",
        "app": "import { Cart } from './cart';\nnew Cart().total();\nunknown.total();",
    }
    tree = {
        f"{folder}/{name}.{suffix}": source
        for folder, suffix in [("dist/esm", "js"), ("dist/types", "d.ts"), ("src", "ts")]
        for name, source in code.items()
    }
    with closing(Index(workspace_of(tree))) as index:
        symbol, *_ = await index.lookup("Cart.total")
        assert symbol.path == "src/cart.ts"
        assert (await index.search("cart total", 1))[0].symbol.path == "src/cart.ts"
        assert (await index.complete("tota", 1, files=False)) == [symbol]
        assert await index.definitions("src/app.ts", 2, 11) == [symbol]
        found = await index.callers(symbol)
        assert [call.span.path for call in found.confirmed + found.possible[:1]] == [
            "src/app.ts"
        ] * 2
