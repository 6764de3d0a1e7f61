from outrider.base.runs import ChildState
from outrider.fanout.folding import CUT, fold


def reports(texts, budget):
    children = [
        ChildState(id=n, prompt="p", status="completed", report=t) for n, t in enumerate(texts, 1)
    ]
    return [part.split("\n", 2)[2] for part in fold(children, budget).split("\n\n## ")]


def test_a_short_reports_share_goes_to_the_others():
    long, short, other = reports(["a" * 5000, "b" * 100, "語" * 5000], 1100)
    assert short == "b" * 100
    assert long == "a" * (500 - len(CUT)) + CUT
    assert other.endswith("語" + CUT)
    assert 497 < len(other.encode()) <= 500


def test_a_cut_leaves_no_wrong_line_and_no_citation_without_its_mark():
    text = "See `a.py:123-456` (not read) and more." + "." * 100
    for room in range(len("See `a.py:"), len("See `a.py:123-456` (not read)")):
        assert reports([text], room + len(CUT)) == ["See " + CUT]
