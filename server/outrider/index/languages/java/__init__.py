"""Java."""

from pathlib import Path

from outrider.index.languages.language import AFTER_A_DOT, Language

CONSTRUCTOR, CALL, GET, ELEMENT = "$new", "$call", "$get", "$element"
"""Names for the members that syntax calls."""
OWN_PACKAGE = "."
"""Comes before a package's name when the importer is in it."""

LANGUAGES = (
    Language(
        name="java",
        suffixes=(".java",),
        grammar="tree_sitter_java:language",
        extractor=f"{__name__}.extractor:Java",
        modules=f"{__name__}.modules:Packages",
        lookup=f"{__name__}.rules:JavaLookup",
        overloads=f"{__name__}.rules:JavaOverloads",
        dispatch="outrider.index.queries.dispatch:Virtual",
        prelude=Path(__file__).with_name("prelude.txt"),
        before_call=AFTER_A_DOT,
        constructor=CONSTRUCTOR,
        call_method=CALL,
        subscript_method=GET,
        platform="jvm",
    ),
)
