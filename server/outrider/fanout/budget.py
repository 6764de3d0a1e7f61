"""One cap on the tokens and the cost of a whole run.

Nothing is asked of a model until the most that it can cost has been set aside. Each agent also
holds the price of one last request, so that it can always sum up what it has.
"""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import NamedTuple

from outrider.base.errors import OutriderError
from outrider.base.runs import Usage
from outrider.base.settings import Settings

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
        """Spent. A request whose usage was never reported counts at its estimate."""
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
    is_waiting: bool = False
    """For its children, so that it will give nothing back before they end."""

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
            caps = self.budget.caps
            raise BudgetSpent(f"The run's budget of {caps} leaves no room for a request. Raise it.")
        output = min(last, max(wanted, last // self.budget.settings.max_parallel))
        return self._grant(context, context, output, output)._replace(is_last=True)

    def settle(self, used: Usage, *, goes_on: bool) -> None:
        """Pay for the request that is out, and keep only the price of a last one."""
        self.budget.tokens += used.tokens
        worth = used.input_tokens * self.price.input + used.output_tokens * self.price.output
        self.budget.cost += worth if used.cost is None else used.cost
        self.asking = None
        self.input = self.output = 0
        if goes_on:
            self.output = max(0, min(LAST_WORDS, self._room(used.tokens, 0, per_token=(0, 1))))
            self.input = used.tokens + _FRAMING if self.output else 0
        self.budget.changed.set()

    def take(self, tokens: int) -> bool:
        """Make room in the last request for this much more input, if the budget has it."""
        if fits := tokens <= self.spare():
            self.input += tokens
        return fits

    def give_back(self, tokens: int) -> None:
        self.input -= tokens
        self.budget.changed.set()

    def spare(self) -> int:
        return max(0, self._room(self.input, self.output, per_token=(1, 0)))

    async def settled(self, tokens: int) -> None:
        """Wait while this much is short only because others' requests are out."""
        while tokens > self.spare() and any(a.asking is not None for a in self.budget.accounts):
            self.budget.changed.clear()
            await self.budget.changed.wait()

    def close(self) -> None:
        self.budget.accounts.remove(self)
        self.budget.changed.set()

    def _grant(self, context: int, input: int, output: int, allowed: int) -> Grant:
        self.asking, self.input, self.output = context, input, output
        return Grant(allowed, is_last=False)

    def _may_get_more(self) -> bool:
        """A request that is out gives most back. One that has not begun can also wait its turn."""
        others = [account for account in self.budget.accounts if account is not self]
        begun = self.input > 0
        return any(
            other.asking is not None or (not begun and other.input and not other.is_waiting)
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
