"""Splits a question into words, and tells what those that are written like code may mean."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import partial

from outrider.answers import target
from outrider.answers.aspects import cues, is_content
from outrider.base.errors import OutriderError
from outrider.index.model import Symbol
from outrider.index.queries.accounting import mentions
from outrider.index.search.roles import is_source
from outrider.index.snapshot import Snapshot

_WORD = r"`[^`]+`|->|→|[\w$@./\\](?:[\w$./\\:#@()\[\]]|-(?!>))*"
LIKE_CODE = r"^[`@]|\w[_.:#/\\]+\w|_|\(|[a-z]\d*[A-Z]|[A-Z]{2}[a-z]{2}"
QUOTED = r"""(?<!\w)["“'‘]([^"“”'‘’]{2,80})["”'’](?!\w)"""
_LIKE_A_PLACE = r"[/\\].*\.\w|\.\w+:|\w/"
_WITH_A_MARK = r"(?<!\S)[\w.:#]+(?:!|\?(?=\s*\S))"
"""Such as Ruby's `save!` and `valid?`. A last `?` is more likely the question's own."""
_HYPHENATED = r"(?<![^\s(])[a-z]+(?:-[a-z]+){2,}(?![^\s,?)])"
_MEMBER_OF = (
    r"`?\b(\w+)(?:\(\))?`?(?: method| function| field| property)? (?:of|in|on) (?:the |class )*"
    r"`?([\w./-]*\w)`?"
)


def words_of(question: str) -> list[str]:
    """A question's words, without the punctuation that ends a sentence or a bracket."""
    words = (word.rstrip(".:") or word for word in re.findall(_WORD, question))
    return [word if "(" in word else word.rstrip(")") for word in words]


def words_with_names_joined(snapshot: Snapshot, question: str) -> list[str]:
    """A question's words, with one word in backticks for each name that is written loosely."""
    marked = re.sub(_WITH_A_MARK, partial(_quoted, snapshot), question)
    marked = re.sub(_HYPHENATED, partial(_quoted_key, snapshot), marked)
    return words_of(re.sub(_MEMBER_OF, partial(_qualified, snapshot), marked))


def bare_name(word: str) -> str:
    return re.sub(r"(?<=\w)=.+", "", word.strip("`")).lstrip("@-").removesuffix("()")


def meanings(snapshot: Snapshot, name: str) -> list[Symbol]:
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
    is_member = is_content(member) or cues(words_of(said.string[: said.start()]))
    is_named = is_member and (owner[0].isupper() or is_source(owner))
    return f"`{name}`" if is_named and meanings(snapshot, name) else said[0]
