from outrider.index.resolve.memo import Memo


def test_only_answers_that_nothing_asks_for_are_dropped_with_age():
    memo = Memo()

    def ask(key, answer):
        return memo.once(key, lambda: answer, circular=None, too_deep=None)

    ask("common", "first")
    ask("rare", "first")
    for _ in range(2):
        memo.age()
        assert ask("common", "again") == "first"
    assert ask("rare", "again") == "again"
