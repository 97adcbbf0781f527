"""Write requests and read replies, allowing for the ways in which servers differ."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec

from samekind.llm.prompts import Prompt

# The limit on a reply's tokens, and the one after a reply has been cut off. Hosted services count
# the limit against the rate, but a model that reasons may need the higher one.
MAX_TOKENS, MORE_TOKENS = 2_000, 8_000
# The parts of a schema that some services do not support.
CONSTRAINTS = ("enum", "maxItems", "minItems", "maxLength")
# Ollama cuts a prompt that is too long to half its context, with no error. The sign is a count of
# tokens under this share of the estimate. A count under the minimum leaves out a cached part.
MIN_SHARE_READ, MIN_TOKENS_READ = 0.6, 1_000

REFUSED = "the model refused"
CUT_OFF = "the reply was cut off"
PROMPT_CUT = "the server read only a part of the request"
NO_COMPLETION = "the server's reply was no chat completion"

_ABOUT_THE_SCHEMA = re.compile("schema|response.format|structured output|grammar", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """How requests are written for one model. It is adapted to the server's errors."""

    limit_field: str = "max_tokens"
    limit: int = MAX_TOKENS
    has_temperature: bool = True
    has_constraints: bool = True
    has_schema: bool = True

    def request(
        self, prompt: Prompt[Any], instructions: str, options: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Return a request's fields. The user's options replace them, and None leaves one out."""
        schema = prompt.schema if self.has_constraints else _unconstrained(prompt.schema)
        form = {"name": "reply", "strict": True, "schema": schema}
        as_schema = {"type": "json_schema", "json_schema": form}
        fields = {
            "messages": prompt.messages(instructions),
            "response_format": as_schema if self.has_schema else None,
            "temperature": 0 if self.has_temperature else None,
            "max_tokens": None if "max_completion_tokens" in options else self.limit,
        }
        return {
            self.limit_field if name == "max_tokens" else name: value
            for name, value in {**fields, **options}.items()
            if value is not None
        }

    def after(self, fault: str) -> "Dialect":
        """Return the dialect that may avoid a fault; an equal one if there is none."""
        if fault == CUT_OFF:
            return replace(self, limit=MORE_TOKENS)
        if "max_completion_tokens" in fault:
            return replace(self, limit_field="max_completion_tokens")
        if "temperature" in fault:
            return replace(self, has_temperature=False)
        if _ABOUT_THE_SCHEMA.search(fault):
            return replace(self, has_constraints=False, has_schema=self.has_constraints)
        return self


class Reply(NamedTuple):
    content: str = ""
    #: Why it cannot be used, if it cannot.
    fault: str = ""
    input_tokens: int = 0
    output_tokens: int = 0


class _Part(msgspec.Struct):
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    #: LM Studio puts a thinking model's structured answer here.
    reasoning_content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Tokens(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Tokens | None = None


def read_reply(body: bytes, n_tokens_sent: int) -> Reply:
    """Read a chat completion, given an estimate of the tokens in its request."""
    try:
        completion = msgspec.json.decode(body, type=_Completion)
        choice, tokens = completion.choices[0], completion.usage or _Tokens()
    except (ValueError, IndexError):
        return Reply(fault=NO_COMPLETION)
    message, n_read, fault = choice.message, tokens.prompt_tokens or 0, ""
    if MIN_TOKENS_READ <= n_read < MIN_SHARE_READ * n_tokens_sent:
        fault = PROMPT_CUT
    elif message.refusal or choice.finish_reason == "content_filter":
        fault = REFUSED
    elif choice.finish_reason == "length":
        fault = CUT_OFF
    parts = message.content or ""
    content = parts if isinstance(parts, str) else "".join(part.text for part in parts)
    content = _last_object(content.strip() or message.reasoning_content or "")
    return Reply(content, fault, n_read, tokens.completion_tokens or 0)


def _last_object(content: str) -> str:
    """Return the last JSON object, without any thoughts, prose or Markdown fence around it."""
    if not content.startswith("{"):
        content = content.rpartition("</think>")[2]
    found, end, decoder = "", 0, json.JSONDecoder()
    while (start := content.find("{", end)) >= 0:
        try:
            end = decoder.raw_decode(content, start)[1]
            found = content[start:end]
        except (ValueError, RecursionError):
            end = start + 1
    return found


def _unconstrained(schema: Any) -> Any:
    if not isinstance(schema, Mapping):
        return schema
    return {name: _unconstrained(own) for name, own in schema.items() if name not in CONSTRAINTS}
