"""A service whose model is a script in this process. Scripts are those of `model_server`."""

import asyncio
import inspect
from contextlib import asynccontextmanager
from unittest import mock

from pydantic_ai.messages import ModelResponse, RetryPromptPart, ToolReturnPart, UserPromptPart
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from outrider.base.requests import Request as Asked
from outrider.base.settings import Settings
from outrider.cli.user import TerminalUser
from outrider.service.service import Service
from tests.model_server import ModelServer, Request


class Scripted:
    def __init__(self, service):
        self.service = service
        self.requests = []
        self.events = []
        self.on_event = lambda event: None
        self._heard = asyncio.Event()

    def hear(self, event):
        self.events.append(event)
        self.on_event(event)
        self._heard.set()

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not condition():
                self._heard.clear()
                await self._heard.wait()

    async def ask(self, text, conversation=None, **fields):
        request = Asked(kind="ask", prompts=[text], **fields)
        return await self.ended(self.service.run(request, self.hear, conversation))

    async def explore(self, *prompts):
        return await self.ended(self.service.run(Asked(prompts=list(prompts)), self.hear))

    async def ended(self, run):
        await run.done.wait()
        return run.state

    @property
    def main(self):
        return [request for request in self.requests if is_main(request)]

    @property
    def children(self):
        return [request for request in self.requests if not is_main(request)]


class Person(TerminalUser):
    """Answers each prompt in turn, and writes edits to disk. An answer may be a function."""

    is_present = True

    def __init__(self, *answers):
        self.answers, self.prompts = list(answers), []

    def hear(self, event):
        for prompt in event.state.asking if event.kind == "run" else []:
            if not any(prompt is earlier for earlier in self.prompts):
                self.prompts.append(prompt)
                answer = self.answers.pop(0)
                self.service.runs.answer(
                    event.run, prompt.id, answer() if callable(answer) else answer
                )


def is_main(request):
    return request.system.startswith("You are Outrider")


@asynccontextmanager
async def scripted(root, script, user=None, **settings):
    """`script` may be async, or stream its text. With None, there is no model."""

    async def stream(messages, info):
        request = _request(messages, info)
        session.requests.append(request)
        answer = script(request)
        answer = await answer if inspect.isawaitable(answer) else answer
        if inspect.isasyncgen(answer):
            async for piece in answer:
                yield piece
        elif isinstance(answer, str):
            yield answer[:5]
            yield answer[5:]
        else:
            yield {n: DeltaToolCall(c.name, c.text) for n, c in enumerate(answer)}

    @asynccontextmanager
    async def connect(*_):
        yield FunctionModel(stream_function=stream)

    chosen = Settings(model="ollama:scripted" if script else None, **settings)
    session = Scripted(Service([root], lambda: chosen, user=user))
    if user:
        user.service, session.on_event = session.service, user.hear
    with mock.patch("outrider.agent.team.connect", connect):
        try:
            yield session
        finally:
            await session.service.close()


@asynccontextmanager
async def served(root, script, model, pages=None, **settings):
    """As `scripted`, but through the real client of `model` and a server on loopback."""
    with ModelServer(script, pages) as server:
        chosen = Settings(model=model, base_url=server.url, **settings)
        session = Scripted(Service([root], lambda: chosen))
        session.requests = server.requests
        try:
            yield session
        finally:
            await session.service.close()


def _request(messages, info):
    prompt, results, turns = "", [], 0
    for message in messages:
        turns += isinstance(message, ModelResponse)
        for part in message.parts:
            if isinstance(part, UserPromptPart):
                prompt, results, turns = part.content, [], 0
            elif isinstance(part, ToolReturnPart | RetryPromptPart):
                results.append(str(part.content))
    may_call = (info.model_settings or {}).get("tool_choice") != "none"
    tools = [tool.name for tool in info.function_tools if may_call]
    return Request(
        "model", info.instructions, prompt, tools, results, turns, "", {}, repr(messages)
    )
