"""The base of all data that is sent to a client or stored."""

from __future__ import annotations

import os
from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

import msgspec

from outrider.base.fields import checked


class Data(msgspec.Struct):
    """Its fields are stored under their own names, and sent in camel case."""

    unsent: ClassVar[tuple[str, ...]] = ()
    """Fields that no client gets."""
    derived: ClassVar[tuple[str, ...]] = ()
    """Properties that clients get as if they were fields."""

    def wire(self, *, without: Container[str] = ()) -> dict[str, Any]:
        """As JSON, under the protocol's names."""
        names = wire_names(type(self)).items()
        return {key: _wire(getattr(self, name)) for name, key in names if name not in without}

    @classmethod
    def from_wire(cls, sent: object) -> Self:
        """Reads flat data from a client, and ignores unknown fields. Raises `Invalid`."""
        if isinstance(sent, dict):
            sent = {name: sent[key] for name, key in wire_names(cls).items() if key in sent}
        return checked(cls, sent, strict=False)

    def stored(self) -> str:
        return msgspec.json.encode(self, enc_hook=os.fspath).decode()

    @classmethod
    def from_stored(cls, text: str | bytes) -> Self:
        """Raises `msgspec.DecodeError` if the text is damaged."""
        return msgspec.json.decode(text, type=cls, dec_hook=lambda _, path: Path(path))


@cache
def wire_names(kind: type[Data]) -> dict[str, str]:
    """The protocol's name for each field and property that is sent."""
    names = [name for name in (*kind.__struct_fields__, *kind.derived) if name not in kind.unsent]
    return {name: name[0] + name.title().replace("_", "")[1:] for name in names}


def _wire(value: object) -> object:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Data):
        return value.wire()
    if isinstance(value, list):
        return list(map(_wire, value))
    if isinstance(value, dict):
        return {key: _wire(item) for key, item in value.items()}
    return msgspec.to_builtins(value)
