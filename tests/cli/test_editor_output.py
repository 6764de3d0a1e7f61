import subprocess
import sys
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from outrider.cli.setup import Editor, config
from tests.model_server import Call, ModelServer

DOCS = Path(__file__).parents[2] / "docs"


def outrider(folder, *arguments):
    command = [sys.executable, "-m", "outrider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("editor", Editor)
def test_the_docs_show_the_config_that_setup_prints(editor):
    assert f"\n{config(editor)}```\n" in (DOCS / "editors.md").read_text()


def test_setup_prints_a_config_or_the_librarys_path(root):
    assert outrider(root, "setup", "helix").stdout == config(Editor.HELIX)
    assert Path(outrider(root, "setup", "emacs", "--library").stdout.strip()).is_file()


def test_vimgrep_paths_lead_from_the_current_folder(shop):
    done = outrider(shop / "shop", "search", "charge", "--limit=1", "--root=..", "--format=vimgrep")
    assert done.stdout == snapshot("checkout.py:9:5:charge (function)\n")
    assert outrider(shop, "search", "x", "--json", "--format=vimgrep").returncode == 2


def test_vimgrep_lists_only_citations_that_were_read(shop):
    def script(request):
        answer = "See shop/cart.py:8-10, shop/cart.py:8 and up.py:1."
        return answer if request.results else [Call("read", path="shop/cart.py")]

    with ModelServer(script) as model:
        flags = ["--model=openai-chat:scripted", f"--base-url={model.url}", "--format=vimgrep"]
        done = outrider(shop, "ask", "Why?", *flags)
    assert done.stdout == snapshot("shop/cart.py:8:1:def total(self):\n")
