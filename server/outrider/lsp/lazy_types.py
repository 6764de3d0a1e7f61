"""Importing lsprotocol without building the classes that are never used.

attrs writes and compiles the methods of each of its 550 classes, which takes half of the server's
start-up, and a session uses few of them. Here each class is finished, in place, at its first use.
"""

from __future__ import annotations

import threading
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

import attrs
import cattrs

_define = attrs.define
_finishing = threading.RLock()


def load() -> None:
    """Import lsprotocol. Call it before anything else does, while no other thread uses attrs."""
    attrs.define = _define_later  # type: ignore[assignment]
    try:
        from lsprotocol import types
    finally:
        attrs.define = _define
    # The first converter resolves the annotations of every class in this map, which is a use.
    classes = types.ALL_TYPES_MAP.copy()
    types.ALL_TYPES_MAP.clear()
    try:
        converter()
    finally:
        types.ALL_TYPES_MAP.update(classes)


@cache
def converter() -> cattrs.Converter:
    """lsprotocol's converter. Without detailed errors, which nobody sees, it writes less code."""
    from lsprotocol.converters import get_converter

    made = get_converter(cattrs.Converter(detailed_validation=False))
    # By default, code is written for the class of every optional field, though few have a value.
    made.register_unstructure_hook_func(_is_optional, made.unstructure)
    return made


def _is_optional(kind: object) -> bool:
    return get_origin(kind) is Union and type(None) in get_args(kind)


def _define_later(cls: Any = None, **options: Any) -> Any:
    is_plain = cls and not options and cls.__bases__ == (object,)
    if not (is_plain and cls.__module__ == "lsprotocol.types"):
        return _define(cls, **options)
    for name in ("__init__", "__attrs_attrs__"):  # to make an instance, and to read the fields
        setattr(cls, name, _FirstUse(name))
    return cls


class _FirstUse:
    """Stands in for an attribute that attrs will add to a class."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, cls: Any) -> Any:
        with _finishing:
            if isinstance(vars(cls)["__attrs_attrs__"], _FirstUse):
                cls.__annotations__ = get_type_hints(cls)
                _define(cls, slots=False, init=True)  # with slots, attrs would make another class
        return getattr(cls if instance is None else instance, self._name)
