"""Seeded properties of our own parsers."""

import json
import random

from pygls.exceptions import JsonRpcException

from outrider.agent.catalogue import Catalogue
from outrider.base.fields import fields as fields_of
from outrider.citations.check import check
from outrider.citations.shown import Shown
from outrider.lsp.commands import COMMANDS
from outrider.reports.links import linked
from tests.editor import Editors
from tests.trust.hostile import MARKUP, NAMES, assert_inert, assert_plain

ODD = ["\0", "\ud800", "\u2028", "\r", "\n", "\n\n", " ", "٣", "²", "9" * 5_000, "é" * 300, MARKUP]


def test_a_citation_is_read_only_if_its_lines_were_shown(workspace_of):
    paths = ["a.py", "b/a.py", *NAMES]
    workspace = workspace_of(dict.fromkeys([*paths, ".env"], "CANARY\nshown\nshown\nCANARY\n"))
    shown = Shown()
    for path in paths:
        shown.lines(workspace.read(path), 2, 3)
    names = [*paths, ".env", "../a.py", "b/../a.py", "b\\a.py", "/", "\0.py"]
    lines = [":2", ":2-3", ":3-2", ":1-4", ":0", "#L2", ", line 3", ":2,4", ":2-9999999", ":٢"]
    marks = [
        "`",
        "``",
        "```\n",
        "**",
        "__",
        "[",
        "](",
        ")",
        "!",
        "\\",
        "|",
        "> ",
        "&#27;",
        " (not read)",
        "`grep /a/ in b`",
    ]
    generator, read = random.Random(7), 0
    for _ in range(600):
        cited = [generator.choice(names) + generator.choice(lines) for _ in range(20)]
        written = "".join(generator.choices([*cited, *marks, *ODD], k=generator.randint(1, 10)))
        checked = check(written, shown, workspace)
        assert_inert(checked.markdown)
        assert_inert(linked(checked.markdown, checked.citations))
        for citation in checked.citations:
            inside = citation.path in paths and 2 <= citation.line <= citation.end_line <= 3
            assert citation.verified == inside, written
            assert set((citation.excerpt or "shown").split()) == {"shown"}
            read += citation.verified
    assert read > 20


def test_a_persona_file_loads_or_is_named_as_bad(workspace_of, root):
    good = ["---\n", "description: ", "d", "\ntools: ", "[read]", "\n", "---\n", "Body"]
    pieces = [
        *good,
        *ODD,
        *"[]{}&*!|>?:-#'\"%",
        "&a ",
        "*a",
        "<<: ",
        "!!int ",
        "!!timestamp ",
        "!!binary ",
        '"\\e[2J"',
        '"\\ud800"',
        '"\\UFFFFFFFF"',
        "subagent: 1\n",
    ]
    workspace, generator, loaded = workspace_of({}), random.Random(7), 0
    for _ in range(600):
        parts = list(good)
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(parts))
            parts[at : at + generator.randint(0, 1)] = [generator.choice(pieces)]
        workspace.set_buffer(root / ".outrider/agents/x.md", "".join(parts))
        personas, problems = Catalogue(workspace).load()
        assert ("x" in personas) != bool(problems), parts
        assert_plain("".join([*problems, *(at.description for at in personas.values())]))
        loaded += "x" in personas
    assert loaded > 20


async def test_any_command_argument_gets_a_result_or_a_refusal(shop):
    generator, editors = random.Random(7), Editors()
    editor = await editors.open(shop)
    uris = [editor.uri(name) for name in ("shop/cart.py", ".env", "shop", "no.py")]
    uris += ["file:///%00", "file://[", "untitled:1", ""]
    numbers = [0, 1, 7, -1, 2**31, 10**30]
    texts = [
        *ODD,
        "",
        "total",
        "last",
        "shop/cart.py",
        "shop/cart.py:" + "9" * 5_000,
        "../x",
        '"*(',
    ]

    def value(field):
        if generator.random() < 0.1:
            return generator.choice([None, True, 1.5, [], {}, [[]], {"jsonrpc": "2.0"}, *numbers])
        match field:
            case "position" | "start" | "end":
                return {"line": value("line"), "character": value("line")}
            case "context":
                return [
                    {"uri": value("uri"), "range": {"start": value("start"), "end": value("end")}}
                ]
            case "prompts":
                return [value("question")]
            case "line" | "endLine" | "limit" | "child":
                return generator.choice(numbers)
        return generator.choice(uris if field == "uri" else texts)

    faults = []
    try:
        names = [name for name, (kind, _) in COMMANDS.items() if kind.__struct_fields__]
        for name in generator.choices(names, k=250):
            fields = fields_of(COMMANDS[name][0])
            given = {
                key: value(key)
                for key, at in fields.items()
                if at.required or generator.random() < 0.4
            }
            given |= {"wait": True} if "wait" in fields else {}
            try:
                said = json.dumps(
                    await editor.command(name.removeprefix("outrider."), given), default=str
                )
                faulty = "A fault in Outrider" in said or "hunter2" in said
            except JsonRpcException as error:
                said, faulty = error.message, error.code != -32602
            if faulty:
                faults.append((name, ascii(given)[:200], said[:200]))
        assert not faults, "\n".join(map(str, faults))
    finally:
        await editors.close()
