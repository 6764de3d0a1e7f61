from outrider.index.resolve.assignments import Timeline, reaching
from tests.index.checks import check, store_of

SOURCE = """\
x = 0
if a:
    x = 1
    x = x + 1
else:
    x = 2
x = 3
while x:
    print(x)
    if b:
        x = 4
def later():
    global x
    x = 5
x = x = 6
"""


def test_a_timeline_leaves_out_only_what_does_not_bear_on_a_place():
    with store_of({"a.py": SOURCE * 2}) as store:
        facts = store.file("a.py").facts
    numbers = facts.scopes[0].names["x"]
    timeline = Timeline(facts.decls, numbers)
    for at in range(2 * len(SOURCE)):
        assert reaching(facts.decls, timeline.near(at), at) == reaching(facts.decls, numbers, at)
        assert len(timeline.near(at)) < len(numbers)


def test_the_last_of_very_many_assignments_holds():
    classes = "class A:\n    def f(self): ...\nclass B:\n    def f(self): ...\n    #   ^\n"
    check("#- a.py\n" + classes + "x = A()\n" * 60 + "x = B()\nx.$0f()\nx = A()\n")
