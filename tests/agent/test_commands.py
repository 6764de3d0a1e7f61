"""What the user sees of tool calls and commands. Confinement is tested in tests/sandbox."""

import asyncio
import re

from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.sandbox.allowed import allowed
from outrider.sandbox.shell import Ran
from outrider.workspace.files import Workspace
from tests.agent.test_acting import EDIT, READ, act, steps
from tests.model_server import Call
from tests.scripted import Person, scripted


def of_kind(session, kind):
    return [event for event in session.events if event.kind == kind]


async def test_a_command_sees_an_edit_and_is_kept_with_its_status_and_output(shop):
    command = r"grep -c 'prices, 1' shop/cart.py; printf '1%%\r\033[31m100%%\033[0m\n```\n'; exit 3"
    script = steps(READ, EDIT, Call("shell", command=command), Call("read", path="gone.py"))
    session = await act(shop, script, Person(), mode="bypass")
    assert session.main[-1].results[2] == "Exit status 3.\n1\n100%\n```"
    report = re.sub(r"\d+\.\d s", "… s", session.service.archive.export("last"))
    assert report[report.index("## Commands") : report.rindex("````")] == snapshot("""\
## Commands

### ```` grep -c 'prices, 1' shop/cart.py; printf '1%%\\r\\033[31m100%%\\033[0m\\n```\\n'; ex… ````: exit status 3, … s, outside the sandbox

````
$ grep -c 'prices, 1' shop/cart.py; printf '1%%\\r\\033[31m100%%\\033[0m\\n```\\n'; exit 3
1
100%
```
""")
    calls, endings = of_kind(session, "tool"), of_kind(session, "toolEnd")
    assert [at.id for at in calls] == [at.id for at in endings] == [1, 2, 3, 4]
    assert [bool(at.error) for at in endings] == [False, False, False, True]
    assert session.run.commands[0].id == 3


async def test_output_comes_while_a_command_runs_and_outlasts_a_stop(shop):
    script = steps(Call("shell", command="echo first; sleep 100"))
    async with scripted(shop, script, sandbox="local", mode="bypass") as session:
        session.on_event = lambda event: (
            event.kind == "command" and event.state.output and session.service.runs.cancel()
        )
        await session.ask("Go", agent="build")
        (command,) = session.service.archive.runs("last")[0].commands
    assert (command.status, command.output) == ("stopped", "first\n")
    assert [at.error for at in of_kind(session, "toolEnd")] == ["Stopped by the user."]


async def test_output_is_stored_as_it_comes_and_dropped_if_withheld(shop, monkeypatch):
    def stored():
        return session.service.archive.runs("last")[0].commands[0]

    async def run(self, command, seconds, on_output):
        on_output("so far")
        while (await asyncio.to_thread(stored)).output != "so far":
            pass
        raise OutriderError("It is discarded.")

    monkeypatch.setattr("outrider.sandbox.local.LocalShell.run", run)
    monkeypatch.setattr("outrider.agent.commands._EVENT_SECONDS", 0)
    script = steps(Call("shell", command="make"))
    async with scripted(shop, script, sandbox="local", mode="bypass") as session:
        await session.ask("Go", agent="build")
        assert (stored().output, stored().notes) == ("", ["It is discarded."])


async def test_the_user_is_asked_once_about_a_hidden_file_that_a_command_missed(shop, monkeypatch):
    class Hiding:
        where = "in a sandbox"

        async def run(self, command, seconds, on_output):
            if shop / command in allowed(Workspace([shop])):
                return Ran(0, "found")
            return Ran(1, "missing", (command,), (f"{command} was hidden.",))

        async def close(self):
            pass

    async def open_shell(*_, writable):
        return Hiding()

    monkeypatch.setattr("outrider.agent.actions.open_shell", open_shell)
    calls = [Call("shell", command=name) for name in ("a.gen", "a.gen", "b.gen", "b.gen")]
    calls += [Call("shell", command=name, reveal=[name]) for name in ("b.gen", ".env")]
    user = Person("Allow, and run again", "Keep hidden", "Allow", "Allow")
    session = await act(shop, steps(*calls), user, mode="bypass")
    assert [prompt.detail for prompt in user.prompts] == ["a.gen", "b.gen", "b.gen", ".env"]
    assert session.main[-1].results == snapshot(
        [
            """\
Exit status 0.
found\
""",
            """\
Exit status 0.
found\
""",
            """\
Exit status 1.
b.gen was hidden.
The user was asked, and b.gen stays hidden.
missing\
""",
            """\
Exit status 1.
b.gen was hidden.
missing\
""",
            """\
Exit status 0.
found\
""",
            "Cannot read .env: files like it hold secrets, and are never read.",
        ]
    )
    assert len({command.id for command in session.run.commands}) == 6
