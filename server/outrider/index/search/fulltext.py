"""A set of texts that can be asked how strongly each one holds a phrase."""

from __future__ import annotations

import io
import math
import re
import sqlite3
from collections.abc import Callable, Iterable
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

# These scripts put no spaces between words, so each character is a token and a word is a phrase.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_KINDS = dict.fromkeys(ascii_uppercase, "A") | dict.fromkeys(ascii_lowercase, "a")
_KINDS |= dict.fromkeys(digits, "0")
_KINDS |= dict.fromkeys(map(chr, (0xE0, 0xE1, *range(0xE3, 0xEE))), "U")
_SHAPE = "".join(_KINDS.get(chr(byte), " ") for byte in range(256)).encode()
"""Turns `parseHTTP2` into `aaaaaAAAA0`, since one letter is found faster than 26.

A `U` stands for each byte of UTF-8 that may start an `UNSPACED` character.
"""
_HUMP = re.compile(rb"A(?<=[Aa0]A)(?:(?<!AA)|(?=aa))")
TOKENIZER = "porter unicode61"
_K1, _B = 1.2, 0.75
"""The constants of FTS5's BM25."""


def spaced(text: str) -> str:
    """The text with a space wherever a word starts without one, as in `HTTPServer`."""
    return spaced_data(text.encode(errors="replace")).decode()


def spaced_data(data: bytes) -> bytes:
    """`spaced`, for a text in UTF-8."""
    shape = data.translate(_SHAPE)
    sizes = [len(piece) + 1 for piece in _HUMP.split(shape)]
    sizes[0] -= 1  # splitting took the capital from the start of each of the others
    data = b" ".join(map(io.BytesIO(data).read, sizes))
    return " ".join(re.split(f"([{UNSPACED}])", data.decode())).encode() if b"U" in shape else data


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """A lower-case English word without its ending, by the algorithm that `FullText` uses."""
    import snowballstemmer

    return str(snowballstemmer.stemmer("porter").stemWord(word))


class FullText:
    """Matching ignores case, accents, English endings and how an identifier joins its words.

    It lives in memory. Use it from one thread at a time, and close it.
    """

    def __init__(self, texts: Iterable[tuple[int, str]]) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            f"CREATE VIRTUAL TABLE texts USING fts5(text, content='', tokenize='{TOKENIZER}')"
        )
        rows = [(key, spaced(text).encode(errors="replace")) for key, text in texts]
        self._database.executemany("INSERT INTO texts(rowid, text) VALUES (?, ?)", rows)
        self._count = len(rows)

    def strengths(self, phrases: Iterable[str]) -> dict[int, float]:
        """BM25's frequency part for each text with one of the phrases: 1 is typical, 2.2 most."""
        best: dict[int, float] = {}
        for phrase in phrases:
            for key, part in scored(self._rows, "texts", self._count, phrase):
                best[key] = max(best.get(key, 0), round(part, 9))
        return best

    def close(self) -> None:
        self._database.close()

    def _rows(self, query: str, value: str) -> list[Any]:
        return self._database.execute(query, (value,)).fetchall()


def scored(
    rows_of: Callable[[str, str], list[Any]], table: str, count: int, phrase: str
) -> list[tuple[int, float]]:
    """BM25's frequency part for each row with a phrase, in an FTS5 table of `count` rows."""
    query = f"SELECT rowid, bm25({table}) FROM {table} WHERE {table} MATCH ?"
    rows = rows_of(query, '"' + phrase.replace('"', " ") + '"')
    # FTS5's own rarity is next to nothing for a word in half of the rows, which in a small
    # project is any word that matters. It is divided out.
    rarity = math.log((count - len(rows) + 0.5) / (len(rows) + 0.5))
    scale = -1 / (rarity if rarity > 0 else 1e-6)
    return [(key, score * scale) for key, score in rows]


def frequency_part(times: int, relative_length: float) -> float:
    """BM25's frequency part for a text that holds a phrase so many times."""
    return round(times * (_K1 + 1) / (times + _K1 * (1 - _B + _B * relative_length)), 9)


def frequency(part: float, relative_length: float) -> int:
    """The inverse of `frequency_part`."""
    return round(part * _K1 * (1 - _B + _B * relative_length) / (_K1 + 1 - part))
