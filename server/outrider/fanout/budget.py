"""One cap on the tokens and the cost of a whole run.

Nothing is asked of a model until the most that it can cost has been set aside. Each agent also
holds the price of one last request, so that it can always sum up what it has.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from outrider.base.usage import Usage

LAST_WORDS = 1_024
"""Output tokens kept back for a wrap-up."""
_FEWEST_WORDS = 128
_FRAMING = 300
"""Tokens that roles, markers and the request to wrap up may add to a context."""


class BudgetSpent(OutriderError):
    pass


class Price(NamedTuple):
    """US dollars for a token, at the model's highest rates. Zero when they are unknown."""

    input: float = 0
    output: float = 0


class Grant(NamedTuple):
    output: int
    """The most tokens that the response may have."""
    is_last: bool


class Budget:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tokens, self.cost = 0, 0.0
        """Spent. A request whose usage was never reported counts at the most it could cost."""
        self.accounts: list[Account] = []
        self.changed = asyncio.Event()

    def open(self, price: Price) -> Account:
        self.accounts.append(account := Account(self, price))
        return account

    @property
    def caps(self) -> str:
        """The cap that is nearer to being met, in words."""
        tokens, cost = self.settings.max_run_tokens, self.settings.max_run_cost
        priced = self.cost + sum(account.held_cost for account in self.accounts)
        counted = self.tokens + sum(account.input + account.output for account in self.accounts)
        if priced / cost > counted / tokens:
            return f"${cost:g} (max_run_cost)"
        return f"{tokens:,} tokens (max_run_tokens)"


@dataclass(eq=False)
class Account:
    """One agent's claim on the budget."""

    budget: Budget
    price: Price
    input: int = 0
    output: int = 0
    asking: int | None = None
    """The input of the request that is out, if there is one."""
    _allowed: int = 0
    _fan_outs: int = 0
    """How many it is waiting for. It will give nothing back before they end."""

    @property
    def held_cost(self) -> float:
        return self.input * self.price.input + self.output * self.price.output

    async def reserve(self, context: int, *, is_last: bool) -> Grant:
        """Set aside one request of `context` tokens, and the last one after it."""
        context += _FRAMING
        most = self.budget.settings.max_output_tokens
        wanted = min(most, LAST_WORDS)
        while True:
            # This response's tokens are paid for again as input of the last request.
            room = self._room(2 * context, LAST_WORDS, per_token=(1, 1))
            if room >= wanted and not is_last:
                output = min(most, max(wanted, room // self.budget.settings.max_parallel))
                return self._grant(context, 2 * context + output, output + LAST_WORDS, output)
            last = min(most, self._room(context, 0, per_token=(0, 1)))
            if (is_last and last >= wanted) or not self._may_get_more():
                break
            self.budget.changed.clear()
            await self.budget.changed.wait()
        if last < min(most, _FEWEST_WORDS):
            raise self._spent()
        output = min(last, max(wanted, last // self.budget.settings.max_parallel))
        return self._grant(context, context, output, output)._replace(is_last=True)

    def settle(self, used: Usage) -> None:
        """Pay for the request that is out, and keep only the price of a last one."""
        self._pay(used)
        self.asking = None
        context = used.tokens + _FRAMING
        self.output = max(0, min(LAST_WORDS, self._room(context, 0, per_token=(0, 1))))
        self.input = context if self.output else 0
        self.budget.changed.set()

    def lost(self) -> None:
        """Pay for the request that is out as if it had used all that it could."""
        if self.asking is not None:
            self._pay(Usage(input_tokens=self.asking, output_tokens=self._allowed, cost=None))

    def again(self) -> None:
        """Pay for a try that brought nothing back, and make sure of room for the next."""
        tried = self.asking or 0
        self._pay(Usage(input_tokens=tried, cost=None))
        if self._room(self.input, self.output, per_token=(1, 0)) < 0:
            self.input, self.output = tried, self._allowed  # it gives up its last request
            if self._room(self.input, self.output, per_token=(1, 0)) < 0:
                raise self._spent()

    @contextmanager
    def fanning_out(self, tokens: int) -> Iterator[None]:
        """Keep room to read this much of the reports, before the children can spend it."""
        self.input += (kept := min(tokens, self.spare()))
        self._fan_outs += 1
        self.budget.changed.set()
        try:
            yield
        finally:
            self._fan_outs -= 1
            self.input -= kept
            self.budget.changed.set()

    def take(self, tokens: int) -> bool:
        """Make room in the last request for this much more input, if the budget has it."""
        if fits := tokens <= self.spare():
            self.input += tokens
        return fits

    def spare(self) -> int:
        return max(0, self._room(self.input, self.output, per_token=(1, 0)))

    async def settled(self, tokens: int) -> None:
        """Wait while this much is short only because others' requests are out."""
        while tokens > self.spare() and any(a.asking is not None for a in self.budget.accounts):
            self.budget.changed.clear()
            await self.budget.changed.wait()

    def close(self) -> None:
        if self in self.budget.accounts:
            self.budget.accounts.remove(self)
        self.asking = None
        self.budget.changed.set()

    def _pay(self, used: Usage) -> None:
        self.budget.tokens += used.tokens
        worth = used.input_tokens * self.price.input + used.output_tokens * self.price.output
        self.budget.cost += worth if used.cost is None else used.cost

    def _spent(self) -> BudgetSpent:
        caps = self.budget.caps
        return BudgetSpent(f"The run's budget of {caps} leaves no room for a request. Raise it.")

    def _grant(self, context: int, input: int, output: int, allowed: int) -> Grant:
        self.asking, self.input, self.output = context, input, output
        self._allowed = allowed
        return Grant(allowed, is_last=False)

    def _may_get_more(self) -> bool:
        """A request that is out gives most back. One that has not begun can also wait its turn."""
        others = [account for account in self.budget.accounts if account is not self]
        begun = self.input > 0
        return any(
            other.asking is not None or (not begun and other.input and not other._fan_outs)
            for other in others
        )

    def _room(self, input: int, output: int, per_token: tuple[int, int]) -> int:
        """How many more tokens fit beside this claim, each counting as input, output or both."""
        budget, price = self.budget, self.price
        others = [account for account in budget.accounts if account is not self]
        tokens = budget.settings.max_run_tokens - budget.tokens - input - output
        tokens -= sum(other.input + other.output for other in others)
        cost = (
            budget.settings.max_run_cost - budget.cost - input * price.input - output * price.output
        )
        cost -= sum(other.held_cost for other in others)
        each = per_token[0] * price.input + per_token[1] * price.output
        by_tokens = tokens // sum(per_token)
        return min(by_tokens, int(cost // each)) if each else by_tokens if cost > 0 else -1
