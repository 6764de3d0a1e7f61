from contextlib import closing

from outrider.index.index import Index
from outrider.index.languages import language_of


def test_a_suffix_counts_in_any_case():
    for odd, usual in [("a.PY", "a.py"), ("a.Java", "a.java"), ("a.TSX", "a.tsx"), ("a.C", "a.cc")]:
        assert language_of(odd) is language_of(usual) is not None


async def test_an_import_leads_to_a_file_in_capitals(workspace_of):
    tree = {"cart.PY": "def total(): ...\n", "app.py": "from cart import total\ntotal()\n"}
    with closing(Index(workspace_of(tree))) as index:
        assert [at.path for at in await index.definitions("app.py", 2, 0)] == ["cart.PY"]
