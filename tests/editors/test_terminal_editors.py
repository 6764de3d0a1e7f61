"""Neovim, Helix and Emacs with the printed config, beside Ruff's server, on a scripted model."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.editors.terminal import terminal
from tests.editors.users import Emacs, Helix, Neovim
from tests.model_server import Call, Hang, ModelServer
from tests.scripted import is_main
from tests.trees import git

pytestmark = [pytest.mark.editor, pytest.mark.timeout(180)]


BUILDING = [
    Call("read", path="shop/cart.py"),
    Call("edit", path="shop/cart.py", old="sum(self.prices)", new="round(sum(self.prices))"),
    Call("edit", path="shop/cart.py", old="round(", new="abs("),
    Call("edit", path="shop/tax/rate.py", old="", new="RATE = 2\n"),
    Call("read", path="shop/checkout.py"),
    Call("edit", path="shop/checkout.py", old="charge(cart", new="pay(cart"),
    Call("shell", command="grep -c 'abs(' shop/cart.py", outside_sandbox=True),
]


def script(request):
    if "edit" in request.tools:
        return BUILDING[len(request.results) :][:1] or "Built."
    if "guided tour" in request.prompt:
        return "Start at {}.".format(re.search(r'", at (\S+)\. ', request.prompt)[1])
    if "round it" in request.prompt:
        return "Wrap the sum."
    if not is_main(request):
        if not request.results:
            return [Call("read", path="shop/cart.py"), Call("read", path="shop/checkout.py")]
        return (
            Hang()
            if request.prompt.startswith("slow")
            else "At shop/cart.py:8 and shop/checkout.py:6."
        )
    if "and then" in request.prompt:
        return "Remembered." if "Summed at" in request.raw else "Forgotten."
    if "in dollars" in request.prompt:
        return "Any unit." if "return sum(self.prices)" in request.prompt else "Unseen."
    if "Explain" in request.prompt:
        return (
            "It adds." if "return sum(self.prices)" in request.prompt else "Nothing was attached."
        )
    if request.results:
        return "Summed at shop/cart.py:8.\n\nCharged at\nshop/checkout.py:6."
    return [Call("agent", prompts=["slow search", "quick search"])]


@pytest.fixture(params=[Neovim, Helix, Emacs])
def user(request, shop, private_home, monkeypatch):
    kind = request.param
    with (shop / "shop/cart.py").open("a") as cart:
        cart.write("\n\nRATES=[1,2]\n")
    git(shop, "init")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(private_home))
    config = subprocess.check_output(["outrider", "setup", kind.__name__.lower()], text=True)
    with ModelServer(script) as model:
        monkeypatch.setenv("OUTRIDER_MODEL", "openai-chat:scripted")
        monkeypatch.setenv("OUTRIDER_BASE_URL", model.url)
        with terminal(
            shop, *kind.command(config, private_home / "config"), "shop/cart.py"
        ) as screen:
            yield kind(screen)


def test_a_whole_visit(user):
    see, press = user.screen.see, user.screen.type
    see("RATES=")
    see(r"RATES = \[1, 2\]", pressing=user.format)
    user.wait_for_outrider()

    press(user.ask.format("how is it paid?"))
    see(r"1/2 done · slow search: ")
    user.act("Stop child 1")
    see("# how is it paid")
    see("Summed at")

    press(user.type_below.format("and then?"))
    see(r"and then\?")
    user.act("Follow up:")
    see("Remembered")

    press(user.open_cart + user.select_total)
    user.act("Ask about this selection")
    see("It adds")

    if not isinstance(user, Helix):  # its commands cannot pass a selection on
        press(user.open_cart + user.select_total + user.ask.format("in dollars?"))
        see("Any unit")

    press(user.open_cart + user.to_total)
    user.act("Explore this symbol")
    see(r"# Explore Cart\.total")
    press(user.to_text.format("checkout.py:6") + user.follow)
    see(user.at_line_6)

    press(user.back + user.list_citations)
    see(user.listed)
    press(user.dismiss + user.open_cart + user.ask.format("why is it slow?"))
    see(r"1/2 done · slow search: ")
    user.act("Stop: why")
    see(r"Cancelled\.")


def test_a_plan_is_accepted_and_its_edits_are_saved_undone_and_reverted(user, shop):
    see, press, cart = user.screen.see, user.screen.type, shop / "shop/cart.py"
    before = cart.read_text()
    see("RATES=")
    user.wait_for_outrider()
    press(user.ask.format("/plan round it"))
    see("Wrap the sum", pressing=user.close_menu)  # one that was asked for twice may open late
    user.act("Accept the plan")
    for added, title in [("round", "Edit"), ("abs", "Edit"), ("RATE", "Create"), ("pay", "Edit")]:
        see(rf"\+ *(return )?{added}")
        user.choose("Apply", title)
    see("Run a command")
    user.choose("Run", "Run a command")
    see("Built")
    see("exit status 0")
    assert "        return abs(sum(self.prices))\n" in cart.read_text()
    assert "pay(cart" in (shop / "shop/checkout.py").read_text()
    assert (shop / "shop/tax/rate.py").read_text() == "RATE = 2\n"

    user.act("Revert this run")
    see("Reverted shop/cart.py, shop/tax/rate.py, shop/checkout.py")
    assert cart.read_text() == before
    assert not (shop / "shop/tax/rate.py").exists()
    press(user.open_cart)
    see(r"return sum")
    press(user.undo)
    see(r"return abs\(sum")


def test_a_tour_is_taken_from_the_readme_followed_and_refreshed(user, shop):
    see, press = user.screen.see, user.screen.type
    (shop / "README.md").write_text("# Shop\n\nIt sells things to people.\n")
    see("RATES=")
    user.wait_for_outrider()
    press(user.open_readme)
    see("It sells things")
    user.act("Take a tour")
    see("# Tour of this project")

    press(user.to_text.format("README.md:3") + user.follow)
    see(user.at_readme_3)
    press(user.back)
    see("# Tour of this project")
    (shop / "README.md").write_text("# Shop\n\nIt sells things\nto everybody.\n")
    user.act("Refresh this tour")
    see(r"Start at \[`README.md:3-4")
