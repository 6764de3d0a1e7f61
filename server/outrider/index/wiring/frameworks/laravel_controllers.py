"""What answers a Laravel route: a controller's method, and the middleware before it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from outrider.index import facts
from outrider.index.wiring.declarations import ancestors
from outrider.index.wiring.handlers import method_of
from outrider.index.wiring.listing import classes_in, modules
from outrider.index.wiring.model import Guard
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, arguments, chained, each
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import entries, items, results, trace

_GLOBAL = ""
"""The group of the middleware that every request passes."""


def php_class(site: Term, name: str) -> Term | None:
    """The class of the workspace that a string names in full."""
    namespace, _, own = name.strip("\\").rpartition("\\")
    named = site.at(facts.Member(facts.Imported(namespace.replace("\\", ".")), own, facts.TYPES))
    return _class(named) if HOLE not in name else None


def action_of(given: Term, namespace: str, controller: Term | None) -> tuple[Term | None, str]:
    """The class and the name of the method that an action stands for, or a closure and no name."""
    for one in trace(given):
        if one.is_function or one.is_class:
            return one, "__invoke" * one.is_class
        if uses := [value for key, value in entries(one) if key.name == "uses"]:
            return action_of(uses[0], namespace, controller)
        if isinstance(one.expr, facts.Items) and len(pair := items(one)) == 2:
            return _class(pair[0]) or php_class(one, texts(pair[0])[0]), texts(pair[1])[0]
        if isinstance(one.expr, facts.Text) and one.expr.parts:
            name, _, method = texts(one)[0].partition("@")
            if not isinstance(start := one.expr.parts[0], str) and name == HOLE:
                return _class(one.at(start)), method
            if controller and not method:
                return _class(controller), name
            found = php_class(one, f"{namespace}\\{name}") if name[:1] != "\\" else None
            return found or php_class(one, name), method or "__invoke"
    return None, ""


class MiddlewareTable:
    """The aliases and groups of middleware that one application sets up."""

    def __init__(self, reading: Reading, root: str) -> None:
        self._aliases: dict[str, Term] = {}
        self._groups = defaultdict[str, list[Term]](list)
        for module in modules(reading, [f"{root}app/Http/Kernel.php"]):
            for kernel in classes_in(module):
                self._read_kernel(kernel)
        for module in modules(reading, [f"{root}bootstrap/app.php"]):
            setups = (one for call in module.calls("withMiddleware") for one in call.arguments)
            for call in (call for one in setups if one.decl for call in one.calls_within()):
                self._read_setup(call)

    def everywhere(self, site: Term) -> list[Guard]:
        """The project's own middleware that every request passes."""
        return [one for one in self.guards(site, self._groups[_GLOBAL]) if one.symbol]

    def guards(
        self, site: Term, given: Iterable[Term], within: tuple[str, ...] = ()
    ) -> list[Guard]:
        """Middleware as it is written. A group is followed by the project's own members of it."""
        found = []
        for one in (item for term in given for item in items(term)):
            written = one.receiver if one.call and one.receiver else one  # `Throttle::with(5)`
            name = texts(one)[0].replace(HOLE, "…")
            name = (written.name or "(anonymous)") if name == "…" else name
            own = _class(self._aliases.get(name.partition(":")[0], written))
            handle = own and (method_of(own, "handle") or own)
            found.append(Guard(name, site.place, handle.symbol if handle else None))
            if name in self._groups and name not in within:
                members = self.guards(site, self._groups[name], (*within, name))
                found += [guard for guard in members if guard.symbol]
        return found

    def of_action(self, controller: Term, method: str) -> Iterator[Guard]:
        """What a controller's constructor, `middleware` method or attributes put before one."""
        bases = ancestors(controller)[::-1]
        made = (one for base in bases for one in base.members if one.name == "__construct")
        calls = [c for one in made for c in one.calls_within() if c.name in _CONSTRUCTOR_CALLS]
        listing, action = method_of(controller, "middleware"), method_of(controller, method)
        calls += [item for one in (results(listing) if listing else []) for item in items(one)]
        marked = (*bases, *filter(None, [action]))
        calls += [mark for one in marked for mark in one.decorators if mark.name in _ATTRIBUTES]
        for one in calls:
            call = (one.earlier or [one])[0]
            only, skips = (texts_of(_limits(call, key)) for key in ("only", "except"))
            if method not in skips and (method in only or not only):
                is_named = not call.call or call.name.lower() != "middleware"
                given = [call.literal(call.name)] if is_named and call.call else [call]
                site = call if call.line else controller
                yield from self.guards(site, given if is_named else argument(0)(call))

    def _read_kernel(self, kernel: Term) -> None:
        self._groups[_GLOBAL] += [one for one in kernel.members if one.name == "middleware"]
        for field in kernel.members:
            for key, value in entries(field) if field.is_variable else ():
                if field.name == "middlewareGroups":
                    self._groups[key.name].append(value)
                elif field.name in ("routeMiddleware", "middlewareAliases"):
                    self._aliases[key.name] = value

    def _read_setup(self, call: Term) -> None:
        if call.name == "alias":
            self._aliases |= {key.name: at for one in call.arguments for key, at in entries(one)}
        elif call.name in ("web", "api"):
            self._groups[call.name][:0] = argument(1, "prepend")(call)
            self._groups[call.name] += argument(0, "append")(call)
        elif call.name in ("append", "prepend", "use", "appendToGroup", "prependToGroup", "group"):
            group = self._groups["".join(texts_of(call.arguments[:-1]))]
            at = 0 if call.name.startswith("prepend") else len(group)
            group[at:at] = call.arguments[-1:]


_CONSTRUCTOR_CALLS = "middleware", "authorizeResource"
_ATTRIBUTES = "Middleware", "Authorize"


def _limits(call: Term, key: str) -> list[Term]:
    options = [value for one in call.arguments[1:] for at, value in entries(one) if at.name == key]
    return options + each(argument(None, key), chained(key, arguments()))(call)


def _class(term: Term) -> Term | None:
    return next((one for one in trace(term) if one.is_class), None)
