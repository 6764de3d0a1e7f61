"""Bodies that are extracted late give the answers that they would have given at once."""

import pytest
from tree_sitter import Parser

from outrider.index.languages.tools import tools
from outrider.index.queries import symbols
from outrider.index.storage.worker import extract
from tests.index.checks import check, check_callers, store_of

MORE = "  # A short body is not left for later."


@pytest.mark.parametrize(
    ("statement", "declared"),
    [
        ("me.x = 1", "x"),
        ("me.x: int", "x"),
        ("me.x, y = pair", "x"),
        ("[y, *me.x] = pair", "x"),
        ("(\n  me.x,\n  y,\n  ) = pair", "x"),
        ("for y, me.x in pairs: pass", "x"),
        ("with file as me.x: pass", "x"),
        ("async def x(): pass", "x"),
        ("class X: pass", "X"),
        ("type X = int", "X"),
        ("global x; x = 1", "x"),
        ("from a import x", "x"),
    ],
)
def test_a_body_that_declares_for_others_is_not_left_for_later(statement, declared):
    facts = extract("python", f"class A:\n def f(me):\n  g(1, 2){MORE}\n  {statement}".encode())
    assert declared in [decl.name for decl in facts.decls]


@pytest.mark.parametrize(
    "source",
    [
        'TEXT = """\ndef shown(a):\n    BODY\n"""\n',
        'TEXT = """\ndef shown(a):\n    BODY\n    """; x = """\n"""\n',
        'def f():\n    BODY\n    a = """\nx = 1\n"""\n    y = 2\n',
        "def f():\n    BODY\n    a = g(\nx,\n    )\n    y = 2\n",
        "def f():\n    BODY\n    a = \\\nx\n    y = 2\n",
        "def f():\n    BODY\n# note\n\f\n    y = 2\nz = 3\n",
        "class A:\n    def f(a):\n        BODY\n\ty = 2\n",
        "class A:\n    def f(a):  # note\n        def g(b):\n            a.x = BODY\n",
        "class A:\n    async def f(\n        a,\n    ) -> B:\n        BODY  # \u00e9\n\nz = 3",
    ],
)
def test_text_that_misleads_about_where_a_body_ends_changes_no_fact(source):
    def described(facts):
        decls = [(d.name, d.kind, d.line, d.last_line, d.flags) for d in facts.decls]
        return sorted(decls), [(name, ref.line, ref.column) for name, ref in facts.refs_on(1, 99)]

    source = source.replace("BODY", "pay(the_first, the_second)")
    grammar, extractor = tools("python")
    whole = extractor(source.encode(), Parser(grammar).parse(source.encode())).build()
    with store_of({"a.py": source}) as store:
        facts = store.file("a.py").facts
        facts.extract(list(facts.bodies))
        assert described(facts) == described(whole)


def test_a_broken_body_keeps_its_calls_and_spoils_nothing_after_it():
    source = f"def f(a):\n pay(a){MORE}\n print(a,\ndef g(): ..."
    with store_of({"a.py": source}) as store:
        file = store.file("a.py")
        assert [symbol.name for symbol in symbols.outline(file)] == ["f", "g"]
        assert [(ref.line, ref.use) for ref in file.facts.refs("pay")] == [(2, "called")]


def test_only_the_bodies_that_hold_a_name_are_extracted():
    source = f"def f(a):\n return pay(a){MORE}\ndef g(a):\n return repay(a){MORE}"
    with store_of({"a.py": source}) as store:
        file = store.file("a.py")
        assert [symbol.name for symbol in symbols.outline(file)] == ["f", "g"]
        assert len(file.facts.bodies) == 2
        assert [(ref.line, ref.column) for ref in file.facts.refs("pay")] == [(2, 8)]
        assert [file.facts.decls[number].name for number in file.facts.bodies] == ["g"]


def test_a_body_is_not_taken_from_a_text_that_has_changed():
    with store_of({"a.py": f"def f(a):\n return pay(a){MORE}"}) as store:
        file = store.file("a.py")
        store.workspace.file("a.py").write_text(f"def f(a):\n pay(return_a){MORE}")
        assert file.facts.refs("pay") == []


def test_calls_in_bodies_that_there_is_no_time_for_are_possible(monkeypatch):
    monkeypatch.setattr("outrider.index.storage.bodies.DEADLINE_SECONDS", 0)
    check_callers("""
        #- a.py
        def to$0tal(a): ...
        def main(the_first):
            total(the_first)  # possible
    """)


def test_what_a_late_body_returns_is_known():
    check("""
        #- a.py
        class Cart:
            def total(self): ...
            #   ^^^^^
        def make(size):
            cart = Cart(size)
            return cart
        make(1).to$0tal()
    """)


def test_a_variable_in_a_late_body_may_stand_for_a_function():
    check_callers("""
        #- a.py
        def to$0tal(a): ...
        def main(a):
            add = total
            add(a)  # confirmed
    """)


def test_a_closure_sees_the_statements_after_it_that_wait():
    check("""
        #- a.py
        class Cart:
            def total(self): ...
            #   ^^^^^
        def make(the_size):
            def get(): return cart
            cart = Cart(the_size, the_size)
            return get
        make(1)().to$0tal()
    """)
