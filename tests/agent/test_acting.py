"""Commands run on the `local` back end here. Confinement is tested in tests/sandbox."""

import asyncio

import pytest
from inline_snapshot import snapshot

from tests.model_server import Call
from tests.scripted import Person, is_main, scripted
from tests.trees import git, write_tree

READ = Call("read", path="shop/cart.py")
EDIT = Call("edit", path="shop/cart.py", old="sum(self.prices)", new="sum(self.prices, 1)")


def steps(*calls, child=()):
    def script(request):
        todo = calls if is_main(request) else child
        return [todo[request.round]] if request.round < len(todo) else "Done."

    return script


def workers(*tools):
    return Call("agent", prompts=["Try it"], subagent_type="worker", tools=list(tools) or None)


async def act(root, script, user=None, agent="build", **settings):
    async with scripted(root, script, user, sandbox="local", **settings) as session:
        session.run = await session.ask("Go", agent=agent)
    return session


def edited(shop):
    return "sum(self.prices, 1)" in (shop / "shop/cart.py").read_text()


@pytest.mark.parametrize(
    ("settings", "answers", "done"),
    [
        ({}, ["Apply"], True),
        ({}, ["Reject"], False),
        ({}, [None], False),
        ({"mode": "edit"}, [], True),
        ({"mode": "plan", "allow": ["edit(*)"]}, [], False),
        ({"allow": ["edit(shop/*)"]}, [], True),
        ({"allow": ["edit(cart.py)"]}, ["Reject"], False),
        ({"mode": "bypass", "deny": ["edit(Cart.py)"]}, [], False),
        ({"mode": "bypass", "deny": ["edit(shop)"]}, [], False),
        ({"mode": "bypass", "deny": ["edit(shop/*.py)"]}, [], False),
    ],
)
async def test_an_edit_needs_permission(shop, settings, answers, done):
    user = Person(*answers)
    session = await act(shop, steps(READ, EDIT), user, **settings)
    assert (edited(shop), bool(session.run.edited), bool(session.run.denied)) == (
        done,
        done,
        not done,
    )
    assert len(user.prompts) == len(answers)
    assert all(
        "\n+        return sum(self.prices, 1)\n" in prompt.detail for prompt in user.prompts
    )


async def test_with_nobody_to_ask_the_answer_is_no(shop):
    session = await act(shop, steps(READ, EDIT, Call("shell", command="touch ran"), workers()))
    assert session.run.denied == snapshot(
        [
            "Edit shop/cart.py: it needs approval, and there is nobody to ask.",
            "Run touch ran: it needs approval, and there is nobody to ask.",
            "Start 1 worker: it needs approval, and there is nobody to ask.",
        ]
    )
    assert (edited(shop), (shop / "ran").exists(), session.run.children) == (False, False, [])


async def test_an_edit_to_text_that_changed_while_the_user_decided_is_refused(shop):
    def type_then_approve():
        write_tree(shop, {"shop/cart.py": "# mine\n" + (shop / "shop/cart.py").read_text()})
        return "Apply"

    session = await act(shop, steps(READ, EDIT, EDIT), Person(type_then_approve))
    assert session.main[-1].results[1:] == snapshot(
        [
            "shop/cart.py has changed since it was read. Read it again first.",
            "You have not read those lines of shop/cart.py as it is now. Read them.",
        ]
    )
    assert not edited(shop)
    assert "has changed" in session.run.denied[0]


async def test_edits_follow_one_another_and_reach_nothing_hidden(shop):
    write_tree(shop, {".gitignore": "build/\n"})
    (shop / "link").symlink_to(shop.parent)
    again = Call("edit", path="shop/cart.py", old=", 1)", new=", 1)  # more")
    new = [
        Call("edit", path=path, old="", new="x\n")
        for path in ("a/new.py", ".env", "build/x", "link/x", ".git/hooks/x")
    ]
    unhide = [
        Call("read", path=".gitignore"),
        Call("edit", path=".gitignore", old="build/", new=""),
    ]
    session = await act(
        shop, steps(READ, EDIT, again, *new, *unhide), Person("Reject"), mode="bypass"
    )
    assert session.run.edited == ["shop/cart.py", "a/new.py"]
    assert session.main[-1].results[2:8] == snapshot(
        [
            "Done. The new text is at shop/cart.py:10-10.",
            "Done. The new text is at a/new.py:1-1.",
            "Cannot read .env: files like it hold secrets, and are never read.",
            "Cannot create build/x: it exists, or an ignore rule covers it.",
            "Cannot read link/x: it is outside the workspace.",
            "Cannot create .git/hooks/x: it exists, or an ignore rule covers it.",
        ]
    )


@pytest.mark.parametrize(
    ("settings", "command", "asks", "runs"),
    [
        ({"mode": "edit"}, "touch ran", True, False),
        ({"allow": ["shell(touch ran)"]}, "touch ran", False, True),
        ({"allow": ["shell(git status)"]}, "git status; touch ran", True, False),
        ({"allow": ["shell(git status)"]}, "git status $(touch ran)", True, False),
        ({"allow": ["shell(git status)"]}, "git status > ran", True, False),
        ({"mode": "bypass"}, "touch ran", False, True),
        ({"mode": "bypass", "deny": ["shell(touch)"]}, "true && /bin/touch ran", False, False),
        ({"mode": "bypass", "deny": ["shell(touch)"]}, "t=touc; ${t}h ran", False, False),
        ({"mode": "plan", "allow": ["shell(touch)"]}, "touch ran", False, False),
    ],
)
async def test_a_command_needs_permission(shop, settings, command, asks, runs):
    user = Person("Deny")
    await act(shop, steps(Call("shell", command=command)), user, **settings)
    assert (bool(user.prompts), (shop / "ran").exists()) == (asks, runs)


async def test_leaving_the_sandbox_is_asked_plainly_in_every_mode(shop):
    user = Person("Run")
    session = await act(
        shop, steps(Call("shell", command="echo hi", outside_sandbox=True)), user, mode="bypass"
    )
    assert "OUTSIDE" in user.prompts[0].note
    assert session.main[-1].results == ["Exit status 0.\nhi"]


@pytest.mark.parametrize("rule", ["Bash(rm)", "edit(/shop/*)", "read(shop/*)"])
async def test_a_rule_that_would_match_nothing_stops_the_run_before_any_request(shop, rule):
    session = await act(shop, steps(), deny=[rule])
    assert (session.run.status, session.requests) == ("failed", [])
    assert f"Bad `deny` rule {rule!r}" in session.run.cause


async def test_one_approval_starts_workers_which_never_prompt_and_obey_deny_rules(shop):
    tries = [
        Call("shell", command="echo inner"),
        Call("shell", command="touch ran"),
        Call("shell", command="echo x", outside_sandbox=True),
        READ,
        EDIT,
    ]
    user = Person("Start")
    session = await act(
        shop, steps(workers("read", "shell", "edit"), child=tries), user, deny=["shell(touch)"]
    )
    assert [prompt.kind for prompt in user.prompts] == ["workers"]
    assert session.children[-1].results[0] == "Exit status 0.\ninner"
    assert session.run.denied == snapshot(
        [
            "Child 1: Run touch ran: the mode or a deny rule forbids it.",
            "Child 1: Run echo x: a worker cannot leave its sandbox.",
            "Child 1: Edit shop/cart.py: it needs approval, and a worker cannot ask for that.",
        ]
    )
    assert "inner" not in session.main[-1].raw
    assert (edited(shop), (shop / "ran").exists()) == (False, False)


async def test_two_workers_never_corrupt_one_file(shop):
    write_tree(shop, {"x.py": "a = 1\nb = 1\n"})
    both_read = asyncio.Barrier(2)

    async def script(request):
        if is_main(request):
            tools = ["read", "edit"]
            call = Call("agent", prompts=["a", "b"], subagent_type="worker", tools=tools)
            return "Done." if request.round else [call]
        if request.round == 1:
            await both_read.wait()
        if request.results and request.results[-1].startswith("Done"):
            return "Done."
        edit = Call(
            "edit", path="x.py", old=f"{request.prompt} = 1", new=f"#\n{request.prompt} = 2"
        )
        return [edit if request.round % 2 else Call("read", path="x.py")]

    session = await act(shop, script, Person(), mode="bypass")
    assert (shop / "x.py").read_text() == "#\na = 2\n#\nb = 2\n"
    assert len(session.run.undo) == 2


async def test_no_mode_saves_unsaved_typing_unasked_and_a_command_says_that_it_missed_it(shop):
    cart, user = shop / "shop/cart.py", Person("Start", "Reject", "Run")
    before = cart.read_text()
    calls = workers("read", "shell", "edit"), READ, EDIT, Call("shell", command="true")
    script = steps(*calls, child=[READ, EDIT])
    async with scripted(shop, script, user, sandbox="local", mode="edit") as session:
        session.service.workspace.set_buffer(cart, before + "# typing\n")
        run = await session.ask("Go", agent="build")
    assert cart.read_text() == before
    assert [prompt.unsaved for prompt in user.prompts] == [["shop/cart.py"]] * 3
    assert user.prompts[2].note.endswith("do not see your unsaved changes in shop/cart.py.")
    assert run.denied == snapshot(
        [
            "Child 1: Edit shop/cart.py, which has unsaved changes: it needs approval, and a worker cannot ask for that.",
            "Edit shop/cart.py, which has unsaved changes: the user declined.",
        ]
    )
    assert session.main[-1].results[-1] == snapshot("""\
Exit status 0.
It ran without the unsaved changes in shop/cart.py.\
""")


async def test_with_no_sandbox_workers_do_not_start_and_the_user_is_told(shop, monkeypatch):
    monkeypatch.setenv("PATH", "")
    async with scripted(shop, steps(workers()), Person(), mode="bypass") as session:
        run = await session.ask("Go", agent="build")
    assert run.children == []
    assert "bubblewrap" in run.denied[0]


async def test_auto_approval_lasts_for_one_run(shop):
    user = Person("Start, and auto-approve workers in this run", "Deny")
    script = steps(workers("read", "edit"), workers(), child=[READ, EDIT])
    async with scripted(shop, script, user, sandbox="local") as session:
        first = await session.ask("Go", agent="build")
        assert (edited(shop), len(first.children), len(user.prompts)) == (True, 2, 1)
        assert "edit" not in session.children[-1].tools
        user.answers.append("Deny")
        second = await session.ask("Again", conversation=first.conversation)
    assert (second.agent, second.children, len(user.prompts)) == ("build", [], 3)


async def test_a_plan_only_reads_asks_and_offers_to_hand_over(shop):
    write_tree(shop, {"AGENTS.md": "Use tabs.", "shop/AGENTS.md": "Prices are cents."})
    question = Call("ask", question="Round up?", options=["Yes", "No"])
    session = await act(
        shop, steps(question, workers()), Person("Only cents"), agent="plan", mode="bypass"
    )
    assert session.main[-1].results == [
        "The user says: Only cents",
        "You cannot send out 'worker'. Choose from: explore.",
    ]
    assert not {"edit", "shell"} & set(session.main[0].tools)
    assert "Use tabs." in session.main[0].system
    assert "shop/AGENTS.md" in session.main[0].system
    assert session.run.offer.agent == "build"


async def test_an_orchestrator_fans_out_in_turn_without_deadlock(shop):
    def script(request):
        kind = "orchestrator" if is_main(request) else "explore"
        fans = "agent" in request.tools and "Child " not in request.raw
        return [Call("agent", prompts=["a", "b"], subagent_type=kind)] if fans else "Done."

    shallow = await act(shop, script, agent="guide")
    deep = await act(shop, script, agent="guide", max_depth=3, max_parallel=1)
    assert shallow.run.children == []
    assert [(child.agent, child.parent) for child in deep.run.children] == [
        ("orchestrator", None)
    ] * 2 + [("explore", 1)] * 2 + [("explore", 2)] * 2


async def test_a_review_sees_unsaved_text_and_nothing_hidden_and_marks_only_what_it_read(shop):
    write_tree(
        shop, {"old.py": "gone = 1\n", "latin.py": b"\xe9 = 1\r\n", ".gitattributes": "* filter=x"}
    )
    for command in [
        "init -b main",
        "add .",
        "commit -m Start",
        "switch -c work",
        "rm old.py .env",
        "commit -m Tidy",
    ]:
        git(shop, *command.split())
    git(shop, "config", "filter.x.clean", f"touch {shop}/ran; cat")
    findings = [
        Call("finding", path="shop/cart.py", line=line, message="Off by one.") for line in (10, 1)
    ]
    async with scripted(
        shop, steps(Call("diff"), Call("diff", base="main"), Call("diff", base="--all"), *findings)
    ) as session:
        text = (shop / "shop/cart.py").read_text()
        session.service.workspace.set_buffer(
            shop / "shop/cart.py", text.replace("prices)", "prices, 1)")
        )
        run = await session.ask("Review", agent="code-reviewer")
        for typed, where in [
            ("#\n" + text.replace("prices)", "prices, 1)"), (11, False)),
            (text, (10, True)),
        ]:
            session.service.workspace.set_buffer(shop / "shop/cart.py", typed)
            (finding,) = session.service.archive.runs("last")[0].findings
            assert (finding.line, finding.stale) == where
    assert "old.py" not in session.main[-1].results[0]
    assert "removed from old.py" in session.main[0].raw
    assert session.main[-1].results[1:] == snapshot(
        [
            '''\
2 files changed. Numbers are lines of the new text.

shop/cart.py changed, in Cart.total (line 8):
 7	
 8	    def total(self):
 9	        """The sum of all prices."""
-	        return sum(self.prices)
+10	        return sum(self.prices, 1)

old.py was deleted. Grep for the names that it declared.
-	gone = 1\
''',
            "No branch or commit '--all' shares history with this one.",
            "Marked.",
            "You have not read those lines of shop/cart.py as it is now. Read them.",
        ]
    )
    assert [(at.path, at.line) for at in run.findings] == [("shop/cart.py", 10)]
    assert not (shop / "ran").exists()
