import asyncio
from pathlib import Path

import pytest
from inline_snapshot import snapshot
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcMethodNotFound
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from tests.model_server import Call, ModelServer
from tests.trees import write_tree

pytestmark = pytest.mark.slow

TEXT = "a = 1\r\nb = '😀'"
READ = Call("read", path="x.py")
FIRST = Call("edit", path="x.py", old="b = '😀'", new="b = 2\nc = 3")
SECOND = Call("edit", path="x.py", old="c = 3", new="c = 4")


@pytest.fixture
def model():
    """Makes the calls in `steps` one by one, then answers with what they gave."""

    def script(request):
        steps = server.steps[len(request.results) :]
        return steps[:1] or "\n".join(request.results[1:]) or "Nothing to do."

    with ModelServer(script) as server:
        yield server


@pytest.fixture
def acting(open_editor, root, model):
    """An editor with x.py open. It applies and reports edits, and saves if its options say so."""

    async def opened(*flags, options=None, **lacking):
        write_tree(root, {"x.py": TEXT})
        edits = lsp.WorkspaceEditClientCapabilities(True, [lsp.ResourceOperationKind.Create])
        can = {
            "workspace": lsp.WorkspaceClientCapabilities(apply_edit=True, workspace_edit=edits),
            "text_document": lsp.TextDocumentClientCapabilities(
                code_action=lsp.CodeActionClientCapabilities()
            ),
            "window": lsp.WindowClientCapabilities(work_done_progress=True),
        }
        capabilities = lsp.ClientCapabilities(**can | lacking)
        editor = await open_editor(
            root, *flags, model=model, options=options, capabilities=capabilities
        )
        editor.edits, editor.shown, editor.text, editor.version = [], [], TEXT, 1
        editor.choose, editor.applies = lambda: "Apply", lambda: True
        editor.format = lambda text: text

        @editor.client.feature(lsp.WORKSPACE_APPLY_EDIT)
        def apply(params):
            (change,) = params.edit.document_changes
            editor.edits.append(change)
            applied = editor.applies()
            if applied and change.text_document.version == editor.version:  # as in Neovim
                document, (edit,) = TextDocument(editor.uri("x.py"), editor.text), change.edits
                document.apply_change(
                    lsp.TextDocumentContentChangePartial(edit.range, edit.new_text)
                )
                types(editor, document.source)
            return lsp.ApplyWorkspaceEditResult(applied)

        editor.client.feature("outrider/reload")(lambda params: None)

        @editor.client.feature("outrider/save")
        def save(params):
            same = params.text == editor.text.replace("\r\n", "\n")
            if same and editor.text.encode() != (root / "x.py").read_bytes():
                if editor.format(editor.text) != editor.text:
                    types(editor, editor.format(editor.text))
                write_tree(root, {"x.py": editor.text})
            return {"saved": same}

        @editor.client.feature(lsp.WINDOW_SHOW_MESSAGE_REQUEST)
        def prompt(params):
            editor.asked = [action.title for action in params.actions]
            if editor.client.shown_documents:
                file = Path(to_fs_path(editor.client.shown_documents.pop().uri))
                editor.shown.append((params.message, file.read_text(), file.stat().st_mode & 0o077))
            return (title := editor.choose()) and lsp.MessageActionItem(title)

        editor.open("x.py", TEXT)
        return editor

    return opened


async def build(editor, model, *steps):
    model.steps = [READ, *steps]
    return await editor.command("ask", {"question": "/build Do it.", "wait": True})


async def actions(editor, uri):
    start = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
    params = lsp.CodeActionParams(lsp.TextDocumentIdentifier(uri), start, lsp.CodeActionContext([]))
    return await editor.client.text_document_code_action_async(params)


def types(editor, text):
    editor.text, editor.version = text, editor.version + 1
    document = lsp.VersionedTextDocumentIdentifier(version=editor.version, uri=editor.uri("x.py"))
    change = lsp.TextDocumentContentChangeWholeDocument(text)
    editor.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
    return True


@pytest.mark.parametrize("saves", [False, True])
async def test_edits_reach_buffer_and_disk_and_are_reverted_from_the_report(
    acting, model, root, saves
):
    editor = await acting(options={"save": saves})
    create = Call("edit", path="new/y.py", old="", new="y = 1\n")
    run = await build(editor, model, FIRST, SECOND, create, Call("read", path="new/y.py"))
    assert run["edited"] == ["x.py", "new/y.py"]
    assert "y = 1" in run["answer"]
    assert editor.shown[0] == snapshot(
        (
            "Outrider: Edit x.py",
            """\
# Edit x.py

```diff
--- x.py
+++ x.py
@@ -1,2 +1,3 @@
 a = 1
-b = '😀'
\\ No newline at end of file
+b = 2
+c = 3
\\ No newline at end of file
```

*Answer with a code action.*
""",
            0,
        )
    )
    changes = [(at.text_document.version, at.edits[0]) for at in editor.edits]
    assert [(version, str(at.range), at.new_text) for version, at in changes] == [
        (1, "1:0-1:8", "b = 2\r\nc = 3"),
        (2, "2:0-2:5", "c = 4"),
    ]
    assert (root / "x.py").read_bytes().decode() == editor.text == "a = 1\r\nb = 2\r\nc = 4"

    (revert,) = await actions(editor, run["reportUri"])
    assert revert.title == "Revert this run's edits"
    assert (await editor.command("revert", *revert.arguments))["reverted"] == run["edited"]
    assert (root / "x.py").read_bytes().decode() == editor.text == TEXT
    assert not (root / "new/y.py").exists()
    assert not await actions(editor, run["reportUri"])


@pytest.mark.parametrize("saves", [False, True])
async def test_an_edit_that_is_rejected_refused_or_overtaken_changes_nothing(
    acting, model, root, saves
):
    editor = await acting(options={"save": saves})
    answers = iter(["Reject", None, "Apply"])
    editor.choose, editor.applies = lambda: next(answers), lambda: False
    run = await build(editor, model, FIRST, FIRST, FIRST)
    assert (run["edited"], len(run["denied"]), len(editor.edits)) == ([], 3, 1)
    assert "The editor did not change x.py" in run["answer"]

    editor.choose = lambda: types(editor, f"# typed\r\n{TEXT}") and "Apply"
    run = await build(editor, model, FIRST)
    assert "x.py has changed since it was read" in run["answer"]
    assert len(editor.edits) == 1

    editor.choose, editor.applies = lambda: "Save and apply", lambda: types(editor, "typed = 2\n")
    run = await build(editor, model, FIRST, READ)
    assert "Read it again first" in run["answer"]
    assert "typed = 2" in run["answer"]
    assert (run["edited"], (root / "x.py").read_bytes()) == ([], TEXT.encode())


async def test_unsaved_typing_is_saved_only_when_chosen_and_a_formatter_is_reverted_too(
    acting, model, root
):
    editor = await acting("--mode=bypass", options={"save": True})
    types(editor, typed := f"# typed\r\n{TEXT}")
    count = Call("shell", command="grep -c typed x.py", outside_sandbox=True)
    answers = iter(["Run without saving", "Save and run"])
    editor.choose = lambda: next(answers)
    run = await build(editor, model, count, count)
    assert editor.asked == ["Save and run", "Run without saving", "Deny"]
    assert [(at["output"], at["notes"]) for at in run["commands"]] == [
        ("0\n", ["It ran without the unsaved changes in x.py."]),
        ("1\n", []),
    ]

    editor.format = lambda text: text.replace("a = 1", "a  = 1")
    run = await build(editor, model, FIRST)
    assert "reformatted x.py" in run["answer"]
    await editor.command("revert", {"conversation": run["conversation"]})
    assert (root / "x.py").read_bytes() == typed.encode()


@pytest.mark.parametrize("saves", [False, True])
async def test_what_a_command_changed_outranks_a_tab_that_was_not_reloaded(
    acting, model, root, saves
):
    editor = await acting(options={"save": saves})
    editor.choose = lambda: editor.asked[0]
    prepend = Call(
        "shell", command="echo '# sed' | cat - x.py > y; mv y x.py", outside_sandbox=True
    )
    rename = Call("shell", command="mv x.py z.py", outside_sandbox=True)
    run = await build(editor, model, prepend, READ, FIRST, rename, READ)
    assert (root / "z.py").read_text() == "# sed\na = 1\nb = 2\nc = 3"
    assert "Cannot read x.py" in run["answer"]
    assert not (root / "x.py").exists()
    assert editor.text == (TEXT if saves else (root / "z.py").read_bytes().decode())


async def test_an_editor_without_message_requests_answers_by_code_action(acting, model):
    def unknown():
        raise JsonRpcMethodNotFound

    editor = await acting()
    editor.choose = unknown
    todo = Call("todo", items=[{"text": "Set b", "status": "doing"}, {"text": "Test"}])
    run = asyncio.ensure_future(build(editor, model, todo, FIRST))
    (told,) = await editor.until(lambda: editor.client.messages)
    assert told.message == "Outrider: Answer with a code action. Edit x.py"
    ((_, bar),) = editor.bars().values()
    await editor.until(lambda: "waiting for you: Edit x.py · to-do 0/2: Set b" in bar[-1].message)
    reject, apply, *_ = await actions(editor, editor.uri("x.py"))
    assert (reject.title, apply.title) == ("Reject: Edit x.py", "Apply: Edit x.py")
    await editor.command("answer", *apply.arguments)
    assert (await run)["edited"] == ["x.py"]


async def test_a_bare_client_cannot_be_asked_and_its_edits_go_to_disk(acting, model, root):
    editor = await acting("--mode=edit", workspace=None, text_document=None)
    run = await build(editor, model, FIRST, Call("shell", command="true", outside_sandbox=True))
    assert "it needs approval, and there is nobody to ask" in run["answer"]
    assert "c = 3" in (root / "x.py").read_text()
    assert not editor.shown


async def test_a_plan_is_accepted_from_its_report_and_a_review_marks_lines(acting, model):
    editor = await acting(options={"events": True})
    model.steps = []
    plan = await editor.command("ask", {"question": "/plan Set b.", "wait": True})
    (accept,) = await actions(editor, plan["reportUri"])
    assert accept.title == "Accept the plan, and hand over to build"
    run = await editor.command("continue", accept.arguments[0] | {"wait": True})
    assert (run["agent"], run["conversation"]) == ("build", plan["conversation"])

    review = {"question": "Review.", "agent": "code-reviewer", "wait": True}
    model.steps = [READ, Call("finding", path="x.py", line=2, message="Odd.", severity="error")]
    await editor.command("ask", review)
    (found,) = editor.client.diagnostics[editor.uri("x.py")]
    assert (found.range.start.line, found.range.end.line) == (1, 1)
    assert (found.message, found.severity) == ("Odd.", lsp.DiagnosticSeverity.Error)

    def shown():
        return editor.client.diagnostics[editor.uri("x.py")][0]

    types(editor, f"# one\n# two\n{TEXT}")
    await editor.until(lambda: shown().range.start.line == 3)
    types(editor, "a = 1\nb = 2")
    await editor.until(lambda: shown().message == "Odd. (These lines have changed since.)")
    model.steps = []
    await editor.command("ask", review)
    assert not editor.client.diagnostics[editor.uri("x.py")]


async def test_a_stored_review_marks_lines_again_unless_a_later_one_does(acting, model, root):
    editor, reviews = await acting(), []
    for message in ("Old.", "New."):
        model.steps = [READ, Call("finding", path="x.py", line=2, message=message)]
        run = await editor.command("ask", {"question": "/code-reviewer Review.", "wait": True})
        reviews.append({"conversation": run["conversation"]})
    editor = await acting()
    for review, message in zip([*reviews, reviews[0]], ["Old.", "New.", "New."], strict=True):
        await editor.command("conversation", review)
        assert [at.message for at in editor.client.diagnostics[editor.uri("x.py")]] == [message]
