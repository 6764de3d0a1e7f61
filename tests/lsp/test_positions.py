import os
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from outrider.base import uris
from tests.trees import SHOP, write_tree


@pytest.mark.parametrize(
    ("uri", "name"),
    [
        ("file:///c%3A/My%20Shop/caf%C3%A9.py", r"c:\My Shop\café.py"),
        ("file:///C:/My%20Shop/café.py", r"C:\My Shop\café.py"),
        ("file:///C%3a%5Cshop%5Ca%23.py", r"C:\shop\a#.py"),
        ("file://localhost/C:/a.py", r"C:\a.py"),
        ("file://box/code/a.py", r"\\box\code\a.py"),
        ("file://wsl.localhost/Ubuntu/home/a.py", r"\\wsl.localhost\Ubuntu\home\a.py"),
    ],
)
def test_uris_as_editors_write_them_on_windows(monkeypatch, uri, name):
    monkeypatch.setattr(uris, "Path", PureWindowsPath)
    assert str(uris.file_of(uri)) == name


@pytest.mark.parametrize("uri", ["file:a.py", "file:///c%3A/a.py", "file:///a%00", "untitled:/a"])
def test_no_uri_leads_from_the_current_folder(monkeypatch, uri):
    monkeypatch.setattr(uris, "Path", PurePosixPath)
    assert uris.file_of(uri) is None


async def test_places_come_back_under_the_folder_as_the_editor_spells_it(open_editor, tmp_path):
    """On macOS /tmp is a link, and on Windows a mapped drive leads to a share."""
    shop = write_tree(tmp_path / "réal 店 100%", SHOP)
    (shop / "shop/checkout.py").rename(shop / "shop/check öut #1.py")
    opened = shop.with_name(shop.name.upper()) if os.name == "nt" else tmp_path / "My Cödé"
    if not opened.exists():
        opened.symlink_to(shop)
    editor = await open_editor(opened)
    editor.open("shop/cart.py", "class Cart:\n    def total(self): ...\n")
    place = {"uri": editor.uri("shop/cart.py"), "position": {"line": 1, "character": 9}}
    found = await editor.command("callers", place)
    assert [at["uri"] for at in found["confirmed"]] == [editor.uri("shop/check öut #1.py")]
    run = await editor.command("exploreSymbol", {**place, "wait": True})
    assert "shop/check öut #1.py" in {at["path"] for at in run["citations"] if at["verified"]}
