from pathlib import Path

import pytest

from tests.editors.vscode.harness import VSIX, VSCode, Window
from tests.editors.vscode.story import Story
from tests.trees import SHOP, write_tree

HERE = Path(__file__).parent


@pytest.fixture(scope="package")
def vscode(tmp_path_factory):
    with VSCode(tmp_path_factory.mktemp("vscode"), [VSIX, HERE / "scripted-model"]) as running:
        yield running


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("shop"), SHOP)


@pytest.fixture(scope="module")
def served_story():
    with Story() as story:
        yield story


@pytest.fixture
def story(served_story):
    served_story.reset()
    yield served_story
    served_story.reset()  # lets go of any request that is still held


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A failure shows what the chat said."""
    try:
        return (yield)
    except Exception as error:
        for window in item.funcargs.values():
            if isinstance(window, Window):
                error.add_note(window.sidebar.locator("body").aria_snapshot(timeout=5000))
        raise
