"""The scripted model that these tests share, and the parts of the chat that they look at."""

import threading

from playwright.sync_api import expect

from tests.model_server import Call, ModelServer

QUESTION = "How is a cart charged?"
PROMPTS = ["Find where prices are summed", "Find who charges", "Find any discounts"]
REPORT = "Prices are summed at `shop/cart.py:10` and charged at `shop/checkout.py:6`."
ANSWER = f"**In two steps.** {REPORT} Tax may be at `shop/tax.py:3`."


class Story(ModelServer):
    """Once `plan` is set three children go out and read. Once `go` is set they report."""

    def __init__(self):
        super().__init__(self._reply)
        self.plan, self.go = threading.Event(), threading.Event()
        self.reset()

    def reset(self):
        self.plan.set()
        self.go.set()
        self.requests.clear()
        self.report, self.answer = REPORT, ANSWER
        self.faults = []  # the next requests get these

    @property
    def settings(self):
        return {"outrider.model": "openai-chat:scripted", "outrider.baseUrl": self.url}

    @property
    def main(self):
        return [request for request in self.requests if "agent" in request.tools]

    def _reply(self, request):
        if self.faults:
            return self.faults.pop()
        if "agent" in request.tools:
            self.plan.wait()
            return self.answer if request.results else [Call("agent", prompts=PROMPTS)]
        if not request.results:
            return [Call("read", path="shop/cart.py"), Call("read", path="shop/checkout.py")]
        self.go.wait()
        return self.report


def button(window, name):
    return window.sidebar.get_by_role("button", name=name, exact=True)


def child(window, number):
    """Its card in the last turn, folded away or not."""
    return last_turn(window).get_by_label(f"Child {number}", exact=True)


def last_turn(window):
    return window.sidebar.get_by_role("article").last


def answer(window, turn=1):
    """That turn's answer, once it is whole and checked."""
    article = window.sidebar.get_by_role("article").nth(turn - 1)
    region = article.get_by_role("region", name="Answer")
    expect(region).to_have_attribute("aria-busy", "false")
    return region


def expect_children(window, *statuses):
    for number, status in enumerate(statuses, 1):
        expect(child(window, number)).to_have_attribute("data-status", status)


def ask_and_hold(window, story):
    """Returns with all three children waiting on their second request."""
    story.go.clear()
    window.ask(QUESTION)
    for number in (1, 2, 3):
        expect(child(window, number)).to_contain_text("tokens")
    expect_children(window, "running", "running", "running")
