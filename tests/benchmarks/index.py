"""The index's speed and memory on any tree, as multiples of merely parsing its source files.

    python3 dev.py python -m tests.benchmarks.index FOLDER SYMBOL [--tenfold]

SYMBOL, like `Class.method`, is the one whose callers are the first answer. `--tenfold` also compares
one copy of the source files with ten. The folder is only read, and the caches are temporary.
"""

import argparse
import asyncio
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from unittest import mock

import psutil
import tree_sitter

from outrider.index.index import Index
from outrider.index.languages import language_of
from outrider.index.storage.parsers import Parsers
from outrider.workspace.files import Workspace
from tests.trees import write_tree

CODE_ACTIONS = 200


def main(root, name, scratch, *, tenfold):
    workspace = Workspace([root])
    os.environ["XDG_CACHE_HOME"] = str(full := scratch / "full")
    cpu, seconds, megabytes = full_index(root, full)
    cache = sum(file.stat().st_size for file in full.rglob("*")) / 1e6
    symbol, sources, reparsed = asyncio.run(survey(workspace, name))
    parse = bare_parse(sources)
    cold, cold_megabytes = first_answer(workspace, symbol, scratch / "empty")
    warm, warm_megabytes = first_answer(workspace, symbol, full)
    action = slowest_code_action(workspace, symbol, scratch / "other")
    print(f"{len(sources):,} source files, bare parse {parse:.2f} s, {os.cpu_count()} cores")
    show("full index, CPU / parse", cpu / parse)
    show("full index, wall clock / parse", seconds / parse)
    show("first answer, empty cache / parse", cold / parse)
    show("first answer, full cache / parse", warm / parse)
    show("slowest code action while indexing, ms", action * 1000)
    show("largest process, MB", max(megabytes, cold_megabytes, warm_megabytes))
    show("cache, MB", cache)
    show("files parsed again after an edit", reparsed)
    if tenfold:
        one, ten = (copies(sources, count, scratch) for count in (1, 10))
        show("ten copies / one, CPU", ten[0] / one[0])
        show("ten copies / one, largest process", ten[2] / one[2])
        show("ten copies, largest process, MB", ten[2])
    show("load average at the end", psutil.getloadavg()[0])


def show(title, figure):
    print(f"{title:42}{figure:8.2f}", flush=True)


async def survey(workspace, name):
    """The symbol, the files that the index parses, and how many it parses again after an edit."""
    with closing(Index(workspace)) as index:
        await index.fill()
        paths = sorted(set(filter(language_of, workspace.paths())) - index.state().skipped.keys())
        sources = {path: workspace.read(path).data for path in paths}
        if not (found := await index.lookup(name)):
            sys.exit(f"Nothing in that folder is called {name}. Name a function or a method.")
        symbol = found[0]
        await index.callers(symbol)
        workspace.set_buffer(workspace.file(symbol.path), sources[symbol.path].decode() + "\n")
        with mock.patch.object(Parsers, "submit", autospec=True, side_effect=Parsers.submit) as spy:
            await index.callers(symbol)
            await index.fill()
        return symbol, sources, spy.call_count


def bare_parse(sources):
    parsers = {
        language: tree_sitter.Parser(tree_sitter.Language(resolve_name(language.grammar)()))
        for language in set(map(language_of, sources))
    }
    work = [(parsers[language_of(path)], source) for path, source in sources.items()]
    started = time.process_time()
    for parser, source in work:
        parser.parse(source)
    return time.process_time() - started


def copies(sources, count, scratch):
    """Each copy's files end differently, since the cache would parse equal ones only once."""
    root = scratch / f"copies-{count}"
    for number in range(count):
        ending = b"\n" * (number + 1)
        write_tree(root / f"copy{number}", {path: data + ending for path, data in sources.items()})
    return full_index(root, scratch / f"cache-{count}")


def full_index(root, cache):
    """CPU seconds, seconds by the clock, and the largest process's megabytes."""
    started = time.perf_counter()
    with Program("index", root, cache).running() as program:
        program.process.communicate()
        seconds = time.perf_counter() - started
    if program.process.returncode:
        sys.exit("`outrider index` failed.")
    return sum(program.cpu.values()), seconds, program.megabytes


def first_answer(workspace, symbol, cache):
    """Seconds from starting the server to the callers, and megabytes after a search as well."""
    started = time.perf_counter()
    with serving(workspace, symbol, cache) as (server, place):
        server.request("workspace/executeCommand", command="outrider.callers", arguments=[place])
        seconds = time.perf_counter() - started
        query = {"query": symbol.qualified}
        server.request("workspace/executeCommand", command="outrider.search", arguments=[query])
    return seconds, server.megabytes


def slowest_code_action(workspace, symbol, cache):
    seconds = []
    with serving(workspace, symbol, cache) as (server, place):
        for _ in range(CODE_ACTIONS):
            asked = time.perf_counter()
            server.request(
                "textDocument/codeAction",
                textDocument={"uri": place["uri"]},
                range={"start": place["position"], "end": place["position"]},
                context={"diagnostics": []},
            )
            seconds.append(time.perf_counter() - asked)
            time.sleep(0.02)
    return max(seconds[1:])  # the first also waits for start-up


@contextmanager
def serving(workspace, symbol, cache):
    root, span = workspace.file(""), symbol.span
    with Program("serve", root, cache).running() as server:
        capabilities = {"general": {"positionEncodings": ["utf-8"]}}
        server.request("initialize", rootUri=root.as_uri(), capabilities=capabilities)
        position = {"line": span.line - 1, "character": span.column}
        yield server, {"uri": workspace.file(span.path).as_uri(), "position": position}


class Program:
    """`outrider COMMAND`. The CPU time and memory of it and its workers are sampled."""

    def __init__(self, command, root, cache):
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "outrider", command],
            cwd=root,
            env=os.environ | {"XDG_CACHE_HOME": str(cache)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.cpu, self.megabytes = {}, 0
        self._ids = itertools.count()

    @contextmanager
    def running(self):
        sampler = threading.Thread(target=self._sample)
        sampler.start()
        with self.process:
            yield self
        sampler.join()

    def request(self, method, **params):
        """A client library's own work would be timed too, so this frames messages itself."""
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        body, replies = json.dumps(message).encode(), self.process.stdout
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()
        reply = {"method": None}
        while "method" in reply:
            headers = dict(line.split(b":") for line in iter(replies.readline, b"\r\n"))
            reply = json.loads(replies.read(int(headers[b"Content-Length"])))
        if "error" in reply:
            sys.exit(f"{method} failed: {reply['error']['message']}")

    def _sample(self):
        while self.process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(self.process.pid)
                for process in (parent, *parent.children()):
                    self.cpu[process.pid] = sum(process.cpu_times()[:2])
                    self.megabytes = max(self.megabytes, process.memory_info().rss / 1e6)
            time.sleep(0.05)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("symbol")
    parser.add_argument("--tenfold", action="store_true")
    given = parser.parse_args()
    if not given.folder.is_dir():
        parser.error(f"{given.folder} is not a folder")
    with tempfile.TemporaryDirectory() as folder:
        main(given.folder.resolve(), given.symbol, Path(folder), tenfold=given.tenfold)
