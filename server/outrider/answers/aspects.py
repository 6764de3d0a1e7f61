"""Which aspect of a thing a question wants, told from the words that stand around its name."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TypeVar

from outrider.answers.intent import Aspect
from outrider.index.search.fulltext import stem
from outrider.index.search.synonyms import is_chat
from outrider.index.wiring.model import Role, WireKind

K = TypeVar("K")
WHOLE_PICTURE: tuple[Aspect, ...] = ("definition", "uses", "implementations", "callees", "wires")
_IMPACT: tuple[Aspect, ...] = ("impact", "uses", "implementations", "tests")
# Words by what they speak of. Any form of a word counts: "invokes" and "invoked" are "invoke".
_CUES = {
    "tests": "test cover coverage spec exercise untested",
    "impact": "break broke affect impact blast radius safe consequence risk",
    "change": "change remove delete rename refactor modify edit touch add added drop rid",
    "history": "history wrote author blame commit introduce",
    "below": "override overridden implement extend subclass subtype inherit derive",
    "callees": "callee",
    "users": "caller usage dead unused needed occurrence mention",
    "acts": "call invoke use reference refer import depend rely read set assign trigger run "
    "instantiate construct access consume appear kick",
    "definition": "define definition declare declaration signature",
    "path": "reach lead path chain trace follow get end",
}
_NOUNS = {"dependencies": "callees", "dependents": "users", "importers": "users"}
"""These have the stem of a verb, which may ask for the opposite."""
_TIMED = "schedule cron cronjob periodic recurring nightly overnight daily hourly timer often"
_KINDS: dict[WireKind, str] = {
    "table": "table row column schema database db sql query insert persist",
    "job": f"job task queue enqueue worker background {_TIMED}",
    "event": "event signal listener listen subscriber subscription publish emit",
    "setting": "setting env environment envvar config configuration",
    "route": "route router endpoint url api",
}
_ROLES: dict[Role, str] = {
    "writes": "write wrote written insert update delete modify save store persist create mutate "
    "populate",
    "reads": "read select fetch load",
    "sends": "send sent publish emit fire raise dispatch enqueue queue trigger produce",
    "handles": "handle handler listen listener subscribe subscriber consume receive process",
}
_GRAMMAR = """
    a about all an and any anybody anyone anything anywhere are at be being between by can could
    did do does else ever eventually every everything everywhere for from has have here how i if in
    is it its me my of ok on other our please s should somewhere still that the them there these
    this to up us was we were what whats when where which who whom why will with would you
    actually even just really
"""
_ASKING = "who", "what", "where", "which", "how", "is"
_FRAME = """
    class classes code codebase constant describe env environment explain field file files find
    function functions give go interface list look many method methods module often places project
    property see setting show sites summarise summarize symbol tell thing times type var variable
    work works
"""
"""Words that only ask, or say what kind of thing is asked about. Any may also be a name."""


def is_grammar(word: str) -> bool:
    return word.lower() in _GRAMMAR.split()


def is_content(word: str) -> bool:
    """Whether a word says what a question is about, and not what is wanted of that."""
    return not (is_grammar(word) or word.lower() in _FRAME.split() or cues([word]))


def is_topic(word: str) -> bool:
    """Whether a word is content that the code may have too, unlike "somebody" or "want"."""
    return is_content(word) and not is_chat(word)


def is_a_question(text: str, words: Iterable[str]) -> bool:
    """Whether some text asks, unlike a pasted message."""
    return "?" in text or any(word.lower() in _ASKING[:-1] for word in words)


def cues(words: Iterable[str]) -> set[str]:
    said = {word.lower() for word in words if not is_grammar(word)} - {"setting", "settings"}
    return {*_spoken_of(_CUES, said - _NOUNS.keys()), *(_NOUNS[at] for at in said & _NOUNS.keys())}


def kinds_in(words: Iterable[str]) -> list[WireKind]:
    """The kinds of wire that some words speak of, in their order. "Set" is no "setting"."""
    return _spoken_of(_KINDS, (word for word in words if word.lower() not in ("set", "sets")))


def role_in(words: Iterable[str]) -> Role | None:
    """The first role at a wire that some words speak of."""
    verbs = (word for word in words if not word.isupper())  # `DELETE` is a method
    return next(iter(_spoken_of(_ROLES, verbs)), None)


def is_timed(words: Iterable[str]) -> bool:
    """Whether some words speak of a schedule."""
    return any(stem(word.lower()) in _stems(_TIMED) for word in words)


def aspects(before: list[str], after: list[str]) -> tuple[Aspect, ...]:
    """What the words before and after a name ask for. Empty if they do not say."""
    for at in range(1, len(after)):  # "…and who uses it?" is a second question about the name
        if after[at - 1] == "and" and after[at] in _ASKING:
            it = after.index("it", at) if "it" in after[at:] else 0
            second = aspects(after[at:it], after[it + 1 :]) if it else ()
            both = aspects(before, after[: at - 1]), second
            code: tuple[Aspect, ...] = ("source",) if any(both) and not all(both) else ()
            return tuple(dict.fromkeys([*both[0], *both[1], *code]))
    # What follows "to" after the name is a purpose: "can I use X to add a header?"
    if "to" in after and not set(_ASKING) & {word.lower() for word in after}:
        after = after[: after.index("to")]
    words = [word.lower() for word in (*before, *after)]
    found = cues(words)
    # "Who changed X?" and "can I change X?" ask about changes to it. "Who deletes X?" does not.
    changes = [word for word in words if cues([word]) == {"change"}]
    is_past = any(word.endswith("ed") for word in changes) and (words[0] == "who" or "was" in words)
    if "history" in found or is_past:
        return ("history",)
    if "tests" in found:
        return ("uses", "tests") if {"outside", "only"} & set(words) else ("tests",)
    is_planned = {"if", "can", "ok", "should"} & set(words) or words[:1] in (["i"], ["we"])
    if "impact" in found or (changes and is_planned):
        return _IMPACT
    if "below" in found:  # a definition says what its symbol extends or overrides
        return (
            ("definition",) if _is_the_actor(words, len(before), "below") else ("implementations",)
        )
    if "callees" in found or ("users" not in found and _is_the_actor(words, len(before), "acts")):
        return ("callees",)
    if found & {"users", "acts"}:
        return _IMPACT if "depends" in words else ("uses",)
    return ("definition",) if "definition" in found or words == ["where", "is"] else ()


def _is_the_actor(words: list[str], place: int, cue: str) -> bool:
    """Whether the name at `place` does what a verb says: "what does X call", "what is called by X".

    The verb is the first word of `cue`.
    """
    for at, word in enumerate(words):
        if cues([word]) == {cue}:
            is_passive = word.endswith(("ed", "en"))
            if at < place:
                agents = {"by", "from", "in"} if cue == "acts" else {"by"}
                return is_passive and bool(agents & set(words[at:place]))
            asks_for_object = {"what", "which", "who", "whom"} & set(words[:place])
            has_verb = {"does", "do", "did", "is", "can", "will"} & set(words[:place])
            is_passive |= word in ("read", "set", "run") and "does" not in words
            return bool(asks_for_object and has_verb) and not is_passive
    return False


def _spoken_of(table: dict[K, str], words: Iterable[str]) -> list[K]:
    """The keys of a table that have any form of some words, in the order of the words."""
    stems = (stem(word.lower()) for word in words)
    return list({key: None for word in stems for key in table if word in _stems(table[key])})


@cache
def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))
