from outrider.answers.asking import (
    WHAT_IT_IS,
    asked_path,
    asked_sections,
    asks_for_overview,
)


def test_questions_about_the_whole_project():
    for question in [
        "What's this repo about?",
        "what does this do",
        "How is the code organized?",
        "explain the architecture",
        "Where should I start?",
        "what are the main entry points?",
    ]:
        assert asks_for_overview(question, [])
    for question in ["how is the cache structured?", "start", "what does `start` do?", "how", ""]:
        assert not asks_for_overview(question, [])


def test_the_folders_name_stands_for_the_project():
    assert asks_for_overview("what is shop?", ["shop"])
    assert not asks_for_overview("what is Shop?", ["shop"])
    assert not asks_for_overview("how does shop charge a card?", ["shop"])


def test_a_path_alone_asks_what_the_file_is():
    assert asked_sections("src/cart.ts") == WHAT_IT_IS
    assert asked_sections("src/cart.ts:12") == ()


def test_questions_that_ask_for_a_path():
    for question in [
        "How does main end up calling Store.save?",
        "show the call path from main to Store.save.",
        "path between main and Store.save",
        "main -> Store.save",
        "trace main to Store.save",
    ]:
        assert asked_path(question) == ("main", "Store.save")
    assert asked_path("how does a request get from the web handler to a view?") is None
