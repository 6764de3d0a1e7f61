import subprocess
import sys
import threading
from contextlib import closing
from subprocess import PIPE

import pytest

from outrider.index.file_facts import Facts
from outrider.index.languages import language_of
from outrider.index.storage import parsers, worker
from outrider.index.storage.parsers import Closed, Parsers, Unparsable


def parse(pool, source):
    return Facts.unpack(pool.submit(language_of("a.py"), source, urgent=True).result())


def test_a_slow_file_is_given_up_and_the_pool_lives(monkeypatch):
    with closing(Parsers()) as pool:
        with monkeypatch.context() as patch:
            patch.setattr(parsers, "DEADLINE_SECONDS", 0.001)
            with pytest.raises(Unparsable, match="took over"):
                parse(pool, b"f(x)\n" * 100_000)
        assert parse(pool, b"x = 1").decls[0].name == "x"


def test_a_file_that_kills_the_worker_spoils_no_other_in_its_batch(monkeypatch):
    def parse_or_die(process, jobs):
        submitted.wait()
        batches.append(len(jobs))
        if any(job.request == b"fatal" for job in jobs):
            raise Unparsable("it crashed the parser")
        return [job.request for job in jobs]

    submitted, batches, sources = threading.Event(), [], [b"a", b"b", b"c", b"fatal", b"d"]
    monkeypatch.setattr(parsers, "cores", lambda: 1)
    monkeypatch.setattr(parsers, "_parse", parse_or_die)
    monkeypatch.setattr(Parsers, "_start", lambda _: None)
    with closing(Parsers()) as pool:
        pool.submit(language_of("a.py"), b"first", urgent=True)
        results = [pool.submit(language_of("a.py"), source, urgent=False) for source in sources]
        submitted.set()
        assert isinstance(results.pop(3).exception(), Unparsable)
        assert [result.result() for result in results] == [b"a", b"b", b"c", b"d"]
    assert batches == [1, 5, 1, 1, 1, 1, 1]


def test_each_task_of_a_batch_gets_the_reply_that_it_would_get_alone():
    batch = [
        ("python", b"def f(a):\n    return [a for _ in range(10)]\n"),
        ("python", b"x = a" + b".b" * 30_000),
        ("builtins:bytes", b"echo"),
        ("go", b"package main\nfunc main() {}\n"),
    ]
    with closing(Parsers()) as pool:
        process = pool._start()
        worker.send(process.stdin, batch)
        replies = worker.receive(process.stdout)
        pool._stop(process)
    first, last = (worker.extract(*batch[number]).pack() for number in (0, -1))
    assert replies == [first, "nested too deeply", b"echo", last]


def test_deep_nesting_is_refused():
    with closing(Parsers()) as pool, pytest.raises(Unparsable, match="nested too deeply"):
        parse(pool, b"x = a" + b".b" * 30_000)


def test_a_file_that_takes_too_much_memory():
    with closing(Parsers()) as pool, pytest.raises(Unparsable, match="memory"):
        parse(pool, b"(" * 5_000_000)


def test_where_the_system_sets_no_cap_the_worker_measures_itself():
    code = (
        f"import psutil, sys, {worker.__name__} as worker; "
        "sys.platform = sys.platform.replace('linux', 'darwin'); "
        "worker.MAX_MEMORY_BYTES = 1; worker._serve(60)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=PIPE, stderr=PIPE) as process:
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_nothing_is_imported_from_the_current_folder(root, monkeypatch):
    (root / "tree_sitter.py").write_text("raise SystemExit")
    monkeypatch.chdir(root)
    monkeypatch.setenv("PYTHONPATH", ".")
    with closing(Parsers()) as pool:
        assert parse(pool, b"x = 1").decls


def test_a_busy_worker_ends_with_its_parents_pipe():
    command = [sys.executable, "-m", worker.__name__, "60"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE) as process:
        worker.send(process.stdin, [("python", b"f(x)\n" * 150_000)])
        process.stdin.close()
        assert (process.stdout.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(("lines", "workers"), [(1, 2), (5_000, 4)])
def test_more_workers_start_only_for_enough_work(monkeypatch, lines, workers):
    monkeypatch.setattr(parsers, "cores", lambda: 16)
    before, source = set(threading.enumerate()), b"f(x)\n" * lines
    with closing(Parsers()) as pool:
        for _ in range(20):
            pool.submit(language_of("a.py"), source, urgent=False)
        assert len(set(threading.enumerate()) - before) == workers


def test_closing_ends_the_work():
    pool = Parsers()
    waiting = [pool.submit(language_of("a.py"), b"f(x)\n" * 50_000, urgent=False) for _ in range(4)]
    pool.close()
    assert all(isinstance(future.exception(), Closed) for future in waiting)
