"""From a text on the screen to its element, the element's handler, the request and the route."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from outrider.index.resolve.resolver import Resolver
from outrider.index.search import roles
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import queries, translations
from outrider.index.wiring.actions import Actions, Request, Stretch
from outrider.index.wiring.markup import Element, Page, closing, is_page, is_script
from outrider.index.wiring.model import Place, Wire
from outrider.index.wiring.pages import pages
from outrider.index.wiring.terms import Reading

__all__ = ["Control", "Request", "controls"]

_MAX_FILES, _MAX_CATALOGUES, _MAX_KEYS, _MAX_CONTROLS, _MAX_WIDENINGS = 200, 12, 12, 40, 3
_CONTROL = re.compile(r"(?i)^a$|button|btn|link|item$|^input$|^tab$|action")
_FORM_HELPER = re.compile(r"\b(?:form_(?:with|for|tag)|\w+_form_for|BeginForm|Form::open)\b")
_SHOWN_ATTRIBUTE = re.compile(r"(?i)label|title|text|value|tooltip|content|message|alt$|i18n")
_Trail = tuple[Place, ...]


@dataclass(frozen=True, slots=True)
class Control:
    """An element that shows a text, and what using it sends."""

    text: str
    tag: str
    """Empty if code makes the element."""
    element: Place
    translated: _Trail = ()
    """The entry of a translation file, and then the descriptor that names it."""
    requests: tuple[Request, ...] = ()
    handlers: _Trail = ()


def controls(snapshot: Snapshot, text: str) -> list[Control]:
    """The elements that show a text, in any case. Those that surely reach a route come first."""
    if not re.search(r"\w", text):
        return []
    routes = queries.wiring(snapshot, "route").wires
    return snapshot.resolve(lambda resolver: _controls(resolver, routes, text.strip()))


def _controls(resolver: Resolver, routes: list[Wire], text: str) -> list[Control]:
    reading = Reading(resolver)
    actions, found = Actions(reading, routes), dict[Place, tuple[object, Control]]()
    for page, offset, trail in islice(_showing(reading, text), _MAX_CONTROLS):
        if made := _control(actions, page, offset, text, trail):
            found.setdefault(made[1].element, made)
    return [control for _, control in sorted(found.values(), key=lambda pair: repr(pair[0]))]


def _showing(reading: Reading, text: str) -> Iterator[tuple[Page, int, _Trail]]:
    """Where a text is written as a whole, or a key that leads to it."""
    words = r"\s+".join(map(re.escape, text.split()))
    whole = (
        rf"""(?im)(?:^|[>"'`}}])[^\w\n<>"'`{{}}(.#/@-]*+({words})[ \t.!?:…]*+(?:\r?$|[<"'`{{])"""
    )
    forms = {text, text.lower(), text.capitalize(), text.title(), text.upper()}
    paths = {path for form in forms for path in reading.store.words.holding(form, "text")}
    for page in _views(reading, paths):
        yield from ((page, found.start(1), ()) for found in re.finditer(whole, page.text))
    for path, line, keys in islice(_entries(reading, paths, text), _MAX_KEYS):
        yield from _using(reading, translations.spellings(path, keys), (Place(path, line),))


def _using(
    reading: Reading, spellings: list[str], trail: _Trail
) -> Iterator[tuple[Page, int, _Trail]]:
    """The uses of a key in the fullest spelling that has any, and of constants that hold it."""
    for key in filter(None, spellings):
        paths = set(reading.store.words.holding(key, "text"))
        is_bare = key != spellings[2] and "." not in key and len(spellings) > 3
        before = r"""\b(?:t|_|translate)[( ]["']\.?|s\.""" if is_bare else r"""["'`{]|\b\w+\."""
        pattern = re.compile(rf"(?:{before})({re.escape(key)})(?![\w.-])")
        uses = [
            (page, found.start(1), trail)
            for page in _views(reading, paths)
            for found in pattern.finditer(page.text)
        ]
        for path, line, keys in _entries(reading, paths, key) if len(trail) == 1 else ():
            if is_script(path):
                uses += _using(reading, ["", "", *keys[-1:]], (*trail, Place(path, line)))
        if uses:
            yield from uses
            return


def _views(reading: Reading, paths: set[str]) -> Iterator[Page]:
    views = (path for path in paths if is_page(path) or is_script(path) or "helper" in path)
    own = (path for path in views if not (roles.is_test(path) or translations.is_catalogue(path)))
    return islice(pages(reading, own), _MAX_FILES)


def _entries(reading: Reading, paths: set[str], text: str) -> Iterator[tuple[str, int, list[str]]]:
    """The entries that have a text, one for each key, English ones first."""
    catalogues = sorted(filter(translations.is_catalogue, paths))
    catalogues.sort(key=lambda path: not re.search(r"(?<![a-z])en(?![a-z])|messages\.", path))
    seen, wanted = set(), text.casefold()
    for path in catalogues[:_MAX_CATALOGUES]:
        for page in pages(reading, [path]):
            for line, keys, value in translations.entries(path, re.split(r"\r\n?|\n", page.text)):
                if value.casefold().rstrip(".!?:… ") == wanted and tuple(keys) not in seen:
                    seen.add(tuple(keys))
                    yield path, line, keys


def _control(
    actions: Actions, page: Page, offset: int, text: str, trail: _Trail
) -> tuple[object, Control] | None:
    """The control that shows a label, with a key that sorts the likeliest first."""
    line, inner = page.line(offset), page.element_at(offset)
    attribute = inner and next((at for at in inner.attributes if at.start <= offset < at.end), None)
    if attribute and not _SHOWN_ATTRIBUTE.search(attribute.name) and attribute.value[:1] != "{":
        return None
    around = list(inner.lineage) if inner else []
    pressed = next((one for one in around[:_MAX_WIDENINGS] if _is_control(one)), None)
    element, handlers, requests, distance = pressed or inner, list[Stretch](), list[Request](), 0
    near = [at for at in (element, _submitted(element)) if at] if pressed else []
    tries = [_opening(page, one) for one in near] if pressed else _made_by_code(page, offset)
    for number, stretch in enumerate(tries):
        own = actions.handlers(page, near[number]) if pressed else []
        handlers += own
        if requests := actions.requests([stretch, *own]):
            break
    if not requests and element and not handlers:
        # A button may open a dialog that is written beside it, and a heading stand over a form.
        for distance, outer in enumerate(islice(element.lineage, _MAX_WIDENINGS), 1):  # noqa: B007
            whole = Stretch(page.path, page.line(outer.start), page.line(outer.end - 1))
            if requests := actions.requests([whole]):
                break
    if not (element or requests):
        return None
    writing = [one for one in requests if not one.wire.name.startswith(("GET ", "SCREEN "))]
    reads = tuple(actions.dataset_reads(pressed)) if pressed else ()
    chosen = {one.wire.name: one for one in reversed(writing or requests)}
    is_sure = distance == 0 or (len(chosen) == 1 and bool(pressed))
    requests = [
        one._replace(steps=(*reads, *one.steps), confirmed=one.confirmed and is_sure)
        for one in reversed(chosen.values())
    ]
    place = Place(page.path, page.line(pressed.start) if pressed else line)
    places = tuple(dict.fromkeys(Place(at.path, at.first) for at in handlers))
    control = Control(text, element.tag if element else "", place, trail, tuple(requests), places)
    return (not requests, distance > 0, not writing, not pressed, len(chosen) > 1), control


def _is_control(element: Element) -> bool:
    handles = (re.search(r"(?i)click|press|^hx-", at.name) for at in element.attributes)
    return bool(_CONTROL.search(element.tag)) or any(handles)


def _submitted(element: Element | None) -> Element | None:
    """The form that a button sends."""
    if not element or element.tag == "a" or element.get("type") in ("button", "reset"):
        return None
    return next((one for one in element.lineage if one.is_form and one is not element), None)


def _opening(page: Page, element: Element) -> Stretch:
    return Stretch(page.path, page.line(element.start), page.line(element.opened - 1))


def _made_by_code(page: Page, offset: int) -> list[Stretch]:
    """The code around a label that is in no control: a helper's call, or an item of a menu."""
    text, line = page.text, page.line(offset)
    start, end = page.offsets(line, line)
    while text[start:end].rstrip().endswith(",") and not is_script(page.path) and end < len(text):
        end = page.offsets(page.line(end), page.line(end))[1]
    found = [Stretch(page.path, line, page.line(end - 1))]
    if re.search("submit|button", text[start:end]):
        for form in list(_FORM_HELPER.finditer(text, 0, offset))[-1:]:
            last = max(text.find("%>", form.end(), offset), form.end())
            found.append(Stretch(page.path, page.line(form.start()), page.line(last)))
    if re.search(r"\w+: ", text[start:offset]) and (brace := text.rfind("{", 0, offset)) >= 0:
        last = closing(text, brace)
        found += [Stretch(page.path, page.line(brace), page.line(last - 1))] * (last > offset)
    return found
