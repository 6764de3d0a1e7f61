"""From a text on the screen to its element, the element's handler, the request and the route."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, filterfalse, islice

from outrider.index.resolve.resolver import Resolver
from outrider.index.search import roles
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import catalogue, queries, translations
from outrider.index.wiring.actions import MAX_ROUTES, Actions, Request, Stretch
from outrider.index.wiring.ends import found_by
from outrider.index.wiring.markup import Attribute, Element, Page, closing, is_page, is_script
from outrider.index.wiring.model import HUGE_TREE, End, Found, Place, Wire, Wiring
from outrider.index.wiring.pages import pages
from outrider.index.wiring.senders import unanswered
from outrider.index.wiring.terms import Reading

__all__ = ["Control", "Request", "controls"]

_MAX_FILES, _MAX_CATALOGUES, _MAX_KEYS, _MAX_CONTROLS, _MAX_WIDENINGS = 200, 6, 12, 40, 3
_CONTROL = re.compile(r"(?i)^a$|button|btn|link|item$|^input$|^tab$|action")
_SOCKET = re.compile(r"(?i)socket|\bio\b")
_MAX_LINES, _MAX_BLOCK, _MAX_SHOWINGS, _MAX_KEY_LENGTH = 80, 1000, 400, 100
_CONTAINER = re.compile(r"(?i)form$|dialog|modal|popover|drawer|sheet|confirm")
_DIALOG = re.compile(r"(?i)dialog|modal")
_FORM_HELPER = re.compile(r"\b(?:form_(?:with|for|tag|start)|\w+_form_for|BeginForm|Form::open)\b")
_SHOWN_ATTRIBUTE = re.compile(r"(?i)label|title|text|value|tooltip|content|message|alt$|i18n")
_NAMED = re.compile(
    r"""(?i)(?:(?:label|title|text|caption)["']?\s*[:=]|[_t]\(|_to\W|submit)\s*.$"""
)
_QUOTE, _TRANSLATING = r"""["'`{]\.?""", r"""\b(?:t|_|translate)[( ](?:["']\.?|:)"""
_OF_TEXTS = (
    r"(?i:(?:message|msg|string|label|text|translation|key|locale|resource|lang|word)s?"
    r"|i18n|l10n|\b(?:t|m|ts|ll))\."
)
"""An object whose members are texts."""
_BLOCK = re.compile(r"\b(?:link|button)_to\b(?:(?!%>).)*\bdo\s*-?%>|<%-?\s*end\b", re.DOTALL)
_CLOSING = re.compile(
    r"(?i)\S*(?:click|press)\S*=\{?(?:\w+\.)?(?:on|handle)?(?:close|cancel|dismiss)\W*"
)
_OPENS = re.compile(r"(?:data-(?:\w+-)?(?:target|modal)|href|popovertarget|commandfor|form)$")
_STOPS = ".!?:… "
_Trail = tuple[Place, ...]
_Showing = tuple[Page, int, _Trail]
"""Where a label or its key stands, and the translations that lead there."""
_Attempt = tuple[Stretch, tuple[Page, Element] | None]
"""Lines that may send a request, and the element whose tag they are."""


@dataclass(frozen=True, slots=True)
class Control:
    """An element that shows a text, and what using it sends."""

    text: str
    tag: str
    """Empty if code makes the element."""
    element: Place
    label: Place
    """The line that has the text, or its key."""
    translated: _Trail = ()
    """The entry of a translation file, and then the descriptor that names it."""
    requests: tuple[Request, ...] = ()
    handlers: _Trail = ()

    @property
    def sureness(self) -> int:
        """2 if it surely sends a request, 1 if it may, and 0 if none was found."""
        return max((1 + one.confirmed for one in self.requests), default=0)


def controls(snapshot: Snapshot, text: str) -> list[Control]:
    """The elements that show a text, in any case. Those that surely reach a route come first."""
    if not re.search(r"\w", text):
        return []
    wiring = queries.wiring(snapshot, "route")
    events = _to_a_server(snapshot)
    return snapshot.resolve(lambda resolver: _controls(resolver, wiring, events, text.strip()))


def _to_a_server(snapshot: Snapshot) -> list[Wire]:
    """The events that are emitted on a socket and handled, which are requests too."""
    if len(snapshot.store.paths) > HUGE_TREE or not snapshot.store.words.holding("socket.io"):
        return []

    def is_local(end: End) -> bool:
        return end.role == "sends" and not _SOCKET.search(snapshot.read(end.path).line(end.line))

    searches = snapshot.store.searches
    if "socket events" not in searches:  # one question tries many labels
        handled = (wire for wire in queries.wires(snapshot, "event") if wire.having("handles"))
        searches["socket events"] = [
            replace(wire, ends=tuple(filterfalse(is_local, wire.ends))) for wire in handled
        ]
    return list(searches["socket events"])


def _controls(resolver: Resolver, wiring: Wiring, events: list[Wire], text: str) -> list[Control]:
    reading = Reading(resolver)
    shown = _showing(reading, text)[:_MAX_SHOWINGS]
    strays = wiring.strays if wiring.wires or not shown else _all_requests(resolver)
    actions = Actions(reading, [*wiring.wires, *unanswered(strays), *events])
    found: dict[Place, tuple[object, Control]] = {}
    each = (_control(reading, actions, page, offset, text, trail) for page, offset, trail in shown)
    for made in islice(filter(None, each), _MAX_CONTROLS):
        found.setdefault(made[1].element, made)
    return [control for _, control in sorted(found.values(), key=lambda pair: repr(pair[0]))]


def _all_requests(resolver: Resolver) -> list[Found]:
    """Those of a workspace with no routes, where listing the routes does not look for them."""
    searches = resolver.store.searches
    if "requests" not in searches:
        reading, used = Reading(resolver), catalogue.in_use(resolver.store)
        searches["requests"] = [end for one in used for end in found_by(reading, one, "route")]
    return list(searches["requests"])


def _showing(reading: Reading, text: str) -> list[_Showing]:
    """Where a text is written as a whole, or a key that leads to it."""
    words = r"\s+".join(map(re.escape, text.split()))
    before = r"""(?:^|[>"'`}])[^\w\n<>"'`{}(.#/@-]*+"""
    whole = rf"""(?im){before}({words})[ \t.!?:…\]]*+(?:\r?$|[<"'`{{])"""
    forms = {text, text.lower(), text.capitalize(), text.title(), text.upper()}
    paths = {path for form in forms for path in reading.store.words.holding(form, "text")}
    found = [
        (page, written.start(1), _Trail())
        for page in _views(reading, paths)
        for written in re.finditer(whole, page.text)
        if not _is_a_name(page, written)
    ]
    entries = list(islice(_entries(reading, paths, text), _MAX_KEYS))
    # In another language, the same word may stand for something else.
    for path, line, keys in [at for at in entries if translations.is_english(at[0])] or entries:
        found += _using(reading, translations.spellings(path, keys), (Place(path, line),))
    return found


def _is_a_name(page: Page, written: re.Match[str]) -> bool:
    """Whether a text is one small word of code, as in `icon("rotate")` or `import {`."""
    before = page.text[max(written.start(1) - 40, 0) : written.start(1)]
    is_taken = re.search(r"""[(,]\s*["']$""", before) and not _NAMED.search(before)
    is_keyword = re.search(r"(?:^|\n)[ \t]*$", before) and re.search(r""" ["'{]$""", written[0])
    return bool((is_taken or is_keyword) and re.fullmatch("[a-z]+", written[1]))


def _using(reading: Reading, spellings: list[tuple[str, str]], trail: _Trail) -> list[_Showing]:
    """The uses of a key in the fullest spelling that has any, and of constants that hold it.

    The end of a key counts only in a file that names its scope, in its path or in a string.
    """
    for key, scope in spellings:
        paths = set(reading.store.words.holding(key, "text"))
        if scope:
            naming = set(reading.store.words.holding(scope, "text"))
            paths = {path for path in paths if scope in path or path in naming}
        before = _before(key, spellings, trail[-1].path)
        pattern = re.compile(rf"(?:{before})({re.escape(key)})(?![\w.-]| \w)")
        opens = re.compile(rf"""["'`./]_?{re.escape(scope)}["'`./]""").search
        uses = [
            (page, found.start(1), trail)
            for page in _views(reading, paths)
            if not scope or opens(page.path) or opens(page.text)
            for found in pattern.finditer(page.text)
            if not _ends_another_key(reading, trail[0], found)
        ]
        descriptors = set(filter(is_script, paths)) if len(trail) == 1 and not scope else set()
        for path, line, keys in _entries(reading, descriptors, key):
            uses += _using(reading, [(keys[-1], "")], (*trail, Place(path, line)))
        if uses:
            return uses
    return []


def _before(key: str, spellings: list[tuple[str, str]], source: str) -> str:
    """A pattern for what stands before a key. Any object may have a member such as `delete`."""
    is_end = "." not in key and any(at.endswith(f".{key}") for at, _ in spellings[2:])
    member = _OF_TEXTS if re.fullmatch("[a-z]+", key) else r"s\." if is_end else r"\b\w+\."
    is_module = is_script(source) and key == spellings[0][0] and re.match(rf"\w*{_OF_TEXTS}", key)
    return f"{_TRANSLATING if is_end else _QUOTE}|{member}" + r"|\b" * bool(is_module)


def _ends_another_key(reading: Reading, entry: Place, use: re.Match[str]) -> bool:
    """Whether a key is only the end of what is written, which is another key of its catalogue."""
    before = use.string[max(use.start(1) - _MAX_KEY_LENGTH, 0) : use.start(1)]
    if not (scopes := re.search(r"""["'`]((?:[\w-]+\.)+)$""", before)):
        return False
    searches, part = reading.store.searches, ("translation keys", entry.path)
    if part not in searches:
        lines = reading.store.read(entry.path).lines
        searches[part] = {".".join(at): n for n, at, _ in translations.entries(entry.path, lines)}
    return bool(searches[part].get(scopes[1] + use[1], entry.line) != entry.line)


def _views(reading: Reading, paths: set[str]) -> Iterator[Page]:
    views = (path for path in paths if is_page(path) or is_script(path) or "helper" in path)
    own = (path for path in views if not (roles.is_test(path) or translations.is_catalogue(path)))
    return islice(pages(reading, own), _MAX_FILES)


def _entries(reading: Reading, paths: set[str], text: str) -> Iterator[tuple[str, int, list[str]]]:
    """The entries that have a text, one for each key, English ones first."""
    catalogues = sorted(filter(translations.is_catalogue, paths))
    catalogues.sort(key=lambda path: not translations.is_english(path))
    seen, wanted = set(), text.casefold().rstrip(_STOPS)
    for path in catalogues[:_MAX_CATALOGUES]:
        for page in pages(reading, [path]):
            for line, keys, value in translations.entries(path, re.split(r"\r\n?|\n", page.text)):
                if value.casefold().rstrip(_STOPS) == wanted and tuple(keys) not in seen:
                    seen.add(tuple(keys))
                    yield path, line, keys


def _control(
    reading: Reading, actions: Actions, page: Page, offset: int, text: str, trail: _Trail
) -> tuple[object, Control] | None:
    """The control that shows a label, with a key that sorts the likeliest first."""
    line, inner = page.line(offset), page.element_at(offset)
    attribute = inner and next((at for at in inner.attributes if at.start <= offset < at.end), None)
    if attribute and not (_SHOWN_ATTRIBUTE.search(attribute.name) or attribute.value[:1] == "{"):
        is_key = trail and re.fullmatch(r"(?i)id|.*key.*|.*path|:.*", attribute.name)
        if not (is_key and re.search(r"\w[._-]\w|[a-z][A-Z]", attribute.value)):
            return None
    is_code = not is_page(page.path)
    if inner and _is_code(inner):
        inner, is_code = None, True
    if is_code and not (inner or trail or _NAMED.search(page.text[:offset][-40:])):
        return None  # just a string
    around = list(inner.lineage) if inner else []
    pressed = next((one for one in around[:_MAX_WIDENINGS] if _is_control(one)), None)
    button = _button_of(page, inner, attribute) if inner and attribute else None
    pressed = button or pressed
    element, handlers, requests, distance = pressed or inner, list[Stretch](), list[Request](), 0
    tries = _pressing(reading, page, pressed) if pressed else _made_by_code(page, offset)
    if button and attribute and attribute.name.endswith("title") and _DIALOG.search(button.tag):
        distance = _MAX_WIDENINGS  # what has that text is a heading, or only opens the dialog
    closes = bool(element and _only_closes(element))
    for stretch, owner in tries:
        own = actions.handlers(*owner) if owner else []
        own = [at for at in own if at.path == page.path or not closes]
        handlers += own
        # `loading={saving.isPending}` may be a shorter way to a request than what sends it.
        if requests := actions.requests(own) or actions.requests([stretch] * (not closes)):
            break
        if owner and (requests := actions.given_action(owner[1])):
            distance = _MAX_WIDENINGS  # only a name ties them
            break
    if not requests and pressed and (requests := _of_its_target(reading, actions, page, pressed)):
        distance = 1
    if not requests and element and not (handlers or closes):
        requests, distance = _nearby(actions, page, element)
    reached = Counter(Place(one.end.path, one.end.line) for one in requests)
    requests = [one for one in requests if reached[Place(one.end.path, one.end.line)] <= MAX_ROUTES]
    if not (requests or element):
        return None
    writing = [one for one in requests if not one.wire.name.startswith(("GET ", "SCREEN "))]
    reads = tuple(actions.dataset_reads(pressed)) if pressed else ()
    chosen = {one.wire.name: one for one in reversed(writing or requests)}
    is_sure = distance == 0 or (distance == 1 and len(chosen) == 1 and bool(pressed))
    requests = [
        one._replace(confirmed=one.confirmed and is_sure and not one.is_far_read)
        for one in (at._replace(steps=(*reads, *at.steps)) for at in reversed(chosen.values()))
    ]
    # Of the sure requests, one that changes something is likelier the point.
    requests.sort(key=lambda one: (not one.confirmed, one.wire.name.startswith("GET ")))
    place = Place(page.path, page.line(pressed.start) if pressed else line)
    places = tuple(dict.fromkeys(Place(at.path, at.first) for at in handlers))
    tag, label = element.tag if element else "", Place(page.path, line)
    control = Control(text, tag, place, label, trail, tuple(requests), places)
    return (not requests, distance > 0, not writing, not pressed, len(chosen) > 1), control


def _button_of(page: Page, element: Element, label: Attribute) -> Element | None:
    """The button that an attribute labels, if that is not the element itself.

    It is the one inside a tooltip, or one that a component draws, as with `okText` and `onOk`.
    That is given as an element which has only this handler.
    """
    if "tooltip" in element.tag.lower():
        inside = [one for one in page.elements if one.parent is element]
        return inside[0] if len(inside) == 1 and _is_control(inside[0]) else None
    if named := re.fullmatch(r"(?i):?(\w+?)-?(?:button-?)?(?:text|label)", label.name):
        event = named[1]
    elif label.name.lstrip(":") == "title" and _DIALOG.search(element.tag):
        event = "ok|confirm"
    else:
        return None
    for at in element.attributes:
        if re.fullmatch(rf"(?i)(?:on:?|@)(?:{event})", at.name):
            closes = re.fullmatch("(?i)cancel|close|dismiss", event)
            own = [at, *[at._replace(name="type", value="button")] * bool(closes)]
            return replace(element, start=at.start, opened=at.end, attributes=own)
    return None


def _nearby(actions: Actions, page: Page, element: Element) -> tuple[list[Request], int]:
    """The requests of what is in or around an element, and how many elements that took.

    A button may open a dialog that is written beside it, and a heading may stand over a form.
    """
    for distance, outer in enumerate(islice(element.lineage, _MAX_WIDENINGS), 1):
        first, last = page.line(outer.start), page.line(outer.end - 1)
        inside = [one for one in page.elements if outer.start <= one.start < outer.end]
        if distance > 1 and not any(_CONTAINER.search(one.tag) for one in inside):
            continue
        found = actions.requests([Stretch(page.path, first, last)]) * (last - first < _MAX_LINES)
        if found := [one for one in found if one.end.note not in ("link", "named")]:
            # `disabled={saving.isPending}` is a shorter way to the request than what sends it.
            handlers = [at for one in inside for at in actions.handlers(page, one)]
            fired = {one.end: one for one in reversed(actions.requests(handlers))}
            return [fired.get(one.end, one) for one in found], distance
    return [], 0


def _of_its_target(
    reading: Reading, actions: Actions, page: Page, control: Element
) -> list[Request]:
    """The requests of the dialog or form that a control names by its `id`, in any template."""
    named = (at.value.removeprefix("#") for at in control.attributes if _OPENS.match(at.name))
    for name in filter(re.compile(r"[\w-]+").fullmatch, named):
        for other in chain([page], _views(reading, set(reading.store.words.holding(name, "text")))):
            for target in (one for one in other.elements if one.get("id") == name):
                forms = [at for at in other.elements if at.is_form and target in at.lineage]
                steps = (Place(other.path, other.line(target.start)),)
                tags = [_opening(other, form)[0]._replace(steps=steps) for form in forms]
                handlers = [at for form in forms for at in actions.handlers(other, form)]
                return actions.requests([*handlers, *tags])
    return []


def _is_code(element: Element) -> bool:
    """Whether it is a script or a style, or the `<Item>` of a type such as `ref<Item>` in one."""
    around = [one for one in element.lineage if one.tag in ("script", "style")]
    return element in around or any(one.get("lang") == "ts" for one in around)


def _is_control(element: Element) -> bool:
    handles = (
        re.search(r"(?i)(?:click|press)(?!able)|confirm(?:ed)?$|submit$|^hx-", at.name)
        for at in element.attributes
    )
    return bool(_CONTROL.search(element.tag)) or any(handles)


def _pressing(reading: Reading, page: Page, control: Element) -> Iterator[_Attempt]:
    """The opening tag of a control, and then that of the form that it sends."""
    yield _opening(page, control)
    if control.tag == "a" or control.get("type") in ("button", "reset") or _only_closes(control):
        return
    if form := _form(control.parent):
        yield _opening(page, form)
    elif control.get("type") == "submit":
        yield from _form_helper(page, control.start)
        name = page.path.rpartition("/")[2]
        for outer in _views(reading, set(reading.store.words.holding(name, "text"))):
            for include in re.finditer(rf"""["'/]{re.escape(name)}["']""", outer.text):
                if form := _form(outer.element_at(include.start())):
                    yield _opening(outer, form)


def _only_closes(control: Element) -> bool:
    """Whether its handler is one such as `onClose`, so that it leaves its form unsent."""
    return any(_CLOSING.fullmatch(f"{at.name}={at.value}") for at in control.attributes)


def _form(element: Element | None) -> Element | None:
    return next((one for one in element.lineage if one.is_form), None) if element else None


def _opening(page: Page, element: Element) -> _Attempt:
    tag = Stretch(page.path, page.line(element.start), page.line(element.opened - 1))
    return tag, (page, element)


def _form_helper(page: Page, offset: int) -> Iterator[_Attempt]:
    """The last call before a position that opens a form."""
    for form in list(_FORM_HELPER.finditer(page.text, 0, offset))[-1:]:
        last = re.compile(r"%>|\}\}|\bdo\b|\Z").search(page.text, form.end(), offset) or form
        yield Stretch(page.path, page.line(form.start()), page.line(last.start())), None


def _made_by_code(page: Page, offset: int) -> Iterator[_Attempt]:
    """The code around a label that is in no control: a helper's call, or an item of a menu."""
    text, line = page.text, page.line(offset)
    start, end = page.offsets(line, line)
    while text[start:end].rstrip().endswith(",") and not is_script(page.path) and end < len(text):
        end = page.offsets(page.line(end), page.line(end))[1]
    yield Stretch(page.path, line, page.line(end - 1)), None
    if is_page(page.path) and (code := page.code_at(offset)):
        yield Stretch(page.path, page.line(code[0]), page.line(code[1] - 1)), None
    for block in list(_BLOCK.finditer(text, max(offset - _MAX_BLOCK, 0), offset))[-1:]:
        if not block[0].endswith("end"):
            yield Stretch(page.path, page.line(block.start()), page.line(block.end() - 1)), None
    if re.search("submit|button", text[start:end]):
        yield from _form_helper(page, offset)
    brace = text.rfind("{", 0, offset) if re.search(r"\w: ", text[start:offset]) else -1
    if brace >= 0 and (last := closing(text, brace)) > offset:
        yield Stretch(page.path, page.line(brace), page.line(last - 1)), None
