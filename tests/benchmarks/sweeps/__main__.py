"""Does a sweep pay? Compare it with a plain agent, on items whose right verdicts are known.

    python3 dev.py python -m tests.benchmarks.sweeps --model ollama:qwen3

Keys and limits are your usual Outrider settings. Each trial has the budget of one run.
"""

import argparse
import re
import sys
import tempfile
from functools import partial
from pathlib import Path

from outrider.agent.probe import probe
from outrider.base.errors import OutriderError
from outrider.base.requests import Request
from outrider.base.settings import merge, sources
from outrider.cli.ending import finish
from outrider.fanout.sweep.replies import stated
from outrider.index.index import Index
from outrider.service.conversations import Conversation
from outrider.service.work import Work
from outrider.workspace.files import Workspace
from tests.benchmarks.payoff import agents
from tests.benchmarks.payoff.scores import markdown_table
from tests.benchmarks.payoff.trial import measure
from tests.benchmarks.sweeps.application import CASES, MOST, generate
from tests.trees import write_tree


async def sweep(index, case, run):
    request = Request(kind="sweep", prompts=[case.question], over=case.over)
    return await Work(index, Conversation(), None).do(request, run)


async def plain(index, case, run):
    task = (
        f"For every {case.items}: {case.question} Skip none, however long the answer gets. Write "
        "one line for each: the function's name, a colon, then yes or no, then a citation."
    )
    return await agents.plain(index, task, run)


AGENTS = {"plain": plain, "sweep": sweep}


def parse(arguments):
    parser = argparse.ArgumentParser(
        "sweeps", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--model", help="like anthropic:NAME or ollama:NAME")
    add("--base-url", help="the model server's address")
    add("--items", type=int, default=48, help=f"how many handlers, up to {MOST}")
    add("--seed", type=int, default=1, help="decides which handlers are faulty")
    add("--cases", nargs="+", choices=CASES, default=list(CASES))
    add("--agents", nargs="+", choices=AGENTS, default=list(AGENTS))
    return parser.parse_args(arguments)


async def main(options):
    flags = {"model": options.model, "base_url": options.base_url, "child_model": "none"}
    settings = merge(sources(flags))
    if not settings.model:
        raise OutriderError("Name a model with --model, as in ollama:qwen3.")
    if not 1 <= options.items <= MOST:
        raise OutriderError(f"--items takes a number from 1 to {MOST}.")
    await probe(settings.model, settings)
    files, right = generate(options.items, options.seed)
    columns = {}
    with tempfile.TemporaryDirectory() as folder:
        index = Index(Workspace([write_tree(Path(folder), files)]))
        try:
            await index.fill()
            for case, agent in ((c, a) for c in options.cases for a in options.agents):
                work = partial(AGENTS[agent], index, CASES[case])
                measured = await measure(agent, CASES[case].question, work, settings)
                columns[f"{case}, {agent}"] = scores = _scores(measured, right[case], files)
                print(f"{case}, {agent}: {scores} {measured.run.cause or ''}", file=sys.stderr)
        finally:
            index.close()
    print(f"{settings.model}, {options.items} items\n\n{markdown_table(columns)}")
    return 0


def _answers(run, names, files):
    """By handler's name. A plain agent's lines are read as leniently as a child's."""
    if run.sweeps:
        return {_handler(files[at.path], at.line): at.answer for at in run.items}
    lines = run.answer.replace("\\", "").split("\n")
    named = [(n, line.partition(name)[2]) for n, name in enumerate(names) for line in lines]
    numbered = "\n".join(f"{number}. {rest.lstrip('`')}" for number, rest in named if rest)
    return {names[number]: answer for number, (answer, _) in stated(numbered).items()}


def _handler(text, line):
    return re.findall(r"(?m)^def (\w+)", "\n".join(text.split("\n")[:line]))[-1]


def _scores(measured, right, files):
    run, answers = measured.run, _answers(measured.run, list(right), files)
    given = {name: answer for name, answer in answers.items() if answer in ("yes", "no")}
    scores = {"Items with a yes or a no": f"{len(given)} of {len(right)}"}
    for answer in ("yes", "no"):
        names = [name for name in right if right[name] == answer]
        hits = sum(given.get(name) == answer for name in names)
        scores[f"Right where it is {answer}"] = f"{hits} of {len(names)}"
    return scores | {
        "Wrong": str(sum(answer != right[name] for name, answer in given.items())),
        "Rounds on the critical path": str(measured.rounds),
        "Largest context in tokens": f"{measured.largest_context:,}",
        "Total tokens": f"{run.usage.tokens:,}",
        "Seconds": f"{run.seconds:.0f}",
        "Status": run.status,
    }


if __name__ == "__main__":
    finish(main(parse(sys.argv[1:])))
