from outrider.index.snapshot import Snapshot
from outrider.index.wiring import queries, sites
from tests.index.checks import store_of

TREE = """
    #- app.py
    from flask import Flask
    app = Flask("x")
    @app.get("/items")
    def show(): ...
    #- client.py
    import requests
    def load(path):
        requests.get(path)
    #- caller.py
    from client import load
    load("/items")
    #- direct.py
    import requests
    requests.get("/items")
"""


def test_senders_are_all_found_however_few_files_are_held_at_once(monkeypatch):
    monkeypatch.setattr(sites, "_FILES_AT_ONCE", 1)
    with store_of(TREE) as store:
        [wire] = queries.wiring(Snapshot(store, None), "route").wires
    assert [end.path for end in wire.having("sends")] == ["caller.py", "direct.py"]
