"""PHP."""

from pathlib import Path

from outrider.index import facts
from outrider.index.languages.language import Language

VARIABLES, CONSTANTS = facts.FIELDS, facts.VALUES
"""Their flags of `facts.SPACES`. A variable or a property is named without its `$`."""
ARRAY = "_Array"
"""The prelude's class for arrays."""
FILE = "./"
"""Starts the module name of an included file. Any other is a namespace's."""

LANGUAGES = (
    Language(
        name="php",
        suffixes=(".php", ".phtml"),
        grammar="tree_sitter_php:language_php",
        extractor=f"{__name__}.extractor:Php",
        modules=f"{__name__}.rules:PhpModules",
        lookup=f"{__name__}.rules:PhpLookup",
        overloads="outrider.index.resolve.overloads:AnyArguments",
        dispatch=f"{__name__}.rules:PhpDispatch",
        prelude=Path(__file__).with_name("prelude.txt"),
        before_call="->|::",
        constructor="__construct",
        call_method="__invoke",
        subscript_method="offsetGet",
    ),
)
