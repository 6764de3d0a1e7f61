"""Planning, changing, running and reviewing, each with the user's approval."""

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.story import answer, button, child, expect_children, last_turn
from tests.model_server import Call, ModelServer
from tests.trees import SHOP, git, write_tree

pytestmark = [pytest.mark.editor, pytest.mark.timeout(300)]

OLD, NEW = "return sum(self.prices)", "return round(sum(self.prices), 2)"
TEST = """
    #- test_cart.py
    import unittest

    from shop.cart import Cart


    class Total(unittest.TestCase):
        def test_is_in_cents(self):
            cart = Cart()
            cart.prices = [0.1, 0.2]
            self.assertEqual(cart.total(), 0.3)
    #- .gitignore
    version.txt
    #- version.txt
    1.2.3
"""
FINDING = "Floats round half to even, so 2.675 is charged as 2.67."
MARKUP = "Round <b>up</b> or [down](command:workbench.action.closeWindow)?"

READ = Call("read", path="shop/cart.py")
EDIT = Call("edit", path="shop/cart.py", old=OLD, new=NEW)
UNITTEST = "python3 -B -m unittest test_cart"
RUN = Call("shell", command=UNITTEST)
RUN_OUTSIDE = Call("shell", command=UNITTEST, outside_sandbox=True)
NOTES = Call("edit", path="NOTES.md", old="", new="Totals are in cents.\n" * 40)
WORKER = Call("agent", prompts=["Run the cart's test"], subagent_type="worker")


def todo(*statuses):
    steps = ["See the test fail", "Round the total", "See the test pass"]
    items = [{"text": step, "status": at} for step, at in zip(steps, statuses, strict=True)]
    return Call("todo", items=items)


# For each prompt, a reply for each round. After those, the model repeats its last tool result.
SCRIPT = {
    "Why is the total off?": [[Call("agent", prompts=["Find the sum"])]],
    "Find the sum": [[READ], "Floats are summed at `shop/cart.py:10`."],
    "Plan a fix": [[READ], "1. Round the sum at `shop/cart.py:10`.\n2. Run the test."],
    "Carry out the plan.": [
        [todo("doing", "pending", "pending"), WORKER],
        [todo("done", "doing", "pending"), READ],
        [EDIT],
        [todo("done", "done", "doing"), WORKER],
        [todo("done", "done", "done")],
        "The total is rounded at `shop/cart.py:10`.",
    ],
    "Run the cart's test": [[RUN]],
    "Review the change": [
        [Call("diff"), READ],
        [Call("finding", path="shop/cart.py", line=10, message=FINDING)],
        "One risk, at `shop/cart.py:10`.",
    ],
    "Round it": [[READ], [EDIT]],
    "Ask me": [[Call("ask", question=MARKUP, options=["Up", "Down"])]],
    "Say hello": [[Call("shell", command="echo hello" + "\ntrue" * 60)]],
    "Fix it": [[READ], [RUN], [EDIT], [RUN], [NOTES], "Fixed."],
    "Fix it outside": [[READ], [RUN_OUTSIDE], [EDIT], [RUN_OUTSIDE], [NOTES], "Fixed."],
    "Wait": [[Call("shell", command="tail -n 1 shop/cart.py; sleep 600")]],
    "Which version?": [[Call("shell", command="cat version.txt")]],
    "Remove it": [[Call("shell", command="rm test_cart.py")]],
}


def reply(request):
    # A prompt may open with a reminder of earlier ones.
    rounds = SCRIPT[max(SCRIPT, key=lambda said: (request.prompt.rfind(said), len(said)))]
    if request.round >= len(rounds):
        return request.results[-1]
    given = rounds[request.round]
    # Each call needs an id of its own.
    return given if isinstance(given, str) else [Call(at.name, **at.arguments) for at in given]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = write_tree(write_tree(tmp_path_factory.mktemp("shop"), SHOP), TEST)
    git(root, "init")
    git(root, "add", "shop", "test_cart.py")
    git(root, "commit", "-m", "Start")
    return root


@pytest.fixture(scope="module")
def model():
    with ModelServer(reply) as model:
        yield model


@pytest.fixture(scope="module")
def shared_window(vscode, project, model):
    settings = {
        "outrider.model": "openai-chat:scripted",
        "outrider.baseUrl": model.url,
        "outrider.deny": ["shell(rm)", "edit(*.lock)"],
    }
    with vscode.open(project, settings) as window:
        yield window


@pytest.fixture
def window(shared_window, model):
    model.requests.clear()
    shared_window.new_chat()
    expect(persona(shared_window)).to_have_value("guide")
    return shared_window


def persona(window):
    return window.sidebar.get_by_label("Persona")


def ask_as(window, name, question):
    persona(window).select_option(name)
    window.ask(question)


def prompt(window, title):
    return window.sidebar.get_by_role("group", name=title, exact=True)


def listed(window, name):
    return last_turn(window).get_by_role("list", name=name).get_by_role("listitem")


def code(window):
    return window.page.locator(".editor-instance .view-lines")


def unsaved(window):
    return window.page.locator(".tab.dirty")


def commands(window):
    return listed(window, "Commands")


def revert(window):
    button(window, "Revert this run's edits").click()
    window.page.get_by_role("dialog").get_by_role("button", name="Revert", exact=True).click()


def test_one_conversation_explores_plans_builds_and_reviews(window, project, model):
    window.ask("Why is the total off?")
    expect(answer(window)).to_contain_text("Floats are summed")
    ask_as(window, "plan", "Plan a fix")
    button(window, "Accept plan").click()
    expect(persona(window)).to_have_value("build")
    expect(button(window, "Accept plan")).to_have_count(0)

    expect(prompt(window, "Start 1 worker")).to_contain_text("1. Run the cart's test")
    button(window, "Start").click()
    edit = prompt(window, "Edit shop/cart.py")
    expect(edit.get_by_role("deletion")).to_have_text(OLD)
    expect(edit.get_by_role("insertion")).to_have_text(NEW)
    expect(listed(window, "To do")).to_have_text(
        ["Done: See the test fail", "In progress: Round the total", "To do: See the test pass"]
    )
    button(window, "Apply").click()
    button(window, "Start").click()
    expect(answer(window, 3)).to_contain_text("The total is rounded")
    expect_children(window, "completed", "completed")
    expect(child(window, 1).locator(".role")).to_have_text("worker")
    before, after = [
        request.results[0]
        for request in model.requests
        if request.results and "agent" not in request.tools and "shell" in request.tools
    ]
    assert before.startswith("Exit status 1.")
    assert "0.30000000000000004 != 0.3" in before
    assert after.startswith("Exit status 0.")
    assert "Ran 1 test" in after

    expect(commands(window)).to_contain_text(["Exit status 1", "Exit status 0"])

    listed(window, "Edited").get_by_role("button", name="shop/cart.py").click()
    expect(code(window)).to_contain_text(NEW)
    expect(unsaved(window)).to_have_count(0)
    assert NEW in (project / "shop/cart.py").read_text()

    ask_as(window, "code-reviewer", "Review the change")
    answer(window, 4)
    assert NEW in model.requests[-1].results[0]
    assert "Why is the total off?" in model.requests[-1].raw
    window.open_file("shop/cart.py")
    window.page.keyboard.insert_text("\n")
    window.open_file("shop/checkout.py")
    listed(window, "Findings").get_by_role("button", name=FINDING).click()
    window.expect_cursor("shop/cart.py", 11)
    expect(window.page.locator(".squiggly-warning")).to_be_visible()
    window.command("Problems: Focus on Problems View")
    expect(window.page.locator(".markers-panel")).to_contain_text(FINDING)
    expect(window.page.locator(".markers-panel")).to_contain_text("Ln 11")

    window.open_file("shop/cart.py")
    for _ in ("the blank line", "the edit"):
        window.page.keyboard.press("Control+z")
    expect(code(window)).to_contain_text(OLD)
    window.page.keyboard.press("Control+s")
    expect(unsaved(window)).to_have_count(0)

    cart = project / "shop/cart.py"  # a finding on changed lines is a hint, which is no Problem
    cart.write_text(cart.read_text().replace(OLD, NEW))
    window.reload()
    window.command("Outrider: Open Chat")
    expect(listed(window, "Findings")).to_have_count(1)
    window.command("Problems: Focus on Problems View")
    expect(window.page.locator(".markers-panel")).to_contain_text(FINDING)
    expect(persona(window)).to_have_value("code-reviewer")
    failed = window.sidebar.get_by_role("list", name="Commands").get_by_role("listitem").first
    failed.get_by_role("button", name=UNITTEST).click()
    expect(failed.get_by_role("region", name="Output")).to_contain_text("0.30000000000000004")
    failed.get_by_role("button", name="Open output in an editor").click()
    expect(code(window)).to_contain_text("0.30000000000000004")

    cart.write_text(cart.read_text().replace(NEW, OLD))  # the other tests share this project
    window.open_file("shop/cart.py")
    expect(code(window)).to_contain_text(OLD)


@pytest.mark.parametrize("task", ["Fix it", "Fix it outside"])
def test_a_failing_test_is_fixed_and_the_edits_are_reverted(window, project, task):
    cart, notes = project / "shop/cart.py", project / "NOTES.md"
    before = cart.read_bytes()
    ask_as(window, "build", task)
    button(window, "Run").click()
    expect(commands(window).get_by_role("region", name="Output")).to_contain_text("FAILED")
    button(window, "Apply").click()
    button(window, "Run").click()
    expect(commands(window)).to_contain_text(["Exit status 1", "Exit status 0"])
    assert ("no sandbox" in commands(window).last.inner_text()) == ("outside" in task)

    diff = window.page.locator(".monaco-diff-editor")
    expect(diff).to_contain_text("Totals are in cents.")
    button(window, "Apply").click()
    answer(window)
    expect(diff).to_have_count(0)

    written = notes.read_text()
    notes.write_text("Mine now.\n")
    revert(window)
    expect(listed(window, "Edited")).to_contain_text(["cart.py reverted", "Not reverted"])
    assert (cart.read_bytes(), notes.read_text()) == (before, "Mine now.\n")
    notes.write_text(written)
    revert(window)
    expect(listed(window, "Edited")).to_contain_text(["cart.py reverted", "NOTES.md reverted"])
    expect(button(window, "Revert this run's edits")).to_have_count(0)
    assert not notes.exists()


def test_typing_is_saved_only_when_asked_and_output_shows_as_it_comes(window, project):
    cart = project / "shop/cart.py"
    before = cart.read_bytes()
    window.open_file("shop/cart.py", 11)
    window.page.keyboard.insert_text("# my typing")
    for choice, last_line in [("Run without saving", OLD), ("Save and run", "# my typing")]:
        assert cart.read_bytes() == before
        ask_as(window, "build", "Wait")
        expect(prompt(window, "Run a command")).to_contain_text("unsaved changes in shop/cart.py")
        button(window, choice).click()
        expect(commands(window).get_by_role("region", name="Output")).to_contain_text(last_line)
        expect(commands(window)).to_contain_text("Running")
        button(window, "Stop run").click()
        expect(commands(window)).to_contain_text("Stopped")
    expect(unsaved(window)).to_have_count(0)
    cart.write_bytes(before)
    expect(code(window)).not_to_contain_text("my typing")


def test_a_hidden_file_is_named_and_can_be_allowed(window):
    ask_as(window, "build", "Which version?")
    button(window, "Run").click()
    expect(prompt(window, "Let commands see version.txt")).to_be_visible()
    button(window, "Allow, and run again").click()
    expect(answer(window)).to_contain_text("1.2.3")
    expect(commands(window).first).to_contain_text("Hidden from the command")


def test_a_stray_enter_approves_nothing_and_a_rejected_edit_changes_nothing(window, project):
    before = (project / "shop/cart.py").read_bytes()
    window.open_file("shop/cart.py")
    ask_as(window, "build", "Round it")
    expect(prompt(window, "Edit shop/cart.py")).to_be_focused()
    expect(window.sidebar.get_by_role("alert")).to_have_text("Approval needed: Edit shop/cart.py.")
    expect(button(window, "Apply")).to_be_enabled()
    for key in ("Enter", "Space", "Tab", "Tab", "Tab", "Tab"):
        window.page.keyboard.press(key)
    expect(button(window, "Reject")).to_be_focused()
    window.page.keyboard.press("Enter")
    expect(answer(window)).to_contain_text("Not done: the user declined")
    expect(listed(window, "Not done")).to_have_text(["Edit shop/cart.py: the user declined."])
    expect(window.question).to_be_focused()
    expect(listed(window, "Edited")).to_have_count(0)
    expect(code(window)).to_contain_text(OLD)
    expect(unsaved(window)).to_have_count(0)
    assert (project / "shop/cart.py").read_bytes() == before


def test_a_hidden_chat_calls_for_a_question_which_takes_any_text(window):
    ask_as(window, "build", "Ask me")
    expect(prompt(window, MARKUP)).to_be_visible()
    window.command("View: Show Explorer")
    expect(window.page.locator(".statusbar")).to_contain_text("Outrider: waiting for you")
    toast = window.page.locator(".notification-toast", has_text="Outrider has a question")
    expect(toast).to_be_visible()
    expect(toast.get_by_role("link")).to_have_count(0)
    toast.get_by_role("button", name="Show", exact=True).click()
    expect(prompt(window, MARKUP)).to_be_focused()
    expect(button(window, "Up")).to_be_enabled()
    window.sidebar.get_by_label("Your own answer").fill("To even")
    window.page.keyboard.press("Enter")
    expect(answer(window)).to_have_text("The user says: To even")
    expect(window.page.get_by_label("Outrider is waiting for you")).to_have_count(0)


def test_a_long_command_says_that_there_is_more_and_escape_declines_it(window):
    ask_as(window, "build", "Say hello")
    card = prompt(window, "Run a command")
    expect(card).to_contain_text("More below")
    card.get_by_role("region", name="Command").press("End")
    expect(card).not_to_contain_text("More below")
    expect(button(window, "Run")).to_be_enabled()
    window.page.keyboard.press("Escape")
    expect(answer(window)).to_contain_text("Not done: the user declined")


def test_a_deny_rule_in_the_settings_reaches_the_server(window, project):
    ask_as(window, "build", "Remove it")
    expect(listed(window, "Not done")).to_have_text(
        ["Run rm test_cart.py: the mode or a deny rule forbids it."]
    )
    assert (project / "test_cart.py").exists()
