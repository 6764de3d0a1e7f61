"""Which calls count as guards, whatever the framework."""

from outrider.index.wiring import picks
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Framework, Middleware, Route
from tests.index.wiring.checks import check
from tests.index.wiring.known import know_only


def test_a_call_on_a_router_may_be_the_guard_itself(monkeypatch):
    rows = (
        Route(Calls("Router"), on=picks.nothing),
        Route(Calls("any"), path=picks.argument(0), handler=picks.argument(1)),
        Middleware(Calls("signedIn"), picks.itself),
    )
    framework = Framework("web", JAVASCRIPT, ("web",), rows)
    know_only(monkeypatch, framework)
    check(
        """
        #- app.js
        import { Router } from "web";
        function show() {}
        Router().signedIn().any("/items", show);
        """,
        "ANY /items -> show [signedIn]",
    )
