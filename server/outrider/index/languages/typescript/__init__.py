"""TypeScript and JavaScript, with JSX, ES modules and CommonJS. One extractor reads them all."""

from pathlib import Path

from outrider.index.languages.language import AFTER_A_DOT, Language

CALL, GET = "$$call", "$$get"
ELEMENT, AWAITED = "$$element", "$$awaited"
"""Names for the members that syntax calls, which only the prelude spells out."""

_TYPESCRIPT = Language(
    name="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    grammar="tree_sitter_typescript:language_typescript",
    extractor=f"{__name__}.exports:Exports",
    modules=f"{__name__}.modules:NodeModules",
    lookup=f"{__name__}.rules:ClassFields",
    overloads="outrider.index.resolve.overloads:AnyArguments",
    prelude=Path(__file__).with_name("prelude.txt"),
    before_call=AFTER_A_DOT,
    constructor="constructor",
    call_method=CALL,
    subscript_method=GET,
)
LANGUAGES = (
    _TYPESCRIPT,
    _TYPESCRIPT.dialect("tsx", (".tsx",), "tree_sitter_typescript:language_tsx"),
    _TYPESCRIPT.dialect(
        "javascript", (".js", ".jsx", ".mjs", ".cjs"), "tree_sitter_javascript:language"
    ),
)
