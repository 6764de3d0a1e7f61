"""C#'s preprocessor. The grammar reads one branch of an `#if`, but a use in any of them counts."""

from __future__ import annotations

import re
from itertools import pairwise

_DIRECTIVE = re.compile(
    rb"(?m)^[ \t]*+#[ \t]*+(if|elif|else|endif|region|endregion|pragma|nullable)\b[^\r\n]*"
)
_REMARK = re.compile(rb"//.*|^[ \t]*#.*", re.MULTILINE)
_BLANKS = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))


def with_every_branch(source: bytes) -> bytes:
    """Blanks out directives. If an `#if`'s branches cannot follow each other, the first stays."""
    if b"#" not in source:
        return source
    blanked: list[tuple[int, int]] = []
    open_groups: list[list[re.Match[bytes]]] = []
    for directive in _DIRECTIVE.finditer(source.replace(b"\xef\xbb\xbf", b"   ", 1)):
        blanked.append(directive.span())
        if directive[1] == b"if":
            open_groups.append([directive])
        elif open_groups and directive[1] in (b"elif", b"else"):
            open_groups[-1].append(directive)
        elif open_groups and directive[1] == b"endif":
            group = [*open_groups.pop(), directive]
            if not all(_is_whole(source[a.end() : b.start()]) for a, b in pairwise(group)):
                blanked.append((group[1].start(), directive.end()))
    text = bytearray(source)
    for start, end in blanked:
        text[start:end] = text[start:end].translate(_BLANKS)
    return bytes(text)


def _is_whole(branch: bytes) -> bool:
    """Whether it holds only whole statements, members or attributes."""
    code = _REMARK.sub(b"", branch).strip()
    is_whole = code[-1:] in b";}]" and not code.startswith((b";", b"=>"))  # or a member's body
    return is_whole and code.count(b"{") == code.count(b"}")
