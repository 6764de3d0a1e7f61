"""What a sweep costs beyond the model's own time.

    python3 dev.py python -m tests.benchmarks.sweeps.overhead

1,000 items go, 16 batches at a time, to a scripted model that takes 5 s over each: the time in
which a hosted model reads ten functions and writes ten verdicts.
"""

import asyncio
import math
import os
import sys
import tempfile
import time
from pathlib import Path

from tests.fanout.sweeping import handlers, is_right, judge, swept
from tests.scripted import scripted

ITEMS, SLOTS, SECONDS, TARGET = 1_000, 16, 5, 1.1


async def child(request):
    await asyncio.sleep(SECONDS)
    return judge(request)


async def main(root):
    async with scripted(root, child, max_parallel=SLOTS) as session:
        await session.service.index.fill()
        await swept(session, "files:store.py")  # the imports
        started, worked = time.perf_counter(), time.process_time()
        run = await swept(session)
        seconds, worked = time.perf_counter() - started, time.process_time() - worked
    assert sum(map(is_right, run.items)) == ITEMS
    ratio = seconds / (math.ceil(run.usage.requests / SLOTS) * SECONDS)
    print(f"{run.usage.requests} requests in {seconds:.1f} s, with {worked:.1f} s of CPU")
    print(f"run / model time: {ratio:.3f} (target {TARGET})")
    return ratio <= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {f"XDG_{kind}_HOME": scratch for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
        sys.exit(not asyncio.run(main(handlers(Path(scratch, "app"), ITEMS))))
