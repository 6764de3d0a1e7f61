"""One clear message for each way that a model request fails."""

from __future__ import annotations

import math
import re
import ssl
from collections.abc import Iterator
from urllib.parse import parse_qsl

from pydantic_ai import exceptions as ai

from outrider.agent.providers.editor import is_editors
from outrider.agent.providers.endpoint import Endpoint, locate
from outrider.agent.providers.transport import credentials
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings

_QUOTE_CHARACTERS = 300
# Overflows that pydantic-ai takes for plain rejections, as from llama.cpp and LM Studio.
_OVERFLOW = re.compile(r"context[ _](size|length|window)|prompt (is )?too long", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(!doctype|html|head|body|\?xml)", re.IGNORECASE)


def explain(error: BaseException, name: str, settings: Settings) -> OutriderError | None:
    """The message for an error from the model that `connect(name, settings)` gave, else None.

    It is one line with no credential in it. It may quote the server, so show it as plain text.
    """
    if isinstance(error, BaseExceptionGroup):
        explained = (explain(inner, name, settings) for inner in error.exceptions)
        return next(filter(None, explained), None)
    if not isinstance(error, ai.ModelAPIError | ai.UnexpectedModelBehavior):
        return None
    if is_editors(name):
        return OutriderError(_misbehaviour(error, name))
    endpoint = locate(name, settings)
    if isinstance(error, ai.ModelConnectionError):
        advice, detail = _connection(error, name, endpoint)
    elif isinstance(error, ai.ModelAPIError):
        advice, detail = _refusal(error, name, endpoint), _server_text(error)
    else:
        # After its first sentence, pydantic-ai's message advises the programmer.
        advice, detail = _misbehaviour(error, name), error.message.partition(". ")[0]
    status = f"HTTP {error.status_code}" if isinstance(error, ai.ModelHTTPError) else ""
    cause = ": ".join(filter(None, [status, _quote(detail, endpoint)]))
    return OutriderError(f"{advice} ({cause})" if cause else advice)


def is_overflow(error: BaseException) -> bool:
    if isinstance(error, ai.ModelContextWindowExceededError):
        return True
    too_large = isinstance(error, ai.ModelHTTPError) and error.status_code == 413
    return too_large or (
        isinstance(error, ai.ModelAPIError) and bool(_OVERFLOW.search(_server_text(error)))
    )


def _connection(error: ai.ModelConnectionError, name: str, endpoint: Endpoint) -> tuple[str, str]:
    url = endpoint.url
    timed_out = isinstance(error, ai.ModelTimeoutError)
    tls = next((cause for cause in _causes(error) if isinstance(cause, ssl.SSLError)), None)
    if tls and error.phase == "connect" and not timed_out:
        return (
            f"Cannot make a secure connection to {url}. Check that the server speaks https, and "
            "that this system trusts its certificate or SSL_CERT_FILE names it.",
            getattr(tls, "verify_message", ""),
        )
    if timed_out and error.phase != "connect":
        return f"{name} did not answer in time. Try again, or raise stall_seconds.", ""
    if error.phase in ("read", "write"):
        return f"The connection to {url} ended before {name} finished its answer. Try again.", ""
    if endpoint.provider.name == "ollama":
        return f"Cannot reach Ollama at {url}. Start it with `ollama serve`, or set base_url.", ""
    check = (
        "base_url, and that the server is running" if endpoint.custom else "your network and proxy"
    )
    return f"Cannot reach {url}. Check {check}.", ""


def _refusal(error: ai.ModelAPIError, name: str, endpoint: Endpoint) -> str:
    url, said = endpoint.url, _server_text(error)
    status = error.status_code if isinstance(error, ai.ModelHTTPError) else 0
    rejected = isinstance(error, ai.ModelRequestRejectedError)
    match error:
        case ai.ModelAuthenticationError():
            return _key_refused(name, endpoint)
        case ai.ModelQuotaExceededError():
            return (
                f"The account for {name} is out of credit or quota. "
                "Check its billing, or choose another model."
            )
        case ai.ModelRateLimitError():
            wait = f"in {math.ceil(error.retry_after)} s" if error.retry_after else "shortly"
            return f"{name} is rate limited. Try again {wait}, or lower max_parallel."
        case _ if is_overflow(error):
            return (
                f"The conversation is too long for {name}. Ask a narrower question in a new "
                "conversation, or use a model or server with a larger context."
            )
        case ai.ModelNotFoundError() if _names_model(said, endpoint) or not endpoint.custom:
            return _unknown_model(error, endpoint)
        case ai.ModelUnavailableError():
            return (
                f"{name} is overloaded or unavailable. Try again shortly, or choose another model."
            )
        case _ if status >= 500 or (error.in_stream and not rejected):
            log = ", and see the server's log" if endpoint.custom else " shortly"
            return f"The server at {url} failed. Try again{log}."
        case _ if 300 <= status < 400:
            return f"{url} redirects elsewhere. Set base_url to the API's final address."
        case _ if status in (404, 405) or not (status or rejected):
            return _not_an_api(endpoint)
        case _:
            return (
                f"{url} rejected the request. Check that {endpoint.model!r} is the name of a "
                "chat model that can call tools."
            )


def _key_refused(name: str, endpoint: Endpoint) -> str:
    if endpoint.key:
        return (
            f"{endpoint.url} refused the key in {endpoint.key_source}. "
            f"Check that it is current and may use {name}."
        )
    if endpoint.login:
        return f"{endpoint.url} refused the login in base_url. Check its user and password."
    advice = f"{endpoint.url} wants a key. Set OUTRIDER_API_KEY, or api_key in the config file."
    if variables := endpoint.provider.key_variables:
        advice += f" {variables[0]} is never sent to a custom base_url."
    return advice


def _names_model(said: str, endpoint: Endpoint) -> bool:
    """Tells a 404 for the model from a 404 for the path."""
    return bool(
        re.search(rf"(?<!/)\bmodels?\b|(?<![\w/]){re.escape(endpoint.model)}\b", said, re.I)
    )


def _unknown_model(error: ai.ModelAPIError, endpoint: Endpoint) -> str:
    problem = f"{endpoint.url} has no model {endpoint.model!r}."
    if endpoint.provider.name == "ollama":
        return f"{problem} Check the name with `ollama list`, or fetch it with `ollama pull`."
    if isinstance(error, ai.ModelHTTPError) and error.suggested_model_id:
        return f"{problem} Did you mean {error.suggested_model_id}?"
    return f"{problem} Check the name against the provider's list of models."


def _not_an_api(endpoint: Endpoint) -> str:
    if not endpoint.custom:
        return f"{endpoint.url} sent no usable answer. Try again shortly."
    problem = f"{endpoint.url} did not answer as a model API does."
    if endpoint.provider.name in ("anthropic", "google", "openai"):
        return f"{problem} Check base_url. For an OpenAI-compatible server, use openai-chat:NAME."
    return f"{problem} Check base_url, which usually ends in /v1, and that the server can stream."


def _misbehaviour(error: Exception, name: str) -> str:
    if isinstance(error, ai.ContentFilterError):
        return f"{name} declined to answer. Reword the question, or choose another model."
    if isinstance(error, ai.OutputTokenLimitExceeded):
        return (
            f"{name} ran out of tokens before it answered. "
            "Ask a narrower question, or use a model or server with a larger context."
        )
    return f"{name} gave no usable answer. Try again, or choose a model that is better with tools."


def _server_text(error: ai.ModelAPIError) -> str:
    """The sentence in an error's body, wherever this API keeps it."""
    body = error.body
    if isinstance(body, list) and body:  # Google's OpenAI-compatible API
        body = body[0]
    while isinstance(body, dict):
        body = body.get("error") or body.get("message") or body.get("detail")
    if isinstance(body, str):
        return "" if _MARKUP.match(body) else body
    return error.message if error.in_stream else ""


def _quote(text: str, endpoint: Endpoint) -> str:
    """Credentials go before the cut, which could otherwise leave half of one."""
    secrets = {
        *(value.removeprefix("Basic ") for value in credentials(endpoint).values()),
        endpoint.key,
        *endpoint.login.split(":", 1),
        endpoint.query,
        *(value for _, value in parse_qsl(endpoint.query)),
    }
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        # A placeholder key such as "x" must not eat the letters of other words.
        pattern = re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)"
        text = re.sub(pattern, "***", text)
    text = " ".join(text.split())
    shown = "".join(filter(str.isprintable, text[:_QUOTE_CHARACTERS]))
    return shown + "…" if len(text) > _QUOTE_CHARACTERS else shown


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
