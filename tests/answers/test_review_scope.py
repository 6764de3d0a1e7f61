from outrider.answers.review_scope import asked_about
from outrider.base.requests import Attachment, Request
from tests.index.wiring.checks import snapshot_of

TREE = """
    #- src/api/orders.py
    def place_order(): ...
    #- src/main/app.py
    #- tests/test_orders.py
    """
ORDERS = ["src/api/orders.py"]
CASES = {
    "Review src/api/orders.py.": ORDERS,
    "Any bugs in orders.py?": ["orders.py"],
    "review the changes in api against main": ["api"],
    "Is the tests folder sound?": ["tests"],
    "Check `src/api/` and ./tests/": ["src/api", "tests"],
    "Review place_order()": ORDERS,
    "Review src/api, especially orders.py": ["src/api"],
    "Review this file": ORDERS,
    "Review": [],
    "Review main": [],
    "Review my branch and say which tests are missing": [],
    "Review the branch, especially src/api": [],
    "Review everything except tests/": [],
    "Review for off-by-one and/or other faults": [],
}


def test_a_review_keeps_to_what_its_request_names():
    with snapshot_of(TREE) as snapshot:

        def paths(prompt, lines=None):
            opened = Attachment(snapshot.workspace.file(ORDERS[0]), lines)
            return asked_about(Request("ask", [prompt], attachments=(opened,)), ["main"], snapshot)

        assert {prompt: paths(prompt) for prompt in CASES} == CASES
        assert paths("Review this", (1, 1)) == ORDERS
        assert paths("Review this branch", (1, 1)) == []
