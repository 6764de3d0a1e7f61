"""One clear message for each way that a model request fails."""

from __future__ import annotations

import json
import math
import re
import ssl
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import parse_qsl

from msgspec.structs import replace
from pydantic_ai import exceptions as ai

from outrider.agent.providers.endpoint import Endpoint, locate
from outrider.agent.providers.transport import credentials
from outrider.base.editor_model import is_editors
from outrider.base.errors import OutriderError
from outrider.base.remedy import Remedy, model_error, setting_error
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
    if not isinstance(error, ai.ModelAPIError):
        # After its first sentence, pydantic-ai's message advises the programmer.
        found, detail = _misbehaviour(error, name), error.message.partition(". ")[0]
    elif is_editors(name):
        return model_error(error.message)  # the editor has put it in its own words
    elif isinstance(error, ai.ModelConnectionError):
        found, detail = _connection(error, name, locate(name, settings))
    else:
        found, detail = _refusal(error, name, locate(name, settings)), server_text(error)
    status = f"HTTP {error.status_code}" if isinstance(error, ai.ModelHTTPError) else ""
    quoted = "" if is_editors(name) else _quote(detail, locate(name, settings))
    cause = ": ".join(filter(None, [status, quoted]))
    cause = cause and f" ({cause})"
    remedy = found.remedy and replace(found.remedy, problem=found.remedy.problem + cause)
    return OutriderError(f"{found}{cause}", remedy)


def is_overflow(error: BaseException) -> bool:
    if isinstance(error, ai.ModelContextWindowExceededError):
        return True
    too_large = isinstance(error, ai.ModelHTTPError) and error.status_code == 413
    return too_large or (
        isinstance(error, ai.ModelAPIError) and bool(_OVERFLOW.search(server_text(error)))
    )


def _connection(
    error: ai.ModelConnectionError, name: str, endpoint: Endpoint
) -> tuple[OutriderError, str]:
    url = endpoint.url
    timed_out = isinstance(error, ai.ModelTimeoutError)
    tls = next((cause for cause in _causes(error) if isinstance(cause, ssl.SSLError)), None)
    if tls and error.phase == "connect" and not timed_out:
        insecure = OutriderError(
            f"Cannot make a secure connection to {url}. Check that the server speaks https, and "
            "that this system trusts its certificate or SSL_CERT_FILE names it."
        )
        return insecure, getattr(tls, "verify_message", "")
    if timed_out and error.phase != "connect":
        return OutriderError(f"{name} did not answer in time. Try again."), ""
    if error.phase in ("read", "write"):
        ended = f"The connection to {url} ended before {name} finished its answer. Try again."
        return OutriderError(ended), ""
    if endpoint.provider.name == "ollama":
        problem = f"Cannot reach Ollama at {url}. Start it with `ollama serve`"
        remedy = Remedy(kind="setting", name="base_url", problem=f"{problem}.")
        return OutriderError(f"{problem}, or set base_url.", remedy), ""
    if endpoint.custom:
        advice = "Check base_url, and that the server is running."
        return setting_error("base_url", f"Cannot reach {url}.", advice), ""
    return setting_error("proxy", f"Cannot reach {url}.", "Check your network and proxy."), ""


def _refusal(error: ai.ModelAPIError, name: str, endpoint: Endpoint) -> OutriderError:
    url, said = endpoint.url, server_text(error)
    status = error.status_code if isinstance(error, ai.ModelHTTPError) else 0
    rejected = isinstance(error, ai.ModelRequestRejectedError)
    match error:
        case ai.ModelAuthenticationError():
            return _key_refused(name, endpoint)
        case ai.ModelQuotaExceededError():
            return model_error(
                f"The account for {name} is out of credit or quota. "
                "Check its billing, or choose another model."
            )
        case ai.ModelRateLimitError():
            wait = f"in {math.ceil(error.retry_after)} s" if error.retry_after else "shortly"
            problem = f"{name} is rate limited. Try again {wait}"
            remedy = Remedy(kind="setting", name="max_parallel", problem=f"{problem}.")
            return OutriderError(f"{problem}, or lower max_parallel.", remedy)
        case _ if is_overflow(error):
            return model_error(
                f"The conversation is too long for {name}. Ask a narrower question in a new "
                "conversation, or use a model or server with a larger context."
            )
        case _ if endpoint.provider.name == "openrouter" and "data policy" in said:
            return setting_error(
                "allow_data_collection",
                f"Every host of {name} may keep the code that it is sent.",
                "Choose another model, or set allow_data_collection.",
            )
        case ai.ModelNotFoundError() if _names_model(said, endpoint) or not endpoint.custom:
            return model_error(_unknown_model(error, endpoint))
        case ai.ModelUnavailableError():
            return model_error(
                f"{name} is overloaded or unavailable. Try again shortly, or choose another model."
            )
        case _ if status >= 500 or (error.in_stream and not rejected):
            log = ", and see the server's log" if endpoint.custom else " shortly"
            return OutriderError(f"The server at {url} failed. Try again{log}.")
        case _ if 300 <= status < 400:
            advice = "Set base_url to the API's final address."
            return setting_error("base_url", f"{url} redirects elsewhere.", advice)
        case _ if status in (404, 405) or not (status or rejected):
            return _not_an_api(endpoint)
        case _:
            return model_error(
                f"{url} rejected the request. Check that {endpoint.model!r} is the name of a "
                "chat model that can call tools."
            )


def _key_refused(name: str, endpoint: Endpoint) -> OutriderError:
    url, owner = endpoint.url, "" if endpoint.custom else endpoint.provider.name
    if endpoint.key:
        return OutriderError(
            f"{url} refused the key in {endpoint.key_source}. "
            f"Check that it is current and may use {name}.",
            Remedy(kind="key", name=owner, problem=f"{url} refused the key for {name}."),
        )
    if endpoint.login:
        return OutriderError(
            f"{url} refused the login in base_url. Check its user and password.",
            Remedy(kind="setting", name="base_url", problem=f"{url} refused the login."),
        )
    advice = f"{url} wants a key. Set OUTRIDER_API_KEY, or api_key in the config file."
    if variables := endpoint.provider.key_variables:
        advice += f" {variables[0]} is never sent to a custom base_url."
    return OutriderError(advice, Remedy(kind="key", name=owner, problem=f"{url} wants a key."))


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


def _not_an_api(endpoint: Endpoint) -> OutriderError:
    if not endpoint.custom:
        return OutriderError(f"{endpoint.url} sent no usable answer. Try again shortly.")
    advice = "Check base_url, which usually ends in /v1, and that the server can stream."
    if endpoint.provider.name in ("anthropic", "google", "openai"):
        advice = "Check base_url. For an OpenAI-compatible server, use openai-chat:NAME."
    return setting_error("base_url", f"{endpoint.url} did not answer as a model API does.", advice)


def _misbehaviour(error: Exception, name: str) -> OutriderError:
    if isinstance(error, ai.ContentFilterError):
        return model_error(
            f"{name} declined to answer. Reword the question, or choose another model."
        )
    if isinstance(error, ai.OutputTokenLimitExceeded):
        return setting_error(
            "max_output_tokens",
            f"{name} used up its output, thinking included, before it answered.",
            "Raise max_output_tokens or the run's budget, or ask a narrower question.",
        )
    return model_error(
        f"{name} gave no usable answer. Try again, or choose a model that is better with tools."
    )


def server_text(error: ai.ModelAPIError) -> str:
    """The sentence in an error's body, wherever this API keeps it."""
    # pydantic-ai keeps only the message of an error in OpenRouter's stream. The SDK's has it all.
    whole = _sentence(getattr(error.__cause__, "body", None)) if error.in_stream else ""
    return whole or _sentence(error.body) or (error.message if error.in_stream else "")


def _sentence(body: object) -> str:
    match body:
        case [first, *_]:  # Google's OpenAI-compatible API
            return _sentence(first)
        case {"metadata": {"raw": raw}} if raw:  # OpenRouter's own is "Provider returned error"
            with suppress(TypeError, ValueError):
                return _sentence(json.loads(raw)) or raw
            return _sentence(raw)
        case dict():
            return _sentence(body.get("error") or body.get("message") or body.get("detail"))
        case str() if not _MARKUP.match(body):
            return body
    return ""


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
