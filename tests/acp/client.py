"""The SDK's client, in front of an agent in this process. It plays an editor with buffers."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

import acp
from acp import schema
from acp._transport import memory_transport_pair

from outrider.acp.agent import Agent
from tests.scripted import scripted

_MODELS = {
    "session/update": schema.SessionNotification,
    "session/request_permission": schema.RequestPermissionRequest,
    "fs/read_text_file": schema.ReadTextFileRequest,
    "fs/write_text_file": schema.WriteTextFileRequest,
}


class Chat:
    def __init__(self, root):
        self.root, self.buffers, self.answers = root, {}, []
        self.messages = []
        """Every request and notification from the agent, as JSON."""
        self._heard = asyncio.Event()

    def observe(self, event):
        if event.direction == "incoming" and "method" in event.message:
            self.messages.append(event.message)
            self._heard.set()

    async def until(self, condition):
        while not condition():
            self._heard.clear()
            await self._heard.wait()

    async def ask(self, *blocks):
        self.messages.clear()
        prompt = [schema.TextContentBlock(text=b) if isinstance(b, str) else b for b in blocks]
        reply = await self.agent.prompt(session_id=self.session.session_id, prompt=prompt)
        return reply.stop_reason

    def sent(self, method):
        found = [message["params"] for message in self.messages if message["method"] == method]
        for params in found:
            _MODELS[method].model_validate(params, by_name=False)
        return json.loads(json.dumps(found).replace(str(self.root), "/ROOT"))

    def updates(self, *kinds):
        updates = (params["update"] for params in self.sent("session/update"))
        return [update for update in updates if update["sessionUpdate"] in kinds]

    @property
    def text(self):
        """The agent's message, less its line of totals."""
        text = "".join(update["content"]["text"] for update in self.updates("agent_message_chunk"))
        body, _, last = text.rstrip().rpartition("\n\n")
        return body if last.endswith(" s*") else text

    @property
    def calls(self):
        """Each tool call as it stands, by title."""
        calls = {}
        for update in self.updates("tool_call", "tool_call_update"):
            assert (update["toolCallId"] in calls) == (update["sessionUpdate"] != "tool_call")
            calls.setdefault(update["toolCallId"], {}).update(update)
        return {call["title"]: call for call in calls.values()}

    async def session_update(self, **_):
        pass

    async def request_permission(self, options, **_):
        answer = self.answers.pop(0)
        answer = answer() if callable(answer) else answer
        [chosen] = [option.option_id for option in options if option.name == answer]
        return {"outcome": {"outcome": "selected", "optionId": chosen}}

    async def read_text_file(self, path, **_):
        name = Path(path).relative_to(self.root).as_posix()
        return {"content": self.buffers.get(name) or Path(path).read_text()}

    async def write_text_file(self, path, content, **_):
        self.buffers.pop(Path(path).relative_to(self.root).as_posix(), None)
        Path(path).write_text(content)


@asynccontextmanager
async def chat(root, script=None, *, files=True, **settings):
    async with scripted(root, script, **settings) as model:
        ours, theirs = memory_transport_pair()
        serving = asyncio.create_task(Agent(model.service.settings).serve(ours))
        editor = Chat(root)
        editor.model = model
        editor.agent = acp.connect_to_agent(editor, theirs, observers=[editor.observe])
        can = schema.FileSystemCapabilities(read_text_file=files, write_text_file=files)
        await editor.agent.initialize(1, schema.ClientCapabilities(fs=can))
        editor.session = await editor.agent.new_session(cwd=str(root))
        try:
            yield editor
        finally:
            await editor.agent.close()
            await serving
