from inline_snapshot import snapshot

from outrider.index.wiring import links
from outrider.index.wiring.write_catalogue import every_framework
from tests.answers.checks import explore

SITE = """
    #- polls/urls.py
    from django.urls import path
    from polls import views
    urlpatterns = [path("votes/", views.Votes.as_view(), name="votes")]
    #- polls/views.py
    from django.urls import reverse
    from django.views import View
    class Votes(View):
        def get(self, request):
            return count()
    def count(): ...
"""


async def test_a_handler_is_never_offered_as_dead(index_of):
    assert await explore(index_of(SITE), "Votes.get", "uses") == snapshot("""\
## Callers
**A framework calls it for**

- `GET …/votes/` at `polls/urls.py:3`: `urlpatterns = [path("votes/", views.Votes.as_view(), name="votes")]`

No other use of it was found in code.
""")


async def test_impact_names_the_routes_that_reach_a_symbol(index_of):
    assert await explore(index_of(SITE), "count", "impact") == snapshot("""\
## Impact
A change reaches 1 place directly, in 1 file outside the tests.

1. `Votes.get` `polls/views.py:5`: `return count()`

**Routes, jobs and events that reach it**

- `GET …/votes/` at `polls/urls.py:3`: `urlpatterns = [path("votes/", views.Votes.as_view(), name="votes")]` (through `Votes.get`)
""")


def test_every_language_that_has_a_framework_gets_edges():
    ruled = [one for one in every_framework() if any(map(one.has_rules, links.RUNNING))]
    assert {name for one in ruled for name in one.languages.split()} <= links.WIRED_LANGUAGES
