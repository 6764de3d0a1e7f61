import os

from outrider.index.snapshot import Snapshot
from outrider.index.storage.store import Store
from outrider.index.wiring import queries, survey
from outrider.workspace.files import Workspace
from tests.index.checks import InProcess
from tests.index.wiring.checks import snapshot_of

APP = 'from flask import Flask\napp = Flask("x")\n@app.get("%s")\ndef show(): ...\n'


def routes(root):
    """As a new process finds them."""
    store = Store(Workspace([root]))
    store.parsers = InProcess()
    store.sync()
    try:
        return queries.wires(Snapshot(store, None), "route")
    finally:
        store.cache.close()
        store.words.close()


def test_keeps_wires_in_the_cache_until_a_file_changes(tmp_path, monkeypatch):
    root, surveys, real = tmp_path / "app", [], survey.survey
    monkeypatch.setattr(survey, "survey", lambda *given: surveys.append(1) or real(*given))
    root.mkdir()
    for age, path in enumerate(("/a", "/b")):
        (root / "app.py").write_text(APP % path)
        os.utime(root / "app.py", (age, age))
        [first], [again] = routes(root), routes(root)
        assert (first.name, again, len(surveys)) == (f"GET {path}", first, age + 1)


def test_parses_nothing_where_no_framework_is_named():
    with snapshot_of({"a.py": "cache.get('/x')", "b.go": "package b"}) as snapshot:
        assert queries.wires(snapshot, "route") == []
        assert snapshot.store.state.parsed == 0


def test_gives_the_ends_of_a_symbol():
    with snapshot_of({"app.py": APP % "/a"}) as snapshot:
        [show] = snapshot.lookup("show")
        found = [(wire.name, end.role) for wire, end in queries.ends_in(snapshot, show)]
    assert found == [("GET /a", "handles"), ("GET /a", "declares")]


def test_a_route_that_fits_by_its_unknown_prefix_is_a_guess_and_the_fullest_leads():
    tree = """
        #- a.js
        import { Router } from "express";
        Router().get("/notes", (req, res) => {});
        Router().get("/v1/notes", (req, res) => {});
    """
    with snapshot_of(tree) as snapshot:
        guessed = queries.wires(snapshot, "route", "GET /api/v1/notes")
        named = queries.wires(snapshot, "route", "GET …/v1/notes")[0]
    assert [wire.name for wire in guessed] == ["GET …/v1/notes", "GET …/notes"]
    assert not any(end.confirmed for wire in guessed for end in wire.ends)
    assert all(end.confirmed for end in named.ends)
