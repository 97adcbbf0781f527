"""Send one job's requests to a model: with consent, concurrently, cached and validated."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.pool import AsyncResult, ThreadPool
from pathlib import Path
from typing import Any, TypeVar

from samekind import tasks
from samekind._util.atomic_write import draft_of
from samekind._util.cache import cache_folder, digest
from samekind.errors import InputError, Note, count
from samekind.llm.model import LanguageModel
from samekind.llm.prompts import Prompt, estimated_tokens
from samekind.llm.protocol import CUT_OFF, NO_COMPLETION, PROMPT_CUT, Reply

Answer = TypeVar("Answer")

# Seconds between two checks of Cancel while a reply is awaited.
POLL = 0.1
# After this many seconds with no reply, the progress line says so.
LONG_SILENCE = 10.0
# After this many unusable replies in a row, the fault is not the texts'.
MAX_FAULTS = 8
MALFORMED = "the reply was not in the form asked for"
KEPT = "All that the model has answered so far is kept."
#: What to do about a fault. The same advice applies in Python and on a screen.
ADVICE = {
    CUT_OFF: "Raise the server's context, or max_tokens in the options.",
    PROMPT_CUT: "Raise the server's context: in Ollama, OLLAMA_CONTEXT_LENGTH.",
    MALFORMED: "Take a larger model, or a server with structured output.",
    NO_COMPLETION: "Check the address, which often ends in /v1.",
}


class Chat:
    """One job's requests. Create it with `Chat.begun`, which asks for consent first."""

    #: Reports that this many more requests are done. It raises `tasks.Cancelled` after Cancel.
    _advance: Callable[[int], None]

    def __init__(self, model: LanguageModel, n_tokens: int) -> None:
        self._model, self._n_tokens = model, n_tokens
        self._tokens_before, self._cached_before = model.usage.tokens, model.usage.cached
        self._faults: Counter[str] = Counter()
        self._n_faults_in_a_row = self._n_answered = 0
        self._asked_at = time.monotonic()
        #: Why the last reply could not be used, if it could not.
        self.last_fault = ""

    @classmethod
    @contextmanager
    def begun(
        cls,
        model: Any,
        what: str,
        samples: Sequence[Prompt[Any]],
        n_requests: int,
        n_texts: int,
        note: Note,
    ) -> Iterator["Chat"]:
        """Begin a job of requests like `samples`, which send up to `n_texts` different texts."""
        if not isinstance(model, LanguageModel):
            raise InputError(f"Give a samekind.LanguageModel, not {type(model).__name__}.")
        chat = cls(model, estimated_tokens(samples, n_requests, model.instructions))
        if n_requests:
            model.ask_consent(n_texts, chat._n_tokens, note)
        with tasks.counting(what, n_requests, chat._progress) as chat._advance:
            yield chat
        if n_cached := model.usage.cached - chat._cached_before:
            note(f"Saved replies were used for {count(n_cached, 'request')}, at no cost.")
        for fault, n in chat._faults.items():
            note(explained(f"No answer to {count(n, 'request')}", fault))

    def answers(self, prompts: Sequence[Prompt[Answer]]) -> Iterator[Answer | None]:
        """Yield the answer to each prompt, in order; None where its reply cannot be used.

        After Cancel or an error no more are sent. Those under way still reach the cache.
        """
        stop, failures = threading.Event(), list[InputError]()

        def ask(prompt: Prompt[Answer]) -> tuple[Answer | None, str]:
            if failures or stop.is_set():
                raise failures[0] if failures else InputError("The job has ended.")
            try:
                return self._answer(prompt, stop)
            except InputError as error:
                failures.append(error)
                raise

        self._asked_at, n_held = time.monotonic(), 0
        # Its threads, unlike an executor's, do not keep the program alive for a silent server.
        with ThreadPool(max(1, min(self._model.concurrency, len(prompts)))) as pool:
            try:
                for result in [pool.apply_async(ask, [prompt]) for prompt in prompts]:
                    self._wait_for(result)
                    answer, fault = result.get()
                    self._count(fault)
                    # Faults are held back, so that a row of them that ends the job is not logged.
                    yield from [] if fault else [*[None] * n_held, answer]
                    n_held = n_held + 1 if fault else 0
                    self._advance(1)
            except InputError as error:
                cause = f"{error.message.cause} {KEPT}" if self._n_answered else error.message.cause
                raise InputError(cause, error.code, way_out=error.message.way_out) from None
            finally:
                stop.set()
        yield from [None] * n_held

    def _wait_for(self, result: AsyncResult[Any]) -> None:
        result.wait(POLL)
        while not result.ready():
            if self._silence > self._model.timeout:
                raise self._model.server.timed_out()
            self._advance(0)
            result.wait(POLL)

    @property
    def _silence(self) -> float:
        """The seconds since the server was last heard. It is negative during a wait to retry."""
        return time.monotonic() - max(self._asked_at, self._model.server.quiet_since)

    def _progress(self) -> str:
        n_used = self._model.usage.tokens - self._tokens_before
        tokens = f"{n_used:,} of about {count(self._n_tokens, 'token')}"
        if (seconds := self._silence) > LONG_SILENCE:
            return f"{tokens}. The server has not replied for {count(round(seconds), 'second')}"
        return f"{tokens}. The server is busy, so waiting" if seconds < 0 else tokens

    def _count(self, fault: str) -> None:
        self.last_fault = fault
        self._faults.update([fault] if fault else [])
        self._n_answered += not fault
        self._n_faults_in_a_row = self._n_faults_in_a_row + 1 if fault else 0
        if self._n_faults_in_a_row >= MAX_FAULTS:
            sentence = f"{self._model.name} gave no answer to {MAX_FAULTS} requests in a row"
            raise InputError(explained(sentence, fault))

    def _answer(self, prompt: Prompt[Answer], stop: threading.Event) -> tuple[Answer | None, str]:
        """Return the answer, or a fault that is the text's. Only answers are cached.

        If the same request fails with a harmless text too, the set-up is at fault: that is raised.
        """
        model = self._model
        file = cache_folder("replies") / f"{digest(model.cache_key(prompt).encode())}.json"
        with suppress(OSError, ValueError):
            saved = prompt.read(file.read_text(encoding="utf-8"))
            model.count_cached()
            return saved, ""
        answer, fault = _read(prompt, reply := model.send(prompt, stop))
        if not fault:
            _keep(file, reply.content)
        elif not stop.is_set() and _read(prompt, model.send(prompt.harmless(), stop))[1]:
            raise InputError(explained(f"{model.name} cannot be used as it is set up", fault))
        return answer, fault


def explained(what: str, fault: str) -> str:
    """Say what happened, the fault that caused it, and any advice."""
    return f"{what}: {fault}. {ADVICE.get(fault, '')}".strip()


def _read(prompt: Prompt[Answer], reply: Reply) -> tuple[Answer | None, str]:
    try:
        return None if reply.fault else prompt.read(reply.content), reply.fault
    except ValueError:
        return None, MALFORMED


def _keep(file: Path, content: str) -> None:
    """Cache a reply. A cache that cannot be written is ignored."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(file) as draft:
            draft.write_text(content, encoding="utf-8")
