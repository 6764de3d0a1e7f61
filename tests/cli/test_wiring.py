import json

import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.cli import wiring
from outrider.cli.commands import Options
from tests.trees import write_tree

APP = """
    #- app.py
    import tornado.web
    from flask import Flask
    app = Flask(__name__)
    @app.post("/items/<int:id>")
    @login_required
    def update(id): ...
    #- notes.yml
    probe: "/items/7"
"""


async def test_lists_wires_and_what_may_be_missing(tmp_path, capsys):
    root = write_tree(tmp_path, APP)
    await wiring.show("route", "POST /items/42", Options(root, False, {}))
    assert tuple(capsys.readouterr()) == snapshot(
        (
            """\
POST /items/{id} (update)
  handles  app.py:6 update
  declares app.py:4 update
  sends    notes.yml:1 (possible)
  guards   login_required
""",
            "Routes may be missing. No rule knows the framework that is imported at app.py:1.\n",
        )
    )
    await wiring.show("routes", "", Options(root, True, {}))
    assert json.loads(capsys.readouterr().out) == snapshot(
        [
            {
                "kind": "route",
                "name": "POST /items/{id}",
                "ends": [
                    {
                        "role": "handles",
                        "path": "app.py",
                        "line": 6,
                        "symbol": "update",
                        "confirmed": True,
                    },
                    {
                        "role": "declares",
                        "path": "app.py",
                        "line": 4,
                        "symbol": "update",
                        "confirmed": True,
                    },
                ],
                "aliases": ["update"],
                "guards": ["login_required"],
            }
        ]
    )


async def test_says_when_no_framework_is_known(tmp_path, capsys):
    await wiring.show("route", "/x", Options(write_tree(tmp_path, {"a.txt": ""}), False, {}))
    assert tuple(capsys.readouterr()) == snapshot(
        (
            "",
            """\
No route matches /x.
No framework was found whose routes are known, so some may be missing.
""",
        )
    )


async def test_refuses_an_unknown_kind(tmp_path):
    with pytest.raises(OutriderError, match=r"no kind 'url'\. Use one of route, event, job"):
        await wiring.show("url", "", Options(tmp_path, False, {}))
