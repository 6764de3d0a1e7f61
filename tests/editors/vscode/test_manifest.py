"""The extension's manifest agrees with the server, and with the manual."""

import json
import re

import msgspec
from pydantic.alias_generators import to_snake

from outrider.base.settings import Settings
from tests.editors.programs import ROOT

MANIFEST = json.loads((ROOT / "client-vscode" / "package.json").read_text())["contributes"]
SETTINGS = MANIFEST["configuration"]["properties"]
MANUAL = (ROOT / "docs" / "vscode.md").read_text(encoding="utf-8")


def test_each_setting_has_the_servers_default_and_limits():
    schema = json.loads(json.dumps(msgspec.json.schema(Settings)))
    servers = schema["$defs"]["Settings"]["properties"]
    for key in SETTINGS.keys() - {"outrider.serverPath", "outrider.pythonPath"}:
        ours, theirs = SETTINGS[key], servers[to_snake(key.removeprefix("outrider."))]
        unset = "" if ours["type"] == "string" else None
        assert ours["default"] == (unset if theirs["default"] is None else theirs["default"]), key
        when_set = theirs.get("anyOf", [theirs])[0]
        assert set(ours.get("enum", ())) == set(when_set.get("enum", ())), key
        for limit in ("minimum", "exclusiveMinimum"):
            assert ours.get(limit) == when_set.get(limit), key


def test_each_setting_that_a_failure_may_point_to_is_there():
    ours = {to_snake(key.removeprefix("outrider.")) for key in SETTINGS}
    assert set(Settings.__struct_fields__) - ours == {
        "api_key",
        "navigation",
        "trace_url",
        "trace_content",
    }


def test_no_workspace_can_give_a_setting():
    assert {setting["scope"] for setting in SETTINGS.values()} == {"machine"}


def test_a_mac_has_cmd_in_place_of_ctrl():
    for binding in MANIFEST["keybindings"]:
        assert binding.get("mac", binding["key"]) == binding["key"].replace("ctrl", "cmd")


def test_the_manual_has_each_setting_command_and_key():
    assert set(re.findall(r"`(outrider\.\w+)`", MANUAL)) == set(SETTINGS)
    table = MANUAL.partition("## Commands")[2].partition("\n## ")[0]
    _, *rows = re.findall(r"^\| (.+?) \|(.*?)\|", table, re.MULTILINE)
    titles, keys = (set(", ".join(column).split(", ")) for column in zip(*rows, strict=True))
    assert titles == {command["title"] for command in MANIFEST["commands"]}
    assert {key.strip().lower() for key in keys} - {""} == {
        binding["key"] for binding in MANIFEST["keybindings"]
    }
