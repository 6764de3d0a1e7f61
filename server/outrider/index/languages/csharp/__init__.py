"""C#."""

from pathlib import Path

from outrider.index.languages.language import Language

CONSTRUCTOR, CALL, GET, CONVERTED = "$new", "Invoke", "$get", "$converted"
"""Names for the members that syntax calls."""
GLOBAL_USINGS = "$global"
"""The module that passes on what the `global using`s of the importer's project bring."""
COMPONENT = "__Component"
"""The class of a Razor file, until its path gives it a name."""
ARITY_SHIFT = 40
"""The space of a type's name holds its number of type arguments from this bit up."""

LANGUAGES = (
    Language(
        name="csharp",
        suffixes=(".cs",),
        grammar="tree_sitter_c_sharp:language",
        extractor=f"{__name__}.extractor:CSharp",
        modules=f"{__name__}.components:Components",
        lookup=f"{__name__}.rules:CSharpLookup",
        overloads=f"{__name__}.rules:CSharpOverloads",
        dispatch="outrider.index.queries.dispatch:Virtual",
        prelude=Path(__file__).with_name("prelude.txt"),
        constructor=CONSTRUCTOR,
        call_method=CALL,
        subscript_method=GET,
    ),
)
