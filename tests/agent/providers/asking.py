"""Runs a small agent as the product does: streamed, with the providers' capabilities."""

from pydantic_ai import Agent

from outrider.agent.providers.connect import connect, provider_capabilities

MODELS = [
    "anthropic:claude-test",
    "google:gemini-test",
    "ollama:qwen:7b",
    "openai:gpt-test",
    "openai-chat:local",
    "openrouter:anthropic/claude-test",
]


async def ask(name, settings, **options):
    async with connect(name, settings) as model:
        agent = Agent(model, tools=[shout], capabilities=provider_capabilities(), **options)
        return await agent.run("Who calls total?", event_stream_handler=drain)


async def shout(text: str) -> str:
    return text.upper()


async def drain(_, events):
    async for _ in events:
        pass
