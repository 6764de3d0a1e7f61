"""Reads free text as an intent: first what it names, then which aspect of that it wants.

This is the only place where a question's wording decides the kind of answer.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from outrider.answers import folders, target, wire_question
from outrider.answers.aspects import (
    WHOLE_PICTURE,
    aspects,
    cues,
    is_a_question,
    is_content,
    is_grammar,
    kinds_in,
)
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
    Unclear,
    Undeclared,
)
from outrider.answers.places import unread_among
from outrider.answers.stops import stop
from outrider.base.errors import OutriderError
from outrider.base.requests import Attachment
from outrider.index.model import Symbol
from outrider.index.queries.accounting import mentions
from outrider.index.queries.excerpts import lines_holding
from outrider.index.queries.symbols import role_of
from outrider.index.search.roles import is_source
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring.model import METHODS

_LONGEST, _NAME_WORDS, _ASIDES, _FEW = 300, 4, 3, 4
_OF_CODE = {"impact", "tests", "history", "below"}
"""The cues for what only a symbol's report can tell."""
_WORD = r"`[^`]+`|->|→|[\w$@./\\](?:[\w$./\\:#@()\[\]]|-(?!>))*"
_LIKE_CODE = r"^[`@]|\w[_.:#/\\]+\w|_|\(|[a-z][A-Z]|[A-Z]{2}[a-z]{2}"
_LIKE_A_PRODUCT = r"[A-Z][A-Za-z]+|i[A-Z]\w+|\w\.\w"
"""Such as GitHub, iOS or "e.g.", which are written like code but are seldom asked about."""
_LIKE_A_PLACE = r"[/\\].*\.\w|\.\w+:"
_WITH_A_MARK = r"(?<!\S)[\w.:#]+(?:!|\?(?=\s*\S))"
"""Such as Ruby's `save!` and `valid?`. A last `?` is more likely the question's own."""
_HYPHENATED = r"(?<![^\s(])[a-z]+(?:-[a-z]+){2,}(?![^\s,?)])"
_MEMBER_OF = (
    r"`?\b(\w+)(?:\(\))?`?(?: method| function| field| property)? (?:of|in|on) (?:the |class )*"
    r"`?([\w./-]*\w)`?"
)
_TO_A_TABLE = (
    r"""(?:\bthe ["“']?(?P<label>\w[\w ]*?)["”']? (?:button|link|form)"""
    r"|(?P<url>(?:[A-Z]+ )?/\S+)) "
    r"(?:reach(?:es)?|(?:leads? |gets? )?to|ends? up in) the `?(?P<table>\w+)`? table"
)
_THE_CHANGES = (
    r"(?i)\b(?:(?:my|our|th(?:is|ese)|the(?= current| uncommitted| local))(?: \w+)? "
    r"(?:branch|pr|pull request|diff|changes|edits|commits)|my (?:change|work))\b"
)
_THE_BASE = r"\b(?:since|against|compared (?:to|with)|vs\.?) `?(\w[\w./~^-]*(?<!\.))`?"
_AFFECTING = (
    r"(?:affect|impact|touch|break|broke|reach|chang|test|run|risk|review)\w*|blast|radius|screens?"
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


def interpret(snapshot: Snapshot, question: str, attachments: Sequence[Attachment] = ()) -> Intent:
    """What a question asks. A named or attached file that is not read is always noted."""
    # A pasted trace runs through dependencies, which nobody expects to be read.
    words = [] if "\n" in question.strip() else _words(question[:_LONGEST])
    written = [_name(word) for word in words if re.search(r"[./\\]", word)]
    unread = unread_among(snapshot.workspace, written, [at.file for at in attachments])
    asked = _intent(snapshot, question, attachments)
    is_wired = isinstance(asked, Follow | Press | Inventory)
    if folder := folders.named_in(snapshot, question) if words and not is_wired else None:
        rest = _intent(snapshot, folder.rest, attachments)
        asked = replace(folder.narrow(snapshot, asked, rest), in_full=asked.in_full)
    return replace(asked, unread=unread, folder=folder)


def _intent(snapshot: Snapshot, question: str, attachments: Sequence[Attachment]) -> Intent:
    attached = [symbol for at in attachments for symbol in _attached(snapshot, at)]
    selected = [symbol.qualified for symbol in attached if symbol.kind != "module"]
    anything = About(" ".join([question, *selected]))
    words = _words(question[:_LONGEST])
    if len(question) > _LONGEST or "\n" in question.strip() or not words:
        return anything
    in_full = any(word in ("all", "every", "ALL", "Every") for word in words) or words[0] == "All"
    if _is_about_the_project(words, snapshot.workspace.projects, bool(attached)):
        return Overview(in_full=in_full)
    marked = re.sub(_WITH_A_MARK, partial(_quoted, snapshot), question)
    marked = re.sub(_HYPHENATED, partial(_quoted_key, snapshot), marked)
    words = _words(re.sub(_MEMBER_OF, partial(_qualified, snapshot), marked))
    path = _path_to_a_table(snapshot, question) or _path(snapshot, question, words)
    asked = path or _named(snapshot, question, words, attached)
    return replace(asked, in_full=in_full) if asked else anything


def of_the_branch(question: str) -> Impact | None:
    """The intent of a question such as "what does my branch affect?", which needs no index."""
    text = question[:_LONGEST].strip()
    if not (changes := re.search(_THE_CHANGES, text)):
        return None
    base = re.search(_THE_BASE, text)
    rest = _words(text.replace(changes[0], " ").replace(base[0] if base else changes[0], " "))
    is_asked = any(re.fullmatch(_AFFECTING, word.lower()) for word in rest)
    others = [word for word in rest if not (re.fullmatch(_AFFECTING, word) or kinds_in([word]))]
    is_of_more = any(is_content(word) or re.search(_LIKE_CODE, word) for word in others)
    return Impact(base[1] if base else "") if is_asked and not is_of_more else None


def _named(
    snapshot: Snapshot, question: str, words: list[str], attached: list[Symbol]
) -> Intent | None:
    """The intent of a question about a wire or a symbol. A name may be both."""
    if wired := _wire(snapshot, question, words):
        thing = _thing(snapshot, question, words, attached) if isinstance(wired, Follow) else None
        if not (isinstance(wired, Follow) and isinstance(thing, Explore | ExploreEach)):
            return wired
        # A task's callers are its senders and more, and its own report gives both.
        if wired.wires[0].kind == "job" and "uses" in thing.aspects[:2] and cues(words):
            return wired if wired.role and "impact" not in thing.aspects else thing
        return replace(wired, then=thing) if cues(words) & _OF_CODE else wired
    if any(re.search(_LIKE_CODE, word) for word in words) or attached:
        return _thing(snapshot, question, words, attached)
    # "Who calls the queue?" may be about a symbol. "Which jobs are there?" is not.
    spelled, thing = wire_question.by_words(snapshot, question, words), None
    if not (spelled and kinds_in(words)) or cues(words) & _OF_CODE:
        thing = _thing(snapshot, question, words, attached)
    if isinstance(spelled, Follow) and isinstance(thing, Explore | ExploreEach):
        return replace(spelled, then=thing) if spelled.role else thing
    return spelled or thing


def _wire(snapshot: Snapshot, question: str, words: list[str]) -> Follow | Press | None:
    """The intent of a question that gives a URL, a wire's exact name or a label."""
    written = [_name(word) for word in words if re.search(_LIKE_CODE + r"|\w-\w|^[A-Z]{3,}$", word)]
    return (
        wire_question.by_url(snapshot, question)
        or wire_question.by_name(snapshot, question, written, words)
        or wire_question.by_label(snapshot, question, words)
    )


def _thing(
    snapshot: Snapshot, question: str, words: list[str], attached: list[Symbol]
) -> Intent | None:
    """The intent of a question about one thing, if it is one. A wordy one is searched for too."""
    for at, symbols, is_code in _subjects(snapshot, words, attached):
        before, after = words[: at.start], words[at.stop :]
        wanted, rest = aspects(before, after), [word.lower() for word in (*before, *after)]
        others = sum(map(is_content, rest))
        if is_code and rest[:1] != ["how"] and _is_of_entries(rest):
            wanted, others = ("impact", "uses"), 0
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
        is_vague = not (wanted or others or cues(rest))
        if is_vague and symbols and symbols[0] in attached and symbols[0].kind in CALLABLE:
            return Explore(symbols[0], ("source", "uses", "callees"))
        if is_vague and any(symbol.kind in CALLABLE for symbol in symbols):
            return None  # a function is best told by its body and its calls, which a search gives
        is_unclear = not wanted and (others > 1 or len(words[at]) > 1) and is_code
        then = About(question) if others > _ASIDES or is_unclear else None
        if len(symbols) > 1:
            first = wanted[: 1 + ("impact" in wanted)]
            return ExploreEach(tuple(symbols), first or WHOLE_PICTURE[:2], then=then)
        if symbols:
            unasked = WHOLE_PICTURE[:2] if then else WHOLE_PICTURE
            asked = dict.fromkeys([*wanted, "definition"] if wanted else unasked)
            return Explore(symbols[0], tuple(asked), then=then)
        if not is_code:
            return Unclear()
        name = _name(words[at.start])
        if then and re.fullmatch(_LIKE_A_PRODUCT, name):
            return None
        if not re.search(r"[/\\]", name) or any(lines_holding(snapshot, name)):
            return Undeclared(name, then=then if wanted else About(question))
    return None


def _is_of_entries(words: list[str]) -> bool:
    """Whether words ask "which routes…" or "which jobs…"."""
    return words[:1] in (["which"], ["what"]) and bool({"route", "job"} & {*kinds_in(words[1:3])})


def _subjects(
    snapshot: Snapshot, words: list[str], attached: list[Symbol]
) -> Iterator[tuple[slice, list[Symbol], bool]]:
    """Readings of what is asked about: its words, their meanings, and if they look like code."""
    content = [at for at, word in enumerate(words) if is_content(word)]
    lower = [word.lower() for word in words]
    for at, word in enumerate(words):
        picked = [s for s in attached if _name(word) in (s.name, s.qualified, s.path)]
        if picked and (at in content or not content):
            yield slice(at, at + 1), picked[-1:], True
            return
    if written := [at for at, word in enumerate(words) if re.search(_LIKE_CODE, word)]:
        meant = {at: _meanings(snapshot, _name(words[at])) for at in written}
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
    if cues(words) & {"impact", "tests"}:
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


def _meanings(snapshot: Snapshot, name: str) -> list[Symbol]:
    """What a name that is written as code may mean.

    Not `saved.send`, whose text tells more than the calls of every signal's `send` do.
    """
    if re.search(_LIKE_A_PLACE, name):
        with suppress(OutriderError):
            return [target.find(snapshot, name)]
    # What looked like the question's punctuation may be part of the name, as in Ruby.
    declared = (target.declared(snapshot, name + mark) for mark in ("", "?", "!"))
    found = next(filter(None, declared), None) or target.modules(snapshot, name)
    return found or target.from_a_library(snapshot, name)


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
    written = [at for at in content if re.search(_LIKE_CODE, words[at])]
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
    named = [f"{words[at - 1]} " * (words[at - 1] in METHODS) + _name(words[at]) for at in ends]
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


def _quoted(snapshot: Snapshot, said: re.Match[str]) -> str:
    """Puts a word and its mark in backticks, if together they are a declared name."""
    return f"`{said[0]}`" if target.declared(snapshot, said[0]) else said[0]


def _quoted_key(snapshot: Snapshot, said: re.Match[str]) -> str:
    """Puts words with hyphens in backticks, if they are a key in a file of configuration."""
    is_key = any(at.kind == "config" for at in mentions(snapshot.store, said[0]))
    return f"`{said[0]}`" if is_key else said[0]


def _qualified(snapshot: Snapshot, said: re.Match[str]) -> str:
    """Writes "save in Store" or "save in store.py" as one name, if that declares it."""
    member, owner = said.groups()
    name = f"{owner}:{member}" if is_source(owner) else f"{owner}.{member}"
    # In "the history of Store", the first word is the aspect, even if a member has that name.
    is_member = is_content(member) or cues(_words(said.string[: said.start()]))
    is_named = is_member and (owner[0].isupper() or is_source(owner))
    return f"`{name}`" if is_named and _meanings(snapshot, name) else said[0]


def _words(question: str) -> list[str]:
    """A question's words, without the punctuation that ends a sentence or a bracket."""
    words = (word.rstrip(".:") or word for word in re.findall(_WORD, question))
    return [word if "(" in word else word.rstrip(")") for word in words]


def _name(word: str) -> str:
    return word.strip("`").removeprefix("@").removesuffix("()")
