import re
from pathlib import Path

import pytest
from inline_snapshot import snapshot
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from outrider.base.settings import Settings
from outrider.lsp.commands import COMMANDS
from tests.trees import write_tree

DOCS = Path(__file__).parents[2] / "docs"
TOTAL = {"line": 7, "character": 9}


async def refusal(reply):
    with pytest.raises(JsonRpcException) as error:
        await reply
    return error.value.message


async def test_a_code_action_leads_to_a_report_whose_links_reach_the_line(open_editor, shop):
    editor = await open_editor(shop)
    cursor = lsp.Range(lsp.Position(5, 24), lsp.Position(5, 24))
    params = lsp.CodeActionParams(
        editor.open("shop/checkout.py"), cursor, lsp.CodeActionContext([])
    )
    (action,) = await editor.client.text_document_code_action_async(params)
    assert (action.title, action.command) == (
        "Explore this symbol",
        "outrider.exploreSymbol",
    )
    assert list(await editor.command("exploreSymbol", *action.arguments)) == ["run"]

    report = await editor.report()
    text = report.read_text()
    assert text.startswith("# Explore Cart.total\n\n*No model wrote this report.")
    assert not report.is_relative_to(shop)
    assert report.stat().st_mode & 0o077 == 0
    await editor.until(lambda: all(bar[-1].kind == "end" for _, bar in editor.bars().values()))
    assert "Child 2: Callers" in editor.bars()

    other = await open_editor(shop.parent)
    document = other.open(report)
    found = await other.client.text_document_document_link_async(lsp.DocumentLinkParams(document))
    link = next(link for link in found if link.target == editor.uri("shop/checkout.py") + "#L6")
    place = await other.client.text_document_definition_async(
        lsp.DefinitionParams(document, link.range.start)
    )
    assert (place.uri, place.range.start.line) == (editor.uri("shop/checkout.py"), 5)


async def test_a_client_with_no_capabilities_still_gets_its_answer(open_editor, shop):
    editor = await open_editor(shop, profile=None)
    assert set(editor.capabilities.execute_command_provider.commands) == set(COMMANDS)
    run = await editor.command("explore", {"prompts": ["cart total", "charge"], "wait": True})
    assert {"run", "conversation", "status", "answer", "citations", "usage", "children"} <= set(run)
    assert [(child["id"], child["status"]) for child in run["children"]] == [
        (1, "completed"),
        (2, "completed"),
    ]
    assert all(citation["verified"] and citation["endLine"] for citation in run["citations"])
    assert run["citations"]
    assert not editor.client.progress_reports


async def test_callers_come_from_the_unsaved_buffer_in_the_clients_columns(open_editor, shop):
    editor, column = await open_editor(shop, encoding="utf-32"), 12
    editor.open(
        "shop/checkout.py", "from shop.cart import Cart\n\x0cc = Cart()\nx = '😀é'; c.total()\n"
    )
    for path, position in [
        ("shop/cart.py", TOTAL),
        ("shop/checkout.py", {"line": 2, "character": column}),
    ]:
        found = await editor.command("callers", {"uri": editor.uri(path), "position": position})
        assert [at["range"]["start"] for at in found["confirmed"]] == [
            {"line": 2, "character": column}
        ]
        assert (found["possible"], found["excluded"], found["skipped"]) == ([], 0, [])
    editor.open("shop/checkout.py", "# the total\n")
    found = await editor.command("callers", {"uri": editor.uri("shop/cart.py"), "position": TOTAL})
    assert [at["range"]["start"] for at in found["mentions"]] == [{"line": 0, "character": 6}]


async def test_the_callers_of_a_routes_handler_are_its_senders(open_editor, shop):
    (shop / "web.py").write_text(
        "from flask import Flask\napp = Flask('')\n@app.get('/pay')\ndef pay(): ...\npay()\n"
    )
    (shop / "page.js").write_text("fetch('/pay');\n")
    editor = await open_editor(shop)
    place = {"uri": editor.uri("web.py"), "position": {"line": 3, "character": 5}}
    found = await editor.command("callers", place)
    assert [at["uri"] for at in found["confirmed"]] == [editor.uri("web.py"), editor.uri("page.js")]
    assert editor.uri("page.js") not in [at["uri"] for at in found["mentions"]]


async def test_completes_names_as_they_are_typed_and_reports_on_the_index(open_editor, shop):
    editor = await open_editor(shop, options={"events": True})

    async def complete(query):
        return [
            at["symbol"] or at["path"] for at in await editor.command("complete", {"query": query})
        ]

    assert await complete("car") == ["Cart", "shop/cart.py"]
    assert await complete("cart.t") == ["Cart.total"]
    assert await complete("") == ["shop/cart.py", "shop/checkout.py"]
    editor.open("shop/cart.py", "def discard(): ...")
    assert await complete("car") == ["shop/cart.py", "discard"]
    assert (await editor.command("personas"))[0]["name"] == "guide"
    await editor.until(lambda: any(state.ready for state in editor.index_states))


async def test_folders_can_be_added_and_removed(open_editor, shop):
    editor = await open_editor(shop)
    extra = lsp.WorkspaceFolder(
        write_tree(shop.parent / "extra", {"tax.py": "def levy(): ..."}).as_uri(), "extra"
    )

    async def paths_after(added, removed):
        change = lsp.DidChangeWorkspaceFoldersParams(
            lsp.WorkspaceFoldersChangeEvent(added, removed)
        )
        editor.client.workspace_did_change_workspace_folders(change)
        return [
            hit["path"] for hit in await editor.command("search", {"query": "levy", "limit": 1})
        ]

    assert await paths_after([extra], []) == ["extra/tax.py"]
    assert await paths_after([], [extra]) == []


async def test_each_bad_request_gets_one_clear_message_and_the_server_lives_on(open_editor, shop):
    write_tree(shop, {"other.py": "def charge(): ..."})
    editor = await open_editor(shop)
    requests = [
        ("nothing",),
        ("ask",),
        ("ask", 5),
        ("ask", " "),
        ("ask", "x" * 50_001),
        ("ask", {"question": None}),
        ("ask", {"question": "x", "jsonrpc": "2.0"}),
        ("ask", {"question": "x", "agent": "explore"}),
        ("ask", {"question": "x", "conversation": "gone"}),
        ("explore", {"prompts": []}),
        ("exploreSymbol", {"uri": editor.uri("shop/cart.py")}),
        ("callers", {"uri": "untitled:1", "position": TOTAL}),
        ("callers", {"uri": editor.uri("other.py"), "position": TOTAL}),
        ("search", {"query": "x", "limit": 0}),
    ]
    assert [await refusal(editor.command(*request)) for request in requests] == snapshot(
        [
            "There is no command 'outrider.nothing'. Use one of outrider.ask, outrider.explore, outrider.exploreSymbol, outrider.impact, outrider.sweep, outrider.retry, outrider.followUp, outrider.continue, outrider.conversations, outrider.conversation, outrider.export, outrider.tour, outrider.exportTour, outrider.delete, outrider.revert, outrider.locate, outrider.answer, outrider.cancel, outrider.pause, outrider.resume, outrider.status, outrider.search, outrider.wiring, outrider.complete, outrider.personas, outrider.callers.",
            "Bad argument (question: Field required). outrider.ask takes one JSON object: {question, conversation?, agent?, context?, wait?, tag?}.",
            "outrider.ask takes one JSON object: {question, conversation?, agent?, context?, wait?, tag?}.",
            "The question is empty. Say what to find out.",
            "The question has 50,001 characters, and the limit is 50,000. Shorten it.",
            "Bad argument (question: Expected str, got null). outrider.ask takes one JSON object: {question, conversation?, agent?, context?, wait?, tag?}.",
            "Bad argument (jsonrpc: no such field). outrider.ask takes one JSON object: {question, conversation?, agent?, context?, wait?, tag?}.",
            "'explore' is a subagent, and cannot be the main agent. "
            "Choose from: build, code-reviewer, guide, plan.",
            "This workspace has no conversation 'gone'. `outrider conversations` lists those that it has.",
            "Got 0 prompts. Give from 1 to 16 (max_prompts), one for each child.",
            "Bad argument (give either `uri` and `position`, or `symbol`). outrider.exploreSymbol takes one JSON object: {uri?, position?, symbol?, all?, conversation?, wait?, tag?}.",
            "untitled:1 is not a file: URI. Save the document as a file.",
            "other.py has no line 8: it ends at 1.",
            "Bad argument (limit: Expected int >= 1). outrider.search takes one JSON object: {query, limit?}.",
        ]
    )
    for number, symbol in enumerate(["Cart.totl", "charge"]):
        await editor.command("exploreSymbol", {"symbol": symbol})
        await editor.until(lambda number=number: len(editor.client.messages) > number)
    assert [message.message for message in editor.client.messages] == snapshot(
        [
            """\
Outrider: No symbol named Cart.totl was found in this workspace. Did you mean one of these?
  shop/cart.py:8  method Cart.total\
""",
            """\
Outrider: charge could be any of 2 symbols. Give one of these places:
  other.py:1  function charge
  shop/checkout.py:9  function charge\
""",
        ]
    )
    assert (await editor.command("status"))["runs"] == []


def test_the_docs_name_every_command_and_setting():
    def documented(page):
        return set(re.findall(r"^\| `([\w.]+)`", (DOCS / page).read_text(), re.MULTILINE))

    commands = {name for name in documented("protocol.md") if name.startswith("outrider.")}
    assert set(COMMANDS) == commands
    assert set(Settings.__struct_fields__) == documented("settings.md")
