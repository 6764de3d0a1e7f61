"""What a fan-out costs beyond the model's own time.

    python3 dev.py python -m tests.benchmarks.fanout

Eight children make five requests each to a scripted model that takes 0.5 s over every one.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.model_server import Call
from tests.scripted import scripted
from tests.trees import SHOP, write_tree

CHILDREN, REQUESTS, SECONDS, TARGET = 8, 5, 0.5, 1.15


async def child(request):
    await asyncio.sleep(SECONDS)
    if request.round == REQUESTS - 1:
        return "See shop/cart.py:8."
    return [Call("read", path="shop/cart.py", start=request.round + 1)]


async def main(root):
    ratios = []
    async with scripted(root, child, max_parallel=CHILDREN) as session:
        await session.explore("warm up the imports and the index with the cart")
        for _ in range(5):
            started = time.perf_counter()
            run = await session.explore(*(f"cart total {number}" for number in range(CHILDREN)))
            ratios.append((time.perf_counter() - started) / (REQUESTS * SECONDS))
            assert (run.status, run.usage.requests) == ("completed", CHILDREN * REQUESTS)
    ratio = statistics.median(ratios)
    print(f"run / model time: median {ratio:.3f}, worst {max(ratios):.3f} (target {TARGET})")
    return ratio <= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {f"XDG_{kind}_HOME": scratch for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
        sys.exit(not asyncio.run(main(write_tree(Path(scratch, "shop"), SHOP))))
