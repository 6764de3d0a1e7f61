"""What an answer could not see, so that "none" is never said of more than was read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from outrider.answers.answer import Block, Code, Pending, Phrase, joined, names, quote
from outrider.base.printable import counted
from outrider.index.model import Gap, Symbol
from outrider.index.queries.hooks import hooks
from outrider.index.search.roles import is_generated, is_source
from outrider.index.snapshot import Snapshot
from outrider.workspace.omissions import Omission
from outrider.workspace.text import BINARY

_REASONS, _PATHS = 4, 2
_NEVER_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".ico", ".pdf", ".pyc", "__pycache__/", ".ds_store")
_HOOKS = {
    "decorated": "A framework may call it, since it is marked with @.",
    "special": "The language itself calls what is named @.",
    "overrides": "It overrides a member of @, so code outside this workspace may call it.",
    "inherits": "The base @ is outside this workspace, so whether that uses it was not seen.",
    "in decorated type": "A framework may call it, since its type is marked with @.",
    "injected": "A container makes it when it is needed, since it is registered by @.",
    "convention": "It has a name and a place by which @ finds and calls it.",
    "short name": "A framework may reach it by the name @.",
    "built name": "It may be looked up by a name that is put together as @.",
    "scanned": "Reflection may find it, as a subtype of @.",
    "made": "The subtypes of @ that are found seem to be made there.",
    "folder": "It may be loaded with the rest of the folder @.",
    "handed over": "It is put in an object that other code gets, which may call @.",
    "member used": "Its extension method @ seems to be used, which needs no mention of the class.",
    "accessor": "Whether a serializer or a data binder uses it as the property @ was not checked.",
    "declares": "It declares @, for which the following holds.",
    "type used": "It may run through its base, since @ is in use.",
    "implicit": "Interfaces from outside this workspace were not checked, and @ may satisfy one.",
}


def nothing(snapshot: Snapshot, does: Phrase, *, only_code: bool = False) -> Phrase:
    """Says that nothing does something, and names the files and rules that limit that claim."""
    if unread := not_read(snapshot, only_code=only_code):
        return "Nothing in the files that were read ", does, ". ", unread
    return "Nothing in this workspace ", does, "."


def none(snapshot: Snapshot, *claim: Phrase, only_code: bool = True) -> Phrase:
    """A sentence that something was not found, then one on the paths where it was not sought."""
    unread = not_read(snapshot, only_code=only_code)
    return (*claim, " ", unread) if unread else claim


def not_read(snapshot: Snapshot, within: str = "", *, only_code: bool = False) -> Phrase:
    """A sentence on the paths that were left out, each with its rule. Empty if there are none.

    With `only_code`, the claim is one that only source files and folders could overturn. `within`
    is the glob that it is about, if any.
    """
    reasons = {at.path: _reason(at) for at in snapshot.workspace.omissions()}
    unreadable = snapshot.unreadable(only_code=only_code).items()
    reasons |= {path: why for path, why in unreadable if is_source(path) or why != BINARY}
    paths = [path for path in reasons if not path.lower().endswith(_NEVER_TEXT)]
    if within:
        from outrider.workspace.matching import may_cover  # RE2 would slow a server's first answer

        paths = may_cover(within, paths)
    paths = [path for path in paths if not only_code or is_source(path) or path.endswith("/")]
    # Source files, then folders, then the rest. Dependencies and tools' folders come last.
    order = sorted(
        paths,
        key=lambda p: (is_generated(p) or p.startswith("."), not is_source(p), not p.endswith("/")),
    )
    return _listed("Not read: ", [(path, reasons[path]) for path in order])


def named_paths(unread: Sequence[Omission]) -> list[Pending]:
    """A section on the paths that a question names and that are not read, if there are any."""
    why = _listed("The answer leaves out ", [(at.path, _reason(at)) for at in unread])
    return [Pending.of("limits", "Not read", why)] if unread else []


def not_parsed(snapshot: Snapshot, paths: Iterable[str]) -> Phrase:
    """A sentence on those of some source files that were read but not parsed, and why."""
    skipped = snapshot.store.skipped()
    reasons = {
        path: skipped.get(path, "no parser for its language")
        for path in paths
        if path in skipped or (is_source(path) and not snapshot.store.language(path))
    }
    return _listed("Not parsed, so only matched as text: ", list(reasons.items()))


def hiding_uses(gaps: Iterable[Gap]) -> Phrase:
    """A sentence on the source files that could not be read."""
    unread = (gap for gap in gaps if gap.is_code and not gap.was_read)
    return _listed("Not read: ", [(gap.path, gap.reason) for gap in unread])


def outside_callers(snapshot: Snapshot, symbol: Symbol, *, is_used: bool) -> list[Block]:
    """The signs that it runs with no call that names it. Weak ones count only if it is unused."""
    if is_used:
        strongest = (snapshot.about(symbol, hooks) or [])[:1]
        found = [at for at in strongest if at.kind in ("decorated", "overrides")]
    else:
        from outrider.index.queries.reflection import signs

        found = signs(snapshot, symbol)
    worded = ((at, _HOOKS[at.kind].split("@")) for at in found)
    return [(a, Code(at.name), b, " See ", quote(snapshot, at.span)) for at, (a, b) in worded]


def _reason(omission: Omission) -> Phrase:
    if not (rule := omission.rule) or not rule.text:
        return omission.reason
    source = f"line {rule.line} of {rule.file}" if rule.file else "a built-in rule"
    return "ignored by ", Code(rule.text), f", {source}"


def _listed(lead: str, reasons: list[tuple[str, Phrase]]) -> Phrase:
    """Paths that were left out for one reason stand together."""
    paths: dict[Phrase, list[str]] = {}
    for path, why in reasons:
        paths.setdefault(why, []).append(path)
    groups = [(names(group, _PATHS), " (", why, ")") for why, group in paths.items()]
    more = sum(map(len, list(paths.values())[_REASONS:]))
    rest = f"; and {counted(more, 'other path')}" if more else ""
    return (lead, joined(groups[:_REASONS], "; "), rest, ".") if reasons else ""
