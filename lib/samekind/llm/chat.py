"""One job's requests to a model: allowed first, several at once, cached, and checked."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from samekind import tasks
from samekind._util.atomic_write import draft_of
from samekind._util.cache import cache_folder, digest
from samekind.errors import InputError, Message, Note, count
from samekind.llm.model import CUT_OFF, KEPT, REFUSED, LanguageModel, Reply
from samekind.llm.prompts import Prompt

Answer = TypeVar("Answer")

# Seconds between two looks at Cancel while a reply is awaited.
POLL = 0.1
# After so many unusable replies in a row, the fault is not the texts'.
MAX_FAULTS = 8
MALFORMED = "the reply was not in the form asked for"


class Chat:
    """`Chat.begun` makes one, so that no request is made without consent."""

    def __init__(self, model: LanguageModel, advance: Callable[[int], None]) -> None:
        self._model, self._advance = model, advance
        self._faults: Counter[str] = Counter()
        self._n_faults_in_a_row = 0
        #: Why the last reply could not be used, if it could not.
        self.last_fault = ""

    @classmethod
    @contextmanager
    def begun(
        cls, model: Any, what: str, n_requests: int, n_texts: int, note: Note
    ) -> Iterator["Chat"]:
        """Begin a job in which up to `n_texts` different texts are sent, and show its progress."""
        if not isinstance(model, LanguageModel):
            raise InputError(f"Give a samekind.LanguageModel, not {type(model).__name__}.")
        if n_requests:
            model.ask_consent(n_texts, note)
        before = model.usage.tokens

        def used() -> str:
            return count(model.usage.tokens - before, "token")

        with tasks.counting(what, n_requests, used) as advance:
            yield (chat := cls(model, advance))
        for fault, n in chat._faults.items():
            note(fault_message(f"No answer to {count(n, 'request')}: {fault}.", fault))

    def answers(self, prompts: Sequence[Prompt[Answer]]) -> Iterator[Answer | None]:
        """Yield the answer to each prompt, in order; None where its reply cannot be used.

        After Cancel or an error no more are sent. Those under way still reach the cache.
        """
        pool = ThreadPoolExecutor(self._model.concurrency, "samekind")
        failures: list[InputError] = []

        def ask(prompt: Prompt[Answer]) -> tuple[Answer | None, str]:
            if failures:
                raise failures[0]
            try:
                return self._answer(prompt)
            except InputError as error:
                failures.append(error)
                raise

        try:
            for future in [pool.submit(ask, prompt) for prompt in prompts]:
                while not wait([future], POLL).done:
                    self._advance(0)
                answer, fault = future.result()
                self._count(fault)
                yield answer
                self._advance(1)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _count(self, fault: str) -> None:
        self.last_fault = fault
        self._faults.update([fault] if fault else [])
        self._n_faults_in_a_row = self._n_faults_in_a_row + 1 if fault else 0
        if self._n_faults_in_a_row >= MAX_FAULTS:
            sentence = (
                f"{self._model.name} gave no answer to {MAX_FAULTS} requests in a row: {fault}. "
                "Check that the server and the model support structured output (a JSON schema)."
            )
            raise InputError(fault_message(f"{sentence} {KEPT}", fault))

    def _answer(self, prompt: Prompt[Answer]) -> tuple[Answer | None, str]:
        """Ask through the cache of replies, keyed by the address, model and whole request."""
        model = self._model
        fields = prompt.fields(model.instructions) | model.options
        request = json.dumps([model.base_url, model.name, fields], sort_keys=True)
        file = cache_folder("replies") / f"{digest(request.encode())}.json"
        if kept := _kept(file):
            model.count_cached()
        reply = kept or model.send(fields)
        try:
            answer = None if reply.fault else prompt.read(reply.content)
        except ValueError:
            return None, MALFORMED
        # Other faults may be the server's, and gone once it is put right.
        if not kept and reply.fault in ("", REFUSED, CUT_OFF):
            _keep(file, reply)
        return answer, reply.fault


def fault_message(sentence: str, fault: str) -> Message:
    """Add the way out to a sentence about an unusable reply, if its fault has one."""
    if fault == CUT_OFF:
        way_out = "Raise max_tokens in options, or the server's context."
        return Message(sentence, "reply_cut_off", way_out=way_out)
    return Message(sentence)


def _kept(file: Path) -> Reply | None:
    with suppress(OSError, ValueError, TypeError):
        return Reply(*json.loads(file.read_bytes()))
    return None


def _keep(file: Path, reply: Reply) -> None:
    """A cache that cannot be written must not cost the reply."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(file) as draft:
            draft.write_text(json.dumps(reply), encoding="utf-8")
