"""A set of texts that can be asked how strongly each one holds a phrase."""

from __future__ import annotations

import difflib
import math
import re
import sqlite3
import zlib
from collections.abc import Iterable
from functools import lru_cache

# These scripts put no spaces between words, so each character is a token and a word is a phrase.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_HUMP = r"([A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))[a-z]*)"
_INSERT = "INSERT INTO texts(rowid, text) VALUES (?, ?)"


def spaced(text: str) -> str:
    """The text with a space wherever a word starts without one, as in `HTTPServer`."""
    text = " ".join(re.split(_HUMP, text))
    return text if text.isascii() else " ".join(re.split(f"([{UNSPACED}])", text))


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """A lower-case English word without its ending, by the algorithm that `FullText` uses."""
    import snowballstemmer

    return str(snowballstemmer.stemmer("porter").stemWord(word))


class FullText:
    """Matching ignores case, accents, English endings and how an identifier joins its words.

    It lives in memory. Use it from one thread at a time, and close it.
    """

    def __init__(self, texts: Iterable[tuple[int, str]] = ()) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            "CREATE VIRTUAL TABLE texts USING fts5(text, content='', tokenize='porter unicode61')"
        )
        self._database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(texts, row)")
        self._removable: dict[int, bytes] = {}
        rows = [(key, spaced(text).encode(errors="replace")) for key, text in texts]
        self._database.executemany(_INSERT, rows)
        self._count = len(rows)

    def __len__(self) -> int:
        return self._count

    def put(self, key: int, text: str) -> None:
        """Add a text that can later be replaced or removed."""
        self.remove(key)
        data = spaced(text).encode(errors="replace")
        self._database.execute(_INSERT, (key, data))
        self._count += 1
        # FTS5 can take a row out only when it is given the same text again.
        self._removable[key] = zlib.compress(data, 1)

    def remove(self, key: int) -> None:
        if (packed := self._removable.pop(key, None)) is not None:
            self._database.execute(
                "INSERT INTO texts(texts, rowid, text) VALUES ('delete', ?, ?)",
                (key, zlib.decompress(packed)),
            )
            self._count -= 1

    def strengths(self, phrases: Iterable[str]) -> dict[int, float]:
        """BM25's frequency part for each text with one of the phrases: 1 is typical, 2.2 most."""
        best: dict[int, float] = {}
        for phrase in phrases:
            rows = self._database.execute(
                "SELECT rowid, bm25(texts) FROM texts WHERE texts MATCH ?",
                ('"' + phrase.replace('"', " ") + '"',),
            ).fetchall()
            # FTS5's own rarity is next to nothing for a word in half of the rows, which in a
            # small project is any word that matters. It is divided out.
            rarity = math.log((self._count - len(rows) + 0.5) / (len(rows) + 0.5))
            scale = -1 / (rarity if rarity > 0 else 1e-6)
            for key, score in rows:
                best[key] = max(best.get(key, 0), round(score * scale, 9))
        return best

    def nearest(self, word: str) -> str:
        """The stem in the texts that a misspelt word is most like, or else the word."""
        rows = self._database.execute(
            "SELECT term FROM stems WHERE term >= ? AND term < ?", (word[0], word[0] + "\U0010ffff")
        )
        close = difflib.get_close_matches(stem(word), [row[0] for row in rows], 1, 0.8)
        return next(iter(close), word)

    def close(self) -> None:
        self._database.close()
