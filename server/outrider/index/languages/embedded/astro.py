"""Reads an Astro component: front matter, then markup whose expressions may hold more markup."""

from __future__ import annotations

import re

from outrider.index.languages.embedded.markup import Markup, Range, Tag

_FRONT_MATTER = re.compile(r"(?:\s|<!--.*?-->)*+---(.*?)(?:^[ \t]*---|\Z)", re.DOTALL | re.M)


class Astro(Markup):
    grammar = "typescript"
    nests_markup = True

    def preamble(self) -> int:
        if not (found := _FRONT_MATTER.match(self.text)):
            return 0
        self.scripts.append(Range(*found.span(1)))
        return found.end()

    def is_script(self, tag: Tag, around: list[str]) -> bool:
        return False

    def is_raw(self, tag: Tag, around: list[str]) -> bool:
        return super().is_raw(tag, around) or any(one.name == "is:raw" for one in tag.attributes)

    def element(self, tag: Tag) -> str:
        for attribute in tag.attributes:
            if attribute.value and self.text.startswith("=`", attribute.value.start - 1):
                self.write(attribute.value, ";\n")
        return super().element(tag)
