import pytest

from outrider.index.wiring import catalogue, queries, write_catalogue
from outrider.index.wiring.model import KINDS
from tests.index.wiring.checks import snapshot_of

WORKFLOW = ".github/workflows/ci.yml"


def test_the_catalogue_leads_to_every_framework_and_has_its_signs():
    every = write_catalogue.every_framework()
    written = [write_catalogue.entry_of(*pair) for pair in every.items()]
    assert catalogue.entries() == written, f"Run python -m {write_catalogue.__name__}"
    assert list(map(catalogue.load, written)) == list(every)


@pytest.mark.parametrize(
    "library",
    [
        {"a.py": "import requests\nrequests.get('/a')", WORKFLOW: "on: push"},
        {"a.py": "# A quart from the flask.\nfrom bottles import bottle"},
        {"a.py": f"# flask\nimport {', '.join('a' * 200)}"},
        {"a.go": "package a\n// See http://a.net\nfunc A() {}"},
        {"a.js": "// No express warranty.\nconst expression = 1"},
        {"A.java": "import javax.swing.*; // ws, rs\nclass A {}"},
        {"a.rs": 'const URL: &str = "https://github.com/tokio-rs/axum";'},
        {"a.js": "const symbols = ['\\\\bull']"},
        {"a.js": "fetch('/a')", "a.html": "<a href='/a'>"},
    ],
)
def test_no_rules_are_loaded_and_no_file_is_parsed_for_a_library(library, monkeypatch):
    monkeypatch.delattr(catalogue, "load")
    with snapshot_of(library) as snapshot:
        assert [queries.wiring(snapshot, kind).wires for kind in KINDS] == [[]] * len(KINDS)
        assert snapshot.store.state.parsed == 0


@pytest.mark.parametrize(
    "line",
    ["import os, bottle as b", "try: from bottle import run", "import os, \\\n  bottle.ext"],
)
def test_any_form_of_import_is_a_sign(line):
    with snapshot_of({"a.py": line}) as snapshot:
        assert "bottle" in {one.name for one in catalogue.signed(snapshot.store)}


def test_a_workflow_counts_if_it_has_a_schedule():
    with snapshot_of({WORKFLOW: "on:\n  schedule:\n    - cron: '0 3 * * *'"}) as snapshot:
        assert [wire.name for wire in queries.wires(snapshot, "job")] == ["ci"]


def test_c_is_parsed_for_sql_only_where_a_string_may_hold_some():
    tree = {
        "a.c": 'void a(void) { run("INSERT INTO votes VALUES (1)"); }',
        "b.c": "/* select one from these */\nint select = 1;",
    }
    with snapshot_of(tree) as snapshot:
        assert [wire.name for wire in queries.wires(snapshot, "table")] == ["votes"]
        assert snapshot.store.state.parsed == 1
