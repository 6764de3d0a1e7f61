"""The time of every query, through each front end, with a full cache.

A command is timed from its start to its end. A server is asked all its queries in turn about one
symbol, so later ones gain from what earlier ones left in memory.
"""

import time
from contextlib import ExitStack
from functools import partial
from operator import methodcaller

from tests.benchmarks.programs import (
    Failed,
    Program,
    acp_server,
    code_actions,
    language_server,
    mcp_server,
    place_of,
)

LIMIT_SECONDS = 30
SWEPT = "Does it handle a failure?"


def table(root, cache, symbols, question, main):
    """Prints a column of seconds for each symbol. Call paths start at `main`."""
    print(f"\n| Seconds | {' | '.join(f'`{symbol.qualified}`' for symbol in symbols)} |")
    print("|---" * (len(symbols) + 1) + "|")
    for front_end in (_commands, _requests, partial(_tools, main=main), _prompts):
        columns = [dict(front_end(root, cache, symbol, question)) for symbol in symbols]
        for title in columns[0]:
            print(f"| {title} | {' | '.join(at[title] for at in columns)} |", flush=True)


def _commands(root, cache, symbol, question):
    name = symbol.qualified
    commands = {
        "explore": ["explore", f"{symbol.path}:{symbol.span.line}"],
        "search NAME": ["search", name],
        "search QUESTION": ["search", question],
        "ask NAME": ["ask", name],
        "ask who calls": ["ask", f"who calls {name}?"],
        "ask what breaks": ["ask", f"what breaks if I change {name}?"],
        "ask QUESTION": ["ask", question],
        "ask for an overview": ["ask", "what is this project?"],
        "wiring": ["wiring"],
        "impact": ["impact"],
        "tour": ["tour"],
        "sweep of callers": ["sweep", SWEPT, "--over", _callers_of(symbol)],
        "index": ["index"],
        "doctor": ["doctor"],
    }
    megabytes = 0
    for title, arguments in commands.items():
        program = Program(arguments, root, cache)
        yield f"command line: {title}", _timed(program, program.finish)
        megabytes = max(megabytes, program.megabytes)
    yield "command line: largest process, MB", f"{megabytes:.0f}"


def _requests(root, cache, symbol, question):
    place = place_of(root, symbol)
    document = {"textDocument": {"uri": place["uri"]}}
    at = document | {"position": place["position"]}

    def calls(server, method):
        for item in server.request("textDocument/prepareCallHierarchy", **at) or []:
            server.request(f"callHierarchy/{method}", item=item)

    queries = {
        "documentSymbol, first": lambda s: s.request("textDocument/documentSymbol", **document),
        "codeAction": lambda s: code_actions(s, place),
        "definition": lambda s: s.request("textDocument/definition", **at),
        "callers": lambda s: s.command("callers", **place),
        "references": lambda s: s.request(
            "textDocument/references", **at, context={"includeDeclaration": True}
        ),
        "implementation": lambda s: s.request("textDocument/implementation", **at),
        "incomingCalls": lambda s: calls(s, "incomingCalls"),
        "outgoingCalls": lambda s: calls(s, "outgoingCalls"),
        "workspace/symbol": lambda s: s.request("workspace/symbol", query=symbol.name),
        "complete": lambda s: s.command("complete", query=symbol.name[:3]),
        "search": lambda s: s.command("search", query=symbol.qualified),
        "exploreSymbol": lambda s: s.command("exploreSymbol", **place, wait=True),
        "ask": lambda s: s.command("ask", question=question, wait=True),
        "wiring": lambda s: s.command("wiring"),
        "impact": lambda s: s.command("impact", wait=True),
        "tour": lambda s: s.command("tour", wait=True),
        "sweep of callers": lambda s: s.command(
            "sweep", question=SWEPT, over=_callers_of(symbol), wait=True
        ),
    }
    return _served("LSP", partial(language_server, root, cache, "--navigation"), queries)


def _tools(root, cache, symbol, question, main):
    name, start = (f"{at.path}:{at.span.line}" for at in (symbol, main))
    queries = {
        "search, first": lambda s: s.call("search", query=symbol.qualified),
        "callers": lambda s: s.call("callers", symbol=name),
        "references": lambda s: s.call("references", symbol=name),
        "symbol": lambda s: s.call("symbol", symbol=name),
        "call_path from main": lambda s: s.call("call_path", start=start, end=name),
        "overview": lambda s: s.call("overview"),
        "ask": lambda s: s.call("ask", question=question),
        "wiring": lambda s: s.call("wiring", target="routes"),
        "impact": lambda s: s.call("impact"),
        "sweep of callers": lambda s: s.call("sweep", question=SWEPT, over=_callers_of(symbol)),
    }
    return _served("MCP", partial(mcp_server, root, cache), queries)


def _prompts(root, cache, symbol, question):
    prompts = {
        "explore, first": f"/explore {symbol.path}:{symbol.span.line}",
        "ask": question,
        "impact": "/impact",
        "tour": "/tour",
        "sweep of callers": f"/sweep {_callers_of(symbol)} {SWEPT}",
    }
    queries = {title: methodcaller("prompt", text) for title, text in prompts.items()}
    return _served("ACP", partial(acp_server, root, cache), queries)


def _callers_of(symbol):
    return f"callers:{symbol.path}:{symbol.span.line}"


def _served(protocol, start, queries):
    with ExitStack() as servers:
        server = servers.enter_context(start())
        yield f"{protocol}: start", f"{time.perf_counter() - server.started:.2f}"
        for title, query in queries.items():
            yield f"{protocol}: {title}", (taken := _timed(server, partial(query, server)))
            if taken.startswith("over"):
                server = servers.enter_context(start())
        yield f"{protocol}: largest process, MB", f"{server.megabytes:.0f}"


def _timed(program, work):
    started, has_failed = time.perf_counter(), False
    try:
        with program.within(LIMIT_SECONDS):
            work()
    except Failed:
        has_failed = True
    seconds = program.seconds or time.perf_counter() - started
    if seconds >= LIMIT_SECONDS:
        return f"over {LIMIT_SECONDS}"
    return f"{seconds:.2f}" + " (refused)" * has_failed
