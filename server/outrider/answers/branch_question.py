"""Reads free text that is about the user's own changes, such as "what did I change?"."""

from __future__ import annotations

import re
from collections.abc import Collection

from outrider.answers.aspects import is_content, kinds_in
from outrider.answers.intent import Impact
from outrider.answers.question_words import LIKE_CODE, bare_name, words_of
from outrider.index.search.roles import is_path

_THE_CHANGES = (
    r"(?i)\b(?:(?:my|our|th(?:is|ese)|the(?= current| local))(?: \w+)? "
    r"(?:branch|pr|pull request|diff|changes|edits|commits)|my(?: \w+)? (?:change|work)"
    r"|(?:uncommitted|(?:un)?staged|unsaved) (?:changes?|edits|work)|(?<=show )(?:me )?the diff"
    r"|(?:did|have) (?:I|we)(?: just)? (?=chang|edit|modif|touch|break|broke)"
    r"|(?:what|files) (?:I(?:'ve| have)?|has|have)? ?(?=changed))\b"
)
_LAST_COMMIT = r"(?i)\bsince (?:the|my|our) last commit"
_THE_BASE = r"\b(?:since|against|compared (?:to|with)|vs\.?) `?(\w[\w./~^-]*(?<!\.))`?"
_AFFECTING = r"(?:affect|impact|break|broke|reach|test|run|risk|safe)\w*|blast|radius|screens?"
_READING = r"review|check|summary|bugs?|problems?|wrong|so|far"


def of_the_branch(question: str, paths: Collection[str]) -> Impact | None:
    """The intent of a question that speaks of the changes and of nothing else but some `paths`."""
    if not (changes := re.search(_THE_CHANGES, question)):
        return None
    from outrider.workspace.branches import LOCAL

    text = re.sub(_LAST_COMMIT, "since HEAD", question.replace(changes[0], " "))
    base = next(iter(re.findall(_THE_BASE, text)), "")
    rest = words_of(re.sub(_THE_BASE, " ", text))
    within = [at for at in map(bare_name, rest) if re.search(r"[./]", at) and is_path(paths, at)]
    rest = [word for word in rest if bare_name(word) not in within]
    effects = [word for word in rest if re.fullmatch(_AFFECTING, word.lower()) or kinds_in([word])]
    others = [at for at in rest if at not in effects and not re.fullmatch(_READING, at.lower())]
    if any(is_content(word) or re.search(LIKE_CODE, word) for word in others):
        return None
    base = base or "HEAD" * (not LOCAL.isdisjoint(words_of(question.lower())))
    return Impact(base, within=tuple(within), diff="late" if effects else "early")
