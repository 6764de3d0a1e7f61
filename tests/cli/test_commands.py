import json
import os
import pty
import re
import signal
import subprocess
import sys
import threading

from inline_snapshot import snapshot

from tests.model_server import Call, Fault, ModelServer
from tests.trees import write_tree

OUTRIDER = [sys.executable, "-m", "outrider"]


def outrider(root, *arguments, **options):
    return subprocess.run(
        [*OUTRIDER, *arguments, "--root", root], capture_output=True, text=True, **options
    )


def in_terminal(folder, *arguments, **variables):
    main, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | variables
    process = subprocess.Popen(
        [*OUTRIDER, *arguments], cwd=folder, stdout=terminal, stderr=terminal, env=environment
    )
    os.close(terminal)
    screen = subprocess.run(["cat"], stdin=main, capture_output=True, text=True).stdout
    os.close(main)
    assert process.wait() == 0
    return screen


def using(model):
    return ["--model", "openai-chat:scripted", "--base-url", model.url]


def fan_out(request):
    if request.results:
        return "\x1b[2J[red]See shop/cart.py:8 and up.py:1."
    return [
        Call("agent", prompts=["totals"])
        if "agent" in request.tools
        else Call("read", path="shop/cart.py")
    ]


def test_a_pipe_gets_plain_markdown(shop):
    done = outrider(shop, "explore", "Cart.total")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == snapshot('''\
*No model wrote this report. It comes straight from the code index.*

## Definition

Method `Cart.total` at `shop/cart.py:8`, 3 lines.

```py
 8  def total(self):
 9      """The sum of all prices."""
10      return sum(self.prices)
```

## Callers

1 call of the name `total`: 1 confirmed, 0 possible, 0 excluded.

**Confirmed**

- `checkout` `shop/checkout.py:6`: `return charge(cart.total())`

The name is on 2 lines, declarations included: 2 confirmed, 0 possible, 0 mentions, 0 excluded.

## Impact

A change reaches 1 place directly, in 1 file outside the tests.

1. `checkout` `shop/checkout.py:6`: `return charge(cart.total())`

## Tests

No test was found that reaches it, though one may do so through other code.

## Callees

Outside the workspace: `sum`.

## Implementations

Nothing in this workspace overrides it.

## Neighbourhood

```text
Cart.total  shop/cart.py:8  def total(self):
└─ used by
   └─ checkout  shop/checkout.py:6  return charge(cart.total())
```

## History

No history: this folder is not in a git repository.
''')


def test_a_question_can_come_from_stdin_and_the_result_be_json(shop):
    run = json.loads(
        outrider(shop, "ask", "-", "--json", input="how is a cart's total charged?").stdout
    )
    assert run["status"] == "completed"
    assert {citation["path"] for citation in run["citations"]} == {
        "shop/cart.py",
        "shop/checkout.py",
    }


def test_search_and_index(shop):
    assert outrider(shop, "search", "sum", "of", "prices", "--limit", "1").stdout == snapshot(
        "shop/cart.py:8: Cart.total (method)\n"
    )
    assert json.loads(outrider(shop, "index", "--json").stdout)["parsed"] == 2


def test_a_narrow_ascii_terminal_in_a_subfolder(shop):
    write_tree(
        shop,
        {
            "pyproject.toml": "",
            "shop/a.py": "def pay(first_one, second_one, third_one): ...\ndef buy(): pay('é', 2)\n",
        },
    )
    screen = in_terminal(shop / "shop", "explore", "pay", PYTHONIOENCODING="ascii", COLUMNS="34")
    lines = [line.rstrip() for line in re.sub(r"\x1b\[[\d;?]*\w", "", screen).splitlines()]
    assert lines[lines.index(" * buy a.py:2:") + 1] == "   def buy(): pay('?', 2)"
    assert "`- used by" in lines
    assert lines[lines.index("1  def pay(first_one,") + 1] == "       second_one, third_one): ..."
    assert lines[-1] == "Only this folder was read. For all of the project: --root .."


def test_a_terminal_gets_a_live_tree_and_no_escape_code_from_the_model(shop):
    with ModelServer(fan_out) as model:
        screen = in_terminal(shop, "ask", "Why?", "--verbose", *using(model))
    for expected in [
        "└── ",
        "1 totals",
        "[child 1] read shop/cart.py",
        "[red]See",
        "(not read)",
        "1 not read",
    ]:
        assert expected in screen
    assert "\x1b[2J" not in screen


def test_ctrl_c_stops_the_run(shop):
    asked, release = threading.Event(), threading.Event()
    with ModelServer(lambda _: asked.set() or release.wait()) as model:
        command = [*OUTRIDER, "ask", "Why?", *using(model)]
        with subprocess.Popen(command, cwd=shop, stderr=subprocess.PIPE, text=True) as process:
            assert asked.wait(60)
            process.send_signal(signal.SIGINT)
            assert (process.stderr.read(), process.wait()) == ("Stopped by the user.\n", 130)


def test_a_failed_run_and_a_refused_one_exit_with_one_message(shop):
    attempts = [
        ["explore", "Nothing"],
        ["ask", "x", "--agent", "explore"],
        ["ask", "x", "--model", "anthropic:x"],
    ]
    ended = [outrider(shop, *attempt) for attempt in attempts]
    assert [(done.returncode, done.stdout, done.stderr) for done in ended] == snapshot(
        [
            (
                1,
                "",
                "No symbol named Nothing was found in this workspace. It may belong to a dependency, or to a language that is not parsed.\n",
            ),
            (
                2,
                "",
                "'explore' is a subagent, and cannot be the main agent. "
                "Choose from: build, code-reviewer, guide, plan.\n",
            ),
            (
                1,
                "",
                "anthropic:x needs a key. Set ANTHROPIC_API_KEY, or api_key in the config file.\n",
            ),
        ]
    )


def test_doctor_shows_sources_tests_the_model_and_lists_skipped_files(shop):
    write_tree(shop, {"huge.py": "x = 1\n" * 400_000})
    with ModelServer(lambda _: Fault(401)) as model:
        done = outrider(
            shop, "doctor", *using(model), env=os.environ | {"OUTRIDER_API_KEY": "sesame"}
        )
    assert done.returncode == 1
    for expected in [
        "openai-chat:scripted (a flag)",
        "(the environment)",
        "huge.py: larger than",
        ".env: may hold",
        "refused the key",
    ]:
        assert expected in done.stdout
    assert "sesame" not in done.stdout
