"""Ruby."""

from pathlib import Path

from outrider.index import facts
from outrider.index.languages.language import Language

NEW, INITIALIZE, CLASS_METHODS = "new", "initialize", "ClassMethods"
MAIN = "main"
"""The type of `self` outside any class."""
BARE = facts.METHODS | facts.MACROS
"""The space of a call with no receiver, which is filed as a member of `self`."""
IN_BLOCK = BARE | facts.VALUES
"""That of such a call in a block, which its taker may run with another `self`."""

LANGUAGES = (
    Language(
        name="ruby",
        suffixes=(".rb", ".rake", ".ru", ".gemspec", ".jbuilder", ".builder", ".thor", ".rbw"),
        grammar="tree_sitter_ruby:language",
        extractor=f"{__name__}.macros:Ruby",
        modules=f"{__name__}.modules:LoadPath",
        lookup=f"{__name__}.rules:RubyLookup",
        overloads=f"{__name__}.rules:RubyOverloads",
        dispatch=f"{__name__}.rules:RubyDispatch",
        prelude=Path(__file__).with_name("prelude.txt"),
        constructor=INITIALIZE,
    ),
)
