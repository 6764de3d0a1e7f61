import pytest

from outrider.index.queries.accounting import references
from tests.index.checks import ask, check


def uses(tree):
    return [(r.span.path, r.span.line, r.confirmed) for r in ask(references, tree)]


@pytest.mark.parametrize(
    "use", ["Point($0x=1)", "Pixel($0x=1)", "match p:\n  case Point($0x=1): ..."]
)
def test_names_a_field(use):
    check(f"#- a.py\nclass Point:\n  x: int\n# ^\nclass Pixel(Point): ...\n{use}\n")


def test_names_a_parameter_of_the_first_constructor_that_has_it():
    check("""
        #- a.py
        class Base:
            def __init__(self, size): self.size = size
            #                  ^^^^
        class Sub(Base):
            size = 0
            def __init__(self, **rest): ...
        Sub(si$0ze=1)
    """)


@pytest.mark.parametrize(
    "source",
    [
        "def f(x, /, **rest): ...",
        "def f(**x): ...",
        "x = 1",
        "class f:\n  x = 1\n  def __init__(self): ...",
        "class f:\n  def x(self): ...",
    ],
)
def test_has_no_link_when_nothing_takes_it(source):
    check(f"#- a.py\n{source}\nf($0x=1)\n")


def test_uses_of_a_field():
    assert uses("""
        #- a.py
        class Record:
            def __init__(self, **values): ...
        class Point(Record):
            $0x = Column()
        #- b.py
        from a import Point
        Point(x=1)
        unknown(x=1)
        unknown.Point(x=1)
    """) == [("b.py", 2, True), ("b.py", 4, False)]


def test_uses_of_a_parameter():
    assert uses("""
        #- a.py
        class Cart:
            def add(self, $0count): print(count)
        #- b.py
        from a import Cart
        Cart().add(count=1)
        unknown.add(count=1)
        unknown.remove(count=count)
    """) == [("a.py", 2, True), ("b.py", 2, True), ("b.py", 3, False)]


def test_uses_of_a_constructors_parameter():
    assert uses("""
        #- a.py
        class Cart:
            def __init__(self, $0size): ...
        #- b.py
        from a import Cart as Basket
        Basket(size=1)
    """) == [("b.py", 2, True)]
