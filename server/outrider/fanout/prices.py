"""What a request takes from each of a run's caps."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace
from typing import NamedTuple

CACHED_SHARE = 0.1
"""What a cached token counts for against `max_run_tokens`: about what providers charge for one."""
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Amount:
    tokens: float = 0
    cost: float = 0
    requests: float = 0
    """To the editor's own model."""

    def __add__(self, other: Amount) -> Amount:
        return Amount(
            self.tokens + other.tokens, self.cost + other.cost, self.requests + other.requests
        )

    def __sub__(self, other: Amount) -> Amount:
        return Amount(
            self.tokens - other.tokens, self.cost - other.cost, self.requests - other.requests
        )

    @staticmethod
    def largest(amounts: list[Amount]) -> Amount:
        """The largest in each respect."""
        return Amount(
            max(at.tokens for at in amounts),
            max(at.cost for at in amounts),
            max(at.requests for at in amounts),
        )

    @property
    def is_short(self) -> bool:
        return min(self.tokens, self.cost, self.requests) < -_ROUNDING

    def costing(self, cost: float) -> Amount:
        return replace(self, cost=cost)

    def holds(self, each: Amount) -> int:
        """How many times `each` fits in this, or -1 if this is short already."""
        if self.is_short:
            return -1
        pairs = ((self.tokens, each.tokens), (self.cost, each.cost), (self.requests, each.requests))
        times = (math.floor(have / need) for have, need in pairs if need > _ROUNDING / 1000)
        return min(times, default=sys.maxsize)


class Price(NamedTuple):
    """US dollars for a token. Zero when they are not known."""

    input: float = 0
    """With the surcharge for writing it to the cache, where there is one."""
    cached: float = 0
    output: float = 0
    is_editors: bool = False

    def of(self, input: int = 0, cached: int = 0, output: int = 0, requests: int = 0) -> Amount:
        return Amount(
            input + cached * CACHED_SHARE + output,
            input * self.input + cached * self.cached + output * self.output,
            requests * self.is_editors,
        )
