"""Another author codes texts: first some of hers, as a check, and then those that teach most."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from samekind.codebooks.columns import joined
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import InputError, count
from samekind.llm import prompts
from samekind.study.events.codes import CodeTexts
from samekind.study.runs import N_CHECKS, N_EXAMPLES, Run

# Texts are chosen so many at a time, and the learner is fitted between two rounds. A model with a
# higher concurrency gets larger rounds.
ROUND = 20
MIN_CHECKS_TO_STOP = 20
# A theme's description has up to so many of its own examples after it.
N_THEME_EXAMPLES = 3


def code_texts(run: Run, id: str, budget: int) -> int:
    """Put up to `budget` texts to the author, and return how many."""
    with run.study.held():
        book = _book(run, id)
        had = book.codes.get(run.author, {}).keys() | book.skipped.get(run.author, set())
        n_checks = min(max(N_CHECKS - len(had & book.hers.keys()), 0), budget // 2)
        checks = [text for text in _her_texts(book) if text not in had][:n_checks]
    size = max(ROUND, getattr(run.who, "concurrency", 1))
    with run.going("Coding", budget, budget + min(len(book.hers), N_EXAMPLES * budget)):
        texts = checks or _next_texts(run, id, min(size, budget))
        while texts:
            _ask(run, id, texts)
            texts = _next_texts(run, id, min(size, budget - run.n_recorded))
    _tell_trust(run, id)
    return run.n_recorded


def trial(run: Run, id: str, n: int) -> None:
    """Put up to `n` texts that she has coded to the author.

    Those that it has had come first, so that a trial with better descriptions replaces the last.
    """
    with run.study.held():
        book = _book(run, id)
        had = book.codes.get(run.author, {})
        if not (texts := sorted(_her_texts(book), key=lambda text: text not in had)[:n]):
            raise InputError("A trial compares with your own codes. Code about 30 texts first.")
    with run.going("Trying", len(texts), min(len(book.hers), (1 + N_EXAMPLES) * len(texts))):
        _ask(run, id, texts)
    if run.author not in _book(run, id).codes:
        raise InputError(f"{run.author} could not tell for any text of the trial.")
    _tell_trust(run, id)


def authors_frame(coded: CodedTexts) -> pd.DataFrame:
    """Return a row for each other author of codes."""
    standing = [author for author, _ in coded.codes.values()]
    rows = {
        name: (
            *(len(trust.texts), len(trust.agreement), int(np.sum(trust.agreement == 1))),
            *(trust.error_rate, trust.counts, standing.count(name)),
        )
        for name, trust in coded.trust.items()
    }
    columns = ["codes", "checks", "agreed", "error_rate", "counts", "standing"]
    return pd.DataFrame(rows.values(), pd.Index(rows, name="author"), columns)


def disputed_frame(coded: CodedTexts) -> pd.DataFrame:
    """Return the other authors' codes that the learner disagrees with, by row."""
    corpus, tree = coded.embedded.corpus, coded.book.tree
    names, index = [tree.full_names[id] for id in tree.learnt], []
    rows: list[tuple[str, str, str, str]] = []
    for author, trust in coded.trust.items():
        texts = trust.texts[trust.disputed].tolist()
        given, expected = (
            joined(holds[trust.disputed], names) for holds in (trust.marks > 0, trust.expected)
        )
        rows += zip(
            map(corpus.as_typed, texts), [author] * len(texts), given, expected, strict=True
        )
        index += corpus.first_row[texts].tolist()
    return pd.DataFrame(rows, pd.Index(index, name="row"), ["text", "author", "theirs", "expected"])


def _book(run: Run, id: str) -> BookState:
    if not (book := run.session.replay.book(id)).tree:
        raise InputError(f"“{book.name}” has no themes to code with. Add some first.")
    return book


def _her_texts(book: BookState) -> list[int]:
    """Return her coded texts in the order of their hashes, which is random."""
    return sorted(text for text, code in book.hers.items() if code.whole)


def _next_texts(run: Run, id: str, n: int) -> list[int]:
    """Return none once the author has failed its checks, since more would be paid for in vain."""
    with run.study.held():
        coded = run.session.coded(_book(run, id))
        trust = coded.trust.get(run.author)
        has_failed = trust and not trust.counts and len(trust.agreement) >= MIN_CHECKS_TO_STOP
        return [] if has_failed else coded.next_texts(run.author, n)


def _ask(run: Run, id: str, texts: list[int]) -> None:
    with run.study.held():
        session, book = run.session, _book(run, id)
        corpus, as_of = session.embedded.corpus, len(session.log)
        prompt = _prompter(session.embedded, book, texts)
    replies = run.replies([(corpus.as_typed(text),) for text in texts], prompt)
    for text, themes in zip(texts, replies, strict=True):
        with run.study.held():
            row = int(corpus.first_row[text])
            run.record(CodeTexts.of(session, book, row, themes, run.author, as_of))


def _prompter(
    embedded: EmbeddedCorpus, book: BookState, texts: list[int]
) -> Callable[[int], prompts.Prompt[Any]]:
    """The examples for a text are the nearest that she has coded, and never the text itself."""
    tree, typed = book.tree, embedded.corpus.as_typed
    themes = {}
    for id in tree.learnt:
        examples = (f"“{example}”" for example in tree[id].examples[:N_THEME_EXAMPLES])
        themes[tree.full_names[id]] = " ".join([tree[id].description, *examples]).strip()
    # A code from before a theme was added or split would show the model a wrong answer.
    hers = [
        text
        for text, code in book.hers.items()
        if code.whole and code.yes <= tree.learnt_set and (code.yes or code.said >= tree.learnt_set)
        if not book.several or code.said >= tree.learnt_set
    ]
    points = embedded.points(np.array([*texts, *hers], dtype=np.intp))
    likeness = points[: len(texts)] @ points[len(texts) :].T

    def prompt(i: int) -> prompts.Prompt[Any]:
        nearest = [hers[j] for j in np.argsort(-likeness[i], kind="stable")[: N_EXAMPLES + 1]]
        examples = [
            (typed(text), sorted(tree.full_names[id] for id in book.hers[text].yes))
            for text in [text for text in nearest if text != texts[i]][:N_EXAMPLES][::-1]
        ]
        return prompts.code(themes, book.several, examples, typed(texts[i]))

    return prompt


def _tell_trust(run: Run, id: str) -> None:
    with run.study.held():
        trust = run.session.coded(_book(run, id)).trust.get(run.author)
    if trust is not None and not trust.counts:
        run.session.note(
            f"The codes of {run.author} disagree too often with yours or with each other to count. "
            f"It agreed with you on {np.sum(trust.agreement == 1)} of "
            f"{count(len(trust.agreement), 'text')}. Describe the themes better and make a trial, "
            "or take another coder."
        )
