"""C and C++, which share their headers. A `.h` file is read as C++, whose grammar covers both."""

from pathlib import Path

from msgspec.structs import replace

from outrider.index.languages.language import Language

CONSTRUCTOR, SUBSCRIPT, ARROW, STAR = "$new", "operator[]", "operator->", "operator*"
"""Names for the members that syntax calls."""
GLOBAL, STANDARD = "::", "std"
"""An import of a namespace starts with the first, unless it is the second."""
ARGUMENT_LIST = "va_list"
POINTER, REFERENCE, MOVED, CONST = (1 << bit for bit in range(40, 44))
"""Flags that tell overloads apart. To the resolver, a pointer or an array is what it holds."""

_IN_A_STATEMENT = r"(?:[;{}):]|\belse|\*/|\n#\w+)\n+[ \t]+|(?:[=!.]|\w->|\breturn|\bif \() ?"
"""An indented statement starts with it, or it is an operand. A declared name follows a type."""
_C = Language(
    name="c",
    suffixes=(".c",),
    grammar="tree_sitter_c:language",
    extractor=f"{__name__}.expressions:C",
    modules=f"{__name__}.modules:Includes",
    lookup=f"{__name__}.rules:CLookup",
    overloads=f"{__name__}.rules:COverloads",
    dispatch=f"{__name__}.dispatch:Linked",
    before_call=_IN_A_STATEMENT,
    constructor=CONSTRUCTOR,
    call_method="operator()",
    subscript_method=SUBSCRIPT,
)
LANGUAGES = (
    _C,
    replace(
        _C,
        name="cpp",
        suffixes=(".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"),
        grammar="tree_sitter_cpp:language",
        extractor=f"{__name__}.cpp:Cpp",
        prelude=Path(__file__).with_name("prelude.txt"),
    ),
)
