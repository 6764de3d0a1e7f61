import subprocess
import sys

import pytest

DESCRIBE = """
import attrs, inspect
from lsprotocol import types
from lsprotocol.converters import get_converter

get_converter()
for name, cls in types.ALL_TYPES_MAP.items():
    if isinstance(cls, type) and attrs.has(cls):
        fields = [(at.name, at.type, at.default, bool(at.validator)) for at in attrs.fields(cls)]
        print(name, fields, list(inspect.signature(cls).parameters), cls.__hash__)
at = types.Position(1, character=2)
print(types.Range(at, at), at == types.Position(1, 2), at <= types.Position(2, 0))
print(types.Command("a", "b") == types.Command("a", "b"), types.Command("a", "b"))
"""
LOAD = "from outrider.lsp import lazy_types; lazy_types.load()\n"


def printed(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True)


def test_few_classes_are_finished_by_the_start():
    count = (
        "print(sum('__repr__' in vars(at) for at in vars(types).values() if isinstance(at, type)))"
    )
    assert int(printed(f"{LOAD}from lsprotocol import types; {count}")) < 50


@pytest.mark.slow
def test_every_class_ends_up_as_lsprotocol_would_make_it():
    described = printed(LOAD + DESCRIBE)
    assert described == printed(DESCRIBE)
    assert described.count("\n") > 500
