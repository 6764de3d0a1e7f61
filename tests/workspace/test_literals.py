import pytest

from outrider.workspace.literals import required


@pytest.mark.parametrize(
    ("pattern", "pieces"),
    [
        (r"def add_item\(", {"add_item"}),
        (r"\bcart\b|total", {"cart", "total"}),
        ("(?i)fn (?:charge|(?P<longer_name>refund))", {"charge", "refund"}),
        ("a(charge|refund)?bc", {"bc"}),
        ("colou?r", {"colo"}),
        ("item(?i)*", {"ite"}),
        ("items{0,12345}", {"item"}),
        (r"[]|letters\]]ab", {"ab"}),
        (r"\x61b\p{Greek}\1411", {"b"}),
        ("größe", {"gr"}),
        ("cart|.", {"cart", ""}),
        (r"\Q[\Ecart|]", {""}),
        ("(" * 5_000, {""}),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, str) else "",
)
def test_what_a_match_must_hold(pattern, pieces):
    assert required(pattern) == pieces
