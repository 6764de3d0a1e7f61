"""Each way to install gives a program that does the main job, with no checkout in sight."""

import json
import subprocess
import zipfile

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig

from outrider import __version__
from tests.install.project import ROOT
from tests.model_server import Call, ModelServer
from tests.trees import SHOP, write_tree

pytestmark = [pytest.mark.install, pytest.mark.timeout(600)]

OTHER_LANGUAGES = """
    #- till.lua
    function ring_up(price)
      return price
    end

    function sell()
      ring_up(3)
    end
    #- stock.ts
    class Item {
      weigh() {}
    }
    export function ship(items: Array<Item>) {
      items.pop()?.weigh();
    }
"""


@pytest.fixture
def root(tmp_path):
    return write_tree(write_tree(tmp_path / "my project", SHOP), OTHER_LANGUAGES)


@pytest.fixture
def outrider(program, root):
    def output(*arguments):
        done = subprocess.run([program, *arguments], cwd=root, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        return done.stdout

    return output


def test_the_index_answers(outrider):
    assert "`shop/cart.py:8" in outrider("ask", "how is a cart's total charged?")


def test_a_model_fans_out(outrider):
    def script(request):
        if request.results:
            return "See shop/cart.py:8."
        if "agent" in request.tools:
            return [Call("agent", prompts=["totals", "prices"])]
        return [Call("read", path="shop/cart.py")]

    with ModelServer(script) as model:
        options = ["--json", "--model", "openai-chat:scripted", "--base-url", model.url]
        run = json.loads(outrider("ask", "Why?", *options))
    children = [(child["agent"], child["status"]) for child in run["children"]]
    assert children == [("explore", "completed")] * 2
    assert [(cited["path"], cited["verified"]) for cited in run["citations"]] == [
        ("shop/cart.py", True)
    ]


def test_an_outlined_language_has_its_query(outrider):
    assert "`sell` `till.lua:6`" in outrider("explore", "ring_up")


def test_a_resolved_language_has_its_prelude(outrider):
    # Only the prelude says what `pop` returns.
    assert "1 confirmed, 0 possible" in outrider("explore", "Item.weigh")


def test_an_editor_gets_its_config(outrider):
    assert "vim.lsp.enable" in outrider("setup", "neovim")


async def test_the_server_initializes(program, root):
    client = await ClientServerConfig(server_command=[str(program), "serve"]).start()
    params = types.InitializeParams(types.ClientCapabilities(), root_uri=root.as_uri())
    try:
        result = await client.initialize_session(params)
        assert "outrider.ask" in result.capabilities.execute_command_provider.commands
        await client.shutdown_session()
    finally:
        await client.stop()


@pytest.mark.xdist_group("wheel")
def test_the_wheel_holds_the_package_its_personas_and_nothing_else(wheel):
    listing = ["git", "ls-files", "-co", "--exclude-standard", "server"]
    sources = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    code = {path.removeprefix("server/") for path in sources}
    personas = {f"outrider_personas/{file.name}" for file in (ROOT / "agents").glob("*.md")}
    about = ["METADATA", "RECORD", "WHEEL", "entry_points.txt", "licenses/LICENSE"]
    metadata = {f"outrider-{__version__}.dist-info/{name}" for name in about}
    with zipfile.ZipFile(wheel) as archive:
        assert set(archive.namelist()) == code | personas | metadata
