from outrider.index.queries import accounting, borrowed, symbols
from outrider.index.resolve.resolver import Resolver
from tests.index.checks import store_of

TREE = {
    "Owners.java": "import lib.Repo;\ninterface Owners extends Repo { default void f() { save(1); } }",
    "Pets.java": "import lib.Repo;\ninterface Pets extends Repo {}",
    "Use.java": "class Use { void f(Owners owners, Pets pets) {\nowners.save(1);\npets.save(1); } }",
}


def test_a_method_inherited_from_a_library_has_callers():
    with store_of(TREE) as store:
        resolver = Resolver(store)
        owners = symbols.entity_of(store, *symbols.lookup(store, "Owners"))
        save = borrowed.named(resolver, owners, "save")
        found = accounting.callers(resolver, symbols.entity_of(store, save))
        assert save.qualified == "Owners.save"
        assert [(use.span.path, use.span.line) for use in found.confirmed + found.possible] == [
            ("Owners.java", 2),
            ("Use.java", 2),
        ]
        assert borrowed.called_at(resolver, found.confirmed[1].span) == save
        assert borrowed.named(resolver, owners, "sve") is None
