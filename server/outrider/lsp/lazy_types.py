"""Importing lsprotocol without building the classes that are never used.

attrs writes and compiles the methods of each of its 550 classes, which takes half of the server's
start-up, and a session uses few of them. Here each class is finished, in place, at its first use.
"""

from __future__ import annotations

import threading
from functools import cache, partial
from typing import Any, Union, get_args, get_origin, get_type_hints

import attrs
import cattrs

_define, _field = attrs.define, attrs.field
_finishing = threading.RLock()


def load() -> None:
    """Import lsprotocol. Call it before anything else does, while no other thread uses attrs."""
    attrs.define, attrs.field = _define_later, partial(partial, _field)  # type: ignore[assignment]
    try:
        from lsprotocol import types
    finally:
        attrs.define, attrs.field = _define, _field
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
    if cls is None:
        return partial(_define_now, **options)
    if options or cls.__bases__ != (object,) or cls.__module__ != "lsprotocol.types":
        return _define_now(cls, **options)
    for name in ("__init__", "__attrs_attrs__"):  # to make an instance, and to read the fields
        setattr(cls, name, _FirstUse(name))
    return cls


def _define_now(cls: type, **options: Any) -> Any:
    """Makes the fields that `load` put off, and then the class."""
    for name, field in list(vars(cls).items()):
        if isinstance(field, partial):
            setattr(cls, name, field())
    return _define(cls, **options)


class _FirstUse:
    """Stands in for an attribute that attrs will add to a class."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, cls: Any) -> Any:
        with _finishing:
            if isinstance(vars(cls)["__attrs_attrs__"], _FirstUse):
                cls.__annotations__ = get_type_hints(cls)
                # With slots, attrs would make another class.
                _define_now(cls, slots=False, init=True, eq=False, repr=False)
                for name, method in _SHARED.items():
                    setattr(cls, name, vars(cls).get(name, method))
        return getattr(cls if instance is None else instance, self._name)


def _values(instance: Any) -> dict[str, object]:
    return attrs.asdict(instance, recurse=False)


def _equal(instance: object, other: object) -> Any:
    return _values(instance) == _values(other) if type(other) is type(instance) else NotImplemented


def _described(instance: object) -> str:
    values = (f"{name}={value!r}" for name, value in _values(instance).items())
    return f"{type(instance).__name__}({', '.join(values)})"


_SHARED = {"__eq__": _equal, "__hash__": None, "__repr__": _described}
"""These are seldom called, so they are not compiled for each class."""
