"""How sure it is that a use means a declaration."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from outrider.index.model import Doubt
from outrider.index.resolve.values import Entity


class Certainty(IntEnum):
    EXCLUDED = 0
    POSSIBLE = 1
    CONFIRMED = 2


class Verdict(NamedTuple):
    certainty: Certainty
    through: Entity | None = None
    doubt: Doubt | None = None


def possible(doubt: Doubt | None) -> Verdict:
    """With no reason to doubt, it is excluded."""
    return Verdict(Certainty.POSSIBLE if doubt else Certainty.EXCLUDED, doubt=doubt)


def surest(*verdicts: Verdict) -> Verdict:
    """The first of the most certain."""
    return max(verdicts, key=lambda verdict: verdict.certainty)


EXCLUDED, CONFIRMED = Verdict(Certainty.EXCLUDED), Verdict(Certainty.CONFIRMED)
POSSIBLE = possible("receiver")
