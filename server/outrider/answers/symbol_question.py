"""Reads free text that is about a symbol, a file or a name that nothing declares."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.answers import target
from outrider.answers.aspects import (
    WHOLE_PICTURE,
    aspects,
    cues,
    is_a_question,
    is_content,
    is_grammar,
    kinds_in,
)
from outrider.answers.intent import About, Explore, ExploreEach, Intent, Unclear, Undeclared
from outrider.answers.question_words import LIKE_CODE, bare_name, meanings
from outrider.index.model import Symbol
from outrider.index.queries.excerpts import lines_holding
from outrider.index.queries.symbols import role_of
from outrider.index.search.query import stems
from outrider.index.search.roles import is_source
from outrider.index.snapshot import CALLABLE, Snapshot

_NAME_WORDS, _FEW = 4, 4
_ENTRIES = {"route", "job"}


def by_name(
    snapshot: Snapshot, question: str, words: list[str], attached: list[Symbol]
) -> Intent | None:
    """The intent of a question about one thing, if it is one. An unclear one gets a search."""
    for at, symbols, is_code in _subjects(snapshot, words, attached):
        before, after = words[: at.start], words[at.stop :]
        wanted, rest = aspects(before, after), [word.lower() for word in (*before, *after)]
        others = sum(map(is_content, rest))
        if is_code and rest[:1] in (["which"], ["what"]) and _ENTRIES & {*kinds_in(rest[1:3])}:
            wanted = "impact", "uses"
        is_vague = not (wanted or others or cues(rest))
        if is_vague and rest and [symbol.kind in CALLABLE for symbol in symbols] == [True]:
            # A plain word may also be a topic, as in "how does search work?".
            then = None if is_code or symbols[0] in attached else About(question)
            return Explore(symbols[0], ("source", "uses", "callees"), then=then)
        # "How does the runner find X?" is about more than X, and so is a pasted message.
        is_open = rest[:1] in (["how"], ["why"])
        if is_open and (others or wanted[:1] not in (("uses",), ("tests",))):
            continue
        if not (rest or is_code) or ("happens" in rest and "impact" not in wanted):
            continue  # plain words alone are a topic, and "what happens when…" asks for behaviour
        is_a_request = wanted and not (before and is_content(before[0]))
        is_plainly_asked = is_code and (is_a_request or is_a_question(question, words))
        if (others > 1 and not is_plainly_asked) or (cues(rest) and not (wanted or is_code)):
            continue
        if is_vague and any(symbol.kind in CALLABLE for symbol in symbols):
            return None  # a search tells of each of some namesakes by its body
        is_unclear = not wanted and (others > 1 or len(words[at]) > 1) and is_code
        then = About(question) if is_unclear else None
        unknown = _undeclared_before(snapshot, before) if symbols else ()
        if len(symbols) > 1:  # the other words may say which is meant: "the database's save"
            said = stems(" ".join(filter(is_content, rest)))
            symbols.sort(key=lambda at: -len(said & stems(f"{at.path} {at.qualified}")))
            first = wanted[: 1 + ("impact" in wanted)]
            return ExploreEach(
                tuple(symbols), first or WHOLE_PICTURE[:2], then=then, unknown=unknown
            )
        if symbols:
            unasked = WHOLE_PICTURE[:2] if then else WHOLE_PICTURE
            asked = dict.fromkeys([*wanted, "definition"] if wanted else unasked)
            return Explore(symbols[0], tuple(asked), then=then, unknown=unknown)
        if not is_code:
            return Unclear()
        name = bare_name(words[at.start])
        if not re.search(r"[/\\]", name) or any(lines_holding(snapshot, name)):
            return Undeclared(name, then=None if wanted else About(question))
        if is_source(name) and not snapshot.workspace.why_unread(name):
            return About(question, unknown=((None, name),))
    return None


def _undeclared_before(snapshot: Snapshot, before: list[str]) -> tuple[tuple[None, str], ...]:
    """The member in "who calls `save_all` in `Store`?", if only its owner was found."""
    if len(before) < 2 or before[-1] not in ("in", "of", "on"):
        return ()
    name = bare_name(before[-2]) if re.search(LIKE_CODE, before[-2]) else ""
    return ((None, name),) if name and not meanings(snapshot, name) else ()


def _subjects(
    snapshot: Snapshot, words: list[str], attached: list[Symbol]
) -> Iterator[tuple[slice, list[Symbol], bool]]:
    """Readings of what is asked about: its words, their meanings, and if they look like code."""
    content = [at for at, word in enumerate(words) if is_content(word)]
    lower = [word.lower() for word in words]
    for at, word in enumerate(words):
        picked = [s for s in attached if bare_name(word) in (s.name, s.qualified, s.path)]
        if picked and (at in content or not content):
            yield slice(at, at + 1), picked[-1:], True
            return
    if written := [at for at, word in enumerate(words) if re.search(LIKE_CODE, word)]:
        meant = {at: meanings(snapshot, bare_name(words[at])) for at in written}
        known = [at for at in written if meant[at]] or written
        series = slice(written[0], written[-1] + 1)  # "A, B and C"
        joining = {lower[at] for at in range(series.start, series.stop) if at not in written}
        if len(known) == len(written) > 1 and joining in ({"and"}, {"or"}) and meant[known[0]]:
            yield series, [symbol for at in known for symbol in meant[at]], True
        elif 0 < len(symbols := [one for at in known for one in meant[at]]) <= _FEW:
            yield slice(known[0], known[0] + 1), list(dict.fromkeys(symbols)), True
        else:  # the longest name is likely the subject, and the others say where
            longest = max(known, key=lambda at: len(words[at]))
            yield slice(longest, longest + 1), meant[longest], True
        return
    pronouns = [at for at, word in enumerate(lower) if word in ("it", "this", "that", "them")]
    if pronouns and not content and not {"project", "codebase"} & set(lower):
        last = sorted(attached, key=lambda symbol: symbol.kind != "module")[-1:]
        files = [snapshot.whole_file(at.path) for at in last if {"file", "module"} & set(lower)]
        yield slice(pronouns[-1], pronouns[-1] + 1), files or last, False
        return
    for span in _plain_spans(words, content):
        symbols = _in_plain_words(snapshot, words[span])
        if not symbols and span == slice(len(words) - 1, len(words)):
            symbols = target.declared(snapshot, f"{words[-1]}?")
        if not symbols and {"import", "imports", "imported"} & set(lower):
            symbols = target.modules(snapshot, "_".join(words[span]))
        if symbols:
            yield span, symbols, False
    # Among many other words, a plain one counts as code if only code can have what is asked for.
    if cues(words) & {"impact", "tests"} and is_a_question("", words):
        meant = {at: _in_plain_words(snapshot, words[at : at + 1]) for at in content}
        functions = [at for at in meant if meant[at] and meant[at][0].kind in CALLABLE]
        yield from ((slice(at, at + 1), meant[at], True) for at in functions if not functions[1:])


def _plain_spans(words: list[str], content: list[int]) -> Iterator[slice]:
    """Where a name may stand that is written in plain words, likeliest first."""
    if not content:  # the name is itself a word of questions, as in "who calls read?"
        named = [at for at, word in enumerate(words) if at and not is_grammar(word)]
        yield from (slice(at, at + 1) for at in reversed(named))
        return
    first, end = content[0], content[-1] + 1
    # After an article, a word such as "test" is part of the name: "the test database".
    is_longer = first > 1 and words[first - 2] in ("a", "the") and cues(words[first - 1 : first])
    yield slice(first - bool(is_longer), end)
    if first == 1 and len(content) > 1 and words[0].lower() in ("who", "what"):
        yield slice(content[1], end)  # after a verb that nobody listed
    yield from (slice(at, at + 1) for at in content if at and words[at].istitle())


def _in_plain_words(snapshot: Snapshot, words: list[str]) -> list[Symbol]:
    """What "disk store" may mean: `disk_store`, `diskStore` or `DiskStore`."""
    joined = "".join(word[0].upper() + word[1:] for word in words)
    spellings = dict.fromkeys(["_".join(words), words[0] + joined[len(words[0]) :], joined])
    # Almost any noun is the name of some field, variable or test.
    vague = ("field", "variable") if len(words) == 1 and words[0].islower() else ("field",)
    meant = [
        [s for s in target.declared(snapshot, name) if s.kind not in vague and not role_of(s)[1]]
        for name in (spellings if len(words) <= _NAME_WORDS else [])
    ]
    # One word that is declared as it is written needs no other spelling.
    return meant[0] if len(words) == 1 and meant[0] else [s for found in meant for s in found]
