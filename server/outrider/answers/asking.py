"""What kind of answer a question asks for, judged from its wording."""

from __future__ import annotations

import re
from collections.abc import Iterable

_SHORT_QUESTION_WORDS, _LONGEST = 16, 300
_PROJECT = r"(?:project|repo|repository|code ?base|code|library|package|app|application|workspace)"
_OF_THE_WHOLE = (
    r"overview|architecture|structure|structured|organi[sz]ed|organi[sz]ation|layout|laid|tour"
    rf"|parts|components|modules|packages|entry|entrypoints?|start|begin|{_PROJECT}"
)
_AROUND = (
    r"what|whats|s|is|are|does|do|how|where|should|can|could|i|you|me|us|give|show|tell|explain"
    r"|describe|summari[sz]e|summary|walk|through|about|for|of|in|to|on|a|an|the|this|these|its"
    r"|it|and|all|main|major|key|overall|whole|high|level|big|picture|quick|brief|please|out|work"
    r"|works|points?|reading|purpose|fit|together|depend|each|other|here|m|am|new|base"
)
_USES, _BELOW = ("Callers", "Uses"), ("Implementations", "Subclasses")
WHAT_IT_IS = ("Definition", "Uses", *_BELOW, "Imports")
_ASPECTS = [
    (
        r"tests? (?:(?:that|which|are there) )?(?:for|of|cover|exercis|reach|touch|hit|call|use)"
        r"|(?:which|what) tests |tested\b",
        ("Tests",),
    ),
    (
        r"what (?:\w+ ){0,2}(?:breaks?|affected|depends on)\b|(?:impact|blast radius) of "
        r"|(?:safe to|can i(?: safely)?) (?:change|remove|delete|rename) ",
        ("Impact", *_USES, *_BELOW, "Tests"),
    ),
    (r"what does .+ (?:call|import|depend on)\W*$|callees of ", ("Callees", "Imports")),
    (
        r"(?:who|what|which \w+) (?:calls?|uses?|imports?|reads?|sets?|assigns?) "
        r"|(?:callers|uses|usages) of |references to "
        r"|(?:is|are) .+ (?:called|used|read|set|assigned|imported|unused|dead code)"
        r"(?: from| anywhere)?\W*$",
        _USES,
    ),
    (r"(?:overrides|implements|extends|subclasses|implementations of|inherits from) ", _BELOW),
    (r"who (?:wrote|changed|added) |history of |when was \S+ (?:add|introduc|chang)", ("History",)),
    (r"where(?: is|'s) .+ (?:defined|declared)\W*$|definition of ", ("Definition",)),
    (
        r"^(?:what does|what is|what's|explain|describe) (?:an? |the )?\S+(?: do| for)?\W*$"
        r"|^[\w./@-]+/[\w.-]+\.\w+$",
        WHAT_IT_IS,
    ),
]
_ASKING = (
    r"who|what|which|where|when|how|is|it|are|was|the|a|of|to|on|by|for|if|i|we|will|would|could|do"
    r"|does|tests?|tested|covers?|exercises?|breaks?|affected|depends?|impact|blast|radius|safe"
    r"|change[sd]?|remove|delete|rename|calls?|called|callers|use[sd]?|usages|overrides|implements"
    r"|extends|subclasses|wrote|added|introduced|history|functions?|methods?|class|classes|types?"
    r"|and|s|can|safely|there|this|that|them|from|anywhere|signature|callees|references|imports?"
    r"|imported|unused|dead|code|implementations|inherits|defined|declared|definition|an|explain"
    r"|describe"
)
_END = r"(`[^`]+`|[\w$][\w$.:/#]*(?:\(\))?)"
_PATHS = [
    rf"\bfrom (?:the )?{_END} to (?:the )?{_END}\W*$",
    rf"^(?:trace|follow) {_END} to {_END}\W*$",
    rf"\b(?:path|chain) between {_END} and {_END}\W*$",
    rf"\b(?:does|can|do) {_END} (?:ever |eventually |end up )?"
    rf"(?:reach|call|calling|invoke|trigger|(?:get|lead) to) {_END}\W*$",
    rf"^{_END} ?(?:->|→) ?{_END}\W*$",
]
_KINDS = r"(?:callback|function|method|operator|decorator|hook|macro)"


def asks_for_overview(question: str, projects: Iterable[str]) -> bool:
    """Whether it speaks of the project as a whole, by name or not, and of nothing in particular."""
    for name in projects:
        question = re.sub(rf"(?<= ){re.escape(name)}\b", "project", question)
    words = re.findall(r"\w+", question.lower()) if len(question) <= _LONGEST else []
    rest = [word for word in words if not re.fullmatch(_AROUND, word)]
    if not rest:
        return words in (["what", "is", "this"], ["what", "does", "this", "do"])
    # A lone word, or `start` written as code, is more likely a name to look for.
    is_name = "`" in question or (len(words) == 1 and words[0] not in ("overview", "architecture"))
    return not is_name and all(re.fullmatch(_OF_THE_WHOLE, word) for word in rest)


def asked_sections(question: str) -> tuple[str, ...]:
    """The sections of a symbol's report that a short question asks for, in order."""
    if len(question) > _LONGEST or len(question.split()) > _SHORT_QUESTION_WORDS:
        return ()
    found = (titles for asks, titles in _ASPECTS if re.search(rf"(?i)\b(?:{asks})", question))
    return next(found, ())


def asked_words(question: str) -> list[str]:
    """What a question about uses has besides its frame: `load` in "who calls load"."""
    verbs = r"(?i)^(?:who|what) (?:reads|sets|assigns) |(?<=\w) (?:read|set|assigned)\W*$"
    words = re.findall(r"[\w$]+", re.sub(verbs, "", question))
    return [word for word in words if not re.fullmatch(_ASKING, word.lower())]


def is_about_it(question: str) -> bool:
    """Whether a question about uses leaves its subject to an earlier one."""
    pronoun = re.search(r"(?i)\b(?:it|this|that|them)\b", question)
    return bool(pronoun) and not asked_words(question)


def asked_path(question: str) -> tuple[str, str] | None:
    """The two ends, as written, if it asks how one thing leads to another."""
    for pattern in _PATHS if len(question) <= _LONGEST else ():
        if found := re.search(pattern, question.strip(), re.IGNORECASE):
            return found[1], found[2].rstrip(".")
    return None


def modifiers(question: str) -> list[str]:
    """Plain words that may be names, since they say which function: `sort` in "a sort callback"."""
    return re.findall(rf"\b(?:an?|the|in|of) ([a-z]+) {_KINDS}\b", question[:_LONGEST])


def is_about_failure(question: str) -> bool:
    return bool(re.search(r"(?i)\b(?:throw[ns]?|raise[ds]|panics?)\b", question[:_LONGEST]))


def is_about_behaviour(question: str) -> bool:
    """Whether it is worded as a question, and not one about something that was printed."""
    asks = re.match(r"(?i)\s*(?:how|what|where|why|when|which|who|is|are|does|do)\b", question)
    printed = r"(?i)\b(?:errors?|messages?|warnings?|logs?|says?|prints?|comes? from|i get)\b"
    return bool(asks) and not re.search(printed, question[:_LONGEST])
