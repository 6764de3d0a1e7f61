"""Kotlin, which shares its packages with Java."""

from pathlib import Path

from outrider.index.languages import java
from outrider.index.languages.language import Language

CONSTRUCTOR, INVOKE, GET, COMPANION = "constructor", "invoke", "get", "Companion"
RECEIVER = "$receiver"
"""The prelude's method from the type of a function to what `this` is inside it."""

LANGUAGES = (
    Language(
        name="kotlin",
        suffixes=(".kt", ".kts"),
        grammar="tree_sitter_kotlin:language",
        extractor=f"{__name__}.extractor:Kotlin",
        modules=f"{java.__name__}.modules:Packages",
        lookup=f"{__name__}.rules:KotlinLookup",
        overloads=f"{__name__}.overloads:KotlinOverloads",
        dispatch=f"{__name__}.dispatch:KotlinDispatch",
        prelude=Path(__file__).with_name("prelude.txt"),
        constructor=CONSTRUCTOR,
        call_method=INVOKE,
        subscript_method=GET,
        platform="jvm",
    ),
)
