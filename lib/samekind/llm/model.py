"""`LanguageModel`: a model's address and settings, consent to send texts, and one request."""

import json
import math
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from samekind._util.arguments import checked_count
from samekind.errors import InputError, Note, count
from samekind.llm.prompts import Prompt
from samekind.llm.protocol import Dialect, Reply, read_reply
from samekind.llm.server import Server, TurnedDown

TIMEOUT, CONCURRENCY = 120, 4
# Ollama passes a model whose tag is "cloud", or ends in "-cloud", on to its own servers.
_CLOUD_TAG = re.compile(r":\s*([^:]*-)?cloud$", re.IGNORECASE)
OLLAMA_CLOUD = "ollama.com"


class ConsentNeeded(InputError):
    """Texts would leave this machine, and the user has not agreed."""


@dataclass
class Usage:
    """What a `LanguageModel` has used so far. Tokens are as the server counts them."""

    requests: int = 0
    #: Replies that came from the cache, and cost nothing.
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class LanguageModel:
    """A model on a server that speaks the OpenAI-compatible chat protocol.

    Give it to `Study.run`, `Codebook.run` and the methods that suggest names and themes.

    Args:
        model: Its name on the server. That is also the author of its codes and answers.
        base_url: The server's address, such as "http://localhost:11434/v1". There is no default.
        api_key: The server's key, if it needs one. It is never saved or shown.
        instructions: What the model should know, such as what "same kind" means to you.
        consent: Whether texts may leave this machine, for another address or for one of Ollama's
            cloud models. It may be a function, which is told how many would go where and returns
            True or False.
        concurrency: The number of requests at once.
        timeout: Seconds for which the server may reply to no request. Then the job stops.
        max_retries: How often to try again after a 429, a fault of the server or a lost connection.
        options: More fields of each request, such as {"max_tokens": 8000}. None leaves one out.
    """

    def __init__(
        self,
        model: str,
        base_url: str | None = None,
        api_key: str | None = None,
        *,
        instructions: str = "",
        consent: bool | Callable[[str], bool] = False,
        concurrency: int = CONCURRENCY,
        timeout: float = TIMEOUT,
        max_retries: int = 3,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise InputError("Give the model's name on its server, such as 'llama3.2'.")
        if not (isinstance(consent, bool) or callable(consent)):
            raise InputError(
                f"consent is True, False or a function, not {consent!r:.80}.", "bad_argument"
            )
        if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
            raise InputError(
                f"timeout is {timeout!r:.80}. Give a number of seconds above 0.", "bad_argument"
            )
        self.name, self.instructions, self.consent = model.strip(), instructions, consent
        self.concurrency, self.timeout = checked_count(concurrency, "concurrency", 1), timeout
        self.options, self.usage = _checked_options(options or {}), Usage()
        self.server = Server(base_url, api_key, checked_count(max_retries, "max_retries"))
        self._dialect, self._counting = Dialect(), threading.Lock()

    def __repr__(self) -> str:
        return f"<LanguageModel {self.name!r} at {self.base_url}>"

    @property
    def base_url(self) -> str:
        return self.server.address

    @property
    def is_local(self) -> bool:
        """Whether the address is this machine's own."""
        return self.server.is_local

    @property
    def outside_hosts(self) -> list[str]:
        """The other machines that texts would go to."""
        hosts = [] if self.is_local else [str(urlsplit(self.base_url).hostname)]
        return list(dict.fromkeys(hosts + [OLLAMA_CLOUD] * bool(_CLOUD_TAG.search(self.name))))

    def ask_consent(self, n_texts: int, n_tokens: int, note: Note) -> None:
        """Raise `ConsentNeeded` unless this many texts may go to the server."""
        if not (where := " and ".join(self.outside_hosts)):
            return
        address = urlsplit(self.base_url)
        plan = f"Up to {count(n_texts, 'text')} will go to {where}, outside this machine"
        plan += f", through the proxy {self.server.proxy_host}" if self.server.proxy_host else ""
        plan += "." if self.is_local or address.scheme == "https" else ", unencrypted."
        plan += f" That will take about {count(n_tokens, 'token')}."
        if self.consent is True:
            note(plan)
        elif self.consent is False:
            way_out = "To agree, give the model consent=True."
            raise ConsentNeeded(f"{plan} Nothing was sent.", "consent_needed", way_out=way_out)
        elif self.consent(plan) is not True:
            raise ConsentNeeded("Nothing was sent, since you did not agree.")

    def cache_key(self, prompt: Prompt[Any]) -> str:
        """Return the address, the model and the whole request, as it is before any adaptation."""
        return json.dumps([self.base_url, self._request(prompt, Dialect())], sort_keys=True)

    def send(self, prompt: Prompt[Any], stop: threading.Event) -> Reply:
        """Make a request, and make it again in another dialect while that may mend its fault."""
        dialect = self._dialect
        while True:
            request = self._request(prompt, dialect)
            reply = self._posted(request, prompt.n_input_tokens(self.instructions), stop)
            dialect = dialect.after(reply.fault)
            if stop.is_set() or self._request(prompt, dialect) == request:
                break
        if not reply.fault:
            self._dialect = dialect
        return reply

    def count_cached(self) -> None:
        """Count a reply that came from the cache."""
        with self._counting:
            self.usage.cached += 1

    def _request(self, prompt: Prompt[Any], dialect: Dialect) -> dict[str, Any]:
        return {"model": self.name} | dialect.request(prompt, self.instructions, self.options)

    def _posted(self, request: Mapping[str, Any], n_tokens: int, stop: threading.Event) -> Reply:
        # A server that takes one request at a time, as Ollama does, keeps the others waiting.
        seconds = self.timeout * self.concurrency
        try:
            reply = read_reply(self.server.post(request, seconds, stop), n_tokens)
        except TurnedDown as error:
            return Reply(fault=f"the server turned the request down ({error})")
        with self._counting:
            self.usage.requests += 1
            self.usage.input_tokens += reply.input_tokens
            self.usage.output_tokens += reply.output_tokens
        return reply


def options_from_json(text: str) -> dict[str, Any]:
    """Read `options` as they are typed in the workbench or on the command line."""
    try:
        return _checked_options(json.loads(text.strip() or "{}"))
    except json.JSONDecodeError:
        return _checked_options(text)


def _checked_options(options: Any) -> dict[str, Any]:
    try:
        json.dumps(checked := {**options}, allow_nan=False, sort_keys=True)
    except (TypeError, ValueError):
        raise InputError(
            'The options must be names with values that JSON can hold, as in {"max_tokens": 8000}.'
        ) from None
    return checked
