import pytest

from outrider.base.requests import Request
from outrider.workspace.files import Workspace
from outrider.workspace.matching import glob
from outrider.workspace.text import Unreadable
from tests.scripted import scripted
from tests.trees import write_tree

SITE = "lib/python3.12/site-packages"
LIBRARY = {
    "pyvenv.cfg": "",
    f"{SITE}/web/__init__.py": "from .client import Client\n",
    f"{SITE}/web/client.py": "class Client:\n    def get(self): ...\n",
    f"{SITE}/web/.env": "hunter2",
    f"{SITE}/web-1.2.dist-info/METADATA": "Name: web\nVersion: 1.2\n",
    f"{SITE}/web-1.2.dist-info/RECORD": "web/client.py,,\n",
}
APP = {".gitignore": ".venv\nnode_modules", "app.py": "import web\n\nweb.Client().get()\n"}


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)


async def explore(root, symbol, **settings):
    async with scripted(root, None, **settings) as session:
        return await session.ended(
            session.service.run(Request(kind="symbol", prompts=[symbol]), session.events.append)
        )


@pytest.mark.parametrize("place", ["project/.venv", "active"])
async def test_an_import_leads_into_an_environment_only_when_the_user_opts_in(
    root, place, monkeypatch
):
    write_tree(root.parent / place, LIBRARY)
    monkeypatch.setenv("VIRTUAL_ENV", str(root.parent / "active"))
    write_tree(root, APP)
    assert (await explore(root, "web.Client.get")).status == "failed"
    answer = (await explore(root, "web.Client.get", dependencies=True)).answer
    assert f"{SITE}/web/client.py:2` (in web 1.2)" in answer
    assert "`app.py:3`" in answer


async def test_an_import_leads_through_a_link_in_node_modules(root):
    store = "node_modules/.pnpm/web@2/node_modules/@acme/web"
    write_tree(
        root / store,
        {
            "package.json": '{"name": "@acme/web", "version": "2.0.1", "main": "main.js"}',
            "main.js": "export function get() {}\n",
        },
    )
    write_tree(
        root,
        {"app.ts": "import { get } from '@acme/web';\nget();\n", "node_modules/@acme/.keep": ""},
    )
    (root / "node_modules/@acme/web").symlink_to(root / store)
    answer = (await explore(root, "get", dependencies=True)).answer
    assert f"`{store}/main.js:1` (in @acme/web 2.0.1)" in answer


def test_the_opt_in_opens_nothing_else(root):
    write_tree(root / ".venv", LIBRARY)
    write_tree(
        root,
        APP | {".outriderignore": "__init__.py", "evil/pyvenv.cfg": "", "evil/lib/python3/x": ""},
    )
    outside = write_tree(root.parent / "site-packages", {"private.py": "hunter2"})
    (root / "evil/lib/python3/site-packages").symlink_to(outside)
    (root / ".venv" / SITE / "web/link.py").symlink_to(outside / "private.py")
    workspace = Workspace([root], dependencies=True)
    assert glob(workspace, f".venv/{SITE}/web") == [f".venv/{SITE}/web/client.py"]
    assert glob(workspace, "*.py") == ["app.py"]
    for name in [
        str(outside / "private.py"),
        "evil/lib/python3/site-packages/private.py",
        f".venv/{SITE}/web/link.py",
        f".venv/{SITE}/web/.env",
        ".venv/pyvenv.cfg",
    ]:
        with pytest.raises(Unreadable):
            workspace.read(workspace.find(name))
    with pytest.raises(Unreadable):
        workspace.read(f".venv/{SITE}/../../../../../site-packages/private.py")
