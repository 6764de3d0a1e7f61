"""Packs a sweep's items into batches, and writes what each batch's child is told."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import accumulate, groupby

from outrider.answers.sets.evidence import Evidence, Passage
from outrider.base.printable import counted, listed, one_line
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown

_MOST_ITEMS, _FEW_ITEMS = 10, 4
_BATCH_CHARACTERS, _ITEM_CHARACTERS = 24_000, 60_000
"""Items are added to a batch up to the first size. One alone may reach the second."""
_HEADING = 120
_TASK = """\
Question: {question}

Answer it for {which} above. Write one line for each: its number, then yes, no or unclear, then a \
short reason, then the file and line that show it. Like this:
NUMBER. ANSWER: REASON `FILE:LINE`"""


@dataclass(frozen=True)
class Batch:
    items: dict[int, Evidence]
    """By their ids in the run. The child knows them by their places here, from 1."""
    is_second_try: bool = False

    @property
    def title(self) -> str:
        paths = list(dict.fromkeys(item.path for item in self.items.values()))
        again = " again" * self.is_second_try
        return f"{counted(len(self.items), 'item')}{again} in {listed(paths, 1)}"

    def prompt(self, question: str, shown: Shown, room: int) -> str:
        """The items with their code, and then the task: a small model heeds what it read last."""
        printed: set[Passage] = set()
        blocks = [
            _block(number, item, shown, printed, min(room, _ITEM_CHARACTERS))
            for number, item in enumerate(self.items.values(), 1)
        ]
        which = "item 1" if len(blocks) == 1 else f"each of the items 1 to {len(blocks)}"
        return "\n\n".join([*blocks, _TASK.format(question=question, which=which)])

    def second_tries(self, missed: list[int]) -> list[Batch]:
        """Smaller batches for the items that got no verdict, unless this was their second try."""
        parts = [missed[at : at + _FEW_ITEMS] for at in range(0, len(missed), _FEW_ITEMS)]
        again = [Batch({at: self.items[at] for at in part}, is_second_try=True) for part in parts]
        return [] if self.is_second_try else again


def pack(items: dict[int, Evidence], room: int, slots: int) -> list[Batch]:
    """Neighbours go together, and a file is split only if that saves half a batch."""
    most = min(_MOST_ITEMS, max(_FEW_ITEMS, math.ceil(len(items) / slots)))
    room = min(room, _BATCH_CHARACTERS)
    batches: list[dict[int, Evidence]] = [{}]
    for _, group in groupby(items.items(), key=lambda entry: entry[1].path):
        in_file = dict(group)
        if most / 2 <= len(batches[-1]) and most - len(batches[-1]) < len(in_file) <= most:
            batches.append({})
        for number, item in in_file.items():
            if len(batches[-1]) == most or size([*batches[-1].values(), item]) > room:
                batches.append({})
            batches[-1][number] = item
    return [Batch(batch) for batch in batches if batch]


def size(items: list[Evidence]) -> int:
    """About how many characters these items take in one prompt."""
    passages = {passage for item in items for passage in item.passages}
    code = sum(min(sum(_line_sizes(passage)), _ITEM_CHARACTERS) for passage in passages)
    return code + sum(_HEADING + len(item.detail) for item in items)


def _block(number: int, item: Evidence, shown: Shown, printed: set[Passage], room: int) -> str:
    note = item.note and f" ({item.note})"
    rows = [f"### Item {number}: {one_line(item.name, 200)} at {item.path}:{item.line}{note}"]
    rows.append(item.detail[: room // 2])
    room -= len(rows[-1])
    above = [f"{at.text.path}:{at.first}-{at.last}" for at in item.passages if at in printed]
    path = None
    for passage in dict.fromkeys(at for at in item.passages if at not in printed):
        text, first, last = passage
        end = first - 1 + sum(total <= room for total in accumulate(_line_sizes(passage)))
        heading, path = "⋮" if text.path == path else f"{text.path}:", text.path
        rows += [heading, code := shown.numbered(text, first, end)]
        room -= len(code)
        if end < last:
            rows.append(f"[Lines {end + 1}-{last} did not fit. Read them before you answer.]")
        else:
            printed.add(passage)
    rows.append(f"Shown above: {listed(above, 3)}." * bool(above))
    return "\n".join(filter(None, rows))


def _line_sizes(passage: Passage) -> list[int]:
    return [min(len(line), MAX_LINE_CHARACTERS) + 6 for line in passage.lines]
