import pytest

from outrider.index.queries.kinship import possible_implementations
from outrider.index.queries.symbols import symbol_of
from tests.index.checks import ask

SUBTYPES = {
    "a.cpp": "class Sh$0ape {}; class Square : public x::Shape<int> {}; struct Tile : Square {};",
    "a.scala": "trait Sh$0ape\nclass Square extends B(1) with Shape\nobject Tile extends Square",
    "a.swift": "protocol Sh$0ape {}\nclass Square : B, Shape {}\nextension Tile: Square {}",
}


def found_in(tree):
    return [symbol_of(entity).qualified for entity in ask(possible_implementations, tree)]


@pytest.mark.parametrize("path", SUBTYPES)
def test_subtypes_in_an_outlined_language_are_matched_by_name(path):
    assert found_in({path: SUBTYPES[path]}) == ["Square", "Tile"]


def test_overrides_are_found_across_languages_and_unresolved_imports():
    assert found_in("""
        #- Shape.java
        interface Shape { int ar$0ea(); }
        class Known implements Shape { public int area() {} }
        #- b/Far.java
        import org.lost.Shape;
        class Far implements Shape { public int area() {} }
        #- c/Tile.kt
        class Tile : Known() {
            override fun area() = 1
        }
        class Farm {
            fun area() = 1
        }
    """) == ["Far.area", "Tile.area"]


def test_a_base_may_be_renamed_by_an_import_that_does_not_resolve():
    assert found_in("""
        #- lib/a.py
        class Sh$0ape: ...
        #- b.py
        from shapes import Shape as Base
        class Square(Base): ...
    """) == ["Square"]


def test_an_anonymous_class_is_a_subtype():
    assert found_in("""
        #- Shape.java
        interface Sh$0ape {}
        class A { void make() { new Shape() {}; } }
        #- b.scala
        object B { def make = new Shape { def area = 1 } }
    """) == ["B.make.", "A.make."]


def test_a_base_that_resolves_to_a_namesake_is_ruled_out():
    assert not found_in("""
        #- a.py
        class Sh$0ape: ...
        #- b.py
        class Shape: ...
        class Square(Shape): ...
    """)
