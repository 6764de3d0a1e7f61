import pytest

from outrider.index.search.fulltext import UNSPACED, spaced


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTP2", "parse HTTP2"),
        ("parseHTTPResponse", "parse HTTP Response"),
        ("toURL(getIDs)", "to URL(get IDs)"),
        ("utf8Decoder MAX_SIZE", "utf8 Decoder MAX_SIZE"),
        ("café isOpen", "café is Open"),
        ("", ""),
    ],
)
def test_a_name_is_split_where_its_words_start(text, words):
    assert spaced(text) == words


def test_each_character_of_a_script_without_spaces_stands_alone():
    for character in UNSPACED.replace("-", ""):
        assert spaced(f"a{character}b") == f"a {character} b"
