"""Print the JSON Schema of what passes between the server and the extension.

`protocol.mts` turns it into TypeScript. Run both with `npm run protocol`.
"""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

from outrider.base.data import Data

# Set before any model is defined. Reading docstrings would slow the server's start, so it is here.
Data.model_config.update(
    {"use_attribute_docstrings": True, "json_schema_serialization_defaults_required": True}
)

PREFIXES = {"outrider.base.editor_model": "Model", "outrider.lsp.arguments": "Given"}
"""TypeScript has one namespace for all the models, and these modules' names would clash in it."""


class Schemas(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        """A field with a title would become a type of its own."""
        return False

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        """Spelled as in the older draft of JSON Schema that the generator reads."""
        found = super().tuple_schema(schema)
        if "prefixItems" in found:
            found["items"] = found.pop("prefixItems")
        return found

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        model = schema["cls"]
        prefix = PREFIXES.get(model.__module__, "")
        title = prefix + model.__name__.removeprefix(prefix)
        return {**super().model_schema(schema), "title": title}


def tables() -> dict[tuple[str, JsonSchemaMode], dict[str, Any]]:
    """The types in each of the generated interfaces, by the name of a command or a method."""
    from outrider.base import citation, editor_model, runs, user
    from outrider.index.model import IndexState
    from outrider.lsp.commands import COMMANDS
    from outrider.service import results, store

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
        ("Arguments", "validation"): {name: COMMANDS[f"outrider.{name}"][0] for name in commands},
        ("Results", "serialization"): commands,
        ("FromServer", "serialization"): {
            "outrider/event": runs.Event,
            "outrider/index": IndexState,
            "outrider/model": editor_model.Request,
            "outrider/modelInfo": editor_model.Request,
            "outrider/save": user.Save,
        },
        ("Replies", "validation"): {
            "outrider/model": editor_model.Reply,
            "outrider/modelInfo": editor_model.ModelInfo,
            "outrider/save": user.Saved,
        },
        ("ErrorData", "validation"): {"outrider/model": editor_model.Failure},
    }


def schema() -> JsonSchemaValue:
    adapters = [
        ((table, name), mode, TypeAdapter[Any](kind))
        for (table, mode), kinds in tables().items()
        for name, kind in kinds.items()
    ]
    found, shared = TypeAdapter.json_schemas(adapters, schema_generator=Schemas)
    interfaces: dict[str, JsonSchemaValue] = {}
    for ((table, name), _), kind in found.items():
        interface = interfaces.setdefault(table, {"title": table, "properties": {}, "required": []})
        interface["properties"][name] = kind
        interface["required"].append(name)
    # These fields are left out by the two models' `wire`.
    models = shared["$defs"]
    for private in ("request", "undo"):
        del models["RunState"]["properties"][private]
    models["RunEvent"]["properties"]["state"] = {
        "tsType": 'Omit<RunState, "children" | "commands" | "items">'
    }
    # `lsp/relay.py` adds an id to one request, and sends only the model's name in the other.
    requests = interfaces["FromServer"]["properties"]
    requests["outrider/model"] = {"allOf": [requests["outrider/model"], {"tsType": "{id: string}"}]}
    requests["outrider/modelInfo"] = {"tsType": 'Pick<ModelRequest, "model">'}
    return {"title": "Protocol", "properties": interfaces, "required": [*interfaces], **shared}


if __name__ == "__main__":
    print(json.dumps(schema()))
