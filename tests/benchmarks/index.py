"""The index's speed and memory on any tree, as ratios to work that is timed in the same run.

    python3 dev.py python -m tests.benchmarks.index FOLDER [SYMBOL [COMMON]] [--only PART ...]

SYMBOL, like `Class.method`, is the one that is asked about, and COMMON one with a name that many
files hold. Those not given are picked from the tree. The folder is only read. The parts are:

    parses   multiples of parsing the source files, with targets for a tree like Django
    greps    multiples of one `grep -rw`, with targets for a tree like the Linux kernel
    queries  seconds for every query, through the command line, LSP, MCP and ACP
    tenfold  CPU and memory of indexing and of queries, on one copy and on ten (only if asked for)
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import psutil
import tree_sitter

from outrider.index.index import Index
from outrider.index.languages import language_of
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable
from tests.benchmarks import queries
from tests.benchmarks.programs import Failed, Program, code_actions, language_server, place_of
from tests.trees import write_tree

PARTS = ["parses", "greps", "queries"]
CODE_ACTIONS, SAMPLED_FILES, SAMPLED_NAMES = 200, 300, 1_000


def main(given, scratch):
    root = given.folder.resolve()
    os.environ["XDG_CACHE_HOME"] = str(full := (given.cache or scratch / "full").resolve())
    filling = Program(["index"], root, full).finish()
    rare, common, start = asyncio.run(pick(root, given.symbol, given.common))
    print(f"{root.name}, {os.cpu_count()} cores, asking about {rare.qualified} in {rare.path}")
    if "parses" in given.only:
        in_parses(root, rare, filling, full, scratch)
    if "greps" in given.only:
        in_greps(root, rare, given.question, filling, full, scratch)
    if "tenfold" in given.only:
        in_tenfold(root, [rare, common], start, given.question, scratch)
    if "queries" in given.only:
        queries.table(root, full, [rare, common], given.question, start)
    print(f"\nLoad average at the end: {psutil.getloadavg()[0]:.1f}")


def in_parses(root, symbol, filling, full, scratch):
    parse = bare_parse(root)
    cold, warm = (first_answer(root, symbol, at) for at in (scratch / "empty", full))
    print(f"\nA bare parse takes {parse:.2f} s")
    show("full index, CPU / parse", filling.cpu / parse, 2.5)
    show("first answer, empty cache / parse", cold.seconds / parse, 0.6)
    show("first answer, full cache / parse", warm.seconds / parse, 0.3)
    show("largest process, MB", max(at.megabytes for at in (filling, cold, warm)), 150)
    action = slowest_code_action(root, symbol, scratch / "other")
    show("slowest code action while indexing, ms", action * 1000)
    show("cache, MB", sum(file.stat().st_size for file in full.rglob("*")) / 1e6)


def in_greps(root, symbol, question, filling, full, scratch):
    grep = min(timed_grep(root, symbol.name) for _ in range(3))
    print(f"\nA grep takes {grep:.2f} s")
    explore = ["explore", f"{symbol.path}:{symbol.qualified}"]
    megabytes = filling.megabytes
    show("full index / grep", filling.seconds / grep, 150)
    for title, arguments, cache_folder, target in [
        ("explore, empty cache", explore, scratch / "unused", 15),
        ("explore, full cache", explore, full, 5),
        ("search, full cache", ["search", question], full, 5),
        ("ask, full cache", ["ask", question], full, 10),
        ("index again", ["index"], full, 5),
    ]:
        program = Program(arguments, root, cache_folder).finish()
        megabytes = max(megabytes, program.megabytes)
        show(f"{title} / grep", program.seconds / grep, target)
    show("largest process, MB", megabytes, 500)


def in_tenfold(root, symbols, start, question, scratch):
    rare, common, start = (f"copy0/{at.path}:{at.qualified}" for at in (*symbols, start))
    commands = {
        "full index": ["index"],
        "index again": ["index"],
        "explore, rare": ["explore", rare],
        "explore, common": ["explore", common],
        "search": ["search", question],
        "ask": ["ask", question],
        "call path": ["ask", f"how does {start} reach {rare}?"],
        "overview": ["ask", "give me an overview"],
    }
    trees = [(copies(root, count, scratch), scratch / f"cache-{count}") for count in (1, 10)]
    print(f"\n{'One copy, ten, and their ratio':32}{'CPU seconds':>21}{'largest process, MB':>24}")
    for title, arguments in commands.items():
        one, ten = (Program(arguments, *tree).finish() for tree in trees)
        slower, larger = ten.cpu / one.cpu, ten.megabytes / one.megabytes
        print(
            f"{title:32}{one.cpu:7.2f}{ten.cpu:7.2f}{slower:7.1f}"
            f"{one.megabytes:10.0f}{ten.megabytes:7.0f}{larger:7.1f}"
            + "  over 10, MISSED"
            * (max(slower, larger) > 10),
            flush=True,
        )


def show(title, figure, target=None):
    verdict = f"  target {target}{', MISSED' * (figure > target)}" if target else ""
    print(f"{title:42}{figure:8.2f}{verdict}", flush=True)


async def pick(root, rare, common):
    """The symbols that are named. Else, of some functions, one in few files and the one in most.

    The third is where call paths start: a `main`, if there is one.
    """

    def pair(snapshot):
        def named(name):
            if not (found := snapshot.lookup(name)):
                raise Failed(f"Nothing in that folder is called {name}")
            return found[0]

        if rare and common:
            return named(rare), named(common)
        paths = spread(list(filter(language_of, snapshot.workspace.paths())), SAMPLED_FILES)
        declared = (symbol for path in paths for symbol in snapshot.outline(path))
        functions = {at.name: at for at in declared if at.kind in ("function", "method")}
        names = spread([name for name in functions if name[0].isalpha()], SAMPLED_NAMES)
        if not names:
            raise Failed("That folder declares no function")
        files = {name: len(snapshot.store.holding(name, only_code=True)) for name in names}
        few, most = min(names, key=lambda name: abs(files[name] - 3)), max(names, key=files.get)
        return named(rare) if rare else functions[few], functions[most]

    def find(snapshot):
        few, most = pair(snapshot)
        return few, most, next(iter(snapshot.lookup("main")), few)

    with closing(Index(Workspace([root]))) as index:
        return await index.query(find)


def spread(items, count):
    return items[:: len(items) // count + 1]


def readable(root, is_wanted=bool):
    workspace = Workspace([root])
    for path in filter(is_wanted, workspace.paths()):
        with suppress(Unreadable):
            yield path, workspace.read(path).data


def bare_parse(root):
    @cache
    def parser_of(language):
        return tree_sitter.Parser(tree_sitter.Language(resolve_name(language.grammar)()))

    seconds = 0
    for path, source in readable(root, language_of):
        parser, started = parser_of(language_of(path)), time.thread_time()
        parser.parse(source)
        seconds += time.thread_time() - started
    return seconds


def timed_grep(root, name):
    started = time.perf_counter()
    subprocess.run(["grep", "-rwIF", "--", name, "."], cwd=root, capture_output=True, check=True)
    return time.perf_counter() - started


def copies(root, count, scratch):
    """Each copy's files end differently, since the cache would parse equal ones only once."""
    folder = scratch / f"copies-{count}"
    for path, data in readable(root):
        for number in range(count):
            write_tree(folder / f"copy{number}", {path: data + b"\n" * (number + 1)})
    return folder


def first_answer(root, symbol, cache_folder):
    """The server, with its seconds from the start to the callers, and its size after a search."""
    with language_server(root, cache_folder) as server:
        server.command("callers", **place_of(root, symbol))
        server.seconds = time.perf_counter() - server.started
        server.command("search", query=symbol.qualified)
    return server


def slowest_code_action(root, symbol, cache_folder):
    seconds = []
    with language_server(root, cache_folder) as server:
        for _ in range(CODE_ACTIONS):
            asked = time.perf_counter()
            code_actions(server, place_of(root, symbol))
            seconds.append(time.perf_counter() - asked)
            time.sleep(0.02)
    return max(seconds[1:])  # the first also waits for start-up


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("symbol", nargs="?")
    parser.add_argument("common", nargs="?")
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "tenfold"], default=PARTS)
    parser.add_argument("--question", default="how are errors reported to the user?")
    parser.add_argument(
        "--cache", type=Path, help="fill or reuse this one, which skews `full index`"
    )
    given = parser.parse_args()
    if not given.folder.is_dir():
        parser.error(f"{given.folder} is not a folder")
    with tempfile.TemporaryDirectory() as folder:
        try:
            main(given, Path(folder))
        except Failed as error:
            sys.exit(f"{error}.")
