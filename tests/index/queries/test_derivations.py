from outrider.index.queries import hierarchy, symbols
from outrider.index.resolve.resolver import Resolver
from tests.index.checks import store_of


def subtypes(store, name):
    [symbol] = symbols.lookup(store, name)
    found = hierarchy.implementations(Resolver(store), symbols.entity_of(store, symbol))
    return sorted(entity.decl.name for entity in found)


def test_a_later_search_opens_only_the_files_that_derive_or_rename(monkeypatch):
    files = {
        "base.py": "class A: ...\nclass B: ...\n",
        "alias.py": "from base import A, B\nRenamed = B\n",
        "low.py": "import alias\nfrom base import A\nclass Low(alias.Renamed): ...\n",
        "user.py": "from base import A, B\nclass Own(A): ...\nprint(B)\n",
    }
    with store_of(files) as store:
        assert subtypes(store, "A") == ["Own"]
        [b] = symbols.lookup(store, "B")
        root, asked, files_of = symbols.entity_of(store, b), set(), store.files
        monkeypatch.setattr(store, "files", lambda paths: asked.update(paths) or files_of(paths))
        found = hierarchy.implementations(Resolver(store), root)
    assert [entity.decl.name for entity in found] == ["Low"]
    assert "user.py" not in asked


def test_two_mixins_are_followed_no_further_than_the_first_class_that_has_both():
    files = {
        "mixins.rb": "module Saving\nend\nmodule Checking\nend\n",
        "record.rb": "class Record\n  include Saving\n  include Checking\nend\n",
        "post.rb": "class Post < Record\nend\n",
    }
    with store_of(files) as store:
        saving, checking = (
            symbols.entity_of(store, *symbols.lookup(store, name))
            for name in ("Saving", "Checking")
        )
        for _ in ("before the subtypes are known", "and after"):
            family = hierarchy.Family(Resolver(store), saving)
            assert [one.decl.name for one in family.deriving_from(checking)] == ["Record"]
            assert len(family.types) == 3
