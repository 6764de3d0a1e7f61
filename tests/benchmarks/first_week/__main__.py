"""Does an answer with no model show the lines that a newcomer to an application needs?

    python3 dev.py python -m tests.benchmarks.first_week FOLDER

FOLDER holds a checkout of each application in `questions.toml`, named OWNER+NAME.
"""

import argparse
import statistics
import sys
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from outrider.answers.dispatch import answer
from outrider.answers.question import interpret
from outrider.base.errors import OutriderError
from outrider.citations.shown import Shown
from outrider.cli.ending import finish
from outrider.index.index import Index
from outrider.reports.briefing import prime
from outrider.reports.render import for_people
from outrider.workspace.files import Workspace
from outrider.workspace.git import run_git_async

READ_CHARACTERS, TELLING_CHARACTERS = 8_000, 50


class Score(NamedTuple):
    kind: str
    shown: float
    """The share of the needed lines."""
    characters: int


async def _ask(index, question):
    asked = await index.query(lambda snapshot: interpret(snapshot, question))
    parts = (for_people(at, Shown(), in_full=asked.in_full) for at in await answer(index, asked))
    return "\n\n".join(f"## {at.title}\n\n{at.markdown}" for at in parts)


WAYS = {"ask": _ask, "priming": lambda index, question: prime(index, question, Shown())}


def parse(arguments):
    parser = argparse.ArgumentParser(
        "first_week", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path)
    add("--questions", type=Path, default=Path(__file__).with_name("questions.toml"))
    add("--only", nargs="+", metavar="WORD", help="the applications with one in their name or set")
    add("--kinds", nargs="+", metavar="KIND", help="only such questions, as `config` or `callers`")
    add("--ways", nargs="+", choices=WAYS, default=list(WAYS), help="whose answers are scored")
    add("--keep", type=Path, metavar="FOLDER", help="write each answer there, with what it lacks")
    return parser.parse_args(arguments)


async def main(options):
    scores = defaultdict(list)
    for application in tomllib.loads(options.questions.read_text("utf-8"))["applications"]:
        name, group = application["repository"].replace("/", "+"), application["set"]
        if any(word in f"{name} {group}" for word in options.only or [""]):
            async for way, score in _scores(options.folder / name, application, options):
                scores[group, way].append(score)
    for (group, way), found in scores.items():
        print(f"{group}, {way}: {_figures(found)}")
    return 0


async def _scores(root, application, options):
    commit = application["commit"]
    if not root.is_dir() or commit not in (await run_git_async(root, "rev-parse", "HEAD")).decode():
        raise OutriderError(f"Check out {commit} of {application['repository']} in {root}.")
    index = Index(Workspace([root]))
    try:
        await index.fill()
        for number, question in enumerate(application["questions"], 1):
            text, kind, needed = question["text"], question["kind"], question["lines"]
            for way in options.ways if kind in (options.kinds or [kind]) else ():
                told = await WAYS[way](index, text)
                lacking = [at for at in needed if not _is_shown(root, at, told)]
                yield way, Score(kind, 1 - len(lacking) / len(needed), len(told))
                if options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    page = f"{text}\n{kind}, needs {len(needed)}, lacks {lacking}\n{told}"
                    (options.keep / f"{root.name}-{number:02}-{way}.md").write_text(page, "utf-8")
    finally:
        index.close()


def _is_shown(root, place, told):
    """Whether a line's text and its file's name are both in as much of an answer as gets read."""
    path, line = place.rsplit(":", 1)
    source = (root / path).read_text("utf-8", "replace").split("\n")[int(line) - 1]
    read = "".join(told[:READ_CHARACTERS].split())
    return Path(path).name in read and "".join(source.split())[:TELLING_CHARACTERS] in read


def _figures(scores):
    kinds = defaultdict(list)
    for score in sorted(scores):
        kinds[score.kind].append(score.shown)
    complete = statistics.mean(score.shown == 1 for score in scores)
    return (
        f"{len(scores)} questions, lines shown {statistics.mean(at.shown for at in scores):.1%}, "
        f"complete {complete:.1%}, median {statistics.median(at.characters for at in scores):,.0f} "
        "characters\n  "
    ) + "  ".join(f"{kind} {statistics.mean(shares):.0%}" for kind, shares in kinds.items())


if __name__ == "__main__":
    finish(main(parse(sys.argv[1:])))
