"""Each way to ask, from the question to what a person or a model reads."""

from types import SimpleNamespace

from outrider.agent.tools import lsp
from outrider.answers import target
from outrider.answers.dispatch import answer
from outrider.answers.intent import Explore
from outrider.answers.question import interpret
from outrider.citations.check import check
from outrider.citations.shown import Shown
from outrider.reports.render import for_people


async def intent(index, question, *attachments):
    return await index.query(lambda snapshot: interpret(snapshot, question, attachments))


async def find(index, name):
    return await index.query(lambda snapshot: target.find(snapshot, name))


async def titles(index, question):
    return [section.title for section in await answer(index, await intent(index, question))]


async def ask(index, question, *attachments, first=None):
    asked = await intent(index, question, *attachments)
    return _report(index, (await answer(index, asked))[:first], asked.in_full)


async def explore(index, name, *aspects, in_full=False):
    return _report(index, await answer(index, Explore(name, aspects)), in_full)


async def tool(index, operation, target, shown=None, skip=0, room=100_000):
    deps = SimpleNamespace(index=index, shown=Shown() if shown is None else shown, room=room)
    return await lsp(SimpleNamespace(deps=deps), operation, target, skip)


def _report(index, sections, in_full=False):
    """Each section must cite only what it showed, and count as shown only what it printed."""
    parts = []
    for section in sections:
        markdown = for_people(section, shown := Shown(), in_full=in_full).markdown
        for text, first, last in shown.spans():
            for line in text.lines[first - 1 : last]:
                assert line.strip().rstrip(",")[:100] in markdown
        checked = check(markdown, shown, index.workspace, by_model=False)
        assert all(at.verified for at in checked.citations)
        parts.append(f"## {section.title}\n{markdown}\n")
    return "\n".join(parts)
