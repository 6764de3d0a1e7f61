"""Senders in markup: forms, links, htmx, URLs in `data-` attributes, and a page's own scripts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index.languages import language_of
from outrider.index.wiring import pages
from outrider.index.wiring.markup import Element, Page
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.rows import Finder, Framework
from outrider.index.wiring.senders import OWN_PAGE
from outrider.index.wiring.terms import Reading

_SCRIPTED = re.compile(
    rf"""(?:\bfetch\(|(?:\$|axios|jQuery)\.({pages.VERBS})(?:JSON)?\(|\burl:)\s*+"""
    r"""((["'`])(?:(?!\3).)++\3(?:\s*+\+)?)"""
)
_ATTRIBUTES = ("href", "action", "formaction", "hx", "to")


def _senders(reading: Reading) -> Iterator[Found]:
    holding = (path for word in _ATTRIBUTES for path in reading.store.words.holding(word))
    components = (path for path in holding if path.endswith((".jsx", ".tsx")))
    for page in pages.pages(reading, {*pages.templates(reading), *components}):
        for element in page.elements:
            yield from _of_element(page, element)
        for call in () if language_of(page.path) else _SCRIPTED.finditer(page.text):
            method = (call[1] or "").upper() or pages.method_option(page, call.start())
            end = End("sends", page.path, page.line(call.start()))
            yield from (Found("route", url, end, (), method) for url in _paths(call[2]))


def _of_element(page: Page, element: Element) -> Iterator[Found]:
    for attribute in element.attributes:
        if attribute.value and (purpose := pages.purpose(page, element, attribute)):
            method, note = purpose
            end = End("sends", page.path, page.line(attribute.start), note=note)
            is_code = attribute.name.startswith((":", "v-bind:"))
            for url in _paths(f"{{{attribute.value}}}" if is_code else attribute.value):
                yield Found("route", url, end, (), method, only_joins=note == "link")
    targets = (
        at for at in element.attributes if re.search("(?i)action$|submit|^hx-|^asp-", at.name)
    )
    is_sent_back = element.tag == "form" and not any(at.value.strip("#.") for at in targets)
    if is_sent_back and (method := pages.form_method(page, element)) != "GET":
        end = End("sends", page.path, page.line(element.start), confirmed=False, note="form")
        yield Found("route", OWN_PAGE, end, (), method, only_joins=True)


def _paths(value: str) -> list[str]:
    """A relative URL gets an unknown start, since it depends on where the page is."""
    urls = (url for url in pages.urls_in(value) if url.partition("?")[0].strip(HOLE))
    return [url if url.startswith(("/", HOLE)) else f"{HOLE}/{url}" for url in urls]


HTML = Framework("HTML", "", (), (Finder("route", _senders),))
