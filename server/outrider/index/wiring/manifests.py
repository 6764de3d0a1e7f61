"""Tells the lines of Kubernetes' Secrets, which a setting never leads to."""

from __future__ import annotations

import re
from itertools import takewhile

from outrider.workspace.text import Text

_SECRET = re.compile(r"""kind: *["']?Secret\b""")


def is_in_a_secret(text: Text, line: int) -> bool:
    """Whether a line is in a YAML document of `kind: Secret`, whatever its file is called."""
    if not text.path.endswith((".yaml", ".yml")) or "Secret" not in text.content:
        return False
    sides = text.lines[:line][::-1], text.lines[line:]
    document = (at for side in sides for at in takewhile(lambda at: at[:3] != "---", side))
    return any(map(_SECRET.match, document))
