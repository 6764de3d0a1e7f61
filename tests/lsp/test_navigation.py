import pytest
from lsprotocol import types as lsp

from tests.trees import write_tree

SHAPES = """\
class Shape:
    def area(self): ...
class Square(Shape):
    def area(self): ...
def show(shape: Shape, other):
    print("😀é", shape.area(), other.area())
"""


def start(place):
    return place.start.line, place.start.character


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 26), ("utf-16", 23)])
async def test_navigates_in_the_clients_columns(open_editor, root, encoding, column):
    editor = await open_editor(
        write_tree(root, {"a.py": SHAPES}), "--navigation", encoding=encoding
    )
    client, document, call = editor.client, editor.open("a.py"), lsp.Position(5, column)

    found = await client.text_document_definition_async(lsp.DefinitionParams(document, call))
    assert [start(at.range) for at in found] == [(1, 8)]
    found = await client.text_document_references_async(
        lsp.ReferenceParams(lsp.ReferenceContext(True), document, call)
    )
    assert [start(at.range) for at in found] == [(1, 8), (5, column), (5, column + 14)]
    found = await client.text_document_implementation_async(
        lsp.ImplementationParams(document, call)
    )
    assert [start(at.range) for at in found] == [(3, 8)]

    (area,) = await client.text_document_prepare_call_hierarchy_async(
        lsp.CallHierarchyPrepareParams(document, call)
    )
    callers = await client.call_hierarchy_incoming_calls_async(
        lsp.CallHierarchyIncomingCallsParams(area)
    )
    assert [(at.from_.name, at.from_.detail, start(at.from_ranges[0])) for at in callers] == [
        ("show", "a.py", (5, column)),
        ("show", "possible · a.py", (5, column + 14)),
    ]
    callees = await client.call_hierarchy_outgoing_calls_async(
        lsp.CallHierarchyOutgoingCallsParams(callers[0].from_)
    )
    assert (callees[0].to.name, start(callees[0].from_ranges[0])) == ("Shape.area", (5, column))

    outline = await client.text_document_document_symbol_async(lsp.DocumentSymbolParams(document))
    assert [(at.name, [child.name for child in at.children]) for at in outline] == [
        ("Shape", ["area"]),
        ("Square", ["area"]),
        ("show", []),
    ]
    found = await client.workspace_symbol_async(lsp.WorkspaceSymbolParams("are"))
    assert [(at.container_name, at.name) for at in found] == [
        ("Shape", "area"),
        ("Square", "area"),
        (None, "Square"),
    ]


async def test_is_off_by_default(open_editor, root):
    editor = await open_editor(write_tree(root, {"a.py": SHAPES}))
    params = lsp.DefinitionParams(editor.open("a.py"), lsp.Position(5, 23))
    assert await editor.client.text_document_definition_async(params) is None
    assert not editor.capabilities.references_provider
