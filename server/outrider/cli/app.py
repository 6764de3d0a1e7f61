"""The commands and their options. Each imports what it needs, so that the server starts quickly."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from outrider import __version__
from outrider.cli import encoding
from outrider.cli.setup import EMACS_LIBRARY, Editor, config
from outrider.workspace import early_walk

app = typer.Typer(
    help="Answers questions about a codebase, with citations that are checked.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)


class Layout(StrEnum):
    TEXT = "text"
    VIMGREP = "vimgrep"


class Verdict(StrEnum):
    YES = "yes"
    NO = "no"
    UNCLEAR = "unclear"
    UNEXAMINED = "not examined"


class Permissions(StrEnum):
    DEFAULT = "default"
    EDIT = "edit"
    PLAN = "plan"
    BYPASS = "bypass"


HERE = Path()
Mode = Annotated[Permissions | None, typer.Option(help="What an agent may do without asking.")]
Format = Annotated[Layout, typer.Option(help="vimgrep lists places as path:line:column:text.")]
Root = Annotated[Path, typer.Option(help="The project's folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show each tool call.")]
Model = Annotated[str | None, typer.Option(help="Like anthropic:NAME or ollama:NAME.")]
ChildModel = Annotated[str | None, typer.Option(help="The children's model, if another.")]
BaseUrl = Annotated[str | None, typer.Option(help="The model server's address.")]


def _version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Print the version.")
    ] = False,
) -> None:
    encoding.never_fail()


@app.command()
def ask(
    question: Annotated[
        list[str] | None, typer.Argument(help="The question, or - to read it from stdin.")
    ] = None,
    resume: Annotated[
        str | None,
        typer.Option(
            help="Go on with this conversation, or `last`. With no question, finish its last run."
        ),
    ] = None,
    child: Annotated[
        int | None,
        typer.Option(help="With --resume: follow up on this child or, with no question, retry it."),
    ] = None,
    agent: Annotated[str | None, typer.Option(help="The persona that answers.")] = None,
    mode: Mode = None,
    root: Root = HERE,
    model: Model = None,
    child_model: ChildModel = None,
    base_url: BaseUrl = None,
    verbose: Verbose = False,
    json: Json = False,
    format: Format = Layout.TEXT,
) -> None:
    """Ask a question about the code."""
    words = _words(question or [])  # what writes to our input may be changing files too
    early_walk.begin(root, is_asked=True)
    from outrider.base.requests import Request
    from outrider.cli import commands, ending

    flags = _flags(model, child_model, base_url, verbose) | {"mode": mode and mode.value}
    options = commands.Options(root, json, flags, _is_vimgrep(format, json))
    request = Request(kind="ask", prompts=[words], agent=agent)
    ending.finish(commands.ask(request, resume, child, options))


@app.command()
def explore(
    symbol: Annotated[str, typer.Argument(help="A name, Class.method or path:line.")],
    in_full: Annotated[bool, typer.Option("--all", help="List every row of long lists.")] = False,
    root: Root = HERE,
    model: Model = None,
    child_model: ChildModel = None,
    base_url: BaseUrl = None,
    verbose: Verbose = False,
    json: Json = False,
    format: Format = Layout.TEXT,
) -> None:
    """Report on a symbol: its definition, callers, callees, tests and history."""
    early_walk.begin(root, is_asked=True)
    from outrider.cli import commands, ending

    flags = _flags(model, child_model, base_url, verbose)
    options = commands.Options(root, json, flags, _is_vimgrep(format, json))
    ending.finish(commands.explore(symbol, options, in_full=in_full))


@app.command()
def tour(
    topic: Annotated[
        list[str] | None, typer.Argument(help="One flow: a few words, a URL or a name.")
    ] = None,
    export: Annotated[
        bool, typer.Option("--export", help="Print it as Markdown with a Mermaid map.")
    ] = False,
    root: Root = HERE,
    model: Model = None,
    child_model: ChildModel = None,
    base_url: BaseUrl = None,
    verbose: Verbose = False,
    json: Json = False,
    format: Format = Layout.TEXT,
) -> None:
    """Walk through the project, or one flow, step by step. Run it again to refresh it."""
    if export and (json or format is Layout.VIMGREP):
        raise typer.BadParameter("Give it without --json or --format.", param_hint="--export")
    early_walk.begin(root, is_asked=True)
    from outrider.cli import commands, ending

    flags = _flags(model, child_model, base_url, verbose)
    options = commands.Options(root, json, flags, _is_vimgrep(format, json), page=export)
    ending.finish(commands.tour(" ".join(topic or []), options))


@app.command()
def sweep(
    question: Annotated[list[str], typer.Argument(help="What to ask about each item.")],
    over: Annotated[
        str,
        typer.Option(
            metavar="SET",
            help="callers:SYMBOL, implementations:SYMBOL, routes, changes, changes:BASE, "
            "files:GLOB or matches:REGEX.",
        ),
    ],
    only: Annotated[Verdict | None, typer.Option(help="Show only these rows.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Reuse no earlier verdict.")] = False,
    root: Root = HERE,
    model: Model = None,
    child_model: ChildModel = None,
    base_url: BaseUrl = None,
    verbose: Verbose = False,
    json: Json = False,
    format: Format = Layout.TEXT,
) -> None:
    """Ask one question about every item of a set, and account for them all."""
    words = _words(question)
    early_walk.begin(root, is_asked=True)
    from outrider.base.requests import Request
    from outrider.cli import commands, ending

    flags = _flags(model, child_model, base_url, verbose)
    options = commands.Options(root, json, flags, _is_vimgrep(format, json))
    shown = only.value if only else None
    request = Request(kind="sweep", prompts=[words], over=over, only=shown, fresh=fresh)
    ending.finish(commands.sweep(request, options))


@app.command()
def search(
    text: Annotated[list[str], typer.Argument(help="Any words, or - to read them from stdin.")],
    limit: Annotated[int | None, typer.Option(min=1, max=1_000, help="How many results.")] = None,
    root: Root = HERE,
    json: Json = False,
    format: Format = Layout.TEXT,
) -> None:
    """Rank symbols and files by how well they match."""
    words = _words(text)
    early_walk.begin(root, is_asked=True)
    from outrider.cli import commands, ending

    options = commands.Options(root, json, {}, _is_vimgrep(format, json))
    ending.finish(commands.search(words, limit, options))


@app.command()
def wiring(
    kind: Annotated[str | None, typer.Argument(help="route, event, job, table or setting.")] = None,
    name: Annotated[
        list[str] | None, typer.Argument(help="A name, or a URL such as POST /api/items/42.")
    ] = None,
    root: Root = HERE,
    json: Json = False,
    format: Format = Layout.TEXT,
) -> None:
    """List routes, events, jobs, tables and settings, with the code at their ends."""
    early_walk.begin(root, is_asked=True)
    from outrider.cli import commands, ending, wiring

    options = commands.Options(root, json, {}, _is_vimgrep(format, json))
    ending.finish(wiring.show(kind, " ".join(name or []), options))


@app.command()
def impact(
    base: Annotated[
        str | None, typer.Argument(help="A branch or commit. By default, the trunk that you left.")
    ] = None,
    in_full: Annotated[bool, typer.Option("--all", help="List every row of long lists.")] = False,
    root: Root = HERE,
    json: Json = False,
    format: Format = Layout.TEXT,
) -> None:
    """Say what this branch affects: callers, routes, jobs, screens and the tests to run."""
    early_walk.begin(root, is_asked=True)
    from outrider.cli import commands, ending

    options = commands.Options(root, json, {}, _is_vimgrep(format, json))
    ending.finish(commands.impact(base, options, in_full=in_full))


@app.command()
def conversations(
    export: Annotated[
        str | None, typer.Option(metavar="ID", help="Print one, or `last`, as Markdown.")
    ] = None,
    delete: Annotated[
        str | None, typer.Option(metavar="ID", help="Delete one, and its reports.")
    ] = None,
    root: Root = HERE,
    json: Json = False,
) -> None:
    """List, export or delete this project's conversations."""
    from outrider.cli import commands, ending

    ending.finish(commands.conversations(export, delete, commands.Options(root, json, {})))


@app.command()
def revert(
    conversation: Annotated[str, typer.Argument(help="A conversation's ID, or `last`.")] = "last",
    run: Annotated[
        str | None, typer.Option(metavar="ID", help="The run, if not the last that edited.")
    ] = None,
    root: Root = HERE,
    json: Json = False,
) -> None:
    """Take back a run's edits. A file that something else has changed is left as it is."""
    from outrider.cli import ending, reverting

    ending.finish(reverting.revert(conversation, run, root, json=json))


@app.command()
def index(root: Root = HERE, json: Json = False) -> None:
    """Fill the index's cache, then exit."""
    from outrider.cli import ending, indexing

    ending.finish(indexing.fill(root, json=json))


@app.command()
def doctor(
    root: Root = HERE,
    model: Model = None,
    child_model: ChildModel = None,
    base_url: BaseUrl = None,
    json: Json = False,
) -> None:
    """Show settings and their sources, test the model, and list skipped files."""
    from outrider.cli import commands, ending

    options = commands.Options(root, json, _flags(model, child_model, base_url, False))
    ending.finish(commands.doctor(options))


@app.command()
def setup(
    editor: Editor,
    library: Annotated[
        bool, typer.Option("--library", help="Print the path of the Emacs library instead.")
    ] = False,
) -> None:
    """Print the config for an editor. VS Code needs none: install the extension."""
    if library and editor is not Editor.EMACS:
        raise typer.BadParameter("Only emacs has a library.", param_hint="--library")
    print(EMACS_LIBRARY if library else config(editor).rstrip())


@app.command()
def serve(
    navigation: Annotated[
        bool, typer.Option("--navigation", help="Serve definitions, references and symbols too.")
    ] = False,
    mode: Mode = None,
    model: Model = None,
    child_model: ChildModel = None,
    base_url: BaseUrl = None,
    verbose: Verbose = False,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # some clients add it
) -> None:
    """Run the language server on stdin and stdout."""
    from outrider.lsp import starting

    own = {"navigation": navigation or None, "mode": mode and mode.value}
    starting.serve(_flags(model, child_model, base_url, verbose) | own)


@app.command()
def mcp(
    root: Root = HERE, model: Model = None, child_model: ChildModel = None, base_url: BaseUrl = None
) -> None:
    """Serve the index and the explorers to another agent, as MCP tools on stdin and stdout."""
    from outrider.cli import ending
    from outrider.mcp import server

    ending.finish(server.serve(root, _flags(model, child_model, base_url, False)))


@app.command()
def acp(
    mode: Mode = None, model: Model = None, child_model: ChildModel = None, base_url: BaseUrl = None
) -> None:
    """Serve a chat to Zed or another editor, by the Agent Client Protocol on stdin and stdout."""
    from outrider.acp import stdio
    from outrider.cli import ending

    flags = _flags(model, child_model, base_url, False) | {"mode": mode and mode.value}
    ending.finish(stdio.serve(flags))


def _flags(
    model: str | None, child_model: str | None, base_url: str | None, verbose: bool
) -> dict[str, object]:
    return {
        "model": model,
        "child_model": child_model,
        "base_url": base_url,
        "verbose": verbose or None,
    }


def _is_vimgrep(layout: Layout, json: bool) -> bool:
    if json and layout is Layout.VIMGREP:
        raise typer.BadParameter("Give this or --json, not both.", param_hint="--format")
    return layout is Layout.VIMGREP


def _words(words: list[str]) -> str:
    if words == ["-"]:
        return typer.get_binary_stream("stdin").read().decode("utf-8-sig", "replace")
    return " ".join(words)
