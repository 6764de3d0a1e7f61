"""The real server on stdio, behind pytest-lsp's client."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path
from pytest_lsp import client_capabilities, make_test_lsp_client

# `python -m outrider`, with the server's log sent to a file that the test reads at the end.
_LOGGED = (
    "import os, runpy, sys; os.dup2(os.open(sys.argv.pop(1), os.O_CREAT | os.O_WRONLY), 2); "
    "runpy.run_module('outrider', run_name='__main__')"
)


class Editor:
    def __init__(self, root):
        self.root = root
        self.client = make_test_lsp_client()
        self.events = []
        self._heard = asyncio.Event()
        handle = self.client.protocol.handle_message

        def hear(message):
            handle(message)
            self._heard.set()

        self.client.protocol.handle_message = hear
        self.index_states = []
        self.client.feature("outrider/index")(lambda params: self.index_states.append(params))
        self.client.feature("outrider/event")(lambda params: self.events.append(params))

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not (result := condition()):
                self._heard.clear()
                await self._heard.wait()
        return result

    def command(self, name, *arguments):
        params = lsp.ExecuteCommandParams(f"outrider.{name}", list(arguments))
        return asyncio.ensure_future(self.client.workspace_execute_command_async(params))

    def uri(self, path):
        return (self.root / path).as_uri()

    def open(self, path, text=None):
        text = (self.root / path).read_text() if text is None else text
        item = lsp.TextDocumentItem(self.uri(path), "python", 1, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        return lsp.TextDocumentIdentifier(item.uri)

    def reports(self):
        """The notifications of each bar of a run, by token. A slow machine adds the index's bars."""
        reports = self.client.progress_reports.items()
        return {at: values for at, values in reports if not str(at).startswith("outrider/index/")}

    def bars(self):
        """The token and notifications of each bar of a run, by its title."""
        return {bar[0].title: (token, bar) for token, bar in self.reports().items() if bar}

    async def report(self):
        shown = await self.until(lambda: self.client.shown_documents)
        return Path(to_fs_path(shown.pop().uri))


class Editors:
    def __init__(self):
        self._open = []
        self._logs = tempfile.TemporaryDirectory()

    async def open(
        self,
        root,
        *flags,
        model=None,
        profile="neovim",
        options=None,
        encoding="utf-16",
        capabilities=None,
        **settings,
    ):
        """`model` is a `ModelServer`, and `settings` go in the server's environment."""
        if model:
            settings |= {"model": "openai-chat:scripted", "base_url": model.url}
        environment = os.environ | {f"OUTRIDER_{k.upper()}": str(v) for k, v in settings.items()}
        editor, log = Editor(root), Path(self._logs.name, str(len(self._open)))
        self._open.append((editor, log))
        command = [sys.executable, "-P", "-c", _LOGGED, str(log), "serve"]
        await editor.client.start_io(*command, *flags, env=environment)
        if capabilities is None and profile:
            capabilities = client_capabilities(profile)
            # lsprotocol reads any action that has a command as a bare command
            capabilities.text_document.code_action = None
        capabilities = capabilities or lsp.ClientCapabilities()
        capabilities.general = lsp.GeneralClientCapabilities(position_encodings=[encoding])
        params = lsp.InitializeParams(
            capabilities, root_uri=root.as_uri(), initialization_options=options
        )
        editor.capabilities = (await editor.client.initialize_session(params)).capabilities
        return editor

    async def close(self):
        with self._logs:
            for editor, _ in self._open:
                await editor.client.shutdown_session()
                await asyncio.wait_for(editor.client.stop(), 60)
            logged = "".join(log.read_text() for _, log in self._open)
            assert not logged, logged
