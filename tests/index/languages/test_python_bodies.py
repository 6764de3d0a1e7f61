"""Bodies that are extracted late give the answers that they would have given at once."""

import pytest
from tree_sitter import Parser

from outrider.index.facts import This, TypeOf
from outrider.index.file_facts import Facts
from outrider.index.languages.tools import tools
from outrider.index.queries import hierarchy, symbols
from outrider.index.resolve.resolver import Resolver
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
        ("me.x, (me.y, z) = pair", "x"),
        ("me.\u00e9 = 1", "\u00e9"),
        ("async def x(): pass", "x"),
        ("class X: pass", "X"),
        ("class B(C): y, x = pair", "x"),
        ("class B:\n   def g(it):\n    it.x = 1", "x"),
    ],
)
def test_what_a_waiting_body_declares_is_found_by_its_name(statement, declared):
    with store_of({"a.py": f"class A:\n def f(me):\n  g(1, 2){MORE}\n  {statement}"}) as store:
        file = store.file("a.py")
        assert [decl.name for decl in file.facts.decls] == ["A", "f"]
        assert [symbol.name for symbol in symbols.lookup(store, declared)] == [declared]


@pytest.mark.parametrize(
    "statement",
    ["type x = int", "global x; x = 1", "from a import x", "if a: import x", "a; import x"],
)
def test_a_statement_that_reaches_out_of_its_body_is_read_at_once(statement):
    facts = extract("python", f"def f(a):\n g(1, 2){MORE}\n {statement}".encode())
    assert "x" in [decl.name for decl in facts.decls]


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
        "@property\n\ndef f(a):\n    BODY\n",
        "@cache  # note:\ndef f(a):\n    BODY\n",
        "class A:\n def f(a):\n  BODY\n # note\n\n async def g(a, *b):\n  pass\n\ndef h():\n 1",
        "def f(a):  # note\n\n    def g(b):\n        BODY\n",
        'TEXT = """\n\ndef shown(a):\n    BODY\n# """\ndef f():\n    BODY\n',
        'TEXT = """\n@cache\ndef shown(a):\n    BODY\n"""\n',
        "@cache\ndef f(a):\n BODY\n 1\n@cache\ndef g(a=LIMIT):\n a.\u00e9\u00e9\u00e9z\n",
        'def f(a="""):\n    x\n    """):\n    BODY\n',
        "class A:\n @staticmethod\n def f(a, b=g()):\n  a.x = BODY\n",
        "class A:\n def f(me):\n  import a\n  @cache\n  def g(b):\n   me.x = BODY\n",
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


@pytest.mark.parametrize(
    "source",
    [
        "class A:\n @classmethod\n def f(cls):\n  cls.x = pay(the_first, the_second)\n",
        "def f(\n a, b=1\n):\n return pay(the_first, the_second)\n",
    ],
)
def test_these_bodies_wait_too(source):
    assert len(extract("python", source.encode()).bodies) == 1


@pytest.mark.parametrize(("ending", "waiting"), [("return a", 1), ("return (a", 0)])
def test_a_long_body_waits_only_if_it_has_parsed_without_errors(ending, waiting):
    source = "def f(a):\n" + f" g(a){MORE}\n" * 200 + f" pay(a)\n {ending}\n"
    with store_of({"a.py": source}) as store:
        facts = store.file("a.py").facts
        assert len(facts.bodies) == waiting
        assert [(ref.line, ref.column) for ref in facts.refs("pay")] == [(202, 1)]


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


FIELDS = """
    #- a.py
    class Cart:
        def fill(self):
            self.items = [1, 2, 3]
        def empty(self):
            self.items, self.total = [], 0
        def count(self):
            return len(self.items)
    def make():
        class First(Cart): ...
    def make_another():
        class Second(Cart): ...
"""


def test_a_field_is_declared_by_its_first_assignment_whichever_is_read_first():
    with store_of(FIELDS) as store:
        store.file("a.py").facts.refs("total")
        assert [symbol.span.line for symbol in symbols.lookup(store, "items")] == [3]


def test_a_line_in_a_waiting_body_is_in_the_class_that_the_body_declares():
    with store_of(FIELDS) as store:
        assert symbols.Enclosing(lambda: store.file("a.py")).at(9).qualified == "make.First"


def test_local_subtypes_are_found_again_when_their_file_has_left_memory(monkeypatch):
    def subtypes():
        cart = symbols.entity_of(store, symbols.lookup(store, "Cart")[0])
        return sorted(entity.decl.name for entity in hierarchy.subtypes(Resolver(store), cart))

    monkeypatch.setattr("outrider.index.storage.store._RESIDENT_BYTES", 0)
    monkeypatch.setattr("outrider.index.storage.loader.Loader.replace", lambda *_: None)
    with store_of(FIELDS) as store:
        file = store.file("a.py")
        file.facts.declare("Second")  # so it has a number that it will not have again
        assert subtypes() == ["First", "Second"]
        del file
        store._alive.clear()
        assert subtypes() == ["First", "Second"]


@pytest.mark.parametrize("is_saved", [True, False])
def test_the_bodies_that_an_outline_needed_are_cached_unless_the_text_is_unsaved(is_saved):
    with store_of(FIELDS) as store:
        if not is_saved:
            store.workspace.set_buffer(store.workspace.file("a.py"), store.content("a.py") + "\n")
            store.sync()
        outline = symbols.outline(store.file("a.py"))
        facts = Facts.unpack(store.finish(store.start(["a.py"], urgent=True))["a.py"])
        assert len(facts.bodies) == (1 if is_saved else 5)
        store._alive.clear()
        file = store.file("a.py")
        assert symbols.outline(file) == outline
        assert [ref.line for ref in file.facts.refs("items")] == [3, 5, 7]


def test_the_parameters_of_a_function_that_was_skipped_whole_are_known():
    check("""
        #- a.py
        def total(items, tax):
            #            ^^^
            return 1
        total([], t$0ax=2)
    """)


def test_the_parameters_of_a_decorated_function_wait_with_its_body():
    source = "class A:\n @classmethod\n def f(cls, size=LIMIT):\n  return cls\n"
    with store_of({"a.py": source}) as store:
        facts = store.file("a.py").facts
        assert [decl.name for decl in facts.decls] == ["A", "f"]
        assert [(ref.line, ref.column) for ref in facts.refs("LIMIT")] == [(3, 17)]
        assert facts.decls[facts.decls[1].parameters[0]].value == TypeOf(This(0))
