import asyncio

import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.service.reverting import revert
from outrider.workspace.user import Unconfirmed
from tests.agent.test_acting import EDIT, READ, act, steps
from tests.model_server import Call
from tests.scripted import Person, scripted
from tests.trees import write_tree

AGAIN = Call("edit", path="shop/cart.py", old=", 1)", new=", 2)\n        # more")
CREATE = Call("edit", path="new.py", old="", new="x = 1\n")


async def reverted(session):
    return await revert(session.service.workspace, Person(), "last", None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_every_byte_comes_back_and_the_model_is_told(shop, encoding):
    cart = shop / "shop/cart.py"
    cart.write_bytes(before := cart.read_text().replace("\n", "\r\n", 9).encode(encoding))
    async with scripted(shop, steps(READ, EDIT, AGAIN, CREATE), Person(), mode="edit") as session:
        run = await session.ask("Go", agent="build")
        assert run.wire()["revertible"]
        assert "undo" not in run.wire()
        for _ in range(2):
            assert (await reverted(session)).message == "Reverted shop/cart.py, new.py."
            assert (cart.read_bytes(), (shop / "new.py").exists()) == (before, False)
        assert not session.service.archive.runs("last")[0].revertible
        await session.ask("And now?", conversation="last", agent="guide")
    assert "has reverted the edits to shop/cart.py, new.py" in session.main[-1].raw


@pytest.mark.parametrize(
    ("meanwhile", "reason"),
    [
        (lambda file, _: file.write_text(file.read_text() + "# mine\n"), "something else has"),
        (lambda file, _: file.unlink(), "moved or deleted"),
        (lambda file, workspace: workspace.set_buffer(file, "# typing\n"), "unsaved changes"),
    ],
)
async def test_a_file_that_has_changed_since_is_left_alone(shop, meanwhile, reason):
    session = await act(shop, steps(READ, EDIT, CREATE), Person(), mode="edit")
    meanwhile(cart := shop / "shop/cart.py", session.service.workspace)
    before = cart.exists() and cart.read_bytes()
    result = await reverted(session)
    assert (result.reverted, [at.path for at in result.refused]) == (["new.py"], ["shop/cart.py"])
    assert reason in result.message
    assert (cart.exists() and cart.read_bytes()) == before


async def test_folders_that_edits_made_go_unless_they_hold_something(shop):
    (shop / "old").mkdir()
    paths = ["old/a/b/one.py", "old/a/two.py", "used/three.py"]
    script = steps(*(Call("edit", path=path, old="", new="x = 1\n") for path in paths))
    session = await act(shop, script, Person(), mode="edit")
    write_tree(shop, {"used/mine.py": ""})
    assert (await reverted(session)).reverted == paths
    assert [*(shop / "old").iterdir(), *(shop / "used").iterdir()] == [shop / "used/mine.py"]


async def test_a_change_between_two_edits_is_not_lost(shop):
    def add_a_line():
        write_tree(shop, {"shop/cart.py": (shop / "shop/cart.py").read_text() + "# mine\n"})
        return "Apply"

    script = steps(READ, EDIT, CREATE, READ, AGAIN)
    session = await act(shop, script, Person("Apply", add_a_line, "Apply"))
    assert (await reverted(session)).message == snapshot(
        "Reverted new.py. Left shop/cart.py as it is: something else has changed it."
    )
    assert "# mine" in (shop / "shop/cart.py").read_text()


@pytest.mark.parametrize("written", [False, True])
async def test_a_crash_at_either_side_of_a_write_keeps_the_record(shop, monkeypatch, written):
    before, stuck, gone = (shop / "shop/cart.py").read_text(), asyncio.Event(), asyncio.Event()

    class Crashing(Person):
        async def write(self, workspace, rewrite):
            if written or "# more" not in rewrite.after:
                await super().write(workspace, rewrite)
            if "# more" in rewrite.after:
                stuck.set()
                await gone.wait()

    async with scripted(shop, steps(READ, EDIT, AGAIN), Crashing(), mode="edit") as session:
        asking = asyncio.create_task(session.ask("Go", agent="build"))
        await stuck.wait()
        with pytest.raises(OutriderError, match="still answering"):
            await reverted(session)
        monkeypatch.setattr("outrider.service.store._is_alive", lambda owner: False)
        (run,) = session.service.archive.runs("last")
        assert (run.status, run.edited) == ("failed", ["shop/cart.py"])
        assert (await reverted(session)).reverted == ["shop/cart.py"]
        assert (shop / "shop/cart.py").read_text() == before
        gone.set()
        await asking


async def test_an_edit_that_the_editor_never_confirmed_can_be_reverted(shop):
    class Silent(Person):
        async def write(self, workspace, rewrite):
            await super().write(workspace, rewrite)
            raise Unconfirmed("The editor did not say.")

    session = await act(shop, steps(CREATE), Silent(), mode="edit")
    assert (await reverted(session)).reverted == ["new.py"]
    assert not (shop / "new.py").exists()


async def test_a_refused_edit_leaves_nothing_to_revert(shop):
    session = await act(shop, steps(READ, EDIT), Person("Reject"))
    with pytest.raises(OutriderError, match="edited no file"):
        await reverted(session)
