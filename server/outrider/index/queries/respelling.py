"""The other spellings under which a name's value travels: `MAX_SIZE` is read into `maxSize`."""

from __future__ import annotations

import re

from outrider.index.model import Mention
from outrider.index.queries.accounting import mentions
from outrider.index.queries.excerpts import SCANNED
from outrider.index.queries.symbols import role
from outrider.index.search.query import words
from outrider.index.snapshot import Snapshot

_LINES, _MOST_FILES = 50, 40


def respelled(snapshot: Snapshot, name: str, found: list[Mention]) -> dict[str, list[Mention]]:
    """For each other spelling of a name of several words, the lines that hold only that.

    It has the same words in another case. One that shares a line with a mention that was `found`
    may lack up to half of its words at the start, which are often a prefix. The longest of its
    `_endings` that is written anywhere counts too. One that is in very many files is left out.
    """
    if len(own := words(name)) < 2:
        return {}
    forms, endings = _forms(own), list(map(_forms, _endings(name, found)))
    if name.isupper() and not found and not snapshot.store.words.needs_pass(name):
        forms += snapshot.store.words.spellings("".join(own[1:]))  # `APP_MAXSIZE` for `MaxSize`
    for at in found[:_LINES]:
        line = snapshot.read(at.span.path).line(at.span.line)[:SCANNED].replace(name, " ")
        forms += [
            other
            for other in re.findall(r"\w+", line)
            if len(ending := words(other)) >= max(2, len(own) / 2) and ending == own[-len(ending) :]
        ]
    known = {(at.span.path, at.span.line) for at in found}
    holders = snapshot.store.words.holding_each(set(forms).union(*endings) - {name}, "text")
    forms += next((some for some in endings if any(map(holders.get, some))), [])
    lines = {
        form: [
            at for at in mentions(snapshot.store, form) if (at.span.path, at.span.line) not in known
        ]
        for form in dict.fromkeys(forms)
        if 0 < len(holders.get(form, ())) <= _MOST_FILES
    }
    return {form: new for form, new in lines.items() if new}


def _forms(own: list[str]) -> list[str]:
    snake, pascal = "_".join(own), "".join(word.capitalize() for word in own)
    camel = own[0] + pascal[len(own[0]) :]
    return [f"get{pascal}", snake, snake.upper(), pascal, camel]


def _endings(name: str, found: list[Mention]) -> list[list[str]]:
    """The last words of a key, which a library may bind to a field. The longest come first.

    They are `max size` for `mail.max_size`, and for `APP_MAIL_MAX_SIZE` if no code names that.
    """
    own, last = words(name), words(re.split(r"[.:]|__", name)[-1])
    is_in_code = any(at.within and not any(role(at.span.path)) for at in found)
    starts = range(1, len(own) // 2 + 1) if name.isupper() and not is_in_code else ()
    endings = [last] if last != own else [own[start:] for start in starts]
    return [ending for ending in endings if len(ending) > 1]
