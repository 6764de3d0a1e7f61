"""Reads directives, and blanks out what the grammars trip on. Nothing is expanded or moved."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

_DIRECTIVE = re.compile(
    rb"""(?sx) \n[ \t]*+\#[ \t]*+(\w*+)[ \t]*+
    ((?:[^\n\\/"]++ | \\\r?. | "(?:[^"\\\n]|\\.)*+" | /\*.*?(?:\*/|\Z) | //[^\n]*+ | [/"])*+)"""
)
_OPEN_COMMENT = re.compile(rb'(?:[^"/\n]|/(?![/*]))*+/\*')
_LITERAL = re.compile(rb"""(?s)/\*.*?(?:\*/|\Z)|//[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'""")
_SPACES = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))

_QUALIFIERS = b"""static extern inline const volatile register typedef virtual explicit constexpr
    consteval constinit mutable friend thread_local typename restrict _Atomic _Noreturn"""
_BASIC = b"void char short int long float double signed unsigned bool auto"
_TAGS = (b"struct", b"union", b"enum", b"class")
_IS_QUALIFIER, _IS_BASIC = frozenset(_QUALIFIERS.split()), frozenset(_BASIC.split())
_GROUP = rb"\((?:[^(){};]++|\((?:[^(){};]++|\([^(){};]*+\))*+\))*+\)"
_KNOWN = b"|".join(_QUALIFIERS.split())
_HEAD = re.compile(
    rb"""(?x) \n[ \t]*+ (?:(?:%b)[ ]++)*+
    (?: (?:(?:unsigned|long|struct|enum)[ ](?=\w++[ *]++\w))*+
        (?!(?:return|else|case|goto|do|new|delete|throw|using|namespace|template|co_\w+)\b)
        \w++(?:[ \t]++|\r?\n) [*&]*+ \w++[ \t*&\r\n]++ (?:\w++[ \t*&\r\n]++){0,5}
      | (?:struct[ ])?\w++[ ]\*\w++[ \t]++ )
    (?: (\w++)(?:[ ]?(%b))?(?=\s*+[(;=\[,{:]) | \((\w++)\)[ ]*+\( )"""
    % (_KNOWN, _GROUP)
)
"""The start of a declaration that has more words than a type and a name."""
_WORD = re.compile(rb"\w+")
_LIKE_A_MACRO = re.compile(rb"[A-Z_][A-Z0-9_]+|__[a-z_]+(?<!_t)").fullmatch
_PARAMETERS = re.compile(rb"\w[\s*&]+\w|\((?:void)?\)").search
_ATTRIBUTES = rb"(?:\s++(?:__\w++|_?[A-Z][A-Z0-9_]{3,}+\b)(?:[ ]?%b)?)++" % _GROUP
_AFTER_PARAMETERS = re.compile(rb"\)(?: const)?(%b)(?=\s*+(?:[;{]|= 0|override))" % _ATTRIBUTES)
_SIGNATURE = re.compile(
    rb"\s*+(?!(?:else|return|do|case)\b)[\w:<>,~ \t\r\n*&]+[\s*&:][\w~]++\s*+%b\Z" % _GROUP
)
_PREFIXED = rb"[A-Z][A-Z0-9]*+_[A-Z0-9_]++"
_MISLEADING = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        # `char __user *text`, `} __packed;`
        rb"( __(?<=[\w*] __)(?<!struct __)(?<!const __)(?<!return __)[a-z]++) \*\w",
        rb"\}( __[a-z_]++(?:%b)?)(?=;| __| \w)(?<!_t)" % _GROUP,
        # `container_of(p, struct cart, link)`
        rb", (struct) \w++,",
        # `LIB_TRY {`, `Cart(Cart &&) LIB_NOEXCEPT;`
        rb"\{\s*+(%b)\s*+\{" % _PREFIXED,
        rb"[;}][ \t\r]*+\n\s++(%b)\s*+\{" % _PREFIXED,
        rb"\)(?: const)? ++([A-Z_]+_NO_?(?:EXCEPT|THROW))\b(?!\()",
        # `LIB_API std::string name()`, `LIB_INLINE Cart::Cart()`
        rb"\n[ \t]*+(?:\[\[\w+\]\] )?(%b) ++(?:const )?"
        rb"(?:\w++(?:(?:::\w++)++(?:<[^;(){}\n]*>)?|<[^;(){}\n]*>)[\s*&]++\w"
        rb"|(?:\w++::)*?(\w++)::~?\2\()" % _PREFIXED,
        # `class EXPORT Cart {`, `namespace std VISIBLE {`, `BEGIN_NAMESPACE`
        rb"class +([A-Z_][A-Z0-9_]+(?:%b)?) +(?!final\b)\w+(?: +final)?\s*(?:\{|:[^:])" % _GROUP,
        rb"struct +([A-Z_][A-Z0-9_]+(?:%b)?) +(?!final\b)\w+(?: +final)?\s*(?:\{|:[^:])" % _GROUP,
        rb"namespace +\w+ +([A-Z_][A-Z0-9_]+(?:%b)?)" % _GROUP,
        rb"\n[ \t]*+(?=[A-Z_]{5})(Q_OBJECT|\w*(?:(?:BEGIN|END)_(?:NAMESPACE|DECLS)"
        rb"|NAMESPACE_(?:BEGIN|END))\w*)[ \t\r]*$",
    )
)
_INVOCATION = re.compile(
    rb"\n(?<![,(=\\|&+<?]\n)(?<![,(=\\|&+<?]\r\n)([ \t]*+)([A-Z][A-Z0-9_]{3,}+)%b"
    rb"(?=[ \t\r]*+\n(?:[ \t\r]*+\n)*+(?!\1[ \t])[ \t]*+[\w#}/~])" % _GROUP
)
_HEADER_BYTES = 600


@lru_cache(maxsize=1)
def directives(source: bytes) -> list[re.Match[bytes]]:
    """Each has its keyword and the rest as groups. Their offsets are one more than the source's."""
    text, found, clear = b"\n" + source.replace(b"\xef\xbb\xbf", b"   ", 1), [], 0
    for directive in _DIRECTIVE.finditer(text):
        start = directive.start()
        opened = text.rfind(b"/*", clear, start)
        if opened > text.rfind(b"*/", clear, start) and opened >= 0:
            before = _OPEN_COMMENT.match(text, text.rfind(b"\n", 0, opened) + 1)
            if before and before.end() == opened + 2:
                clear = opened
                continue
        found.append(directive)
        clear = directive.end()
    return found


@lru_cache(maxsize=1)
def invocations(source: bytes) -> list[re.Match[bytes]]:
    """The macros that are called on a line of their own, with no `;`. Group 2 is the name."""
    return list(_INVOCATION.finditer(source))


def without_literals(code: bytes) -> bytes:
    """The code with its comments and strings blanked out."""
    return _LITERAL.sub(lambda found: found[0].translate(_SPACES), code)


def plain(source: bytes) -> bytes:
    """The source without directives, and without the macros that stand for attributes."""
    text = bytearray(b"\n" + source)

    def blank(start: int, end: int) -> None:
        text[start:end] = text[start:end].translate(_SPACES)

    for directive in directives(source):
        blank(*directive.span())
    for span in list(_unreadable_branches(source, text)):
        blank(*span)
    for invocation in invocations(source):
        blank(invocation.start() + 1, invocation.end() + 1)
    for pattern in _MISLEADING:
        for span in [found.span(1) for found in pattern.finditer(text)]:
            blank(*span)
    for span in [*_after_parameters(bytes(text)), *_among_specifiers(bytes(text))]:
        blank(*span)
    return bytes(text[1:])


def _unreadable_branches(source: bytes, text: bytearray) -> Iterator[tuple[int, int]]:
    """`#if 0`, and each `#else` that would open or close a bracket a second time."""
    branches: list[tuple[int, bool, bool]] = []
    for directive in directives(source):
        keyword, is_first = directive[1], True
        if keyword.startswith((b"el", b"endif")) and branches:
            start, was_first, is_dead = branches.pop()
            if is_dead or not (was_first or _is_whole(bytes(text[start : directive.start()]))):
                yield start, directive.start()
            is_first = was_first and is_dead
        if keyword.startswith((b"if", b"el")):
            branches.append((directive.end(), is_first, directive[2].split()[:1] == [b"0"]))


def _is_whole(code: bytes) -> bool:
    """Whether it closes its brackets, and is not just another head for the body that follows."""
    code = _LITERAL.sub(b"", code).rstrip()
    is_head = code.endswith(b")") and b";" not in code
    return all(code.count(a) == code.count(b) for a, b in (b"{}", b"()")) and not is_head


def _after_parameters(text: bytes) -> Iterator[tuple[int, int]]:
    """The macros in `void lock() REQUIRES(mutex);`, but not in `if (ok) FAIL(x);`."""
    for found in _AFTER_PARAMETERS.finditer(text):
        before = _LITERAL.sub(b"", text[max(found.start() - _HEADER_BYTES, 0) : found.start() + 1])
        if _SIGNATURE.match(before, max(map(before.rfind, (b";", b"{", b"}", b"*/"))) + 1):
            yield found.span(1)


def _among_specifiers(text: bytes) -> Iterator[tuple[int, int]]:
    """The macros in `API int __init start(void)` and `int count GUARDED_BY(mutex);`."""
    for head in _HEAD.finditer(text):
        last = 1 if head[1] else 3
        words = _WORD.finditer(text, head.start(), head.start(last))
        found = [word for word in words if word[0] not in _IS_QUALIFIER]
        spelled = [word[0] for word in found]
        if not found or b"operator" in (*spelled, head[1]) or head[1] == b"final":
            continue
        tag = next((n for n, word in enumerate(spelled) if word in _TAGS), None)
        types = [n for n, word in enumerate(spelled) if word in _IS_BASIC]
        if tag is not None:
            if text[head.end() : head.end() + 2].lstrip()[:1] in b"{:" and not head[2]:
                yield from (word.span() for word in found[tag + 1 :] if word[0] not in _TAGS)
                continue
            types = [tag, tag + 1]
        usual = [n for n, word in enumerate(spelled) if not _LIKE_A_MACRO(word)]
        is_trailing = bool(head[1] and _LIKE_A_MACRO(head[1]) and not _PARAMETERS(head[2] or b""))
        if is_trailing and len(found) - 1 in usual and len(found) - 1 not in (types or [0]):
            yield head.start(1), head.end()
            found, usual = found[:-1], usual[:-1]
        types = types or usual[-1:] or [len(found) - 1]
        yield from (word.span() for n, word in enumerate(found) if n not in types)
