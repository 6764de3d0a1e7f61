"""Each API's wire format.

`turns` reads a request as (role, text), a role being system, user, assistant or tool.
`events` writes a `Billed` answer, which is text or a list of calls, as server-sent events.
`idle` is what keeps a stream alive and says nothing.
"""

import itertools
import json
import uuid
from urllib.parse import unquote

from tests.model_server.script import Garbled


class Chat:
    route = "/chat/completions"
    idle = ': alive\n\ndata: {"choices": [{"index": 0, "delta": {"content": ""}}]}\n\n'

    def model(self, path, body):
        return body["model"]

    def tools(self, body):
        return [tool["function"]["name"] for tool in body.get("tools", [])]

    def turns(self, body):
        for message in body["messages"]:
            yield message["role"].replace("developer", "system"), _text(message.get("content"))

    def events(self, model, bill):
        answer = bill.answer
        head = {"id": _id("chat"), "object": "chat.completion.chunk", "created": 1, "model": model}

        def chunk(delta, finish=None):
            return _data(
                head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
            )

        yield chunk({"role": "assistant"})
        if isinstance(answer, str):
            yield from (chunk({"content": piece}) for piece in _pieces(answer))
            yield chunk({}, "length" if bill.is_cut else "stop")
        else:
            for index, call in enumerate(answer):
                start = {"id": call.id, "type": "function", "function": {"name": call.name}}
                yield chunk({"tool_calls": [{"index": index, **start}]})
                for piece in _pieces(call.text):
                    yield chunk(
                        {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
                    )
            yield chunk({}, "length" if bill.is_cut else "tool_calls")
        usage = {"prompt_tokens": bill.input, "completion_tokens": bill.output}
        usage["prompt_tokens_details"] = {"cached_tokens": bill.cached}
        yield _data(
            head | {"choices": [], "usage": usage | {"total_tokens": bill.input + bill.output}}
        )
        yield "data: [DONE]\n\n"

    def error(self, fault):
        return {"error": {"message": fault.message, "type": fault.code, "code": fault.code}}


class Responses(Chat):
    route = "/responses"
    idle = ": alive\n\n"

    def tools(self, body):
        return [tool["name"] for tool in body.get("tools", [])]

    def turns(self, body):
        if body.get("instructions"):
            yield "system", body["instructions"]
        # One turn of the assistant is a run of items: its text, then each of its calls.
        for role, items in itertools.groupby(body["input"], self._role):
            if role == "assistant":
                yield role, ""
            else:
                yield from (
                    (role, _text(item.get("content", item.get("output")))) for item in items
                )

    def events(self, model, bill):
        for number, event in enumerate(self._events(model, bill)):
            yield _named(event | {"sequence_number": number})

    def _role(self, item):
        if item.get("type") == "function_call_output":
            return "tool"
        return item.get("role", "assistant").replace("developer", "system")

    def _events(self, model, bill):
        answer = bill.answer
        response = {"id": _id("resp"), "object": "response", "created_at": 1, "model": model}
        response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
        yield {
            "type": "response.created",
            "response": response | {"status": "in_progress", "output": []},
        }
        output = []
        for index, part in enumerate([answer] if isinstance(answer, str) else answer):
            if isinstance(part, str):
                item = {"id": _id("msg"), "type": "message", "role": "assistant", "content": []}
                kind, text = "output_text", part
                place = {"content_index": 0, "logprobs": []}
                whole = {"content": [{"type": "output_text", "text": text, "annotations": []}]}
            else:
                item = {"id": _id("fc"), "type": "function_call", "call_id": part.id}
                item |= {"name": part.name, "arguments": ""}
                kind, text = "function_call_arguments", part.text
                place = {}
                whole = {"arguments": text}
            place |= {"item_id": item["id"], "output_index": index}
            output.append(item | whole | {"status": "completed"})
            item["status"] = "in_progress"
            yield {"type": "response.output_item.added", "output_index": index, "item": item}
            for piece in _pieces(text):
                yield {"type": f"response.{kind}.delta", "delta": piece, **place}
            yield {"type": "response.output_item.done", "output_index": index, "item": output[-1]}
        usage = {
            "input_tokens": bill.input,
            "input_tokens_details": {"cached_tokens": bill.cached},
            "output_tokens": bill.output,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": bill.input + bill.output,
        }
        response |= {"status": "completed", "output": output, "usage": usage}
        if bill.is_cut:
            response |= {
                "status": "incomplete",
                "incomplete_details": {"reason": "max_output_tokens"},
            }
        yield {"type": f"response.{response['status']}", "response": response}


class Messages:
    route = "/messages"
    idle = 'event: ping\ndata: {"type": "ping"}\n\n'

    def model(self, path, body):
        return body["model"]

    def tools(self, body):
        return [tool["name"] for tool in body.get("tools", [])]

    def turns(self, body):
        if body.get("system"):
            yield "system", _text(body["system"])
        for message in body["messages"]:
            content = message["content"]
            if message["role"] != "user" or isinstance(content, str):
                yield message["role"], _text(content)
                continue
            for block in content:
                if block["type"] == "tool_result":
                    yield "tool", _text(block["content"])
                else:
                    yield "user", block["text"]

    def events(self, model, bill):
        answer = bill.answer
        message = {"id": _id("msg"), "type": "message", "role": "assistant", "model": model}
        usage = {"input_tokens": bill.input - bill.cached, "output_tokens": 1}
        if bill.cached:  # and the rest is written to the cache
            usage |= {"input_tokens": 0, "cache_creation_input_tokens": bill.input - bill.cached}
            usage |= {"cache_read_input_tokens": bill.cached}
        message |= {"content": [], "usage": usage}
        yield _named({"type": "message_start", "message": message})
        for index, part in enumerate([answer] if isinstance(answer, str) else answer):
            if isinstance(part, str):
                block = {"type": "text", "text": ""}
                deltas = [{"type": "text_delta", "text": piece} for piece in _pieces(part)]
            else:
                block = {"type": "tool_use", "id": part.id, "name": part.name, "input": {}}
                pieces = _pieces(part.text)
                deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
            yield _named({"type": "content_block_start", "index": index, "content_block": block})
            for delta in deltas:
                yield _named({"type": "content_block_delta", "index": index, "delta": delta})
            yield _named({"type": "content_block_stop", "index": index})
        delta = {"stop_reason": "end_turn" if isinstance(answer, str) else "tool_use"}
        delta |= {"stop_reason": "max_tokens"} if bill.is_cut else {}
        yield _named(
            {"type": "message_delta", "delta": delta, "usage": {"output_tokens": bill.output}}
        )
        yield _named({"type": "message_stop"})

    def error(self, fault):
        return {"type": "error", "error": {"type": fault.code, "message": fault.message}}


class Gemini:
    route = ":streamGenerateContent"
    idle = 'data: {"candidates": [{"content": {"role": "model", "parts": [{"text": ""}]}}]}\n\n'

    def model(self, path, body):
        return unquote(path.partition(self.route)[0].partition("/models/")[2])

    def tools(self, body):
        groups = [tool.get("functionDeclarations", []) for tool in body.get("tools", [])]
        return [function["name"] for group in groups for function in group]

    def turns(self, body):
        for part in body.get("systemInstruction", {}).get("parts", []):
            yield "system", part["text"]
        for content in body["contents"]:
            if content["role"] == "model":
                yield "assistant", ""
                continue
            for part in content["parts"]:
                if "functionResponse" in part:
                    yield "tool", "".join(map(str, part["functionResponse"]["response"].values()))
                else:
                    yield "user", part["text"]

    def events(self, model, bill):
        answer = bill.answer
        head = {"responseId": _id("resp"), "modelVersion": model}
        if isinstance(answer, str):
            parts = [{"text": piece} for piece in _pieces(answer)]
        else:
            parts = [
                {"functionCall": {"name": call.name, "args": call.arguments}}
                for call in answer
                if not isinstance(call, Garbled)
            ]
        for part in parts:
            yield _data(head | {"candidates": [{"content": {"role": "model", "parts": [part]}}]})
        last = {"content": {"role": "model", "parts": [{"text": ""}]}, "finishReason": "STOP"}
        last |= {"finishReason": "MAX_TOKENS"} if bill.is_cut else {}
        if answer and not parts:  # Gemini parses calls itself, and sends none that it cannot
            last = {"finishReason": "MALFORMED_FUNCTION_CALL"}
        usage = {"promptTokenCount": bill.input, "candidatesTokenCount": bill.output}
        usage["cachedContentTokenCount"] = bill.cached
        usage["totalTokenCount"] = bill.input + bill.output
        yield _data(head | {"candidates": [last], "usageMetadata": usage})

    def error(self, fault):
        return {"error": {"code": fault.status, "message": fault.message, "status": fault.code}}


class Ollama(Chat):
    """Its own API, which writes lines of JSON."""

    route = "/api/chat"
    idle = '{"message": {"content": ""}}\n'

    def events(self, model, bill):
        if isinstance(bill.answer, str):
            messages = [{"content": piece} for piece in _pieces(bill.answer)]
        else:
            functions = [
                {"index": 0, "name": at.name, "arguments": at.arguments} for at in bill.answer
            ]
            messages = [{"tool_calls": [{"function": function}]} for function in functions]
        yield from (json.dumps({"message": message}) + "\n" for message in messages)
        end = {"done": True, "done_reason": "length" if bill.is_cut else "stop"}
        yield json.dumps(end | {"prompt_eval_count": bill.input, "eval_count": bill.output}) + "\n"

    def error(self, fault):
        return {"error": fault.message}


def ollama_pages(trained=131_072, **details):
    """What makes a `ModelServer` an Ollama."""
    info = {"general.architecture": "qwen3", "qwen3.context_length": trained}
    show = {"model_info": info, **details}
    return {"/": "Ollama is running", "/api/version": {"version": "0.24.0"}, "/api/show": show}


WIRES = [Gemini(), Chat(), Responses(), Messages(), Ollama()]


def _text(content):
    if isinstance(content, list):
        return "\n\n".join(block["text"] for block in content if "text" in block)
    return content or ""


def _pieces(text):
    size = len(text) // 4 + 1
    return [text[start : start + size] for start in range(0, len(text), size)]


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


def _data(event):
    return f"data: {json.dumps(event)}\n\n"


def _named(event):
    return f"event: {event['type']}\n{_data(event)}"
