"""Does Outrider pay? Compare it with a plain agent that has only read, glob and grep.

    python3 dev.py python -m tests.benchmarks.payoff --model ollama:qwen3

Keys and limits are your usual Outrider settings. Each answer has the budget of one run.
"""

import argparse
import sys
from pathlib import Path

from outrider.agent.probe import probe
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.settings import merge, sources
from outrider.cli.ending import finish
from outrider.index.index import Index
from outrider.workspace.files import Workspace
from tests.benchmarks.payoff import questions, scores
from tests.benchmarks.payoff.agents import AGENTS
from tests.benchmarks.payoff.record import Record, setup_of
from tests.benchmarks.payoff.trial import attempt


def parse(arguments):
    parser = argparse.ArgumentParser(
        "payoff", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--model", help="like anthropic:NAME or ollama:NAME; children use it too")
    add("--base-url", help="the model server's address")
    meanings = " ".join(f"{name}: {agent.__doc__}" for name, agent in AGENTS.items())
    add(
        "--agents",
        nargs="+",
        choices=AGENTS,
        default=["plain", "outrider", "priming"],
        help=meanings,
    )
    add("--questions", type=Path, default=Path(__file__).with_name("questions.toml"))
    add("--root", type=Path, help="the tree that your own questions are about")
    add("--only", nargs="+", type=int, metavar="N", help="these questions, counting from 1")
    add("--record", type=Path, metavar="FILE", help="keep each trial as JSON, and go on from those")
    return parser.parse_args(arguments)


async def main(options):
    flags = {"model": options.model, "base_url": options.base_url, "child_model": "none"}
    settings = merge(sources(flags))
    if not settings.model:
        raise OutriderError("Name a model with --model, as in ollama:qwen3.")
    asked = questions.load(options.questions)
    numbered = dict(enumerate(asked.questions, 1))
    if set(options.only or ()) - numbered.keys():
        raise OutriderError(f"--only takes numbers from 1 to {len(numbered)}.")
    chosen = {number: numbered[number] for number in options.only or numbered}
    await probe(settings.model, settings)
    index = Index(Workspace([options.root or questions.download(asked.package)]))
    try:
        questions.check_labels(asked.questions, index.workspace)
        await index.fill()
        trials = [trial async for trial in _trials(chosen, index, settings, options)]
    finally:
        index.close()
    print(f"{settings.model}, {options.root or asked.package}\n\n{scores.table(trials)}")
    return 0


async def _trials(chosen, index, settings, options):
    record = options.record and Record(options.record, setup_of(settings, index.workspace))
    for number, question in chosen.items():
        print(f"{number}. {one_line(question.text, 90)}", file=sys.stderr)
        for agent in dict.fromkeys(options.agents):
            if not (trial := record and record.find(agent, question)):
                trial = await attempt(agent, question, index, settings)
                if record:
                    record.add(trial)
            print(f"   {scores.summary(trial)}", file=sys.stderr)
            yield trial


if __name__ == "__main__":
    finish(main(parse(sys.argv[1:])))
