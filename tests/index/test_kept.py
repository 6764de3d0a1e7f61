import weakref

from outrider.index.kept import Kept
from outrider.workspace.text import Text


def test_lets_go_of_the_text_and_gives_it_back_whole():
    content = "naïve = '\ud800'\n" * 100
    kept = Kept(text := Text("a.py", content))
    assert kept.text() is text
    gone = weakref.ref(text)
    del text
    assert gone() is None
    assert kept.text() == Text("a.py", content)
