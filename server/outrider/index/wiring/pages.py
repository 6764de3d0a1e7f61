"""Reads senders from the text of templates: URLs in attributes, and helpers that name routes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from outrider.index.search import roles
from outrider.index.wiring.markup import CODE, Attribute, Element, Page, is_page
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.rows import Finder
from outrider.index.wiring.terms import Reading
from outrider.workspace.text import Unreadable

VERBS = "get|post|put|patch|delete"
_QUOTED_PATH = re.compile(r"""(["'`])(/[^"'`\s]*+)\1(\s*+[+~.])?""")
_VALUE = re.compile(r"[$#*]?\{[^{}]*+\}|%[sdv]|(?<![^/])@[\w.(][^/?]*+")
_OPTION = re.compile(rf"""(?i)(?:method|type)["']?\s*+(?::|=>?|\()\s*+[:"']({VERBS})\b""")
_OVERRIDE = re.compile(
    rf"""(?i)(?:@method\(|method_field\(|name=["']_method["'][^<>]*?value=)["']({VERBS})\b"""
)
_BEFORE = (
    (re.compile(rf"(?i)\b({VERBS})(?:Json)?[ (]\s*+[\"'`]?(?:\{{[{{%]\s*+)?$"), "", ""),
    (re.compile(r"form_(?:with|for|tag|start)\b|\bbutton_to|BeginForm|Form::"), "POST", "form"),
    (re.compile(r"link_to|[Rr]edirect|\bvisit\b|\blocation\b|success_url"), "GET", "link"),
)  # fmt: skip
_NEAR = 200


def pages(reading: Reading, paths: Iterable[str]) -> Iterator[Page]:
    """Those of some files that can be read, and are no copies."""
    for path in sorted(path for path in paths if not roles.is_generated(path)):
        reading.store.work.give_way()
        with suppress(Unreadable):
            if not roles.is_minified(path, (page := page_of(reading, path)).text):
                yield page


def page_of(reading: Reading, path: str) -> Page:
    """Raises `Unreadable`."""

    def read() -> Page:
        return Page(path, reading.store.read(path).content)

    return reading.once(("page", path), read, Page(path, ""))


def templates(reading: Reading) -> list[str]:
    """The templates and single-file components of the application."""
    paths = filter(is_page, reading.store.paths)
    return reading.once("templates", lambda: [p for p in paths if not roles.is_test(p)], [])


def helper(
    pattern: str,
    *,
    views: str = "",
    code: str = "",
    words: str = "",
    name: Callable[[re.Match[str], str], str] = lambda found, _path: found["name"],
) -> Finder:
    """A row for a helper that makes the URL of a route from its name.

    `pattern` is looked for in the templates whose paths match `views`, and in the other files
    that match `code` and hold one of `words`, if any are given.
    `name` is given the match and the file's path.
    """

    def find(reading: Reading) -> Iterator[Found]:
        store, matches = reading.store, re.compile(pattern).finditer
        holding = (path for word in words.split() for path in store.words.holding(word))
        paths = filter(re.compile(code).search, holding if words else store.paths) if code else ()
        for page in pages(reading, {*filter(re.compile(views).search, templates(reading)), *paths}):
            for found in matches(page.text):
                method, note = _purpose(page, found)
                end = End("sends", page.path, page.line(found.start()), note=note)
                yield Found("route", name(found, page.path), end, (), method, only_joins=True)

    return Finder("route", find)


def urls_in(value: str) -> list[str]:
    """The paths that an attribute spells, with a `HOLE` for each part that is filled in later."""
    if value.startswith("@{"):  # Thymeleaf: `@{/owners/{id}(id=${owner.id})}`
        value = re.sub(r"__\$\{[^{}]*\}__", HOLE, value[2:-1]).strip("|").partition("(")[0]
    value = value.strip().removeprefix("~")
    if not value.startswith("/") and (quoted := list(_QUOTED_PATH.finditer(value))):
        return [_VALUE.sub(HOLE, found[2]) + HOLE * bool(found[3]) for found in quoted]
    url = _VALUE.sub(HOLE, CODE.sub(HOLE, value.strip("{}`") if "`" in value else value))
    return [url] if re.fullmatch(rf"[\w{HOLE}-]*+(?:/[^\s\"'()]*+|\?.*)?", url) else []


def purpose(page: Page, element: Element, attribute: Attribute) -> tuple[str, str] | None:
    """The method of the request to an attribute's URL, if that is known, and what sends it."""
    name = attribute.name.lower().rpartition(":")[2].removeprefix("data-")
    if found := re.fullmatch(f"hx-({VERBS})", name):
        return found[1].upper(), ""
    if name == "formaction" or (name == "action" and element.is_form):
        return form_method(page, element), "form"
    is_link = element.tag == "a" or element.tag.lower().endswith(("link", "button"))
    if name in ("href", "to") and is_link and element.tag != "link":
        given = element.get("data-turbo-method") or element.get("data-method")
        return _method(given or element.get("method")) or "GET", "link"
    if attribute.name.startswith("data-") and re.search(r"(?:url|href|endpoint)(?:-value)?$", name):
        return "", ""
    return None


def form_method(page: Page, element: Element) -> str:
    """The method with which a form, or a button in one, is sent. Empty if it is not known."""
    form = next((one for one in element.lineage if one.is_form), element)
    override = _OVERRIDE.search(page.text, form.opened, form.end)
    given = override[1] if override else element.get("formmethod") or form.get("method")
    return _method(given or "GET" * (form.tag == "form"))


def method_option(page: Page, start: int) -> str:
    """The method that the rest of a call gives as an option, as in `method: :delete`."""
    rest = page.text[start : start + _NEAR]
    call = re.split(r"%>|;|\)\s*+[.\n]|(?<![,({\s])[ \t\r]*+\n", rest)[0]
    return found[1].upper() if (found := _OPTION.search(call)) else ""


def _purpose(page: Page, found: re.Match[str]) -> tuple[str, str]:
    """What a helper's URL is for, judged by the attribute or the statement that it is in."""
    at = found.start()
    if is_page(page.path) and (element := page.element_at(at)):
        for attribute in element.attributes:
            if attribute.start <= at < attribute.end:
                return purpose(page, element, attribute) or ("", "named")
    before = re.split(r"<%|;|(?<![,(\s])[ \t\r]*+\n", page.text[max(at - _NEAR, 0) : at])[-1]
    given = method_option(page, at - len(before))
    for pattern, method, note in _BEFORE:
        if call := pattern.search(before if not method else before + found[0]):
            return (given or method) if method else call[1].upper(), note
    return given, "named"


def _method(text: str) -> str:
    return text.upper() if re.fullmatch(f"(?i){VERBS}", text) else ""
