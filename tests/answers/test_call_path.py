import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.citations.shown import Shown
from outrider.index.queries import call_path
from outrider.reports.briefing import prime
from tests.answers.checks import ask, tool

JOBS = """
    #- jobs.py
    class Job:
        def run(self):
            self.step()

        def step(self): ...


    class Mail(Job):
        def step(self):
            send()


    class Backup(Job):
        def nightly(self):
            self.step()

        def again(self):
            super().step()


    def send(): ...


    def retry(action):
        action()


    def main():
        retry(send)
"""


async def path(index, ends):
    return await tool(index, "path", ends)


async def test_through_a_stored_callable(index):
    assert await path(index, "Gateway.receive -> store.encode") == snapshot("""\
From Gateway.receive at shop/web.py:9 def receive(self, request):
1. shop/web.py:10 [Gateway.receive may call Gateway.dispatch] return self.chain(request) (a guess: it is stored from shop/web.py:6 step = self.dispatch)
2. shop/web.py:13 [Gateway.dispatch calls place] return place(request.order)
3. shop/orders.py:5 [place calls DiskStore.save] DiskStore().save(order)
4. shop/store.py:13 [DiskStore.save calls encode] return open(encode(order))
There may be others.\
""")


async def test_through_an_override_but_not_a_siblings(index_of):
    index = index_of(JOBS)
    assert await path(index, "Job.run -> send") == snapshot("""\
From Job.run at jobs.py:2 def run(self):
1. jobs.py:3 [Job.run may call Mail.step] self.step() (a guess: it stands in for jobs.py:5 def step(self): ...)
2. jobs.py:10 [Mail.step calls send] send()
There may be others.\
""")
    assert await path(index, "Backup -> send") == snapshot(
        "No call path was found from Backup to send. All calls that the index can see were followed, in 3 functions. It cannot see through a registry, a framework's callbacks, reflection, a dependency or most receivers of unknown type."
    )


async def test_through_a_passed_callable(index_of):
    index = index_of(JOBS)
    assert await path(index, "main -> send") == snapshot("""\
From main at jobs.py:28 def main():
1. jobs.py:29 [main passes on send] retry(send) (a guess: what receives it may call it)
There may be others.\
""")
    assert await path(index, "retry -> send") == snapshot("""\
From retry at jobs.py:24 def retry(action):
1. jobs.py:25 [retry may call send] action() (a guess: it is supplied from jobs.py:29 retry(send))
There may be others.\
""")


async def test_through_an_interface_that_is_never_named(index_of):
    index = index_of("""
        #- go.mod
        module example.com/m
        #- m.go
        package m

        type Sink interface{ Put() }
        type disk struct{}

        func (d disk) Put() { flush() }
        func flush()        {}
        func Save(s Sink)   { s.Put() }
    """)
    assert await path(index, "Save -> flush") == snapshot("""\
From Save at m.go:8 func Save(s Sink)   { s.Put() }
1. m.go:8 [Save may call disk.Put] func Save(s Sink)   { s.Put() } (a guess: it stands in for m.go:3 type Sink interface{ Put() })
2. m.go:6 [disk.Put calls flush] func (d disk) Put() { flush() }
There may be others.\
""")


async def test_says_when_it_stops(index, monkeypatch):
    monkeypatch.setattr(call_path, "MAX_STEPS", 1)
    assert await path(index, "Gateway.receive -> store.encode") == snapshot(
        "No call path was found from Gateway.receive to store.encode. The search stopped at its limit, after 1 function, so there may be one. Start nearer, or work back through the callers."
    )


async def test_bad_ends(index):
    with pytest.raises(OutriderError, match="two ends"):
        await path(index, "place")
    assert (await path(index, "place -> zebra")).startswith("No match. No symbol named zebra")


async def test_a_question_that_asks_for_one(index):
    question = "how does `place` reach store.encode?"
    assert await ask(index, question) == snapshot('''\
## Call path
From `place` at `shop/orders.py:4`: `def place(order):`

1. `place` calls `DiskStore.save` at `shop/orders.py:5`: `DiskStore().save(order)`
2. `DiskStore.save` calls `encode` at `shop/store.py:13`: `return open(encode(order))`

There may be others.

## Along the path
**`place`** `shop/orders.py:4`

```py
4  def place(order):
5      DiskStore().save(order)
6      Cache().save(order)
```

**`DiskStore.save`** `shop/store.py:11`

```py
11  def save(self, order):
12      """Write an order out."""
13      return open(encode(order))
```

**`encode`** `shop/store.py:20`

```py
20  def encode(order):
21      return str(order)
```
''')
    assert (await prime(index, question, Shown())).startswith("## Call path\nFrom place at")
    backwards = await ask(index, "call path from store.encode to place")
    assert backwards.startswith("## Call path\nNo call path was found")
    assert backwards.count("## ") > 1


async def test_of_stored_twins_the_callers_own_kind_is_guessed(index_of):
    index = index_of("""
        #- a.py
        def end(): ...
        class Chain:
            def load(self, waits):
                self.step = self.later if waits else self.now
            async def later(self): end()
            def now(self): end()
            def run(self): self.step()
    """)
    assert "[Chain.run may call Chain.now]" in await path(index, "Chain.run -> end")


async def test_a_call_is_shown_with_the_conditions_that_it_stands_in(index_of):
    def steps(depth):
        return "".join(f"{'    ' * depth}print({n})\n\n" for n in range(20))

    code = f"def run(job):\n{steps(1)}    if job.is_new:\n{steps(2)}    else:\n{steps(2)}"
    index = index_of({"jobs.py": f"{code}        send()\ndef send(): ...\n"})
    told = await ask(index, "how does `run` reach `send`?")
    assert " 42      if job.is_new:" in told
    assert " 83      else:" in told
