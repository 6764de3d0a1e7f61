"""From the client's URIs to files."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line


def file_of(uri: str) -> Path | None:
    """Takes a drive as `C:` or `c%3A`, and a network share as the URI's host."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    # pygls's `to_fs_path` would change the drive's case, and take localhost for a share.
    share = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
    name = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(share + parts.path))
    is_file = parts.scheme == "file" and "\0" not in name and Path(name).is_absolute()
    return Path(name) if is_file else None


def required_file(uri: str) -> Path:
    if (file := file_of(uri)) is None:
        raise OutriderError(f"{one_line(uri)} is not a file: URI. Save the document as a file.")
    return file
