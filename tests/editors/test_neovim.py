import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.editors.programs import installed
from tests.trees import git

HERE = Path(__file__).parent


@pytest.mark.editor
def test_the_documented_config_explores_and_follows_a_citation(shop, tmp_path):
    git(shop, "init")
    config = tmp_path / "init.lua"
    config.write_text(
        re.search(
            r"```lua\n(.*?)```", (HERE.parents[1] / "docs/editors.md").read_text(), re.DOTALL
        )[1]
    )
    command = [installed("bin/nvim"), "--headless", "-n", "-u", config, "-l", HERE / "neovim.lua"]
    done = subprocess.run(
        command, cwd=shop, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    bars = seen.pop("bars")
    assert bars["Child 1: Definition"] == bars["Child 2: Callers"] == "end"
    assert seen == {
        "actions": ["Explore this symbol"],
        "report": "# Explore Cart.total",
        "landed": "shop/checkout.py:6",
        "answer": "# how is a cart charged?",
        "servers": 1,
    }
