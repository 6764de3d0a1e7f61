"""Follows the code of an element, through handlers and calls, to the nearest requests."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from outrider.index.facts import Declared
from outrider.index.languages.embedded.registry import component_name, pascal_case
from outrider.index.model import Symbol
from outrider.index.search import roles
from outrider.index.search.fulltext import stem
from outrider.index.search.query import stems, words
from outrider.index.wiring.declarations import callers, declarations
from outrider.index.wiring.markup import Element, Page, closing, is_page, is_script
from outrider.index.wiring.mentions import declared as declared_in
from outrider.index.wiring.model import End, Place, Wire
from outrider.index.wiring.pages import pages
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.tracing import functions, trace

_MAX_DEPTH, _MAX_STRETCHES, _MAX_TARGETS, _MAX_SCRIPTS = 6, 150, 4, 20
_MAX_LINK_DEPTH, _NEAR = 2, 3
MAX_ROUTES = 4
"""A line that seems to reach more routes says nothing of which one is meant."""
_EMIT = re.compile(r"""(?:emit|dispatch)\(\s*["']([\w:-]+)["']""")
_DISPATCH = re.compile(r"""dispatch\(\s*["'](?:(?:\w+/)*?(\w+)/)?(\w+)["']""")
_OPENING = re.compile(r"\b(\w+?)(?:\.value)?(?:\??\.(?:show|open)\w*\(|( = true\b))")
_DIALOG = re.compile(r"(?i)dialog|modal|confirm")
_SHOWING = re.compile(r"v-(?:if|show|model).*|:(?:enabled|open|is-open|show|visible|model-value)")
_CALLED = re.compile(r"(?<!\w)([\w$]*+[?!]?\.)?\b(\w++)\s*+(?:\(|$)")
_STORE = re.compile(r"use\w*Store")
_QUERY_HOOK = re.compile(r"use(?:\w*Query|SWR\w*)")
_LOADING = re.compile(r"use(?!\w*(?:LazyQuery|Mutation))(?:\w*Query|SWR\w*|(?:Lazy)?Fetch)")
_RELOADING = re.compile(r"(?i)mutate|fetch(?!ing)|revalidate|refresh|reload|execute|setSize")
_VARIABLE = re.compile(r"(?:\{\{|<%=)\s*[$@]?(?:\w+(?:\.|->))*(\w+)\s*(?:\||\}\}|%>)")
_EVENT = re.compile(r"(?i)@|on|v-on:|\(|x-on:|wire:|ng-(?:click|submit)|(?:form)?action$")


class Stretch(NamedTuple):
    """Some lines of code."""

    path: str
    first: int
    last: int
    steps: tuple[Place, ...] = ()
    """The lines that led here."""
    confirmed: bool = True
    """False if a step on the way was taken by a name alone."""


class Request(NamedTuple):
    wire: Wire
    end: End
    steps: tuple[Place, ...]
    """The lines from the element to the sender, which is the last."""
    confirmed: bool = True

    @property
    def is_far_read(self) -> bool:
        """Whether it is a GET so many steps away that it may only fetch what another one needs."""
        return self.wire.name.startswith("GET ") and len(self.steps) > _NEAR


class Actions:
    def __init__(self, reading: Reading, wires: list[Wire]) -> None:
        self._reading = reading
        self._sent = defaultdict[str, list[tuple[Wire, End]]](list)
        self._sending = defaultdict[str, set[Symbol]](set)
        for wire in wires:
            for end in wire.having("sends"):
                self._sent[end.path].append((wire, end))
                if end.symbol and is_script(end.path) and not roles.is_test(end.path):
                    self._sending[end.symbol.name].add(end.symbol)

    def requests(self, start: list[Stretch]) -> list[Request]:
        """The requests that are the fewest steps away. A link counts only if there is no other."""
        level, seen, links = start, set[object](), list[Request]()
        for depth in range(_MAX_DEPTH):
            level = [*{at[:3]: at for at in reversed(level) if at[:3] not in seen}.values()][::-1]
            level = level[: max(_MAX_STRETCHES - len(seen), 0)]
            seen.update(at[:3] for at in level)
            found = [request for at in level for request in self._within(at)]
            sent = [one for one in found if one.end.note not in ("link", "named")]
            if sent or (found and depth == 0):
                return sent or found
            links = links or (found if depth <= _MAX_LINK_DEPTH else [])
            level = [
                later._replace(confirmed=later.confirmed and at.confirmed)
                for at in level
                for later in self.named_in(at)
            ]
        return links

    def handlers(self, page: Page, element: Element) -> list[Stretch]:
        """The code that an element's event attributes name, or that selects the element."""
        found: list[Stretch] = []
        for name, value, start, end in element.attributes:
            own = Stretch(page.path, page.line(start), page.line(end))
            steps = (Place(page.path, own.first),)
            if name == "data-action":
                for controller, method in re.findall(r"([\w-]+)#(\w+)", value):
                    file = controller.rpartition("--")[2].replace("-", ".") + ".controller"
                    found += self._declared(method, file, steps)
            elif _EVENT.match(name) and value and not self._is_parsed(page, value):
                for holder, function in _CALLED.findall(value):
                    found += self._by_name(page, holder, function, steps)
            elif _EVENT.match(name):
                found += self.named_in(own, value)
        return found or list(self._selecting(page, element))

    def named_in(self, stretch: Stretch, code: str = "") -> Iterator[Stretch]:
        """The functions and variables that some lines use, or only those in some `code` there."""
        self._reading.store.work.give_way()
        if not (file := self._reading.store.file(stretch.path)):
            return
        module = self._reading.module(file)
        yield from self._listening(stretch) if stretch.path.endswith((".vue", ".svelte")) else ()
        yield from self._opened(stretch) if stretch.path.endswith(".vue") else ()
        yield from self._dispatched(stretch)
        is_first_file = all(step.path == stretch.path for step in stretch.steps)
        written = file.facts.refs_on(stretch.first, stretch.last)
        refs = [ref for name, ref in written if name in (code or name)]
        members = (module.at(ref.expr) for ref in refs)
        holders = {one.receiver.key for one in members if one.receiver and declarations(one)}
        for ref in refs:
            if ref.is_type or ref.use in ("imported", "assigned"):
                continue
            if module.at(ref.expr).key in holders:  # only the member of `service.login` is used
                continue
            steps = (*stretch.steps, Place(stretch.path, ref.line))
            if not (declared := declarations(module.at(ref.expr))):
                yield from self._namesake(module.at(ref.expr), steps)
            for term in declared[:_MAX_TARGETS]:
                if store := _store(term):
                    yield from self._of_store(store, module.at(ref.expr), steps)
                    continue
                for one in (is_first_file and self._given(term)) or [term]:
                    is_code = one.is_function or (one.is_variable and not one.is_parameter)
                    is_shown = _only_loads(one) or _is_loaded(one, steps[-1])
                    if one.decl and is_code and not is_shown:
                        path, first, last = one.file.path, one.decl.first_line, one.decl.last_line
                        # A later use of a local variable is not on the way to its value.
                        is_local = path == stretch.path and stretch.first < first < ref.line
                        yield Stretch(path, first, last, stretch.steps if is_local else steps)

    def dataset_reads(self, element: Element) -> list[Place]:
        """Where scripts read the URLs that an element keeps in `data-` attributes."""
        found = []
        for name in (at.name for at in element.attributes if re.match(r"data-.+-url$", at.name)):
            key = re.sub(r"-(\w)", lambda letter: letter[1].upper(), name.removeprefix("data-"))
            for page in self._scripts(key):
                reads = re.finditer(rf"dataset\.{re.escape(key)}\b", page.text)
                found += [Place(page.path, page.line(read.start())) for read in reads]
        return found[:_MAX_TARGETS]

    def given_action(self, form: Element) -> list[Request]:
        """The routes that code puts in a variable of the name that a form's `action` shows."""
        if not (shown := _VARIABLE.match(form.get("action"))):
            return []
        gives = re.compile(rf"""\b{shown[1]}["']?\]?\s*(?:=>?|:)(?!=)""")
        paths = (path for path in self._reading.store.words.holding(shown[1]) if path in self._sent)
        lines = (
            (page.path, page.line(found.start()))
            for page in pages(self._reading, (path for path in paths if not roles.is_test(path)))
            for found in gives.finditer(page.text)
        )
        return [one for path, line in lines for one in self._within(Stretch(path, line, line))]

    def _within(self, stretch: Stretch) -> Iterator[Request]:
        for wire, end in self._sent.get(stretch.path, ()):
            if stretch.first <= end.line <= stretch.last:
                steps = dict.fromkeys((*stretch.steps, Place(end.path, end.line)))
                yield Request(wire, end, tuple(steps), end.confirmed and stretch.confirmed)

    def _of_store(self, store: Term, used: Term, steps: tuple[Place, ...]) -> Iterator[Stretch]:
        """The actions that are read from a store, or picked out of it. Using one runs no others."""
        assert store.decl
        lines = [self._reading.store.read(at.path).line(at.line) for at in steps[-2:]]
        read = re.findall(
            rf"{re.escape(used.name)}(?:\(\))?(?:\.getState\(\))?\??\.(\w+)", lines[-1]
        )
        picked = [re.findall(r"\w+", line) for line in lines if _STORE.fullmatch(used.name)]
        store.file.facts.extract_lines(store.decl.first_line, store.decl.last_line)
        inside = [
            one
            for one in declared_in(store)
            if store.decl.first_line <= one.line <= store.decl.last_line
        ]
        for names in [read] if read else picked:
            named = (at for one in inside if one.name in names for at in trace(one))
            if found := [at.decl for at in named if at.is_function and at.decl]:
                yield from (
                    Stretch(store.file.path, d.first_line, d.last_line, steps) for d in found
                )
                return

    def _namesake(self, member: Term, steps: tuple[Place, ...]) -> Iterator[Stretch]:
        """The function with a request that a member of an unknown object may be, by its name.

        As in `this.$api.renameList`. A name of one word needs the object's name in its path.
        """
        if not member.receiver or not (holder := words(member.receiver.name)):
            return
        found = self._sending.get(member.name, set())
        near = {at for at in found if set(map(stem, holder[-2:])) <= stems(at.path)}
        if len(found := near or (found if words(member.name)[1:] else set())) == 1:
            yield from (Stretch(at.path, at.first_line, at.last_line, steps, False) for at in found)

    def _is_parsed(self, page: Page, value: str) -> bool:
        """Whether an attribute's value is code that has facts. Not so in a script's string."""
        is_quoted = is_script(page.path) and not value.startswith("{")
        return not is_quoted and bool(self._reading.store.file(page.path))

    def _by_name(
        self, page: Page, holder: str, name: str, steps: tuple[Place, ...]
    ) -> list[Stretch]:
        """The function that markup calls: beside it, as in Angular, or in its holder's file."""
        if holder not in ("", "this.", "vm.", "$ctrl."):
            file = "(?i)" + ".?".join(words(holder)) + r"\.\w+$"
            return list(self._declared(name, file, steps)) if words(holder) else []
        beside = rf"^{re.escape(page.path.rpartition('.')[0])}\."
        return list(self._declared(name, beside, steps)) or list(self._declared(name, "", steps))

    def _given(self, term: Term) -> list[Term]:
        """What the users of a component pass as a handler that it takes, such as `onDelete`."""
        component = next(term.around)
        is_prop = term.is_variable and re.match("on[A-Z]|handle[A-Z]", term.name)
        if not (is_prop and component.is_function and component.name[:1].isupper()):
            return []
        given = [call.keywords.get(term.name) for call in callers(component, functions)]
        return [
            one
            for value in filter(None, given[:_MAX_TARGETS])
            for one in ([value] if isinstance(value.expr, Declared) else declarations(value))
        ]

    def _listening(self, stretch: Stretch) -> Iterator[Stretch]:
        """The attributes by which other components listen for the events that some lines emit."""
        if any(step.path != stretch.path for step in stretch.steps):
            return  # its user is known, and was looked at first
        tag = component_name(stretch.path)
        for own in pages(self._reading, [stretch.path]):
            for emit in _EMIT.finditer(own.text, *own.offsets(stretch.first, stretch.last)):
                steps = (*stretch.steps, Place(own.path, own.line(emit.start())))
                listens = re.compile(rf"(?:@|v-on:|on:){emit[1]}(?![\w-])").match
                for page in [
                    *self._scripts(tag),
                    *self._scripts(re.sub(r"\B(?=[A-Z])", "-", tag).lower()),
                ]:
                    users = (one for one in page.elements if pascal_case(one.tag) == tag)
                    for at in (at for one in users for at in one.attributes if listens(at.name)):
                        yield Stretch(page.path, page.line(at.start), page.line(at.end), steps)

    def _opened(self, stretch: Stretch) -> Iterator[Stretch]:
        """The handlers of the dialog that some lines show.

        They may do so by its `ref`, as in `$refs.confirm.show()`, or as in `isAsking = true`.
        """
        for own in pages(self._reading, [stretch.path]):
            for call in _OPENING.finditer(own.text, *own.offsets(stretch.first, stretch.last)):
                steps = (*stretch.steps, Place(own.path, own.line(call.start())))
                for dialog in (one for one in own.elements if _is_shown_by(one, call)):
                    if own.line(dialog.start) <= stretch.first <= own.line(dialog.opened):
                        continue  # its own handler shows it
                    for at in self.handlers(own, dialog):
                        yield at._replace(steps=(*steps, *at.steps), confirmed=False)

    def _dispatched(self, stretch: Stretch) -> Iterator[Stretch]:
        """The actions of a store that some lines name, as `dispatch("user/login")` does."""
        for own in pages(self._reading, [stretch.path]):
            for call in _DISPATCH.finditer(own.text, *own.offsets(stretch.first, stretch.last)):
                steps = (*stretch.steps, Place(own.path, own.line(call.start())))
                yield from self._declared(call[2], rf"stores?/.*{call[1] or ''}", steps)

    def _selecting(self, page: Page, element: Element) -> Iterator[Stretch]:
        """The statements that attach a listener to an element by its id, class or data."""
        if is_script(page.path):
            return
        hooks = [(element.get("id"), r"(?:#|ById\([\"'])")]
        hooks += [(at.name, r"\[") for at in element.attributes if at.name.startswith("data-")]
        hooks += [(name, r"\.") for name in element.get("class").split()]
        for hook, before in hooks:
            if not re.fullmatch(r"[\w-]{3,}", hook):
                continue
            selector = rf"{before}{hook}[\]\"',](?<!\w\.{hook}.)"
            listening = re.compile(rf"(?m)^(?=.*(?i:click|submit|change)).{{0,200}}?{selector}.*")
            for script in self._scripts(hook):
                for found in listening.finditer(script.text):
                    if before == r"\." and not _fits_selector(element, hook, found[0]):
                        continue
                    brace = script.text.find("{", *found.span())
                    end = closing(script.text, brace) if brace >= 0 else found.end()
                    first = script.line(found.start())
                    yield Stretch(
                        script.path, first, script.line(end), (Place(script.path, first),)
                    )

    def _declared(self, name: str, file: str, steps: tuple[Place, ...]) -> Iterator[Stretch]:
        """The functions of a name in scripts whose paths match `file`."""
        heading = re.compile(
            rf"(?m)(?:\bfunction\s+{name}|^\s*(?:async )?{name})\s*\([^()]*\)(?::[^\n;{{]+)?\s*\{{"
            rf"|\b{name}\s*[=:]\s*(?:async )?(?:function\s*)?\([^()]*\)\s*(?:=>\s*)?\{{"
        )
        for script in self._scripts(name, file):
            if found := heading.search(script.text):
                first, last = found.end() - 1, closing(script.text, found.end() - 1)
                yield Stretch(script.path, script.line(first), script.line(last), steps)

    def _scripts(self, word: str, file: str = "") -> Iterable[Page]:
        paths = [p for p in self._reading.store.words.holding(word, "text") if re.search(file, p)]
        paths = [p for p in paths if (is_script(p) or is_page(p)) and not roles.is_test(p)]
        return pages(self._reading, sorted(paths, key=is_page)[:_MAX_SCRIPTS])


def _is_shown_by(element: Element, opening: re.Match[str]) -> bool:
    if not opening[2]:
        return element.get("ref") == opening[1]
    flags = (at.value for at in element.attributes if _SHOWING.fullmatch(at.name))
    return bool(_DIALOG.search(element.tag)) and opening[1] in flags


def _fits_selector(element: Element, name: str, line: str) -> bool:
    """Whether the rest of a selector that ends in a class fits an element and those around it.

    A class of several words is enough, since what is around may be in another template.
    """
    selector = re.search(rf"""[^"'`,]*\.{name}(?=[\]"',])""", line)
    if not selector or words(name)[1:]:
        return True
    around = " ".join(f"{one.get('class')} {one.get('id')}" for one in element.lineage)
    return set(re.findall(r"[.#]([\w-]+)", selector[0])) <= set(re.findall(r"[\w-]+", around))


def _is_loaded(variable: Term, use: Place) -> bool:
    """Whether it holds what a hook fetched for the screen, and its use does not reload that."""
    value = variable.at(variable.decl.value if variable.decl and variable.is_variable else None)
    names = []
    while not value.call and value.receiver:
        names.append(value.name)
        value = value.receiver
    if not (value.call and _LOADING.fullmatch(value.name)):
        return False
    line = variable.reading.store.read(use.path).line(use.line)
    names += re.findall(rf"\b{re.escape(variable.name)}\??\.(\w+)", line)
    return not any(map(_RELOADING.match, names))


def _store(term: Term) -> Term | None:
    """The store that a variable is or holds whole, if `defineStore` or its like makes that."""
    value = term.at(term.decl.value if term.decl and term.is_variable else None)
    if _STORE.fullmatch(term.name):
        return term if value.call else None
    is_whole = value.call and not value.arguments and _STORE.fullmatch(value.name)
    hooks = declarations(value.callee) if is_whole else []
    return next((one for one in hooks if _STORE.fullmatch(one.name) and _store(one)), None)


def _only_loads(function: Term) -> bool:
    """Whether it is a hook that fetches data for a screen as that is shown, and not on a click."""
    if not (function.is_function and re.match("use[A-Z]", function.name)):
        return False
    called = {call.name for call in function.calls_within()}
    return any(map(_QUERY_HOOK.fullmatch, called)) and not any("Mutation" in at for at in called)
