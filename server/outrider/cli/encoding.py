"""Output for a console or a pipe whose encoding lacks some characters."""

from __future__ import annotations

import codecs
import io
import sys

_ASCII = dict(zip("⋮│├└─•▌·○✓◐✗■", ":|+`-*|-o+~x#", strict=True))
_ASCII |= {"←": "<-", "→": "->", "…": "..."}


def never_fail() -> None:
    """From now on our own marks fall back to ASCII, and any other character to `?`."""
    codecs.register_error("outrider", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="outrider")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_ASCII.get(c, "?") for c in error.object[error.start : error.end]), error.end
