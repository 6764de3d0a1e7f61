"""Python."""

from pathlib import Path

from outrider.index.languages.language import AFTER_A_DOT, Language

LANGUAGES = (
    Language(
        name="python",
        suffixes=(".py", ".pyi", ".pyw"),
        grammar="tree_sitter_python:language",
        extractor=f"{__name__}.statements:Statements",
        modules=f"{__name__}.modules:PythonModules",
        lookup=f"{__name__}.rules:Attributes",
        overloads=f"{__name__}.rules:PythonOverloads",
        dispatch=f"{__name__}.rules:PythonDispatch",
        prelude=Path(__file__).with_name("prelude.txt"),
        before_call=AFTER_A_DOT,
        constructor="__init__",
        call_method="__call__",
        subscript_method="__getitem__",
    ),
)
