"""Languages with an outline and uses by name. Each is described by the query file of its name."""

from outrider.index.languages.language import Language


def _outlined(name: str, suffixes: str, grammar: str, platform: str = "") -> Language:
    return Language(
        name=name,
        suffixes=tuple(suffixes.split()),
        grammar=grammar,
        extractor=f"{__name__}.extractor:{name}",
        modules=f"{__name__}.families:{name}",
        overloads="outrider.index.resolve.overloads:AnyArguments",
        outlined=True,
        platform=platform,
    )


LANGUAGES = (
    _outlined("swift", ".swift", "tree_sitter_swift:language"),
    _outlined("scala", ".scala .sc", "tree_sitter_scala:language", platform="jvm"),
    _outlined("lua", ".lua", "tree_sitter_lua:language"),
    _outlined("bash", ".sh .bash", "tree_sitter_bash:language"),
)
