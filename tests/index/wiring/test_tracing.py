from outrider.index.resolve.resolver import Resolver
from outrider.index.wiring import tracing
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
