import pytest

from tests.editor import Editors


@pytest.fixture
async def open_editor():
    editors = Editors()
    yield editors.open
    await editors.close()
