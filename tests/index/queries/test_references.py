import pytest
from inline_snapshot import snapshot

from outrider.index.queries.accounting import callers, references
from outrider.index.queries.definitions import callees
from tests.index.checks import ask


def test_uses_of_a_variable():
    tree = """
        #- a.py
        sa$0ved = Signal()
        #- b.py
        import a
        from a import saved
        def f(other):
            saved.send()
            print(saved)
            a.saved = saved
        def g(saved):
            return saved
    """
    found = [(r.span.line, r.use, r.within and r.within.name) for r in ask(references, tree)]
    assert found == snapshot(
        [
            (2, "imported", None),
            (4, "member", "f"),
            (5, "passed", "f"),
            (6, "assigned", "f"),
            (6, "read", "f"),
        ]
    )


def test_uses_of_a_field():
    tree = """
        #- a.ts
        class Cart { si$0ze = 0; grow() { this.size++; } }
        const { size } = new Cart();
        unknown.size;
        new Map().size;
    """
    assert [(r.span.line, r.use, r.confirmed) for r in ask(references, tree)] == snapshot(
        [(1, "assigned", True), (2, "read", True), (3, "read", False)]
    )


def test_says_which_method_a_call_goes_through():
    tree = """
        #- a.ts
        interface Sink { write(): void }
        class Log implements Sink { wr$0ite() {} }
        function f(sink: Sink, log: Log) { sink.write(); log.write(); }
    """
    through = [r.through and r.through.qualified for r in ask(callers, tree).confirmed]
    assert through == ["Sink.write", None]


def test_possible_callers_come_likeliest_first():
    tree = """
        #- a.py
        class RowSet:
            def where(self): ...
            def up$0date(self): ...
        #- b.py
        def f(context, table, row_set):
            context.update()
            found = table.where()
            found.update()
            row_set.update()
    """
    assert [r.span.line for r in ask(callers, tree).possible] == [5, 4, 2]


def test_inline_tests_come_after_source():
    tree = """
        #- lib.rs
        #[test]
        fn check() { total(); }
        fn to$0tal() {}
        fn charge() { total(); }
    """
    assert [r.within.name for r in ask(callers, tree).confirmed] == ["charge", "check"]


def test_callees():
    tree = """
        #- a.py
        class Cart:
            def add(self): ...
        def b$0uy(x):
            Cart()
            print()
            x.add()
    """
    found = [(c.name, [t.qualified for t in c.targets], c.confirmed) for c in ask(callees, tree)]
    assert found == snapshot(
        [("Cart", ["Cart"], True), ("print", [], True), ("add", ["Cart.add"], False)]
    )


def certainties(tree):
    return [(r.span.line, r.confirmed) for r in ask(references, tree)]


@pytest.mark.parametrize("member", ["$0t = 0", "get $0t() { return 0 }", "$0t() {}"])
def test_a_shared_shape_does_not_confirm_a_read(member):
    tree = f"""
        #- a.ts
        interface Loose {{ t?: number }}
        interface Strict {{ t: number }}
        interface Named {{ t: number }}
        class R implements Named {{ {member} }}
        function f(o: Loose) {{ return o.t }}
        function g(o: Strict) {{ return o.t }}
        function h(o: Named) {{ return o.t }}
    """
    assert certainties(tree) == [(7, True), (5, False), (6, False)]


def test_an_interface_that_anything_satisfies_confirms_no_call():
    tree = """
        #- a.ts
        class Log { cl$0ose() {} }
        function f(o: { close?(): void }) { o.close() }
        function g(o: { close: () => void }) { o.close() }
    """
    assert certainties(tree) == [(3, True), (2, False)]


@pytest.mark.parametrize(
    ("path", "declarations"),
    [
        ("lib.rs", "struct B { %st: u8 } impl B { fn %st(&self) {} } fn f() {"),
        ("B.java", "class B { int %st; void %st() {} } class C { void f() {"),
    ],
)
def test_syntax_tells_a_field_from_a_method(path, declarations):
    end = "}" * (declarations.count("{") - declarations.count("}"))
    tree = f"#- {path}\n{declarations}\ng(other().t);\nother().t();\n{end}\n"
    assert certainties(tree % ("$0", "")) == [(2, False)]
    assert certainties(tree % ("", "$0")) == [(3, False)]
