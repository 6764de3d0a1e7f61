"""Go: packages over files, modules and workspaces, embedding and structural interfaces."""

from pathlib import Path

from outrider.index.languages.language import AFTER_A_DOT, Language

CALL, KEY, ELEMENT = "__call", "__key", "__element"
"""Names for the members that syntax calls."""

LANGUAGES = (
    Language(
        name="go",
        suffixes=(".go",),
        grammar="tree_sitter_go:language",
        extractor=f"{__name__}.declarations:Declarations",
        modules=f"{__name__}.modules:GoModules",
        lookup=f"{__name__}.rules:Embedding",
        dispatch=f"{__name__}.rules:Interfaces",
        prelude=Path(__file__).with_name("prelude.txt"),
        before_call=AFTER_A_DOT,
        call_method=CALL,
        subscript_method=ELEMENT,
    ),
)
