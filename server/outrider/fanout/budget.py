"""One cap on the tokens, the cost and the editor requests of a whole run.

Two rules decide whether a request may be sent:

- The cap is never passed. A request goes out only if the cap covers the most that it and all other
  requests that are out can cost, supposing that the provider's cache misses.
- Every agent can sum up. Each holds the likely price of one last request. Since last requests can
  take turns, all share one margin for the case that one costs more than was likely.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from outrider.base.errors import OutriderError
from outrider.base.remedy import Remedy
from outrider.base.settings import Settings
from outrider.base.usage import Usage
from outrider.fanout.prices import Amount, Price

LAST_WORDS = 1_024
"""The fewest output tokens that are kept back for a wrap-up."""
THINKING_ROOM = 8_192
"""The output that any request, a wrap-up too, is given unless the whole budget is small."""
CAPS = ("max_run_tokens", "max_run_cost", "max_editor_requests")
_FEWEST_WORDS = 128
_FRAMING = 300
"""Tokens that roles, markers and the request to wrap up may add to a context."""


class BudgetSpent(OutriderError):
    pass


class Wish(NamedTuple):
    """The request that an agent would like to make. All sizes are in tokens."""

    context: int
    cached: int
    """The part of the context that the provider is likely to have in its cache."""
    most_output: int
    least_output: int = 0
    """Worth waiting for, because a response with less was cut off."""


class Grant(NamedTuple):
    output: int
    """The most tokens that the response may have."""
    is_last: bool


class Cap(NamedTuple):
    setting: str
    words: str

    def __str__(self) -> str:
        return f"{self.words} ({self.setting})"

    def remedy(self, problem: str) -> Remedy:
        return Remedy(kind="setting", name=self.setting, problem=problem)


class Budget:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.whole = Amount(
            settings.max_run_tokens, settings.max_run_cost, settings.max_editor_requests
        )
        self.left = self.whole
        """A request whose usage was never reported counts at the most that it could cost."""
        self.accounts: list[Account] = []
        self.changed = asyncio.Event()

    def open(self, price: Price) -> Account:
        self.accounts.append(account := Account(self, price))
        return account

    @property
    def nearest_cap(self) -> Cap:
        free, whole = self.left - _total(account.claim for account in self.accounts), self.whole
        caps = {
            Cap("max_run_tokens", f"{whole.tokens:,} tokens"): free.tokens / whole.tokens,
            Cap("max_run_cost", f"${whole.cost:g}"): free.cost / whole.cost,
            Cap("max_editor_requests", f"{whole.requests} editor requests"): free.requests
            / whole.requests,
        }
        return min(caps, key=caps.__getitem__)

    async def change(self) -> None:
        self.changed.clear()
        await self.changed.wait()


class _Request(NamedTuple):
    context: int
    cached: int
    output: int


@dataclass(eq=False)
class Account:
    """One agent's claim on the budget."""

    budget: Budget
    price: Price
    asking: _Request | None = None
    """The request that is out."""
    _last: _Request | None = None
    """The wrap-up that it holds the price of."""
    _kept: Amount = field(default_factory=Amount)
    """Held while it waits for children, who may not spend it."""
    _fan_outs: int = 0

    @property
    def claim(self) -> Amount:
        """What it is likely to spend on the request that is out, and on its last one."""
        return self._likely(self.asking) + self._likely(self._last) + self._kept

    async def reserve(self, wish: Wish, *, is_last: bool) -> Grant:
        """Set aside one request, and the last one after it. Waits if that may bring more room."""
        context, cached, most = wish.context + _FRAMING, wish.cached, wish.most_output
        wanted = min(most, max(self._thinking_room, wish.least_output))
        words = self._last.output if self._last else LAST_WORDS
        request = _Request(context, cached, 0)
        last = _Request(context, context if cached else 0, words)
        output = self.price.of(output=1)
        while True:
            safe = (self._uncommitted - self._worst(request)).holds(output)
            free = self._unclaimed - self._likely(request)
            # This response's tokens are paid for again, as input of the last request.
            free_after = free - self._likely(last) - self._margin(last)
            room = min(safe, free_after.holds(self.price.of(input=1, output=1)))
            if final := is_last or room < min(wanted, LAST_WORDS):
                room = min(safe, free.holds(output))
            if (room >= wanted and final == is_last) or not self._may_get_more():
                break
            await self.budget.change()
        if room < min(most, _FEWEST_WORDS):
            raise self._spent()
        allowed = min(most, room, max(wanted, room // self.budget.settings.max_parallel))
        self.asking = request._replace(output=allowed)
        self._last = None if final else last._replace(context=context + allowed)
        return Grant(allowed, final)

    def settle(self, used: Usage, *, is_cached: bool) -> None:
        """Pay for the request that is out, and keep only the price of a last one."""
        uncached = used.input_tokens - used.cached_tokens
        worth = self.price.of(uncached, used.cached_tokens, used.output_tokens, requests=1)
        self.budget.left -= worth if used.cost is None else worth.costing(used.cost)
        self.asking = None
        cached = used.input_tokens if is_cached else 0
        last = _Request(used.tokens + _FRAMING, cached, 0)
        room = (self._unclaimed - self._likely(last)).holds(self.price.of(output=1))
        words = min(room, max(LAST_WORDS, min(used.output_tokens, self._thinking_room)))
        self._last = last._replace(output=words) if words > 0 else None
        self.budget.changed.set()

    def lost(self) -> None:
        """Pay for the request that is out as if it had used all that it could."""
        self.budget.left -= self._worst(self.asking)
        self.withdraw()

    def withdraw(self) -> None:
        """Forget the request that is out, which has been paid for or was refused."""
        self.asking = None
        self.budget.changed.set()

    def again(self) -> None:
        """Pay for a try that brought nothing back, and make sure of room for the next."""
        assert self.asking
        self.budget.left -= self._worst(self.asking._replace(output=0))
        if (self._unclaimed - self.claim).is_short:
            self._last = None  # it gives up its wrap-up
        if (self._unclaimed - self.claim).is_short or (
            self._uncommitted - self._worst(self.asking)
        ).is_short:
            raise self._spent()

    @contextmanager
    def fanning_out(self, tokens: int) -> Iterator[None]:
        """Keep room to read this much of the reports, and to think about them, from the children.

        The cache may not outlast the wait, so that is allowed for too.
        """
        kept, surcharge = (
            self.price.of(input=min(tokens, self.spare())),
            self._surcharge(self._last),
        )
        if (self._unclaimed - self.claim - kept).holds(surcharge) > 3:  # most is left for them
            kept += surcharge
        self._kept += kept
        self._fan_outs += 1
        self.budget.changed.set()
        try:
            yield
        finally:
            self._fan_outs -= 1
            self._kept -= kept
            self.budget.changed.set()

    def take(self, tokens: int) -> bool:
        """Make room in the last request for this much more input, if the budget has it."""
        if (fits := tokens <= self.spare()) and self._last:
            self._last = self._last._replace(context=self._last.context + tokens)
        return fits

    def spare(self) -> int:
        """How many more tokens of input the budget has room for."""
        free = self._unclaimed - self.claim
        if not self._fan_outs and self._last and self._last.cached:
            free -= self._worst(self._last) - self._likely(self._last)
        return max(0, free.holds(self.price.of(input=1)))

    async def settled(self, tokens: int) -> None:
        """Wait while this much is short only because others' requests are out."""
        while tokens > self.spare() and any(other.asking for other in self._others):
            await self.budget.change()

    def close(self) -> None:
        if self in self.budget.accounts:
            self.budget.accounts.remove(self)
        self.withdraw()

    @property
    def _others(self) -> list[Account]:
        return [account for account in self.budget.accounts if account is not self]

    @property
    def _unclaimed(self) -> Amount:
        """What is left if the other agents spend what is likely."""
        return self.budget.left - _total(other.claim for other in self._others)

    @property
    def _uncommitted(self) -> Amount:
        """What is left at worst, beside the others' requests and what waiting parents hold."""
        return self.budget.left - _total(
            other.claim if other._fan_outs else other._worst(other.asking) for other in self._others
        )

    @property
    def _thinking_room(self) -> int:
        tenth = self.budget.whole.holds(self.price.of(output=10))
        return max(LAST_WORDS, min(THINKING_ROOM, tenth))

    def _likely(self, request: _Request | None) -> Amount:
        if request is None:
            return Amount()
        context, cached, output = request
        return self.price.of(context - cached, cached, output, requests=1)

    def _worst(self, request: _Request | None) -> Amount:
        return self._likely(request and request._replace(cached=0))

    def _surcharge(self, last: _Request | None) -> Amount:
        """What a wrap-up costs beyond its hold, if the cache misses and the model thinks."""
        dear = last and last._replace(output=max(last.output, self._thinking_room))
        return self._worst(dear) - self._likely(last)

    def _margin(self, last: _Request) -> Amount:
        others = (other._surcharge(other._last) for other in self._others if not other._fan_outs)
        return Amount.largest([self._surcharge(last), *others])

    def _may_get_more(self) -> bool:
        """Whether waiting could free some budget.

        It could if another agent has a request out. An agent that has not begun can also wait for
        those that have to end.
        """
        return any(
            other.asking or (not self._last and other._last and not other._fan_outs)
            for other in self._others
        )

    def _spent(self) -> BudgetSpent:
        cap, problem = (
            self.budget.nearest_cap,
            "The run's budget of {} leaves no room for a request.",
        )
        return BudgetSpent(
            f"{problem.format(cap)} Raise it.", cap.remedy(problem.format(cap.words))
        )


def _total(amounts: Iterable[Amount]) -> Amount:
    return sum(amounts, Amount())
