import pytest

from outrider.index.queries.completion import Completion
from tests.index.checks import store_of

TREE = {
    "a.py": "def subtotal(): ...\ndef total_of_all(): ...\n",
    "b.py": "class Cart:\n    def total(self): ...\n",
    "c.py": "total = 1\n",
    "totals.py": "print(total)\n",
    "z.py": "def total(): ...\n",
    "tests/test_a.py": "def total(): ...\n",
}
RANKED = ["total", "Cart.total", "total", "totals.py", "total_of_all", "subtotal", "total"]


@pytest.mark.parametrize("limit", [1, 2, 4, 10])
def test_the_best_come_first_whether_or_not_names_are_cached(limit):
    with store_of(TREE) as store:
        for _ in range(2):
            found = Completion(store).matching("Total", limit, files=True)
            assert [symbol.qualified for symbol in found] == RANKED[:limit]
            assert found[0].path == "z.py"


def test_a_dotted_piece_names_the_owner_too():
    with store_of(TREE) as store:
        [found] = Completion(store).matching("art.to", 10, files=False)
        assert found.qualified == "Cart.total"
