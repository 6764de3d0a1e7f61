"""Reads free text as an intent: first what it names, then which aspect of that it wants.

Only this, with the modules that are named `*_question.py`, lets wording decide the kind of answer.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from outrider.answers import folders, label_question, symbol_question, wire_question
from outrider.answers.aspects import cues, is_content, is_grammar, kinds_in
from outrider.answers.branch_question import of_the_branch
from outrider.answers.intent import (
    About,
    CallPath,
    Explore,
    ExploreEach,
    Follow,
    Impact,
    Intent,
    Inventory,
    Overview,
    Press,
    Undeclared,
)
from outrider.answers.places import unread_among
from outrider.answers.question_words import LIKE_CODE, bare_name, words_of, words_with_names_joined
from outrider.answers.stops import stop
from outrider.base.errors import OutriderError
from outrider.base.requests import Attachment
from outrider.index.model import Symbol
from outrider.index.search.query import stems
from outrider.index.snapshot import Snapshot
from outrider.index.wiring.model import METHODS

_LONGEST, _ASIDES = 300, 2
_OF_CODE = {"impact", "tests", "history", "below"}
"""The cues for what only a symbol's report can tell."""
_TO_A_TABLE = (
    r"""(?:\bthe ["“']?(?P<label>\w[\w ]*?)["”']? (?:button|link|form)"""
    r"|(?P<url>(?:[A-Z]+ )?/\S+)) "
    r"(?:reach(?:es)?|(?:leads? |gets? )?to|ends? up in) the `?(?P<table>\w+)`? table"
)
_WHOLE = (
    r"overview|architecture|structured?|organi[sz](?:ed|ation)|layout|laid|tour|parts|components"
    r"|modules|packages?|entry(?:points?)?|start|begin|project|repo(?:sitory)?|code(?:base)?"
    r"|library|app(?:lication)?|workspace"
)
_BESIDE_THE_WHOLE = (
    r"summary|walk|through|main|major|key|overall|whole|high|level|big|picture|quick|brief|out"
    r"|points?|reading|purpose|fit|together|depend|each|m|am|new|base"
)


def interpret(
    snapshot: Snapshot, question: str, attachments: Sequence[Attachment] = ()
) -> Intent | Impact:
    """What a question asks. A named or attached file that is not read is always noted."""
    # With lines selected, "this branch" may be one of an `if`.
    is_plain = len(question) <= _LONGEST and not any(
        at.lines or "this file" in question for at in attachments
    )
    if is_plain and (changes := of_the_branch(question, snapshot.workspace.paths())):
        return changes
    # A pasted trace runs through dependencies, which nobody expects to be read.
    words = [] if "\n" in question.strip() else words_of(question[:_LONGEST])
    written = [bare_name(word) for word in words if re.search(r"[./\\]", word)]
    unread = unread_among(snapshot.workspace, written, [at.file for at in attachments])
    asked = _intent(snapshot, question, attachments)
    is_wired = isinstance(asked, Follow | Press | Inventory)
    folder = folders.named_in(snapshot, question) if words and not is_wired else None
    # With nothing else named, as in "who imports shop/api?", the folder is itself the subject.
    if folder and any(map(is_content, words_of(folder.rest))):
        rest = _intent(snapshot, folder.rest, attachments)
        asked = replace(folder.narrow(snapshot, asked, rest), in_full=asked.in_full, folder=folder)
    elif folder and folder.is_sure and isinstance(asked, About) and not cues(words):
        asked = replace(asked, folder=folder)
    return replace(asked, unread=unread)


def _intent(snapshot: Snapshot, question: str, attachments: Sequence[Attachment]) -> Intent:
    attached = [symbol for at in attachments for symbol in _attached(snapshot, at)]
    selected = [symbol.qualified for symbol in attached if symbol.kind != "module"]
    anything = About(" ".join([question, *selected]))
    words = words_of(question[:_LONGEST])
    if len(question) > _LONGEST or "\n" in question.strip() or not words:
        return anything
    in_full = any(word in ("all", "every", "ALL", "Every") for word in words) or words[0] == "All"
    if _is_about_the_project(words, snapshot.workspace.projects, bool(attached)):
        return Overview(in_full=in_full)
    words = words_with_names_joined(snapshot, question)
    if path := _path(snapshot, question, words):
        return replace(path, in_full=in_full)
    if named := _named(snapshot, question, words, attached):
        named = replace(_with_search(named, anything, words), in_full=in_full)
    asked = named or anything
    if isinstance(asked, Press) or (isinstance(asked, Follow) and asked.wires[0].kind != "route"):
        return asked
    return replace(asked, unknown=wire_question.unknown(snapshot, question, words) or asked.unknown)


def _named(
    snapshot: Snapshot, question: str, words: list[str], attached: list[Symbol]
) -> Intent | None:
    """The intent of a question about a wire, a label or a symbol. A name may be a wire's too."""
    exact = (
        wire_question.by_url(snapshot, question)
        or wire_question.by_name(snapshot, question, words)
        or label_question.by_label(snapshot, question, words)
    )
    if isinstance(exact, Press):
        return exact
    thing = symbol_question.by_name(snapshot, question, words, attached)
    is_plain = not (attached or any(re.search(LIKE_CODE, word) for word in words))
    may_be_spelled = is_plain or (
        kinds_in(words) if isinstance(thing, Undeclared) else "event" in kinds_in(words[:3])
    )
    wired = exact or (wire_question.by_words(snapshot, question, words) if may_be_spelled else None)
    if not (wired and isinstance(thing, Explore | ExploreEach)):
        return wired or thing
    if not isinstance(wired, Follow):  # a list of all wires tells nothing of one that is named
        return thing if cues(words) & _OF_CODE or not is_plain else wired
    # A task's callers are its senders and more, and its own report gives both.
    is_code_first = wired.wires[0].kind == "job" and cues(words) if exact else not kinds_in(words)
    if is_code_first and not (wired.role and "impact" not in thing.aspects):
        return thing
    return replace(wired, then=replace(thing, unknown=())) if cues(words) & _OF_CODE else wired


def _with_search(named: Intent, search: About, words: list[str]) -> Intent:
    """Adds a search if a question says more than the thing's own names do.

    If it says much more, the search takes the place of a guess, and of an undeclared name of which
    nothing clear is asked.
    """
    own = stems(" ".join(_names_of(named)))
    plain = (at for at in words if wire_question.is_spare(at) and not re.search(LIKE_CODE, at))
    spare = sum(not stems(word) <= own for word in plain)
    is_guess = isinstance(named, Inventory) or (isinstance(named, Follow) and named.is_guess)
    if (is_guess or (isinstance(named, Undeclared) and named.then)) and spare > _ASIDES:
        return search
    is_unsure = isinstance(named, Inventory | Undeclared) or words[0].lower() in ("how", "why")
    if named.then or isinstance(named, Press | About) or spare <= (0 if is_unsure else _ASIDES):
        return named
    return replace(named, then=search)


def _names_of(named: Intent) -> list[str]:
    if isinstance(named, Follow):
        return [name for wire in named.wires for name in (wire.name, *wire.aliases)]
    found = named.symbols if isinstance(named, ExploreEach) else [getattr(named, "target", None)]
    return [f"{at.path} {at.qualified}" for at in found if isinstance(at, Symbol)]


def _path(snapshot: Snapshot, question: str, words: list[str]) -> CallPath | None:
    """The intent of a question that asks how one thing leads to another, if both are known."""
    if found := re.search(_TO_A_TABLE, question):
        ends = [found["url"] or f'"{found["label"]}"', f"{found['table']} table"]
    else:
        ends = _ends_of_a_path(words)
    with suppress(OutriderError):
        if ends and all(stop(snapshot, name) for name in ends):
            return CallPath(ends[0], ends[1], question)
    return None


def _ends_of_a_path(words: list[str]) -> list[str]:
    """The two names of a question that asks how the first leads to the second."""
    lower = [word.lower() for word in words]
    content = [at for at, word in enumerate(words) if is_content(word)]
    written = [at for at in content if re.search(LIKE_CODE, words[at])]
    for arrow in [at for at in content if words[at] in ("->", "→") and 0 < at < len(words) - 1]:
        written = [] if is_grammar(words[arrow + 1]) else [arrow - 1, arrow + 1]
    if len(ends := written if len(written) == 2 else content) != 2:
        return []
    between = set(lower[ends[0] + 1 : ends[1]])
    verbs = between - {"get", "gets", "getting"}  # with no "to", as in "how does A get saved?"
    is_joined = between & {"->", "→", "to"} or cues(verbs) & {"acts", "path"}
    is_of_behaviour = "happens" in lower or ("and" in between and "between" not in lower)
    is_of_a_path = "path" in cues(lower)
    is_of_users = lower[0] in ("which", "who") and not is_of_a_path
    if is_of_behaviour or is_of_users or not (is_joined or ("between" in lower and is_of_a_path)):
        return []
    named = [f"{words[at - 1]} " * (words[at - 1] in METHODS) + bare_name(words[at]) for at in ends]
    return named[::-1] if between & {"by", "from"} else named


def _is_about_the_project(words: list[str], projects: list[str], has_attachment: bool) -> bool:
    """Whether it speaks of the project as a whole, by name or not, and of nothing in particular."""
    lower = [
        "project" if at and word in projects else word.lower() for at, word in enumerate(words)
    ]
    if lower in (["what", "is", "this"], ["what", "does", "this", "do"]) or has_attachment:
        lower = [word for word in lower if word != "code"] + ["project"] * (not has_attachment)
    rest = [w for w in lower if not re.fullmatch(f"{_WHOLE}|{_BESIDE_THE_WHOLE}", w)]
    # A lone word is more likely a name to look for.
    is_lone = len(words) == 1 and lower[0] not in ("overview", "architecture")
    is_whole = any(re.fullmatch(_WHOLE, word) for word in lower)
    return is_whole and not (is_lone or cues(rest) or any(map(is_content, rest)))


def _attached(snapshot: Snapshot, attachment: Attachment) -> list[Symbol]:
    """The file, or the declaration that the attached lines are, or lie in."""
    with suppress(OutriderError):
        path = snapshot.workspace.find(str(attachment.file))
        if not attachment.lines or attachment.kind == "file":
            return [snapshot.whole_file(path)]
        first, last = attachment.lines
        inside = [s for s in snapshot.outline(path) if first <= s.span.line <= last]
        picked = [s for s in inside if attachment.label in (s.name, s.qualified)]
        picked += [symbol for symbol in inside if symbol.last_line >= last]
        return picked[:1] or [snapshot.enclosing(path, first) or snapshot.whole_file(path)]
    return []
