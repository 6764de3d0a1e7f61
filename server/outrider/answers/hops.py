"""Telling calls as numbered hops, each with its line, and with every guess marked."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from outrider.answers.links import Link
from outrider.answers.sources import Texts, read_all
from outrider.answers.wording import place, quote
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Span
from outrider.reports.markdown import code


async def hop_texts(index: Index, links: Sequence[Link]) -> Texts:
    spans = (s for x in links for s in (x.caller.span, x.span, x.target.span, x.stored) if s)
    return await read_all(index, (span.path for span in spans))


def markdown_hops(texts: Texts, links: Sequence[Link], shown: Shown) -> str:
    def at(span: Span) -> str:
        return place(shown, texts[span.path], span)

    start = links[0].caller
    rows = [
        f"{number}. {code(link.caller.qualified)} {_verb(link)} **{code(link.target.qualified)}** "
        f"at {at(link.span)}{_guess(link, code, at)}"
        for number, link in enumerate(links, 1)
    ]
    return f"From **{code(start.qualified)}** {at(start.span)}\n\n" + "\n".join(rows)


def plain_hops(texts: Texts, links: Sequence[Link], shown: Shown) -> str:
    def at(span: Span) -> str:
        return f"{span.path}:{span.line} {quote(shown, texts[span.path], span.line)}"

    return "\n".join(
        f"{number}. {link.span.path}:{link.span.line} "
        f"[{link.caller.qualified} {_verb(link)} {link.target.qualified}] "
        f"{quote(shown, texts[link.span.path], link.span.line)}{_guess(link, str, at)}"
        for number, link in enumerate(links, 1)
    )


def _verb(link: Link) -> str:
    if link.how == "passed":
        return "passes on"
    if link.guessed:
        return "may call"
    if link.how == "read":
        return "reads the property"
    return "hands a callback to" if link.with_callback else "calls"


def _guess(link: Link, name: Callable[[str], str], at: Callable[[Span], str]) -> str:
    if link.stored:
        return f" (a guess: it is {link.how} from {at(link.stored)})"
    if link.overrides:
        return f" (a guess: it stands in for {name(link.overrides.qualified)})"
    if link.how == "passed":
        return " (a guess: what receives it may call it)"
    return " (a guess: the receiver's type is unknown)" if link.guessed else ""
