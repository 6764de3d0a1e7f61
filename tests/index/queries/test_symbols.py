from inline_snapshot import snapshot

from outrider.index.queries import symbols
from tests.index.checks import store_of


def outline(tree):
    with store_of(tree) as store:
        [path] = store.paths
        found = symbols.outline(store.file(path))
    return [f"{s.kind} {s.qualified} {s.first_line}-{s.last_line}" for s in found]


def test_python_outline():
    assert outline("""
        #- a.py
        import os
        LIMIT = 1
        LIMIT = 2
        @dataclass
        class Cart:
            size: int
            def add(self):
                local = self.last = self.size = 1
                def inner(): ...
    """) == snapshot(
        [
            "variable LIMIT 2-2",
            "class Cart 4-9",
            "field Cart.size 6-6",
            "method Cart.add 7-9",
            "field Cart.last 8-8",
            "function Cart.add.inner 9-9",
        ]
    )


def test_typescript_outline():
    assert outline("""
        #- a.ts
        import { x } from "x";
        export const LIMIT = 1;
        @sealed
        export class Cart {
          @logged
          add() { const local = 1; }
          constructor(private size: number) {}
        }
        type Props = { name: string };
        enum Colour { Red }
        const api = { limit: 1, get: () => 1 };
        export default function () {}
    """) == snapshot(
        [
            "variable LIMIT 2-2",
            "class Cart 3-8",
            "method Cart.add 5-6",
            "method Cart.constructor 7-7",
            "field Cart.size 7-7",
            "type Props 9-9",
            "field Props.name 9-9",
            "enum Colour 10-10",
            "field Colour.Red 10-10",
            "variable api 11-11",
            "method api.get 11-11",
            "function default 12-12",
        ]
    )


def test_lookup():
    tree = """
        #- a_test.py
        def add(): ...
        #- shop/cart.py
        class Cart:
            @overload
            def add(self): ...
            def add(self): ...
    """
    with store_of(tree) as store:

        def lookup(name):
            return [(s.path, s.span.line) for s in symbols.lookup(store, name)]

        assert lookup("add") == [("shop/cart.py", 4), ("a_test.py", 1)]
        for name in ("Cart.add", "shop.cart.Cart.add", "shop.Cart.add", "Cart.add()"):
            assert lookup(name) == [("shop/cart.py", 4)]
        for name in ("Other.add", "other.Cart.add", "", ".", "a b"):
            assert lookup(name) == []
