"""C#'s `#if`. The grammar reads only the first branch, but a use in any of them counts."""

from __future__ import annotations

import re
from itertools import pairwise

_CONDITIONAL = re.compile(rb"^[ \t]*+#[ \t]*+(if|elif|else|endif)\b[^\r\n]*", re.MULTILINE)
_REMARK = re.compile(rb"//.*|^[ \t]*#.*", re.MULTILINE)


def with_every_branch(source: bytes) -> bytes:
    """Blanks out the directives of each `#if` whose branches can stand one after another."""
    if b"#el" not in source:
        return source
    text = bytearray(source)
    open_groups: list[list[re.Match[bytes]]] = []
    for directive in _CONDITIONAL.finditer(source):
        if directive[1] == b"if":
            open_groups.append([])
        if not open_groups:
            continue
        open_groups[-1].append(directive)
        if directive[1] == b"endif":
            group = open_groups.pop()
            if all(_is_whole(source[one.end() : other.start()]) for one, other in pairwise(group)):
                for one in group:
                    text[one.start() : one.end()] = b" " * len(one[0])
    return bytes(text)


def _is_whole(branch: bytes) -> bool:
    """Whether it holds only whole statements, members or attributes."""
    code = _REMARK.sub(b"", branch).strip()
    return code[-1:] in b";}]" and code.count(b"{") == code.count(b"}")
