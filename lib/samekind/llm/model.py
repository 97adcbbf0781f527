"""`LanguageModel`: where a model is, whether texts may go there, and one request to it."""

import ipaddress
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from samekind._util.arguments import checked_count
from samekind.errors import GENERAL, InputError, Message, Note, count

if TYPE_CHECKING:
    import openai

# A model that reasons before it answers spends most of the tokens on that.
OPTIONS = {"temperature": 0, "max_tokens": 2_000}
# Without a key the client would send one from the environment, which is for another server.
NO_KEY = "none"
# Statuses that can be about one text, as where it is too long or a filter stops it.
ABOUT_THE_TEXT = (400, 413, 422)
SERVER_MESSAGE_CHARACTERS = 300
# Ollama passes a model whose tag is "cloud", or ends in "-cloud", on to its own servers.
_CLOUD_TAG = re.compile(r":\s*([^:]*-)?cloud$", re.IGNORECASE)
OLLAMA_CLOUD = "ollama.com"
KEPT = "All that the model has answered so far is kept."
REFUSED = "the model refused"
CUT_OFF = "the reply was cut off"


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


class Reply(NamedTuple):
    content: str = ""
    #: Why it cannot be used, if it cannot.
    fault: str = ""


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Tokens(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(msgspec.Struct):
    """What is read of a reply. The client checks none of it."""

    choices: list[_Choice]
    usage: _Tokens | None = None


class LanguageModel:
    """A model on a server that speaks the OpenAI-compatible chat protocol.

    Give it to `Study.run`, `Codebook.run` and the methods that suggest names and themes. It needs
    the extra `samekind[llm]`.

    Args:
        model: Its name on the server. That is also the author of its codes and answers.
        base_url: The server's address, such as "http://localhost:11434/v1". There is no default.
        api_key: The server's key, if it needs one. It is never saved or shown.
        instructions: What the model should know, such as what "same kind" means to you.
        consent: Whether texts may leave this machine, for another address or for one of Ollama's
            cloud models. It may be a function, which is told how many would go where and returns
            True or False.
        concurrency: The number of requests at once.
        timeout: Seconds to wait for a reply.
        max_retries: How often to try again after a time-out, a 429 or a fault of the server.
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
        concurrency: int = 4,
        timeout: float = 120,
        max_retries: int = 3,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise InputError("Give the model's name on its server, such as 'llama3.2'.")
        if not (isinstance(consent, bool) or callable(consent)):
            raise InputError(
                f"consent is True, False or a function, not {consent!r:.80}.", "bad_argument"
            )
        if not (isinstance(timeout, int | float) and timeout > 0):
            raise InputError(
                f"timeout is {timeout!r:.80}. Give a number of seconds above 0.", "bad_argument"
            )
        self.name, self.instructions, self.consent = model.strip(), instructions, consent
        self._base_url = _checked_address(base_url)
        self.concurrency = checked_count(concurrency, "concurrency", 1)
        self.usage = Usage()
        given = OPTIONS | dict(options or {})
        self.options = {name: value for name, value in given.items() if value is not None}
        self._counting = threading.Lock()
        self._client = self._new_client(api_key, timeout, checked_count(max_retries, "max_retries"))

    def __repr__(self) -> str:
        return f"<LanguageModel {self.name!r} at {self.base_url}>"

    @property
    def base_url(self) -> str:
        return self._base_url

    @property
    def is_local(self) -> bool:
        """Whether the address is this machine's own."""
        host = urlsplit(self.base_url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def ask_consent(self, n_texts: int, note: Note) -> None:
        """Raise `ConsentNeeded` unless this many texts may go to the server."""
        address = urlsplit(self.base_url)
        hosts = [] if self.is_local else [str(address.hostname)]
        if _CLOUD_TAG.search(self.name) and OLLAMA_CLOUD not in hosts:
            hosts.append(OLLAMA_CLOUD)
        if not hosts:
            return
        where = " and ".join(hosts)
        plan = f"Up to {count(n_texts, 'text')} will go to {where}, outside this machine"
        plan += "." if self.is_local or address.scheme == "https" else ", unencrypted."
        if self.consent is True:
            note(plan)
        elif self.consent is False:
            way_out = "To agree, give the model consent=True."
            raise ConsentNeeded(f"{plan} Nothing was sent.", "consent_needed", way_out=way_out)
        elif self.consent(plan) is not True:
            raise ConsentNeeded("Nothing was sent, since you did not agree.")

    def send(self, fields: Mapping[str, Any]) -> Reply:
        """Make one request. What would go wrong for any text is an `InputError`."""
        import openai

        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self.name, messages=[], extra_body=dict(fields)
            )
        except openai.APIError as error:
            # Not chained to it: it holds the request, and so the key.
            failure = self._explained(error)
            if getattr(error, "status_code", None) in ABOUT_THE_TEXT:
                return Reply(fault=f"the server turned it down ({self._said(error)})")
        else:
            return self._read(response.http_response.content)
        raise InputError(failure)

    def count_cached(self) -> None:
        """Count a reply that came from the cache."""
        with self._counting:
            self.usage.cached += 1

    def _read(self, body: bytes) -> Reply:
        try:
            completion = msgspec.json.decode(body, type=_Completion)
            choice, tokens = completion.choices[0], completion.usage or _Tokens()
        except (ValueError, IndexError):
            return Reply(fault="the server's reply was no chat completion")
        with self._counting:
            self.usage.requests += 1
            self.usage.input_tokens += tokens.prompt_tokens
            self.usage.output_tokens += tokens.completion_tokens
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return Reply(fault=REFUSED)
        if choice.finish_reason == "length":
            return Reply(fault=CUT_OFF)
        return Reply(choice.message.content or "")

    def _explained(self, error: "openai.APIError") -> Message:
        import openai

        code = GENERAL
        if isinstance(error, openai.APITimeoutError):
            what, way_out = "did not reply in time", "Raise timeout, or lower concurrency."
            code = "server_timeout"
        elif not isinstance(error, openai.APIStatusError):
            what, way_out = "cannot be reached", "Check that it is running, and the address."
        elif error.status_code in (401, 403):
            what, way_out = "needs a key, or turned this one down", "Check the key."
        elif error.response.is_redirect:
            what = "points to another address, where no text was sent"
            way_out = "Check the address."
        else:
            what = f"answered {error.status_code} ({self._said(error)})"
            way_out = "Try again later."
            if error.status_code == 404:
                way_out = f"Check the name {self.name!r}, and the address, which often ends in /v1."
            elif error.status_code == 429:
                code, way_out = "server_limit", "Its limit is reached: wait, or lower concurrency."
        return Message(f"The server at {self.base_url} {what}. {KEPT}", code, way_out=way_out)

    def _said(self, error: "openai.APIError") -> str:
        """Return the server's own message. Some repeat the key in it."""
        body = error.body
        said = str(body.get("message", body) if isinstance(body, dict) else body or "no reason")
        if self._client.api_key != NO_KEY:
            said = said.replace(self._client.api_key, "[key]")
        return " ".join(said.split())[:SERVER_MESSAGE_CHARACTERS]

    def _new_client(self, key: Any, timeout: float, max_retries: int) -> "openai.OpenAI":
        try:
            import openai
        except ImportError:
            raise InputError("A language model needs: pip install 'samekind[llm]'") from None
        key = key.strip() if isinstance(key, str) else key
        if key is not None and not (isinstance(key, str) and key.isascii() and key.isprintable()):
            raise InputError("The key has characters that no key has. Copy it again.")
        # A redirect or a proxy would take the texts to an address that the user did not allow.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not self.is_local)
        client = openai.OpenAI(
            base_url=self.base_url,
            api_key=key or NO_KEY,
            timeout=timeout,
            max_retries=max_retries,
            http_client=http,
            default_headers={"Authorization": f"Bearer {key or NO_KEY}"},
        )
        # These come from the environment, and are not for any server that the user may name.
        client.organization = client.project = None
        return client


def _checked_address(base_url: Any) -> str:
    """The message never repeats the address, which may hold a key."""
    try:
        address = urlsplit(text := str(base_url).strip())
        is_plain = text.isprintable() and set(text).isdisjoint("@?#\\ ") and address.port != 0
        if is_plain and address.scheme in ("http", "https") and address.hostname:
            return text.rstrip("/")
    except ValueError:
        pass
    raise InputError(
        "Give the server's address, such as http://localhost:11434/v1 for Ollama, with no key or "
        "password in it. There is no default."
    )
