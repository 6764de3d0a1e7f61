"""Words that stand for one another, and words that people say and code does not."""

from __future__ import annotations

from functools import cache

from msgspec.structs import replace

from outrider.index.search.fulltext import stem
from outrider.index.search.query import Term
from outrider.index.search.relevance import matches

IN_NAMES = (
    "choose select pick",
    "create make build construct generate",
    "delete remove drop erase destroy",
    "check validate verify",
    "find search lookup locate",
    "get fetch retrieve",
    "load read",
    "save store write persist",
    "start begin launch",
    "stop halt terminate abort cancel",
    "run execute invoke",
    "send emit dispatch deliver",
    "copy clone duplicate",
    "merge combine join",
    "change modify update edit alter",
    "compute calculate",
    "convert transform translate",
    "show display render",
    "error exception failure",
    "decide determine resolve",
    "configuration settings options",
    "add append insert register",
)
"""Words that programmers use for one another when they name things."""
IDEAS = (
    *IN_NAMES,
    "limit cap max maximum exceed quota threshold",
    "throttle rate limit limiter attempts lockout lock cooldown",
    "expire expiry expiration ttl timeout age stale lifetime duration valid long",
    "duplicate existing exists unique twice same conflict",
    "sanitize clean strip purify escape unsafe xss",
    "permission allow authorize policy access forbidden permit denied",
    "reject refuse deny forbid block prevent stop throw raise abort",
    "wrong invalid failed incorrect bad",
    "sort order rank priority",
    "login signin logged authenticate auth session sign",
    "signup register registration provision",
    "sso oidc oauth saml openid ldap",
    "mfa 2fa totp otp factor",
    "icon favicon logo",
    "image picture photo thumbnail cover artwork preview",
    "language locale translation i18n lang",
    "size big large bytes length",
    "retry backoff attempt again",
    "wait delay interval sleep often poll timeout",
    "schedule cron periodic nightly overnight daily",
    "ignore skip exclude filter",
    "hide mask hidden obfuscate redact",
    "vanish disappear delete purge prune cleanup wipe expire",
    "default fallback initial fresh missing",
    "page pagination limit take offset",
    "article entry post item",
    "link url href",
    "email mail smtp",
    "folder directory path",
    "user account member person people",
    "guest anonymous visitor public",
    "admin superuser administrator",
    "secret key token",
    "concurrent parallel simultaneous workers once batch",
    "search query filter",
    "hash encrypt bcrypt digest",
    "extension format type mime",
    "version release upgrade",
    "title name slug",
    "command cli subcommand",
)
"""Looser groups: the words in which a person asks about a thing, and those that its code has."""
_CHAT = """
    actually add again anything anywhere ask away back big code control deal decide design determine
    end even everybody everyone everything exactly far few figure flow give going handling hook keep
    know later let lifecycle list logic long look management mean mechanism need new next off once
    organised organized out people person pick place plug put really register right same say see
    seem somebody someone something sometimes somewhere stop structure support suppose sure thing
    though three try turn two want way whole write written wrote yet
"""


def synonyms(terms: list[Term], groups: tuple[str, ...] = IN_NAMES) -> dict[Term, Term]:
    """For each term that is in some groups, a term that any word of those matches."""
    alike: dict[Term, dict[str, None]] = {}
    for group, found in zip(groups, matches(terms, list(groups)), strict=True):
        for term in (term for term in found if " " not in term.spellings[0]):
            alike.setdefault(term, {}).update(dict.fromkeys(group.split()))
    return {term: replace(term, spellings=tuple(alike[term]), short_forms=()) for term in alike}


def is_chat(word: str) -> bool:
    """Whether a word is far more often a part of asking than of the code that is asked about."""
    return stem(word.lower()) in _chat_stems()


@cache
def _chat_stems() -> frozenset[str]:
    return frozenset(map(stem, _CHAT.split()))
