"""The `check` helpers. `$0` is the cursor, and `^^^` in a comment marks the name above it.

They ask the index's queries directly, and extract in this process: starting a worker for each
tiny tree would take most of the suite's time. `test_index.py` covers the way there.
"""

import re
import tempfile
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from outrider.index.queries import accounting, definitions, symbols
from outrider.index.resolve.resolver import Resolver
from outrider.index.storage.store import Store
from outrider.index.storage.worker import extract
from outrider.workspace.files import Workspace
from tests.trees import parse_tree, write_tree


def check(tree):
    """The definitions of the name at the cursor are exactly the marked names."""
    files, cursor = _cursor(tree)
    marked = {
        (path, number, mark.start())
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"))
        if re.fullmatch(r"\s*(#|//)[ ^]*\^", line)
        for mark in re.finditer(r"\^+", line)
    }
    with store_of(files) as store:
        found = _definitions(store, *cursor)
    assert {(s.path, s.span.line, s.span.column) for s in found} == marked


def check_callers(tree):
    """Each call of the name at the cursor ends in a comment that gives its verdict."""
    files = parse_tree(tree)
    expected = {"confirmed": set(), "possible": set(), "excluded": set()}
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if verdict := re.search(r"(?:#|//|--) (confirmed|possible|excluded)$", line):
                expected[verdict[1]].add((path, number))
    found = ask(accounting.callers, tree)
    assert {
        "confirmed": {(r.span.path, r.span.line) for r in found.confirmed},
        "possible": {(r.span.path, r.span.line) for r in found.possible},
        "excluded": found.excluded,
    } == {**expected, "excluded": len(expected["excluded"])}


def ask(query, tree):
    """Runs a query on the declaration that the cursor leads to."""
    files, cursor = _cursor(tree)
    with store_of(files) as store:
        [symbol] = _definitions(store, *cursor)
        return query(Resolver(store), symbols.entity_of(store, symbol))


@contextmanager
def store_of(tree):
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Workspace([write_tree(Path(folder), tree)]))
        store.parsers = InProcess()
        store.sync()
        try:
            yield store
        finally:
            store.cache.close()
            store.words.close()


class InProcess:
    def call(self, task, request, *, urgent):
        done = Future()
        done.set_result(resolve_name(task)(request))
        return done

    def submit(self, language, source, *, urgent):
        parsed = Future()
        parsed.set_result(_packed(language.name, source))
        return parsed

    def close(self):
        pass


@cache
def _packed(language, source):
    return extract(language, source).pack()


def _definitions(store, path, line, column):
    return definitions.definitions(Resolver(store), store.file(path), line, column)


def _cursor(tree):
    files = parse_tree(tree) if isinstance(tree, str) else dict(tree)
    [(path, before)] = [(p, text.partition("$0")[0]) for p, text in files.items() if "$0" in text]
    files[path] = files[path].replace("$0", "")
    return files, (path, before.count("\n") + 1, len(before.rpartition("\n")[2].encode()))
