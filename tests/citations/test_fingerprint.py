"""In each case `@` marks the cited lines, before and after an edit. `?` marks where stale ones open."""

import pytest

from outrider.citations.fingerprint import completed, fingerprint, locate
from outrider.workspace.text import Text

CASES = {
    "the first of two, after an insertion as long as the gap": (
        "a; @save(); b; c; d; save()",
        "1; 2; 3; 4; a; @save(); b; c; d; save()",
    ),
    "the second of two, when the first has taken its number": (
        "a; save(); b; c; d; @save()",
        "1; 2; 3; 4; a; save(); b; c; d; @save()",
    ),
    "deleted, while its copy stays": ("a; @save(); b; save(); c", "a; ?b; save(); c"),
    "changed, while its copy stays": ("a; @save(); b; save(); c", "0; a; ?save(1); b; save(); c"),
    "its copy deleted": ("a; save(); b; @save(); c", "a; b; @save(); c"),
    "copied since": ("a; @save(); b", "x; save(); y; a; @save(); b"),
    "functions swapped": (
        "def f():; a; @save(); def g():; b; c; save()",
        "def g():; b; c; save(); def f():; a; @save()",
    ),
    "lines added right beside it": ("a; save(); b; @save(); c", "a; save(); b; x; @save(); y; c"),
    "one of a row of copies": ("a; go(); @go(); go(); b", "0; a; go(); @go(); go(); b"),
    "moved far, and unique": ("a; @one; @two; b; c", "a; b; c; @one; @two"),
    "indented": ("a; @save(); b; save()", "try:;   a;   @save();   b;   save()"),
    "a range changed in its middle": ("a; @one; @two; @three; b", "0; 1; a; ?one; 2; three; b"),
    "nothing left around it": ("a; @save(); b; save()", "x; ?y; save(); z; save()"),
    "no line is unique, and none has changed": ("go(); @go(); go()", "go(); @go(); go()"),
}


def marked(source):
    lines = source.split("; ")
    numbers = [n for n, line in enumerate(lines, 1) if "@" in line or "?" in line]
    return Text.of("a.py", "\n".join(lines).replace("@", "").replace("?", "")), numbers


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_follows_the_cited_lines(before, after):
    (old, cited), (new, expected) = marked(before), marked(after)
    mark = fingerprint(old, cited[0], cited[-1])
    assert locate(new, cited[0], cited[-1], mark) == (expected[0], "?" in after)


def test_a_fingerprint_of_the_first_release_never_lands_on_a_copy():
    mark, twice = "9ebf9ebf2b1c06", Text.of("a.py", "save()\nb\nsave()")
    assert locate(Text.of("a.py", "a\nb\nsave()"), 1, 1, mark) == (3, False)
    assert locate(twice, 3, 3, mark) == (3, True)
    mark = completed(twice, 3, 3, mark)
    assert locate(Text.of("a.py", "1\n2\n" + twice.content), 3, 3, mark) == (5, False)


@pytest.mark.parametrize("tail", ["_", "é_é", "1" * 500, "1_" + "-" * 13])
def test_a_damaged_fingerprint_is_stale_or_right(tail):
    text = Text.of("a.py", "a\nsave()\nb\nsave()")
    assert locate(text, 2, 2, fingerprint(text, 2, 2)[:14] + tail).line == 2
