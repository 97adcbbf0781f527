"""Another author codes texts: some of the user's as a check, then those that teach most."""

import numpy as np

from samekind.codebooks import choosing, prompting
from samekind.codebooks.prompting import N_EXAMPLES
from samekind.codebooks.state import BookState
from samekind.errors import InputError, count
from samekind.study.events.codes import CodeTexts
from samekind.study.runs import N_CHECKS, Run

# Texts are chosen this many at a time, and the learner is fitted between two rounds. A model with a
# higher concurrency gets larger rounds.
ROUND = 20
MIN_CHECKS_TO_STOP = 20


def code_texts(run: Run, id: str, budget: int) -> int:
    """Put up to `budget` texts to the author, and return how many."""
    with run.handle.lock:
        book = _book(run, id)
        had = book.codes.get(run.author, {}).keys() | book.skipped.get(run.author, set())
        n_checks = min(max(N_CHECKS - len(had & book.manual_codes.keys()), 0), budget // 2)
        checks = [text for text in _manual_texts(book) if text not in had][:n_checks]
    size = max(ROUND, getattr(run.who, "concurrency", 1))
    with run.going("Coding", budget, budget + min(len(book.manual_codes), N_EXAMPLES * budget)):
        texts = checks or _next_texts(run, id, min(size, budget))
        while texts:
            _ask(run, id, texts)
            texts = _next_texts(run, id, min(size, budget - run.n_recorded))
    _tell_trust(run, id)
    return run.n_recorded


def trial(run: Run, id: str, n: int) -> None:
    """Put up to `n` texts that the user has coded to the author.

    Those that it has had come first, so that a trial with better descriptions replaces the last.
    """
    with run.handle.lock:
        book = _book(run, id)
        had = book.codes.get(run.author, {})
        if not (texts := sorted(_manual_texts(book), key=lambda text: text not in had)[:n]):
            raise InputError("A trial compares with your own codes. Code about 30 texts first.")
    with run.going(
        "Trying", len(texts), min(len(book.manual_codes), (1 + N_EXAMPLES) * len(texts))
    ):
        _ask(run, id, texts)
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
    """Return none once the author has failed its checks, since more would be paid for in vain."""
    with run.handle.lock:
        coded = run.session.coded(_book(run, id))
        trust = coded.trust.get(run.author)
        has_failed = trust and not trust.counts and len(trust.agreement) >= MIN_CHECKS_TO_STOP
        return [] if has_failed else choosing.best_texts(coded, run.author, n)


def _ask(run: Run, id: str, texts: list[int]) -> None:
    with run.handle.lock:
        session, book = run.session, _book(run, id)
        corpus, as_of = session.embedded.corpus, len(session.log)
        prompt = prompting.prompter(session.embedded, book, texts)
    replies = run.replies([(corpus.as_typed(text),) for text in texts], prompt)
    for text, themes in zip(texts, replies, strict=True):
        with run.handle.lock:
            row = int(corpus.first_row[text])
            run.record(CodeTexts.of(session, book, row, themes, run.author, as_of))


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
