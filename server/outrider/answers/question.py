"""Reads free text as an intent: first what it names, then which aspect of that it wants.

Only this, with the modules that are named `*_question.py`, lets wording decide the kind of answer.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from outrider.answers import folders, label_question, symbol_question, wire_question
from outrider.answers.aspects import cues, is_content, kinds_in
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
)
from outrider.answers.places import unread_among
from outrider.answers.question_words import LIKE_CODE, bare_name, words_of, words_with_names_joined
from outrider.answers.stops import stop
from outrider.base.errors import OutriderError
from outrider.base.requests import Attachment
from outrider.index.model import Symbol
from outrider.index.snapshot import Snapshot
from outrider.index.wiring.model import METHODS

_LONGEST = 300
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
    path = _path_to_a_table(snapshot, question) or _path(snapshot, question, words)
    asked = path or _named(snapshot, question, words, attached)
    return replace(asked, in_full=in_full) if asked else anything


def _named(
    snapshot: Snapshot, question: str, words: list[str], attached: list[Symbol]
) -> Intent | None:
    """The intent of a question about a wire or a symbol. A name may be both."""
    if wired := _wire(snapshot, question, words):
        if not isinstance(wired, Follow):
            return wired
        thing = symbol_question.by_name(snapshot, question, words, attached)
        if not isinstance(thing, Explore | ExploreEach):
            return wired
        # A task's callers are its senders and more, and its own report gives both.
        if wired.wires[0].kind == "job" and "uses" in thing.aspects[:2] and cues(words):
            return wired if wired.role and "impact" not in thing.aspects else thing
        return replace(wired, then=thing) if cues(words) & _OF_CODE else wired
    if any(re.search(LIKE_CODE, word) for word in words) or attached:
        return symbol_question.by_name(snapshot, question, words, attached)
    # "Who calls the queue?" may be about a symbol. "Which jobs are there?" is not.
    spelled, thing = wire_question.by_words(snapshot, question, words), None
    if not (spelled and kinds_in(words)) or cues(words) & _OF_CODE:
        thing = symbol_question.by_name(snapshot, question, words, attached)
    if isinstance(spelled, Follow) and isinstance(thing, Explore | ExploreEach):
        return replace(spelled, then=thing) if spelled.role else thing
    return spelled or thing


def _wire(snapshot: Snapshot, question: str, words: list[str]) -> Follow | Press | None:
    """The intent of a question that gives a URL, a wire's exact name or a label."""
    written = [
        bare_name(word) for word in words if re.search(LIKE_CODE + r"|\w-\w|^[A-Z]{3,}$", word)
    ]
    return (
        wire_question.by_url(snapshot, question)
        or wire_question.by_name(snapshot, question, written, words)
        or label_question.by_label(snapshot, question, words)
    )


def _path_to_a_table(snapshot: Snapshot, question: str) -> CallPath | None:
    """The intent of a question that asks how a button or a route leads to a table."""
    if not (found := re.search(_TO_A_TABLE, question)):
        return None
    start = found["url"] or f'"{found["label"]}"'
    return _if_known(snapshot, CallPath(start, f"{found['table']} table", question))


def _path(snapshot: Snapshot, question: str, words: list[str]) -> CallPath | None:
    """The intent of a question that names two symbols, and asks how one leads to the other."""
    lower = [word.lower() for word in words]
    content = [at for at, word in enumerate(words) if is_content(word)]
    written = [at for at in content if re.search(LIKE_CODE, words[at])]
    for arrow in [at for at in content if words[at] in ("->", "→") and 0 < at < len(words) - 1]:
        written = [arrow - 1, arrow + 1]
    if len(ends := written if len(written) == 2 else content) != 2:
        return None
    between = set(lower[ends[0] + 1 : ends[1]])
    verbs = between - {"get", "gets", "getting"}  # with no "to", as in "how does A get saved?"
    is_joined = between & {"->", "→", "to"} or cues(verbs) & {"acts", "path"}
    is_of_behaviour = "happens" in lower or ("and" in between and "between" not in lower)
    if is_of_behaviour or not (is_joined or ("between" in lower and "path" in cues(lower))):
        return None
    named = [f"{words[at - 1]} " * (words[at - 1] in METHODS) + bare_name(words[at]) for at in ends]
    start, end = named[::-1] if between & {"by", "from"} else named
    return _if_known(snapshot, CallPath(start, end, question))


def _if_known(snapshot: Snapshot, path: CallPath) -> CallPath | None:
    """A path, if both of its ends name something."""
    with suppress(OutriderError):
        return path if stop(snapshot, path.start) and stop(snapshot, path.end) else None
    return None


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
