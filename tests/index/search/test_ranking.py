import pytest

from outrider.base.errors import OutriderError
from outrider.index.index import Index
from outrider.index.search.query import MAX_QUERY_CHARACTERS, parse
from outrider.workspace.files import Workspace

pytestmark = pytest.mark.usefixtures("no_workers")

SHOP = """
    #- shop/cart.py
    class ShoppingCart:
        def add_item(self, item):
            self.items.append(item)

        def total(self):
            return sum(item.price for item in self.items)
    #- shop/checkout.py
    def charge(cart):
        "Bill the customer's card."
        return cart.total() + cart.total() + cart.total()
    #- web/retry.ts
    /** Waits longer after each failure. */
    export function backOff(attempt: number) {}

    export class HTTPClient {}
    #- tests/test_cart.py
    def test_total():
        assert ShoppingCart().total() == 0
    #- README.md
    # Shop

    ## Installing

    Unpack the tarball.
    #- deploy.yaml
    replicas: 3
    #- vendor/pad.js
    function leftPad(total) {}
    #- notes.txt
    Größe der Bestellung. Оплата заказа. 购物车的总价在这里计算。 Café.
"""


@pytest.fixture
async def index(workspace_of):
    index = Index(workspace_of(SHOP))
    yield index
    index.close()


async def found(index, query):
    return [f"{hit.symbol.path} {hit.symbol.qualified}" for hit in await index.search(query, 10)]


async def test_the_best_hit(index):
    expected = {
        "total": "shop/cart.py ShoppingCart.total",
        "ShoppingCart.add_item": "shop/cart.py ShoppingCart.add_item",
        "addItem": "shop/cart.py ShoppingCart.add_item",
        "how are items added?": "shop/cart.py ShoppingCart.add_item",
        "where are customers billed": "shop/checkout.py charge",
        "ShopingCart": "shop/cart.py ShoppingCart",
        "backoff": "web/retry.ts backOff",
        "waiting after a failure": "web/retry.ts backOff",
        "http client": "web/retry.ts HTTPClient",
        "which tests check the total?": "tests/test_cart.py test_total",
        "tarball": "README.md Installing",
        "replicas": "deploy.yaml deploy.yaml",
        "deploy.yaml": "deploy.yaml deploy.yaml",
        "leftPad": "vendor/pad.js leftPad",
        'Wrong total\n  File "C:\\app\\shop\\checkout.py", line 3, in charge': "shop/checkout.py charge",
        **dict.fromkeys(["größe", "ОПЛАТА", "总价如何计算", "cafe"], "notes.txt notes.txt"),
    }
    assert {query: "".join((await found(index, query))[:1]) for query in expected} == expected


async def test_tests_are_demoted_and_not_dropped(index):
    assert "tests/test_cart.py test_total" in (await found(index, "total"))[1:]


@pytest.mark.parametrize(
    "tests",
    [
        "#[cfg(test)]\n// Slow.\nmod checks { fn parse_header() { parse(header); } }",
        "mod checks { #![cfg(test)]\nfn parse_header() { parse(header); } }",
        "#[tokio::test]\n#[ignore]\nfn parse_header() { parse(header); }",
    ],
)
async def test_inline_tests_count_as_tests(workspace_of, tests):
    source = "#[cfg(not(test))]\nfn read_header() { parse(header); }"
    index = Index(workspace_of(f"#- lib.rs\n{tests}\n{source}\n"))
    try:
        assert (await found(index, "parse a header"))[0].endswith("read_header")
        assert (await found(index, "tests that read a header"))[0].endswith("parse_header")
    finally:
        index.close()


async def test_what_matches_nothing_gives_nothing(workspace_of):
    index = Index(workspace_of("#- a.py\ndef get_user_name(): call()\n"))
    try:
        for query in ["where is the zebra called?", "get_zebra", "how do I get a getZebra"]:
            assert await found(index, query) == []
        for query in ["get", "where is nameUser?", "a zebra's name"]:
            assert await found(index, query) == ["a.py get_user_name"]
    finally:
        index.close()


async def test_a_full_name_finds_its_declaration_first(workspace_of):
    tree = """
        #- base.py
        class Model:
            def save(self): ...
        #- models.py
        class ModelForm:
            def save(self):
                "Save the model, as Model.save does."
                self.model.save()
    """
    index = Index(workspace_of(tree))
    try:
        assert (await found(index, "Model.save"))[0] == "base.py Model.save"
    finally:
        index.close()


@pytest.mark.parametrize(
    ("frame", "best"),
    [
        ('  File "/srv/app/shop/cart.py", line 3, in add_item', "ShoppingCart.add_item"),
        ("    at backOff (webpack:///./web/retry.ts:2:17)", "backOff"),
        ("\tat com.shop.ShoppingCart.total(ShoppingCart.java:6)", "ShoppingCart.total"),
        ("shop.charge(0x0)\n\t/home/me/shop/checkout.go:3 +0x1d", "charge"),
    ],
)
async def test_a_pasted_stack_trace(index, frame, best):
    assert (await found(index, f"It crashes\n\n{frame}\n"))[0].endswith(f" {best}")


async def test_a_query_is_never_syntax(index):
    for query in ['"tarball', "NOT tarball", "text:tarball*", "NEAR(tarball", "\0tarball \ud800"]:
        assert (await found(index, query))[0] == "README.md Installing"
    for query in ["", "  ", "?!", '"', "*", "_", "zebra", "🙂"]:
        assert await found(index, query) == []


async def test_an_oversized_query_is_refused(index):
    with pytest.raises(OutriderError, match="Shorten it"):
        await index.search("a" * (MAX_QUERY_CHARACTERS + 1), 10)


async def test_after_edits_it_answers_as_a_fresh_index_does(index, root):
    assert await found(index, "refund") == []
    index.workspace.set_buffer(root / "shop/checkout.py", "def refund(cart): ...\n")
    assert await found(index, "refund") == ["shop/checkout.py refund"]
    assert await found(index, "customer") == []

    index.workspace.close_buffer(root / "shop/checkout.py")
    (root / "README.md").unlink()
    (root / "shop/tax.py").write_text("def total_tax(cart): ...\n")
    index.workspace.refresh()
    fresh = Index(Workspace([root]))
    try:
        for query in ["refund", "tarball", "cart total tax", "customer"]:
            assert await index.search(query, 10) == await fresh.search(query, 10)
    finally:
        fresh.close()


@pytest.mark.parametrize(
    ("tree", "query", "best"),
    [
        pytest.param(
            "#- a.py\ndef count_host(): ...\ndef select_host(): ...\n",
            "how do we choose a host?",
            ["a.py select_host"],
            id="a synonym in a name",
        ),
        pytest.param(
            """
            #- a.py
            def old_way(): return invoice
            #- b.py
            def new_way(): return invoice
            #- README.md
            Each invoice goes through `new_way`.
            """,
            "an invoice",
            ["b.py new_way", "a.py old_way"],
            id="code that a document names",
        ),
        pytest.param(
            """
            #- a.py
            def lock_a(): ...
            def lock_b(): ...
            def lock_c(): ...
            def tidy(): return stale
            """,
            "is a lock stale?",
            ["a.py lock_a", "a.py lock_b", "a.py tidy"],
            id="each word gets its turn",
        ),
    ],
)
async def test_evidence_beyond_a_declarations_own_words(workspace_of, tree, query, best):
    index = Index(workspace_of(tree))
    try:
        assert (await found(index, query))[: len(best)] == best
    finally:
        index.close()


async def test_a_word_finds_its_short_form_after_itself(workspace_of):
    index = Index(
        workspace_of("""
            #- a.py
            def open_ctx(): ...
            #- b.py
            def open_context(): ...
            #- c.py
            def open_door(): ...
        """)
    )
    assert await found(index, "contexts") == ["b.py open_context", "a.py open_ctx"]
    index.close()


PADDING = " and why is it that this should be so when there are others which would not have been"


@pytest.mark.parametrize(
    ("tree", "query", "best"),
    [
        pytest.param(
            '''
            #- a.py
            def one():
                """Keeps a spare copy. It also rounds prices."""
            def two():
                """Rounds prices. It also keeps a spare copy."""
            ''',
            f"what rounds prices,{PADDING}?",
            "a.py two",
            id="the first sentence of a docstring",
        ),
        pytest.param(
            """
            #- a.go
            package a

            // Keeps a spare copy. It also rounds prices.
            func one() {}

            // Rounds prices. It also keeps a spare copy.
            func two() {}
            """,
            f"what rounds prices,{PADDING}?",
            "a.go two",
            id="the first sentence of a comment",
        ),
        pytest.param(
            "#- a.py\ndef one(): return ledger\n#- b.py\ndef two(): return basket\n",
            f"what is the basket,{PADDING} a ledger?",
            "b.py two",
            id="what comes first",
        ),
        pytest.param(
            """
            #- shelf.py
            def one(): return refund
            #- till.py
            def two(): return refund
            #- tests/test_till.py
            def test_it(): return refund
            """,
            "a refund",
            "till.py two",
            id="the file that a test is named after",
        ),
    ],
)
async def test_what_decides_between_equal_words(workspace_of, tree, query, best):
    index = Index(workspace_of(tree))
    try:
        assert (await found(index, query))[0] == best
    finally:
        index.close()


async def test_a_long_question_looks_in_more_files(workspace_of):
    decoys = "".join(f"#- d{n}.py\ndef a(): tax\ndef b(): rebate\n" for n in range(12))
    index = Index(workspace_of(f"{decoys}#- z.py\ndef both(): tax, rebate\ndef c(): x, y, z\n"))
    try:
        assert "z.py both" not in await found(index, "tax or rebate")
        assert (await found(index, f"tax or rebate,{PADDING} as it is?"))[0] == "z.py both"
    finally:
        index.close()


def test_only_a_long_question_in_one_line_is_a_description():
    queries = ["word " * 12, "word " * 18, "word " * 40, "word " * 40 + "\nA report's body."]
    assert [parse(query).description for query in queries] == [0, 0.5, 1, 0]


def test_a_contraction_leaves_no_term():
    terms = parse("Why won't the user’s cart load when we've paid? It doesn’t").terms
    assert {term.spellings[0] for term in terms if term.central} == {"user", "cart", "load", "paid"}
