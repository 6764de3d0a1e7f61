"""The step that shows how a project is configured."""

from __future__ import annotations

import re
from posixpath import basename

from outrider.answers.answer import names
from outrider.answers.tour.parts import SCREENFUL, Part, Parts, at_work
from outrider.base.printable import counted
from outrider.index.search.roles import is_source
from outrider.index.wiring.model import Wire

_NAMES, _FEW, _SHARE, _SAMPLE = 5, 3, 0.2, 8
_SAMPLE_FILE = r"(?i)(?:env|conf\w*|settings)\b.*\b(?:example|sample|template|dist)\b|example\.env"
_MAIN_FILE = r"(?i)(?:app|application|appsettings|config|configuration|settings|options|base)\.\w+"


def configuration(parts: Parts) -> list[Part]:
    """The main file of settings in the source, or the sample that a new setup copies.

    With neither, the file that holds most settings. One of third-party keys often has more
    than the main one, so the number alone is a poor guide.
    """
    settings = [wire for wire in parts.wires("setting") if at_work(wire)]
    files: dict[str, dict[str, tuple[int, Wire]]] = {}
    for wire in settings:
        for end in (at for at in at_work(wire) if not at.via):
            files.setdefault(end.path, {}).setdefault(wire.name, (end.line, wire))

    def rank(path: str) -> int:
        count, name = len(files[path]), basename(path)
        is_much = count >= max(_NAMES, len(settings) * _SHARE)
        is_main = re.fullmatch(_MAIN_FILE, name) is not None
        is_sample = not is_source(path) and re.search(_SAMPLE_FILE, name) is not None
        is_enough = is_much or count >= _SAMPLE
        ways = is_much, is_main and is_enough, is_sample and is_enough, is_main and is_much
        return max((number for number, holds in enumerate(ways, 1) if holds), default=0)

    paths = sorted(files, key=lambda path: -len(files[path]))
    if not (path := max(paths, key=rank, default="")) or not rank(path):
        return []
    here = sorted(files[path].values(), key=lambda at: at[0])
    wires, numbers = [wire for _, wire in here], [line for line, _ in here]
    # What every setup needs usually comes first.
    screens = ([n for n in numbers if first <= n < first + SCREENFUL] for first in numbers)
    screen = max(screens, key=lambda at: min(len(at), _NAMES))
    lines = screen[0], screen[-1]
    others = names([at for at in paths if at != path and len(files[at]) >= _SAMPLE], _FEW)
    text = (
        f"{len(here):,} of {counted(len(settings), 'setting')} are declared or read here: ",
        (names((wire.name for wire in wires), _NAMES), "."),
        (" Many are also in ", others, ".") if others else "",
    )
    symbol = parts.snapshot.whole_file(path)
    return [Part("setting", "How it is configured", basename(path), symbol, lines, [text], wires)]
