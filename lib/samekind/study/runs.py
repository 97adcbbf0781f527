"""Another author's run of answers or codes: saved one by one, and undone as one step."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from samekind import tasks
from samekind._util.arguments import checked_answer
from samekind.active import Pair
from samekind.codebooks import choosing, prompting
from samekind.codebooks.prompting import N_EXAMPLES
from samekind.codebooks.state import BookState, checked_author
from samekind.errors import InputError, count
from samekind.llm import Chat, LanguageModel, prompts
from samekind.study.events import AnsweredByOther, Event
from samekind.study.events.base import Keys
from samekind.study.events.codebooks import AddCodebook, SetThemes
from samekind.study.events.codes import CodeTexts
from samekind.study.handle import Handle
from samekind.study.session import Session

# A run first puts up to this many of the user's own pairs or texts to its author, within half its
# budget.
N_CHECKS = 30
# Texts are chosen this many at a time, and the learner is fitted between two rounds. A model with a
# higher concurrency gets larger rounds.
ROUND = 20
MIN_CHECKS_TO_STOP = 20
# Tokens are estimated from the requests for this many texts, spread over the study.
N_SAMPLES = 20

Prompts = Sequence[prompts.Prompt[Any]]
#: Two texts and the user's answer. Positions would not outlast an update during the run.
Examples = list[tuple[str, str, bool]]


class Run:
    """Puts questions to another author. The study is not locked while the author replies."""

    def __init__(self, handle: Handle, who: Any, author: Any) -> None:
        if isinstance(who, LanguageModel) and author is None:
            author = who.name
        if not (isinstance(who, LanguageModel) or callable(who)):
            raise InputError(f"Give a function or a LanguageModel, not {type(who).__name__}.")
        if (name := checked_author(author)) is None:
            raise InputError("Say who answers, as in author='model'.")
        self.handle, self.who, self.author = handle, who, name
        self.n_asked = 0
        self._batch: int | None = None
        self._chat: Chat | None = None

    @property
    def session(self) -> Session:
        return self.handle.session

    @contextmanager
    def going(
        self, what: str, samples: Callable[[], Prompts], n_requests: int, n_texts: int
    ) -> Iterator[None]:
        """Get any consent needed for `n_texts`, show progress, and then tell the listeners."""
        try:
            if isinstance(self.who, LanguageModel):
                with self.handle.lock:
                    n_texts, typical = min(n_texts, len(self.session.embedded.corpus)), samples()
                note = self.session.note
                with Chat.begun(self.who, what, typical, n_requests, n_texts, note) as self._chat:
                    yield
            else:
                with tasks.counting(what, n_requests) as self._advance:
                    yield
        finally:
            self.handle.changed()

    def replies(
        self, questions: Sequence[tuple[str, ...]], prompt: Callable[[int], prompts.Prompt[Any]]
    ) -> Iterator[Any]:
        """Yield the reply to each question. A model is sent `prompt(i)` for question i."""
        if self._chat is not None:
            with self.handle.lock:
                asked = [prompt(i) for i in range(len(questions))]
            replies = self._chat.answers(asked)
        else:
            replies = self._called(questions)
        for reply in replies:
            self.n_asked += 1
            yield reply

    def record(self, event: Event) -> None:
        with self.handle.lock:
            if self._batch and not self.session.log.stands(self._batch):
                raise InputError(f"The run of {self.author} was undone, so it has stopped.")
            if isinstance(event, AnsweredByOther):
                self.session.record_answers([event], self._batch)
            else:
                self.session.record([event], batch=self._batch)
            self._batch = self.session.log.entries[-1].batch

    def _called(self, questions: Sequence[tuple[str, ...]]) -> Iterator[Any]:
        for question in questions:
            yield self.who(*question)
            self._advance(1)


def answer_pairs(run: Run, budget: int) -> int:
    """Check the author on answered pairs, then ask new questions while its answers count."""
    with run.handle.lock:
        manual, asked = _manual_pairs(run.session), run.session.replay.pair_trust.others
        had = {answer.pair for answer in asked if answer.author == run.author and answer.check}
        keys = run.session.embedded.corpus.keys
        checks = [p for p, _ in manual if frozenset([keys[p.left], keys[p.right]]) not in had]
        # An author who has passed is still checked on a few of the user's newer answers.
        checks = checks[: min(max(N_CHECKS - len(had), budget // 10), (budget + 1) // 2)]
        examples = _typed(run.session, manual[: N_EXAMPLES + 1])
    with run.going(
        "Asking", partial(pair_samples, run.session), budget, 2 * (budget + len(examples))
    ):
        _ask(run, checks, examples, check=True)
        # One at a time, since each question depends on the answer before it.
        while run.n_asked < budget and (pair := _next_pair(run)):
            _ask(run, [pair], examples, check=False)
    record = run.session.replay.pair_trust.records.get(run.author)
    if record and not record.counts:
        run.session.note(
            f"{run.author} goes against your yeses or your noes too often to count: it agreed on "
            f"{record.n_agreed} of {count(record.n_checks, 'check')}. It was asked no more. To "
            "try it with other instructions, undo the run or give another author."
        )
    elif record and not record.n_checks:
        run.session.note(
            f"{run.author} could not be checked against you. Answer {N_CHECKS} questions yourself "
            "and run it again: all its answers are then weighed by how well it agrees."
        )
    return run.n_asked


def pair_samples(session: Session) -> Prompts:
    """Return requests like those of a run of questions."""
    typed, texts = session.embedded.corpus.as_typed, _spread(session)
    shown = _typed(session, _manual_pairs(session)[:N_EXAMPLES])
    return [prompts.compare(shown, typed(text), typed(text)) for text in texts]


def code_samples(session: Session, id: str) -> Prompts:
    """Return requests like those of a run of codes."""
    book, texts = session.replay.book(id), _spread(session)
    prompt = prompting.prompter(session.embedded, book, texts, book.manual_codes)
    return [prompt(i) for i in range(len(texts))] if book.tree else []


def _spread(session: Session) -> list[int]:
    n_texts = len(session.embedded.corpus)
    return list(range(0, n_texts, max(1, n_texts // N_SAMPLES)))


def authors_frame(session: Session) -> pd.DataFrame:
    """Return a row for each other author of pair answers."""
    by_the_rest = session.engine.fit.state.error_rates
    rows = {
        name: (*own[:3], max(own.error_rate, by_the_rest.get(name, 0)), own.counts)
        for name, own in session.replay.pair_trust.records.items()
    }
    columns = ["answers", "checks", "agreed", "error_rate", "counts"]
    return pd.DataFrame(rows.values(), pd.Index(rows, name="author"), columns)


def _manual_pairs(session: Session) -> list[tuple[Pair, bool]]:
    """Return the user's answered pairs, the latest first, with yeses and noes in turn."""
    replay = session.replay
    found: dict[bool, list[tuple[Pair, bool]]] = {True: [], False: []}
    for pair, same in reversed(replay.pair_trust.verdicts.items()):
        if len(ends := replay.positions.of(sorted(pair))) == 2:
            found[same].append((Pair(ends[0], ends[1], "given"), same))
    return list(filter(None, chain.from_iterable(zip_longest(*found.values()))))


def _typed(session: Session, answers: list[tuple[Pair, bool]]) -> Examples:
    typed = session.embedded.corpus.as_typed
    return [(typed(pair.left), typed(pair.right), same) for pair, same in answers]


def _next_pair(run: Run) -> Pair | None:
    with run.handle.lock:
        record = run.session.replay.pair_trust.records.get(run.author)
        return None if record and not record.counts else run.session.engine.question()


def _ask(run: Run, pairs: list[Pair], examples: Examples, check: bool) -> None:
    corpus = run.session.embedded.corpus
    texts = [(corpus.as_typed(pair.left), corpus.as_typed(pair.right)) for pair in pairs]

    def prompt(i: int) -> prompts.Prompt[bool | None]:
        shown = [own for own in examples if own[:2] != texts[i]][:N_EXAMPLES]
        return prompts.compare(shown, *texts[i])

    for (left, right, kind), same in zip(pairs, run.replies(texts, prompt), strict=True):
        keys = corpus.keys[left], corpus.keys[right]
        run.record(AnsweredByOther(run.author, *keys, kind, checked_answer(same), check))


def code_texts(run: Run, id: str, budget: int) -> int:
    """Put up to `budget` texts to the author, and return how many."""
    with run.handle.lock:
        book = _book(run, id)
        budget = min(budget, len(run.session.embedded.corpus))
        had = book.codes.get(run.author, {}).keys() | book.skipped.get(run.author, set())
        n_checks = min(max(N_CHECKS - len(had & book.manual_codes.keys()), 0), budget // 2)
        checks = [text for text in _manual_texts(book) if text not in had][:n_checks]
        # Codes given meanwhile are no examples, since consent did not cover their texts.
        examples = run.session.embedded.corpus.keys_of(book.manual_codes)
    size = max(ROUND, getattr(run.who, "concurrency", 1))
    samples = partial(code_samples, run.session, id)
    with run.going("Coding", samples, budget, budget + min(len(examples), N_EXAMPLES * budget)):
        texts = checks or _next_texts(run, id, min(size, budget))
        while texts:
            _ask_codes(run, id, texts, examples)
            texts = _next_texts(run, id, min(size, budget - run.n_asked))
    _tell_trust(run, id)
    return run.n_asked


def trial(run: Run, id: str, n: int) -> None:
    """Put up to `n` texts that the user has coded to the author.

    Those that it has had come first, so that a trial with better descriptions replaces the last.
    """
    with run.handle.lock:
        book = _book(run, id)
        had = book.codes.get(run.author, {})
        if not (texts := sorted(_manual_texts(book), key=lambda text: text not in had)[:n]):
            raise InputError("A trial compares with your own codes. Code about 30 texts first.")
        examples = run.session.embedded.corpus.keys_of(book.manual_codes)
    samples = partial(code_samples, run.session, id)
    with run.going(
        "Trying", samples, len(texts), min(len(examples), (1 + N_EXAMPLES) * len(texts))
    ):
        _ask_codes(run, id, texts, examples)
    if run.author not in _book(run, id).codes:
        raise InputError(f"{run.author} could not tell for any text of the trial.")
    _tell_trust(run, id)


def _book(run: Run, id: str) -> BookState:
    if not (book := run.session.replay.book(id)).tree:
        raise InputError(f"“{book.name}” has no themes to code with. Add some first.")
    return book


def _manual_texts(book: BookState) -> list[int]:
    """Return the user's coded texts in the order of their hashes, which is random."""
    return sorted(text for text, code in book.manual_codes.items() if code.whole)


def _next_texts(run: Run, id: str, n: int) -> list[int]:
    """Return the next texts for an author, or none once it has failed its checks."""
    with run.handle.lock:
        coded = run.session.coded(_book(run, id))
        trust = coded.trust.get(run.author)
        has_failed = trust and not trust.counts and len(trust.agreement) >= MIN_CHECKS_TO_STOP
        return [] if has_failed else choosing.best_texts(coded, run.author, n)


def _ask_codes(run: Run, id: str, texts: list[int], examples: Keys) -> None:
    with run.handle.lock:
        session, book = run.session, _book(run, id)
        corpus, as_of = session.embedded.corpus, len(session.log)
        allowed = set(session.replay.positions.of(examples))
        prompt = prompting.prompter(session.embedded, book, texts, allowed)
        absent = _absent_themes(session, book)
    replies = run.replies([(corpus.as_typed(text),) for text in texts], prompt)
    for text, themes in zip(texts, replies, strict=True):
        with run.handle.lock:
            event = CodeTexts.of(session, book, corpus.keys_of([text]), themes, run.author, as_of)
            if isinstance(event, CodeTexts):
                event = event.without(book, absent)
            # The user may have merged or removed a theme while the author read the text.
            if all(theme in _book(run, id).tree for theme in event.theme_ids):
                run.record(event)


def _absent_themes(session: Session, book: BookState) -> list[str]:
    """Return the themes that a codebook has had, but that were removed, merged or undone."""
    events = (entry.event for entry in session.log.entries)
    edits = (e for e in events if isinstance(e, AddCodebook | SetThemes) and e.book == book.id)
    return sorted({theme.id for edit in edits for theme in edit.themes} - set(book.tree.ids))


def _tell_trust(run: Run, id: str) -> None:
    with run.handle.lock:
        trust = run.session.coded(_book(run, id)).trust.get(run.author)
    if trust is not None and not trust.counts:
        run.session.note(
            f"The codes of {run.author} disagree too often with yours or with each other to count. "
            f"It agreed with you on {np.sum(trust.agreement == 1)} of "
            f"{count(len(trust.agreement), 'text')}. Describe the themes better and make a trial, "
            "or take another coder."
        )
