"""Reads free text that names a URL, an event, a job, a table or a setting.

What is named is looked up. Other words only tell which kind a plain word such as "order" means,
and which ends to show first.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from outrider.answers import unseen, wire_names
from outrider.answers.answer import plain
from outrider.answers.aspects import cues, is_grammar, is_timed, is_topic, kinds_in, role_in
from outrider.answers.intent import About, Follow, Inventory, Press
from outrider.answers.inventory import timer
from outrider.answers.question_words import LIKE_CODE, QUOTED, bare_name
from outrider.answers.target import UnknownSymbol
from outrider.answers.wires import missing
from outrider.index.search.roles import is_path
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import links, queries
from outrider.index.wiring.model import ANY, KINDS, METHODS, Role, WireKind

_NAME_WORDS, _TOLD = 5, 3
_SENT = "GET", "POST", "PUT", "PATCH", "DELETE"
_OF_ANY = "app application project exist expose available new keys options values vars"


def by_url(snapshot: Snapshot, question: str) -> Follow | None:
    """The route of the first URL in a question. A path of the workspace's files is no URL."""
    for found in wire_names.URL.finditer(question):
        url = found[2].rstrip(".?!:;") if "(" in found[2] else found[2].rstrip(".?!:;)")
        before, after = question[: found.start()].split(), question[found.end() :].split()
        rest = [word.strip("?.,:!") for word in (*before, *after)]
        method = (found[1] or next((word for word in rest if word in METHODS), "")).upper()
        is_plain = not (method or url.startswith(("/", "http", "localhost")))
        if is_plain and ("route" not in kinds_in(rest) or is_path(snapshot.workspace.paths(), url)):
            continue
        if (method or url != "/") and (wires := wire_names.at_url(snapshot, url, method)):
            is_actor = bool({"does", "do"} & set(before)) and "who" not in before
            wants_senders = role_in(rest) == "sends" or cues(rest) & {"acts", "users", "impact"}
            role: Role | None = "sends" if wants_senders and not is_actor else None
            is_short = wire_names.only_ends_in(url, wires[0])
            return Follow(tuple(wires), role, tuple(rest), lacks_prefix=is_short)
    return None


def by_name(snapshot: Snapshot, question: str, words: list[str]) -> Follow | None:
    """The wires with a name that a question writes as code or in quotes."""
    names = [bare_name(at) for at in words if re.search(LIKE_CODE + r"|\w-\w|^[A-Z]{3,}$", at)]
    for name in [*names, *re.findall(QUOTED, question)]:
        rest = [word for word in words if word.strip("`@") != name]
        kinds, role, symbols = kinds_in(rest), role_in(rest), snapshot.lookup(name)
        if symbols and not any(links.may_be_wired(symbol.path) for symbol in symbols):
            continue
        # A model's class, or a view that shares its route's name, is first of all a symbol.
        is_code = symbols and not any(symbol.kind in ("field", "variable") for symbol in symbols)
        is_of_data = role in ("writes", "reads") or "table" in kinds
        among: tuple[WireKind, ...] = ("job", "event") if is_code and not is_of_data else KINDS
        if not (kinds or role or symbols):
            among = queries.kinds_worth_asking(snapshot, name)
        wires = wire_names.called(snapshot, name, among)
        if wires := [wire for wire in wires if wire.kind in kinds] or wires:
            return Follow(tuple(wires), role, tuple(rest))
    return None


def by_words(snapshot: Snapshot, question: str, words: list[str]) -> Follow | Inventory | None:
    """The wires that plain words spell, or else all of the kind that they speak of."""
    kinds = [kind for kind in kinds_in(words) if queries.wiring(snapshot, kind).wires]
    # "Celery" in "which Celery tasks are there?" picks out none of them.
    makers = {at.lower() for kind in kinds for at in queries.wiring(snapshot, kind).frameworks}
    words = [word for word in words if word.lower() not in makers] or words
    topic, role = list(filter(is_spare, words)), role_in(words)
    if kinds and "new" in words and ("change" in cues(words) or words[0].lower() == "where"):
        return Inventory(kinds[0], "registrations", tuple(topic), then=About(question))
    is_open = words[0].lower() in ("how", "why")
    many = None if is_open else _listed_kind(words)
    for span, own_kinds in _spans(words, topic):
        rest = [word for word in topic if word not in span]
        is_clear = not many and (len(span) > 1 or len(rest) <= 1)
        implied = [] if rest or is_open else _implied(span, role)
        if wires := wire_names.spelled(snapshot, span, own_kinds or kinds * is_clear or implied):
            return Follow(tuple(wires), role, tuple(words))
    for kind in kinds:
        wires = wire_names.holding(snapshot, topic, kind)
        if is_guess := not wires and kind in ("job", "event") and not is_open:
            wires = wire_names.doing(snapshot, topic, kind)
        if wires and (kind != many or len(wires) <= _TOLD):
            # "Which jobs send mail?" is not answered by the one with that word in its name.
            then = About(question) if is_guess or kind == many else None
            return Follow(tuple(wires), role, tuple(words), is_guess or kind == many, then=then)
    if not many or not (many in kinds or queries.wiring(snapshot, many).gaps):
        return None
    # Schedules are written in too many ways for "none" to stand alone.
    is_empty = is_timed(words) and not any(map(timer, queries.wiring(snapshot, many).wires))
    then = About(question) if is_empty else None
    return Inventory(many, _which(words), tuple(topic), then=then)


def unknown(
    snapshot: Snapshot, question: str, words: list[str]
) -> tuple[tuple[WireKind, str], ...]:
    """A request that no route takes, or a name that is given as a wire's and that none has."""
    for method, url in wire_names.URL.findall(question):
        if method in _SENT and url.startswith("/"):
            found = wire_names.at_url(snapshot, url := url.rstrip(".?!:;,)"), method)
            is_taken = any(wire.name.startswith((method, ANY)) for wire in found)
            return () if is_taken else (("route", f"{method} {url}"),)
    is_of_listeners = words[0].lower() == "who" and kinds_in(words[1:2]) == ["event"]
    for at, word in enumerate(words):
        kind: WireKind | None = next(
            iter(_kind_before(words, at)), "event" if is_of_listeners else None
        )
        if kind and kind != "route" and re.search(LIKE_CODE, word):
            is_known = wire_names.called(snapshot, name := bare_name(word))
            return () if is_known else ((kind, name),)
    return ()


def by_target(snapshot: Snapshot, name: str, *, in_part: bool = True) -> Follow | Press | Inventory:
    """What a tool means by a URL, a name, a label or a kind. Raises `UnknownSymbol` otherwise."""
    if (quoted := re.fullmatch(QUOTED, name)) and (shown := queries.controls(snapshot, quoted[1])):
        return Press(tuple(shown))
    if wires := wire_names.called(snapshot, name):
        return Follow(tuple(wires))
    if len(said := name.split()) == 1 and (kinds := kinds_in(said)):
        return Inventory(kinds[0], _which(said))
    if wires := wire_names.spelled(snapshot, said, KINDS) or wire_names.spelled(
        snapshot, said[:-1], kinds_in(said[-1:])
    ):
        return Follow(tuple(wires))
    if controls := queries.controls(snapshot, name):
        return Press(tuple(controls))
    wires = [wire for kind in KINDS for wire in wire_names.holding(snapshot, said, kind)]
    if wires and in_part:
        return Follow(tuple(wires))
    gaps = (at for kind in KINDS for at in missing(snapshot, kind))
    none = unseen.none(snapshot, f"No route, event, job, table, setting or label matches {name}.")
    raise UnknownSymbol(" ".join(map(plain, [none, *gaps])))


def _implied(span: list[str], role: Role | None) -> list[WireKind]:
    """With no word for a kind, a name must be long, or be a table that is read or written."""
    kinds: list[WireKind] = [kind for kind in KINDS if kind != "route" and len(span) > 1]
    return kinds or (["table"] if role in ("writes", "reads") else [])


def _spans(words: list[str], topic: list[str]) -> list[tuple[list[str], list[WireKind]]]:
    """The runs of words that may be a name, the longest first, each with the kind beside it.

    A word such as "settings" may be one before "table", but not a verb such as "deletes".
    """
    runs = [
        (words[at : at + length], kinds_in(words[at + length :][:1]) or _kind_before(words, at))
        for length in range(1, _NAME_WORDS + 1)
        for at in range(len(words) - length + 1)
    ]
    telling = {*topic, *filter(str.istitle, words[1:])}
    named = [
        (run, kinds)
        for run, kinds in runs
        if not (is_grammar(run[0]) or is_grammar(run[-1]))
        if telling.intersection(run) or (kinds and not (topic and role_in(run)))
    ]
    return sorted(named, key=lambda pair: (-len(pair[0]), not pair[1]))


def _kind_before(words: Sequence[str], at: int) -> list[WireKind]:
    """The kind that introduces a name, as in "the table tasks"."""
    return [kind for kind in KINDS if at > 1 and [*words[at - 2 : at]] == ["the", kind]]


def is_spare(word: str) -> bool:
    """Whether a word may be part of a name: it asks nothing, and tells no kind of wire or end."""
    is_ours = word.lower() in _OF_ANY.split()
    return is_topic(word) and not (is_ours or kinds_in([word]) or role_in([word]))


def _listed_kind(words: Sequence[str]) -> WireKind | None:
    """The kind of wire that is spoken of in the plural, or as a schedule."""
    if is_timed(words):
        return "job"
    plurals = [word for word in words if word.endswith("s") and word not in ("rows", "queries")]
    plurals = [word for word in plurals if kinds_in([word]) != ["table"] or not role_in([word])]
    is_of_variables = {"vars", "variables", "keys", "options", "values"} & set(plurals)
    found = kinds_in(plurals) or [
        at for at in kinds_in(words) if at == "setting" and is_of_variables
    ]
    return found[0] if found else None


def _which(words: Sequence[str]) -> Literal["all", "scheduled"]:
    return "scheduled" if is_timed(words) else "all"
