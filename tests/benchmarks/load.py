"""The server under load: its replies beside 64 children, its memory over 200 runs, and stopping.

    python3 dev.py python -m tests.benchmarks.load

The real server asks a scripted model on loopback through the OpenAI client.
"""

import itertools
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.lsp.endings import ENDINGS, Served, survivors
from tests.model_server import Billed, Call, Hang
from tests.trees import SHOP, write_tree

CHILDREN, RUNS = 64, 200
REPORT = "See shop/cart.py:8 for the total."
numbers = itertools.count(2)


def request(served, method, params):
    served.send(id=(number := next(numbers)), method=method, params=params)
    return served.reply(number)["result"]


def command(served, name, **argument):
    params = {"command": f"outrider.{name}", "arguments": [argument]}
    return request(served, "workspace/executeCommand", params)


def reader(rounds, pause):
    def script(asked):
        read = [Call("read", path="shop/cart.py", start=asked.round + 1)]
        return Billed(read if asked.round < rounds else REPORT, pause=pause)

    return script


def within(name, value, target, unit):
    print(f"{name}: {value:.2f} {unit} (target {target}; load {psutil.getloadavg()[0]:.1f})")
    return value <= target


def code_actions(root):
    place = {"line": 7, "character": 9}
    params = {
        "textDocument": {"uri": (root / "shop/cart.py").as_uri()},
        "range": {"start": place, "end": place},
        "context": {"diagnostics": []},
    }
    with Served(root, reader(3, 0.1), max_parallel=CHILDREN, max_prompts=CHILDREN) as served:
        command(served, "explore", prompts=["warm up with the cart"], wait=True)
        command(served, "explore", prompts=[f"cart total {n}" for n in range(CHILDREN)])
        times = []
        while len(times) % 10 or command(served, "status")["runs"]:
            started = time.perf_counter()
            assert request(served, "textDocument/codeAction", params)
            times.append(1000 * (time.perf_counter() - started))
            time.sleep(0.02)
    times.sort()
    print(
        f"{len(times)} code actions: median {statistics.median(times):.0f} ms, worst {times[-1]:.0f} ms"
    )
    return within("  95th percentile", times[len(times) * 95 // 100], 100, "ms")


def memory(root):
    with Served(root, reader(1, 0)) as served:
        sizes = []
        for number in range(RUNS):
            run = command(served, "explore", prompts=[f"cart {number}", "total"], wait=True)
            assert run["status"] == "completed", run["cause"]
            sizes.append(psutil.Process(served.server.pid).memory_info().rss / 2**20)
    print("memory after runs", *(f"{n}: {sizes[n - 1]:.1f} MB" for n in (1, 50, 100, 150, RUNS)))
    return within("  growth from run 50", sizes[-1] - sizes[49], 5, "MB")


def stop(root):
    hang = Hang(REPORT)
    with Served(root, lambda _: served.asked.set() or hang) as served:
        served.busy()
        started = time.perf_counter()
        command(served, "cancel")
        hang.closed.wait(20)
        return within("Stop closes the connection", time.perf_counter() - started, 1, "s")


def end(root, ending):
    with Served(root) as served:
        processes = served.busy()
        started = time.perf_counter()
        ENDINGS[ending](served)
        survivors(processes)
        return within(
            f"{ending} ends {len(processes)} processes", time.perf_counter() - started, 2, "s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {f"XDG_{kind}_HOME": scratch for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
        shop = write_tree(Path(scratch, "shop"), SHOP)
        met = [code_actions(shop), memory(shop), stop(shop), *(end(shop, way) for way in ENDINGS)]
        sys.exit(not all(met))
