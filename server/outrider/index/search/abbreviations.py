"""The short forms in which programmers write common words."""

from __future__ import annotations

from functools import cache

from outrider.index.search.fulltext import stem

ABBREVIATED = 0.9
"""What a short form counts for, against 1 for the word."""

_FORMS = """
    address addr, administrator admin, allocate alloc, application app, argument arg,
    asynchronous async, attribute attr, authentication auth authn, authorization auth authz,
    boolean bool, buffer buf, button btn, calculate calc, certificate cert, character char,
    command cmd, configuration config conf cfg, connection conn, context ctx, database db,
    definition def, dependency dep, destination dst dest, dictionary dict, directory dir,
    document doc, duplicate dup, environment env, error err, execute exec, expression expr,
    function func fn, generate gen, identifier id, image img, index idx, information info,
    initialization init, integer int, length len, library lib, manager mgr, maximum max,
    memory mem, message msg, minimum min, navigation nav, number num, object obj,
    organization org, package pkg, parameter param, password passwd pwd, previous prev,
    process proc, property prop, reference ref, repository repo, request req, response resp,
    schedule sched, source src, specification spec, statement stmt, statistics stats, string str,
    synchronize sync, temporary tmp temp, transaction tx txn, utility util, variable var
"""


def abbreviations(word: str) -> tuple[str, ...]:
    """The short forms of a lower-case word with any ending: `ctx` for "contexts"."""
    return _by_stem().get(stem(word), ())


@cache
def _by_stem() -> dict[str, tuple[str, ...]]:
    return {stem(word): tuple(forms) for word, *forms in map(str.split, _FORMS.split(","))}
