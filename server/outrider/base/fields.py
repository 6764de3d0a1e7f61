"""Checking the fields that a user or a client gave, and saying what is wrong with each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo

S = TypeVar("S", bound=msgspec.Struct)


class Invalid(ValueError):
    """Its message names each field that failed, and why. No value is in it: one may be a key."""


def checked(kind: type[S], given: object, *, strict: bool = True) -> S:
    """Makes a struct of a mapping. Unless `strict`, a text may spell a number or a boolean."""
    if not isinstance(given, Mapping):
        raise Invalid("Expected an object")
    values, problems, known = {}, [], fields(kind)
    for name, field in known.items():
        if name in given:
            try:
                values[name] = msgspec.convert(given[name], field.type, strict=strict)
            except (msgspec.ValidationError, ValueError) as error:
                problems.append(_problem(field, str(error)))
        elif field.required:
            problems.append(f"{name}: Field required")
    problems += (f"{name}: no such field" for name in given if name not in known)
    if problems:
        raise Invalid("; ".join(problems))
    return kind(**values)


@cache
def fields(kind: type[msgspec.Struct]) -> dict[str, FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(kind)}


def _problem(field: FieldInfo, message: str) -> str:
    reason, _, inside = message.replace("`", "").partition(" - at $")
    if reason.startswith("Invalid enum value"):
        reason = f"Expected one of {', '.join(map(repr, _choices(field.type)))}"
    elif "matching regex" in reason and (wanted := next(_descriptions(field.type), None)):
        reason = f"Expected {wanted}"
    reason = re.sub(r"array of length <= (\d+)", r"at most \1 items", reason)
    return f"{field.name}{inside}: {reason}"


def _choices(kind: object) -> Iterator[object]:
    """The values of each `Literal` within a type."""
    if get_origin(kind) is Literal:
        yield from get_args(kind)
    elif isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        yield from (choice for field in fields(kind).values() for choice in _choices(field.type))
    else:
        yield from (choice for part in get_args(kind) for choice in _choices(part))


def _descriptions(kind: object) -> Iterator[str]:
    """What each constraint within a type asks for, where it says so in words."""
    if isinstance(kind, msgspec.Meta) and kind.description:
        yield kind.description
    yield from (words for part in get_args(kind) for words in _descriptions(part))
