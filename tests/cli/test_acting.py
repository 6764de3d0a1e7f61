import os
import pty
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from inline_snapshot import snapshot

from tests.model_server import Call, ModelServer

pytestmark = pytest.mark.slow

READ = Call("read", path="shop/cart.py")
TODO = Call("todo", items=[{"text": "Round the total", "status": "doing"}])
EDIT = Call("edit", path="shop/cart.py", old="sum(self.prices)", new="round(sum(self.prices))")


def script(request):
    steps = [READ, TODO, EDIT, EDIT] if "edit" in request.tools else []
    if "finding" in request.tools:
        steps = [READ, Call("finding", path="shop/cart.py", line=10, message="Not rounded.")]
    return steps[len(request.results) :][:1] or "That is all."


def ask(model, *flags):
    using = ["--model=openai-chat:scripted", f"--base-url={model.url}"]
    return [sys.executable, "-m", "outrider", "ask", "Round it.", *using, *flags]


@contextmanager
def terminal(root, *flags):
    """Gives the process, and a function that waits for a text, types, and returns what it saw."""
    main, other = pty.openpty()

    def upon(text, keys=""):
        seen = b""
        while text.encode() not in seen:
            assert select.select([main], [], [], 60)[0], seen
            seen += os.read(main, 1)
        os.write(main, keys.encode())
        return seen.decode()

    with ModelServer(script) as model:
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], other)
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
        with subprocess.Popen(ask(model, *flags), cwd=root, env=environment, **streams) as process:
            os.close(other)
            try:
                yield process, upon
            finally:
                process.kill()
                os.close(main)


def test_a_plan_is_accepted_and_an_edit_needs_a_yes(shop):
    file = shop / "shop/cart.py"
    before = file.read_text()
    with terminal(shop, "--agent=plan") as (process, upon):
        upon("hand over to build? [y/N]", "y\n")
        seen = upon("Enter means no", "\n")
        assert "\x1b[32m+        return round(sum(self.prices))" in seen
        assert "Round the total" in seen
        upon("Enter means no")
        assert file.read_text() == before
        upon("", "y\n")
        upon("Edited")
        upon("the user declined")
        assert process.wait() == 0
    assert file.read_text() == before.replace("sum(self.prices)", "round(sum(self.prices))")


def test_ctrl_c_at_a_prompt_stops_the_run(shop):
    with terminal(shop, "--agent=build") as (process, upon):
        upon("Enter means no")
        process.send_signal(signal.SIGINT)
        upon("Stopped by the user.")
        assert process.wait() == 130
    assert "round" not in (shop / "shop/cart.py").read_text()


def test_a_pipe_approves_nothing_and_lists_findings(shop):
    def piped(*flags):
        command = ask(model, *flags)
        return subprocess.run(command, cwd=shop, input="y\n", capture_output=True, text=True).stdout

    with ModelServer(script) as model:
        assert piped("--agent=build") == snapshot("""\
That is all.

## Not done

- Edit shop/cart.py: it needs approval, and there is nobody to ask.
- Edit shop/cart.py: it needs approval, and there is nobody to ask.
""")
        assert piped("--agent=code-reviewer", "--format=vimgrep") == snapshot(
            "shop/cart.py:10:1:warning: Not rounded.\n"
        )
