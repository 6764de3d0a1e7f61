from outrider.index.resolve.resolver import Resolver
from outrider.index.wiring import tracing
from outrider.index.wiring.mentions import declared
from outrider.index.wiring.model import Place
from outrider.index.wiring.terms import Reading
from tests.index.checks import store_of

TREE = """
    #- app.py
    def add(path):
        route(path)
    add("/a")
    add("/b")
"""


def test_a_trace_is_remembered_for_each_binding_with_what_it_met(monkeypatch):
    with store_of(TREE) as store:
        reading = Reading(Resolver(store))
        module = reading.module(store.file("app.py"))
        [site], calls = module.calls("route"), module.calls("add")
        [path], function = site.arguments, next(site.around)

        def traced():
            reading.choices.clear()
            terms = [path, *(path.binding(function, call) for call in calls)]
            found = [([one.name for one in tracing.trace(term)], reading.steps) for term in terms]
            return found, [choice.name for choice in reading.choices]

        first = traced()
        assert first == ([(["path"], 2), (["/a"], 3), (["/b"], 3)], ["add"])
        monkeypatch.delattr(tracing, "step")
        assert traced() == first


def test_callers_are_looked_for_only_in_the_files_that_can_reach_a_function():
    tree = """
        #- shop.js
        export function shop() {
          function kept(path) {}
          function given(path) {}
          kept("/a")
          return { given }
        }
        #- app.js
        import { shop } from "./shop"
        shop().given("/b")
        #- other.js
        kept("/c")
        #- other.php
        <?php given("/d");
    """
    with store_of(tree) as store:
        module = Reading(Resolver(store)).module(store.file("shop.js"))
        found = {
            function.name: [call.place for call in tracing.alternatives(function)]
            for function in declared(module)
            if function.is_function and function.name in ("kept", "given")
        }
        assert found == {"kept": [Place("shop.js", 4)], "given": [Place("app.js", 2)]}
        assert store.state.parsed == 2
