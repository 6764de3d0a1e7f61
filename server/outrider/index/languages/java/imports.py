"""Java's package and imports."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import SPACES, TYPES, Expr, Imported, Member
from outrider.index.languages import base
from outrider.index.languages.builder import parts
from outrider.index.languages.java import OWN_PACKAGE


class Imports(base.Extractor):
    def begin(self) -> None:
        self._imports = self.outermost_scope()
        self.scopes[self._imports].stars = (Imported(OWN_PACKAGE),)

    def on_package_declaration(self, node: Node) -> None:
        """The file's package outranks star imports, so it stays the last star."""
        self.scopes[self._imports].stars = (Imported(OWN_PACKAGE + self.text_at(node, "-1")),)

    def on_import_declaration(self, node: Node) -> None:
        children = parts(node)
        places = _dotted(children[0]) if children else []
        if not places:
            return
        names, is_star = [self.text(place) for place in places], children[-1].type == "asterisk"
        is_static = bool(base.find(node, ".static"))
        latest = max(0, len(names) - 1 + is_star - is_static)
        first = next((n for n, name in enumerate(names) if name[:1].isupper()), latest)
        value: Expr = Imported(".".join(names[:first]))
        for position in range(first, len(names)):
            name, is_last = names[position], position == len(names) - 1 and not is_star
            space = SPACES if is_last and is_static else TYPES
            self.refer(name, places[position], Member(value, name, space), "imported")
            value = Member(value, name, 0 if is_last else TYPES)
        scope = self.scopes[self._imports]
        if is_star:
            scope.stars = (value, *scope.stars)
        else:
            self.alias(names[-1], places[-1], value, self._imports, SPACES if is_static else TYPES)


def _dotted(node: Node) -> list[Node]:
    if node.type == "scoped_identifier":
        return [place for part in parts(node) for place in _dotted(part)]
    return [node]
