"""Bodies that are extracted late give the answers that they would have given at once."""

import pytest

from outrider.index.queries import symbols
from outrider.index.storage.worker import extract
from tests.index.checks import check, check_callers, store_of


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
    facts = extract("python", f"class A:\n def f(me):\n  g(1, 2)\n  {statement}".encode())
    assert declared in [decl.name for decl in facts.decls]


def test_only_the_bodies_that_hold_a_name_are_extracted():
    with store_of({"a.py": "def f(a):\n return pay(a)\ndef g(a):\n return repay(a)"}) as store:
        file = store.file("a.py")
        assert [symbol.name for symbol in symbols.outline(file)] == ["f", "g"]
        assert len(file.facts.bodies) == 2
        assert [(ref.line, ref.column) for ref in file.facts.refs("pay")] == [(2, 8)]
        assert [file.facts.decls[number].name for number in file.facts.bodies] == ["g"]


def test_a_body_is_not_taken_from_a_text_that_has_changed():
    with store_of({"a.py": "def f(a):\n return pay(a)"}) as store:
        file = store.file("a.py")
        store.workspace.file("a.py").write_text("def f(a):\n pay(return_a)")
        assert file.facts.refs("pay") == []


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
