"""The default caps on models whose input is mostly cached."""

import asyncio
import random

import pytest

from outrider.base.settings import Settings
from outrider.base.usage import Usage
from outrider.fanout.budget import Budget, BudgetSpent, Wish
from outrider.fanout.prices import Price
from tests.model_server import Billed, Call
from tests.scripted import served

USUAL = Price(input=3.75e-6, cached=0.3e-6, output=15e-6)
DEAREST = Price(input=18.75e-6, cached=1.5e-6, output=75e-6)


async def work(
    budget, price, bills, *, context, growth, requests, misses=lambda: False, greedy=False
):
    """An agent whose provider caches what it last sent. Returns how it ended."""
    account, cached = budget.open(price), 0
    try:
        for _ in range(requests):
            grant = await account.reserve(Wish(context, cached, 32_000), is_last=False)
            await asyncio.sleep(0)
            hit, output = (
                0 if misses() else cached,
                grant.output if greedy else min(300, grant.output),
            )
            bills.append(price.of(context - hit, hit, output))
            used = Usage(input_tokens=context, cached_tokens=hit, output_tokens=output, cost=None)
            account.settle(used, is_cached=True)
            if grant.is_last:
                return "summed up"
            cached, context = context, context + growth
            await asyncio.sleep(0)
        return "finished"
    except BudgetSpent:
        return "starved"
    finally:
        account.close()


async def test_a_long_task_on_a_cached_context_fits_the_defaults():
    ended = await work(Budget(Settings()), USUAL, [], context=60_000, growth=600, requests=80)
    assert ended == "finished"


async def test_children_on_the_dearest_model_can_spend_most_of_the_money():
    budget, bills = Budget(Settings()), []
    children = (
        work(budget, DEAREST, bills, context=8_000, growth=2_000, requests=8) for _ in "abcd"
    )
    assert await asyncio.gather(*children) == ["finished"] * 4
    assert sum(bill.cost for bill in bills) > 2.9


@pytest.mark.parametrize("seed", range(20))
async def test_the_cap_holds_when_the_cache_misses_and_all_output_is_used(seed):
    chance, bills = random.Random(seed), []
    settings = Settings(max_run_tokens=chance.choice([200_000, 2_000_000]))
    budget, price = Budget(settings), chance.choice([USUAL, DEAREST])
    children = (
        work(
            budget,
            price,
            bills,
            context=chance.randint(2_000, 60_000),
            growth=3_000,
            requests=200,
            misses=lambda: chance.random() < 0.3,
            greedy=chance.random() < 0.3,
        )
        for _ in range(8)
    )
    assert "finished" not in await asyncio.wait_for(asyncio.gather(*children), 30)
    assert sum(bill.cost for bill in bills) <= settings.max_run_cost
    assert sum(bill.tokens for bill in bills) <= settings.max_run_tokens


@pytest.mark.parametrize("model", ["anthropic:claude-sonnet-5-5", "openai:gpt-test", "google:g"])
async def test_what_a_provider_reports_as_cached_counts_a_tenth(shop, model):
    def script(request):
        answer = [Call("glob", pattern="*.py")] if request.round < 7 else "Done."
        return Billed(answer, input=60_000, cached=59_400)

    async with served(shop, script, model, max_run_tokens=200_000) as session:
        run = await session.ask("Why?")
    assert (run.status, run.usage.cached_tokens) == ("completed", 8 * 59_400)
    assert "480,160 tokens (475,200 cached)" in str(run.usage)
