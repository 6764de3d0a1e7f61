"""Reads the Ruby in an ERB template."""

from __future__ import annotations

import re

from outrider.index.languages.embedded.projection import Projection

_TAG = re.compile(r"<%(?:%|([#-]|={0,2})(.*?)(?:-?%>|\Z))", re.DOTALL)


def project(text: str) -> Projection:
    projection = Projection(text, "ruby", outside="template")
    for tag in _TAG.finditer(text):
        if tag[1] == "#":
            projection.mark(*tag.span(), "comment")
        elif tag[2]:
            projection.copy(*tag.span(2))
            projection.glue("\n")
    return projection
