"""Languages with an outline and uses by name. Each is described by the query file of its name."""

from outrider.index.languages.language import Language

_IN_A_C_STATEMENT = r"(?:[;{}):]|\belse|\*/|\n#\w+)\n+[ \t]+|(?:[=!.]|\w->|\breturn|\bif \() ?"
"""An indented statement starts with it, or it is an operand. A declared name follows a type."""


def _outlined(
    name: str, suffixes: str, grammar: str, family: str = "", platform: str = ""
) -> Language:
    """Languages of one family share their declarations, as C and C++ do headers."""
    return Language(
        name=name,
        suffixes=tuple(suffixes.split()),
        grammar=grammar,
        extractor=f"{__name__}.extractor:{name}",
        modules=f"{__name__}.families:{family or name}",
        overloads="outrider.index.resolve.overloads:AnyArguments",
        outlined=True,
        platform=platform,
        before_call=_IN_A_C_STATEMENT if "c" in (name, family) else "",
    )


LANGUAGES = (
    _outlined("c", ".c", "tree_sitter_c:language"),
    _outlined("cpp", ".h .cc .cpp .cxx .hh .hpp .hxx", "tree_sitter_cpp:language", family="c"),
    _outlined("kotlin", ".kt .kts", "tree_sitter_kotlin:language", platform="jvm"),
    _outlined("swift", ".swift", "tree_sitter_swift:language"),
    _outlined("scala", ".scala .sc", "tree_sitter_scala:language", platform="jvm"),
    _outlined("lua", ".lua", "tree_sitter_lua:language"),
    _outlined("bash", ".sh .bash", "tree_sitter_bash:language"),
)
