"""HTTP to a model's server: its address, retries, and its errors in plain words."""

import ipaddress
import json
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from samekind.errors import InputError

if TYPE_CHECKING:
    import httpx2

# Statuses of a request that the server cannot use as it is.
BAD_REQUEST = (400, 413, 422)
# Seconds before the first retry; each later wait is twice as long. Rate limits are set by the
# minute, which three retries then outlast.
FIRST_WAIT, FIRST_WAIT_AT_LIMIT, LONGEST_WAIT = 1.0, 10.0, 60.0
CONNECT_SECONDS, DAY = 10.0, 86_400
MESSAGE_CHARACTERS = 300


class TurnedDown(Exception):
    """The server cannot use one request. The argument is its own message."""


class Server:
    """A server's address and key. Nothing from the environment is sent to it."""

    def __init__(self, address: Any, key: Any, max_retries: int) -> None:
        self.address, self._key = _checked_address(address), _checked_key(key)
        self._max_retries, self._has_answered = max_retries, False
        self._proxy = None if self.is_local else _proxy_for(self.address)
        self._client = self._new_client()
        #: The `time.monotonic()` of its last response, or when a wait before a retry will end.
        self.quiet_since = 0.0

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.address).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def proxy_host(self) -> str | None:
        return self._proxy and urlsplit(self._proxy).hostname

    def post(self, request: Mapping[str, Any], seconds: float, stop: threading.Event) -> bytes:
        """Return the body of the reply, retrying after a temporary fault until `stop` is set.

        Raises `TurnedDown` for a bad request, and `InputError` where any request would fail.
        """
        n_retries = 0
        while not (response := self._tried(request, seconds)) or not response.is_success:
            wait = self._wait_after(response, n_retries)
            if wait is None or n_retries == self._max_retries:
                raise self._error(response)
            self.quiet_since = max(self.quiet_since, time.monotonic() + wait)
            if stop.wait(wait):
                raise self._error(response)
            n_retries += 1
        self._has_answered = True
        return response.content

    def timed_out(self) -> InputError:
        return self._failure("did not reply in time", "server_timeout", "Raise timeout.")

    def _tried(self, request: Mapping[str, Any], seconds: float) -> "httpx2.Response | None":
        """Return the response, or None if the connection failed."""
        import httpx2

        body = json.dumps(request)  # as ASCII, which holds even a text with half an emoji
        timeout = httpx2.Timeout(min(seconds, DAY), connect=min(seconds, CONNECT_SECONDS))
        # The client's errors hold the request, and so the key: none may reach a traceback.
        try:
            response = self._client.post("chat/completions", content=body, timeout=timeout)
        except httpx2.ReadTimeout:
            pass
        except httpx2.HTTPError:
            return None
        else:
            self.quiet_since = max(self.quiet_since, time.monotonic())
            return response
        raise self.timed_out()

    def _wait_after(self, response: "httpx2.Response | None", n_retries: int) -> float | None:
        """Return the seconds before another try, or None if a retry cannot help."""
        if response is None:
            return FIRST_WAIT * 2.0**n_retries if self._has_answered else None
        is_at_limit = response.status_code == 429 and not _is_out_of_credit(response)
        if not (is_at_limit or response.is_server_error):
            return None
        wait = (FIRST_WAIT_AT_LIMIT if is_at_limit else FIRST_WAIT) * 2.0**n_retries
        with suppress(KeyError, ValueError):
            wait = max(0, float(response.headers["retry-after"]))
        return min(wait, LONGEST_WAIT)

    def _error(self, response: "httpx2.Response | None") -> Exception:
        if response is None:
            through = f" through the proxy {self.proxy_host}" if self._proxy else ""
            return self._failure(
                f"cannot be reached{through}. Check that it is running, and the address"
            )
        if response.is_redirect:
            return self._failure("points to another address, where no text was sent")
        status, said = response.status_code, self._message(response)
        if status in BAD_REQUEST:
            return TurnedDown(said)
        answered = f"answered {status} ({said})"
        if status == 429 and not _is_out_of_credit(response):
            advice = "Its limit is reached: wait, or lower concurrency."
            return self._failure(answered, "server_limit", advice)
        advice = {
            401: "Check the key",
            402: "The account has no credit left",
            403: "Check that the key may use this model from here",
            404: "Check the model's name, and the address, which often ends in /v1",
            429: "The account has no credit left",
        }.get(status, "Try again later")
        return self._failure(f"{answered}. {advice}")

    def _failure(self, what: str, code: str = "server", way_out: str = "") -> InputError:
        return InputError(f"The server at {self.address} {what}.", code, way_out=way_out)

    def _message(self, response: "httpx2.Response") -> str:
        """Return the server's own message, which may be nested and may repeat the key."""
        said: Any = response.text
        with suppress(ValueError):
            said = response.json()
        said = said[0] if isinstance(said, list) and said else said
        for field in ("error", "message", "detail"):
            said = said.get(field, said) if isinstance(said, dict) else said
        said = str(said or "no reason")
        said = said.replace(self._key, "[key]") if self._key else said
        return " ".join(said.split())[:MESSAGE_CHARACTERS].removesuffix(".")

    def _new_client(self) -> "httpx2.Client":
        """Return a client that follows no redirect, and uses no proxy but the one that is named."""
        import httpx2

        try:
            transport = httpx2.HTTPTransport(proxy=self._proxy)
        except (ImportError, ValueError, httpx2.InvalidURL):
            raise InputError(
                "The proxy in this machine's settings cannot be used. A SOCKS proxy needs: pip "
                "install socksio. To do without a proxy, add the server to NO_PROXY."
            ) from None
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        headers["Content-Type"] = "application/json"
        try:
            return httpx2.Client(base_url=self.address, headers=headers, transport=transport)
        except httpx2.InvalidURL:
            raise InputError("The server's address is not valid. Copy it again.") from None


def _is_out_of_credit(response: "httpx2.Response") -> bool:
    """Return whether the account has no credit. OpenAI gives that the status of a rate limit."""
    return "insufficient_quota" in response.text


def _proxy_for(address: str) -> str | None:
    parts, proxies = urlsplit(address), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _checked_key(key: Any) -> str:
    if key is not None and not (
        isinstance(key, str) and key.strip().isascii() and key.strip().isprintable()
    ):
        raise InputError("The key has characters that no key has. Copy it again.")
    return str(key or "").strip()


def _checked_address(base_url: Any) -> str:
    """Return the server's base address. An error never repeats it, since it may hold a key."""
    text = str(base_url).strip()
    if "api-version=" in text:
        raise InputError(
            "For Azure, give the address that ends in /openai/v1 and has no api-version, and the "
            "deployment's name as the model."
        )
    with suppress(ValueError):
        address = urlsplit(text)
        is_plain = text.isprintable() and set(text).isdisjoint("@?#\\ ") and address.port != 0
        if is_plain and address.scheme in ("http", "https") and address.hostname:
            return text.rstrip("/").removesuffix("/chat/completions")
    raise InputError(
        "Give the server's address, such as http://localhost:11434/v1 for Ollama, with no key or "
        "password in it. There is no default."
    )
