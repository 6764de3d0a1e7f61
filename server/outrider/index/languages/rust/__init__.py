"""Rust, with Cargo workspaces."""

from pathlib import Path

from outrider.index.languages.language import AFTER_A_DOT, Language

CONSTRUCTOR = "$new"
"""The member that stands for calling a tuple struct."""
CHILD, BY_PATH = "./", "="
"""What comes before the name of a `mod`, or before the file that its `path` attribute gives."""

LANGUAGES = (
    Language(
        name="rust",
        suffixes=(".rs",),
        grammar="tree_sitter_rust:language",
        extractor=f"{__name__}.macros:Macros",
        modules=f"{__name__}.modules:Crates",
        lookup=f"{__name__}.rules:Traits",
        overloads="outrider.index.resolve.overloads:ByType",
        dispatch="outrider.index.queries.dispatch:Virtual",
        prelude=Path(__file__).with_name("prelude.txt"),
        before_call=AFTER_A_DOT,
        constructor=CONSTRUCTOR,
    ),
)
