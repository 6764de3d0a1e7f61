from pathlib import Path

import pytest

from outrider.index.snapshot import Snapshot
from outrider.index.wiring import catalogue, ends, links, queries, survey
from tests.index.checks import store_of
from tests.index.wiring.checks import snapshot_of

TREE = """
    #- app.py
    from flask import Flask
    from urls import ITEMS
    app = Flask("x")
    @app.get(ITEMS)
    def show(): ...
    @app.get("/users")
    def users(): ...
    def helper(): ...
    #- urls.py
    ITEMS = "/items"
    #- client.py
    import requests
    def load(path):
        requests.get(path)
    #- caller.py
    from client import load
    load("/items")
    #- other.py
    def idle(): ...
    #- templates/page.html
    <a href="/items">Items</a>
"""


def routes_after(store, path, content):
    store.workspace.set_buffer(store.workspace.file(path), content)
    store.sync()
    return queries.wiring(Snapshot(store, None), "route")


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("urls.py", "ITEMS = '/goods'"),
        ("caller.py", "from client import load\nload('/users')"),
        ("other.py", "from client import load\nload('/users')"),
        ("other.py", "import requests\nrequests.post('/lost')"),
        ("client.py", "def load(path): ..."),
        ("templates/page.html", "<a href='/users'>Users</a>"),
        ("templates/new.html", "<a href='/users'>Users</a>"),
    ],
)
def test_wires_after_an_edit_equal_those_found_afresh(path, content):
    with store_of(TREE) as store:
        before = queries.wiring(Snapshot(store, None), "route")
        after = routes_after(store, path, content)
        store.recall.clear()
        store.searches.clear()
        assert before != after == queries.wiring(Snapshot(store, None), "route")


def test_an_edit_that_touches_no_wire_follows_no_site_again(monkeypatch):
    with store_of(TREE) as store:
        before = queries.wiring(Snapshot(store, None), "route")
        monkeypatch.delattr(ends, "variants")
        monkeypatch.delattr("outrider.index.wiring.routes.Routers")
        assert routes_after(store, "other.py", "def busy(): ...") == before


def test_callers_of_what_handles_nothing_need_no_senders(monkeypatch):
    monkeypatch.delattr(survey, "senders_added")
    with snapshot_of(TREE) as snapshot:
        [helper] = snapshot.lookup("helper")
        assert (links.callers(snapshot, helper), links.guarded_by(snapshot, helper)) == ([], [])


def test_the_wires_of_another_language_are_not_surveyed_for_a_symbol():
    tree = {
        "a.php": "<?php function helper() {}",
        "b.js": "import E from 'events'; const e = new E(); e.on('saved', f); e.emit('saved')",
    }
    with snapshot_of(tree) as snapshot:
        [helper] = snapshot.lookup("helper")
        assert links.handled_by(snapshot, helper) == links.sent_by(snapshot, helper) == []
        assert ("wiring", "event") not in snapshot.store.searches
        assert queries.wiring(snapshot, "event").wires
        assert ("wiring", "event") in snapshot.store.searches


def test_rules_read_files_only_through_the_store():
    """Else an edit to such a file would leave the wires as they were."""
    sources = Path(survey.__file__).parent.rglob("*.py")
    assert [at.name for at in sources if "workspace.read" in at.read_text("utf-8")] == []


def test_sifting_the_paths_of_a_large_tree_loses_no_framework(monkeypatch):
    tree = "".join(
        f"#- {path}\n@daily a\n"
        for path in ("é/é.cron", "db/A.SQL", "config/routes.rb", "a.cs", "a.ts")
    )
    with store_of(tree) as store:
        whole = catalogue.in_use(store)
        store.searches.clear()
        monkeypatch.setattr(catalogue, "_FEW_PATHS", 0)
        assert catalogue.in_use(store) == whole
        assert {"cron", "SQL", "Rails"} <= {one.name for one in whole}


def test_a_huge_tree_is_asked_for_a_setting_only_where_one_is_read(monkeypatch):
    monkeypatch.setattr(queries, "HUGE_TREE", 0)
    with snapshot_of({"a.py": "import os\nos.getenv('DEBUG')", "b.py": "# OOM"}) as snapshot:
        assert queries.kinds_worth_asking(snapshot, "DEBUG") == ("route", "event", "job", "setting")
        assert queries.kinds_worth_asking(snapshot, "OOM") == ("route", "event", "job")


def test_c_pays_for_tables_only_where_it_has_sql():
    source = (
        'void a(void) { /* select one */ }\nvoid b(void) { run("INSERT INTO votes VALUES (1)"); }'
    )
    with snapshot_of({"a.c": source}) as snapshot:
        plain, writer = snapshot.outline("a.c")
        assert links.used_in(snapshot, plain) == []
        assert ("wiring", "table") not in snapshot.store.searches
        assert [wire.name for wire, _ in links.used_in(snapshot, writer)] == ["votes"]


def test_a_framework_that_only_tests_import_is_not_looked_for_in_other_code():
    tree = {
        "tests/test_app.py": "from flask import Flask\napp = Flask('x')",
        "cart.py": "def total(prices):  # not in flask\n    return prices.get('/a')",
    }
    with snapshot_of(tree) as snapshot:
        assert queries.wires(snapshot, "route") == []
        assert snapshot.store.state.parsed == 0


def test_a_file_bears_only_on_the_kinds_of_wire_that_its_language_has():
    tree = {"app.py": "from flask import Flask", "page.js": "bus.emit('saved')", "notes.txt": ""}
    with snapshot_of(tree) as snapshot:
        kinds = [links.running_in(snapshot, [path]) for path in tree]
        assert kinds == [["route"], ["event"], ["route", "event"]]
