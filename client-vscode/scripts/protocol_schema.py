"""Print the JSON Schema of what passes between the server and the extension.

`protocol.mts` turns it into TypeScript. Run both with `npm run protocol`.
"""

import ast
import inspect
import json
from dataclasses import is_dataclass
from itertools import pairwise
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec

from outrider.base import citation, editor_model, runs, user
from outrider.base.data import Data, wire_names
from outrider.base.fields import fields
from outrider.index.model import IndexState
from outrider.lsp.commands import COMMANDS
from outrider.service import results, store

Schema = dict[str, Any]
Direction = Literal["to the server", "to the client"]

PREFIXES = {"outrider.base.editor_model": "Model", "outrider.lsp.arguments": "Given"}
"""TypeScript has one namespace for all the models, and these modules' names would clash in it."""


def describe(kind: Any, direction: Direction, models: dict[str, Schema]) -> Schema:
    """The schema of a type as `Data.wire` sends it. The models within it are added to `models`."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return {"enum": parts}
    inner = [describe(part, direction, models) for part in parts if part is not ...]
    if origin in (Union, UnionType):
        return {"anyOf": inner}
    if origin in (list, tuple):
        return {"type": "array", "items": inner if len(inner) > 1 else inner[0]}
    if origin is dict:
        return {"type": "object", "additionalProperties": inner[1] or True}
    if not (isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, msgspec.Struct))):
        return msgspec.json.schema(kind)
    prefix = PREFIXES.get(kind.__module__, "")
    title = prefix + kind.__name__.removeprefix(prefix)
    if title not in models:
        models[title] = {"title": title, "type": "object"}  # it may hold itself
        models[title] |= members(kind, direction, models)
    return {"$ref": f"#/$defs/{title}"}


def members(kind: Any, direction: Direction, models: dict[str, Schema]) -> Schema:
    hints, notes = get_type_hints(kind), docstrings(kind)
    names = wire_names(kind) if issubclass(kind, Data) else {name: name for name in hints}
    properties = {}
    for name, key in names.items():
        hint = hints.get(name) or get_type_hints(getattr(kind, name).fget)["return"]
        properties[key] = describe(hint, direction, models) | notes.get(name, {})
    is_whole = direction == "to the client"
    required = [key for name, key in names.items() if is_whole or fields(kind)[name].required]
    return {"properties": properties, "required": required, **notes.get(kind.__name__, {})}


def docstrings(kind: type) -> dict[str, Schema]:
    """The descriptions of a class and of its fields and properties, by name."""
    found = {}
    for base in reversed(kind.__mro__):
        if not base.__module__.startswith("outrider.") or base is Data:
            continue
        for node in ast.walk(tree := ast.parse(inspect.getsource(base))):
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                found[node.name] = ast.get_docstring(node)
        for pair in pairwise(tree.body[0].body):  # type: ignore[attr-defined]
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = inspect.cleandoc(text)
    return {name: {"description": text} for name, text in found.items() if text}


def tables() -> dict[tuple[str, Direction], dict[str, Any]]:
    """The types in each of the generated interfaces, by the name of a command or a method."""
    commands = {
        **dict.fromkeys(
            ["ask", "exploreSymbol", "impact", "sweep", "retry", "followUp"], runs.RunState
        ),
        **dict.fromkeys(["delete", "answer", "cancel", "pause", "resume"], None),
        "tour": runs.RunState,
        "exportTour": str,
        "complete": list[results.Completion],
        "conversation": list[runs.RunState],
        "conversations": list[store.Summary],
        "export": str,
        "locate": citation.Drift,
        "personas": list[results.Persona],
        "revert": user.Reverted,
        "status": results.ServerStatus,
    }
    return {
        ("Arguments", "to the server"): {
            name: COMMANDS[f"outrider.{name}"][0] for name in commands
        },
        ("Results", "to the client"): commands,
        ("FromServer", "to the client"): {
            "outrider/event": runs.Event,
            "outrider/index": IndexState,
            "outrider/model": editor_model.Request,
            "outrider/modelInfo": editor_model.Request,
            "outrider/save": user.Save,
        },
        ("Replies", "to the server"): {
            "outrider/model": editor_model.Reply,
            "outrider/modelInfo": editor_model.ModelInfo,
            "outrider/save": user.Saved,
        },
        ("ErrorData", "to the server"): {"outrider/model": editor_model.Failure},
    }


def schema() -> Schema:
    models: dict[str, Schema] = {}
    interfaces: dict[str, Schema] = {}
    for (table, direction), kinds in tables().items():
        properties = {name: describe(kind, direction, models) for name, kind in kinds.items()}
        interfaces[table] = {"title": table, "properties": properties, "required": [*kinds]}
    # `RunEvent.wire` leaves these out.
    models["RunEvent"]["properties"]["state"] = {
        "tsType": 'Omit<RunState, "children" | "commands" | "items">'
    }
    # `lsp/relay.py` adds an id to one request, and sends only the model's name in the other.
    requests = interfaces["FromServer"]["properties"]
    requests["outrider/model"] = {"allOf": [requests["outrider/model"], {"tsType": "{id: string}"}]}
    requests["outrider/modelInfo"] = {"tsType": 'Pick<ModelRequest, "model">'}
    return {
        "title": "Protocol",
        "properties": interfaces,
        "required": [*interfaces],
        "$defs": models,
    }


if __name__ == "__main__":
    print(json.dumps(schema()))
