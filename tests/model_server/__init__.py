"""A scripted model on loopback, so that tests run the providers' real clients.

    def script(request):
        return "Done." if request.results else [Call("read", path="cart.py")]

    with ModelServer(script) as server:
        Settings(model="openai-chat:any", base_url=server.url)

The same URL speaks OpenAI Chat and Responses, Anthropic Messages, Gemini and Ollama, all streamed.
"""

from tests.model_server.script import (
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    Billed,
    Call,
    Cut,
    Fault,
    Garbled,
    Hang,
    Page,
    Request,
    Reset,
)
from tests.model_server.server import ModelServer
from tests.model_server.wires import ollama_pages

__all__ = [
    "INPUT_TOKENS",
    "OUTPUT_TOKENS",
    "Billed",
    "Call",
    "Cut",
    "Fault",
    "Garbled",
    "Hang",
    "ModelServer",
    "Page",
    "Request",
    "Reset",
    "ollama_pages",
]
