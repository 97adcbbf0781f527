"""A codebook's audits: rows drawn at random, and the shares that they correct."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arguments import checked_count
from samekind._util.arrays import Floats, Ints
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState, Draw
from samekind.coding import UNSAID, Marks
from samekind.deliver.base import Base
from samekind.errors import InputError, count
from samekind.estimate import shares
from samekind.study.events.codes import DrawAudit
from samekind.study.session import Session

# An audit replaces an earlier, larger one once it has checked this many rows.
ENOUGH = 20
UNCORRECTED = (
    "The shares are uncorrected: they count the model's codes, mistakes included. An audit "
    "corrects them and gives intervals."
)


def draw(session: Session, book: BookState, n: Any) -> DrawAudit:
    """Draw rows at random. Where the latest audit can be continued, none is drawn twice."""
    n, corpus, coded = checked_count(n, "n"), session.embedded.corpus, session.coded(book)
    left = corpus.copies * coded.answered
    n_rows, audit = int(left.sum()), Audit(session, book)
    *earlier, _ = _series([*book.draws, Draw(len(session.log) + 1, (-1,), n_rows)], book)[-1]
    for own in earlier:
        np.subtract.at(
            left, list(own.texts) if own in audit.open_draws else audit.checked_in([own]), 1
        )
    random = np.random.default_rng([session.embedded.settings.random_state, len(session.log)])
    rows = np.repeat(np.arange(len(corpus)), left.clip(0))
    if n and not len(rows):
        raise InputError("Every row has been audited already.")
    texts = random.choice(rows, min(n, len(rows)), replace=False)
    return DrawAudit(book.id, tuple(corpus.keys[text] for text in texts), n_rows)


def _series(draws: list[Draw], book: BookState) -> list[list[Draw]]:
    """Part the audits into series, each of which is one random sample.

    A series ends when other texts are coded or the rows change: her choice of those texts depends
    on the audit, so a model that knows them cannot be corrected by it.
    """
    series: list[list[Draw]] = []
    for draw in (draw for draw in draws if draw.texts):
        earlier = series[-1] if series else []
        drawn = {text for own in earlier for text in own.texts}
        goes_on = bool(earlier) and earlier[0].n_rows == draw.n_rows
        goes_on = goes_on and not any(
            earlier[0].entry < code.entry < draw.entry and text not in drawn
            for codes in book.codes.values()
            for text, code in codes.items()
        )
        series[len(series) - goes_on :] = [[*earlier, draw] if goes_on else [draw]]
    return series


@dataclass(frozen=True, eq=False)
class Audit:
    """What a codebook's audits have checked, and the estimates from that. Only her codes count."""

    session: Session
    book: BookState

    @cached_property
    def open_draws(self) -> list[Draw]:
        """The draws of the latest series that she has not ended."""
        draws = self.book.draws
        ended = max((draw.entry for draw in draws if not draw.texts), default=0)
        return [
            draw
            for series in _series(draws, self.book)[-1:]
            for draw in series
            if draw.entry > ended
        ]

    @cached_property
    def to_code(self) -> list[int]:
        """The texts of the latest audit that she has yet to code, for all the present themes."""
        texts = [text for draw in self.open_draws for text in self._still_counting(draw)]
        hers, latest = self.book.hers, max(self.book.since.values(), default=0)
        coded = [text for text in texts if text in hers and hers[text].whole]
        is_complete = (self._marks(coded) != UNSAID).all(axis=1)
        done = {
            t for t, full in zip(coded, is_complete, strict=True) if full or hers[t].knew >= latest
        }
        done |= self.book.skipped.get(None, set())
        return [text for text in texts if text not in done]

    def checked_in(self, series: list[Draw]) -> Ints:
        """Return the texts before each draw's first open one, which are a fair sample."""
        skipped, hers = self.book.skipped.get(None, set()), self.book.hers
        settled = (
            takewhile(lambda t: t in skipped or (t in hers and hers[t].whole), texts)
            for texts in map(self._still_counting, series)
        )
        return np.array([text for texts in settled for text in texts], dtype=np.intp)

    @cached_property
    def n_checked(self) -> int:
        return len(self._sample[1])

    def counts(self, base: Base) -> pd.DataFrame:
        """Return each theme's rows, and its share with an interval where an audit allows one."""
        coded, by_text = self.session.coded(self.book), base.weight_by_text
        holds, corpus = coded.all.decisions, self.session.embedded.corpus
        share = (by_text @ holds) / max(by_text.sum(), np.finfo(float).tiny)
        low = high = np.full(len(share), np.nan)
        if self.n_checked:
            found = shares.shares(self._model.all.probabilities, by_text, self._audit(base))
            share, low, high = np.where(found.n > 0, found.value, share), found.low, found.high
            share = self._with_parents_no_smaller(share)
            high = np.maximum(high, share)
        scale = base.answered_share
        columns = {"share": share * scale, "low": low * scale, "high": high * scale}
        frame = pd.DataFrame({"rows": corpus.copies @ holds} | columns, index=self._index)
        frame.attrs["about"] = f"{base.about} {self.about(frame)}"
        return frame

    def about(self, counts: pd.DataFrame) -> str:
        """Say what the shares and their intervals are about."""
        if not self.n_checked:
            return UNCORRECTED
        said = (
            f"The shares are corrected for the model's mistakes by an audit of "
            f"{count(self.n_checked, 'row')} drawn at random. Each 90% interval is for the share "
            "that the auditor would find by coding every one of these rows. It says nothing of "
            "people who did not answer."
        )
        if n_open := int(counts["low"].isna().sum()):
            said += f" {count(n_open, 'theme')} that the audit has not checked stayed uncorrected."
        n_now = int(self.session.embedded.corpus.copies @ self._answered)
        if (n_new := n_now - self._sample[0][0].n_rows) > 0:
            said += f" {count(n_new, 'row')} came later, and are taken to have the same mistakes."
        return said

    def accuracy(self) -> pd.DataFrame:
        """Return each theme's precision and recall, as they were when the audit was drawn."""
        self._check_audited()
        audit = self._audit(None)
        decisions = self._model.of(audit.texts).decisions
        audit = replace(audit, texts=np.arange(len(decisions)))
        columns: dict[str, Floats] = {}
        for name, measure in {"precision": shares.precision, "recall": shares.recall}.items():
            found = measure(decisions, audit)
            columns |= {name: found.value, f"{name} low": found.low, f"{name} high": found.high}
        frame = pd.DataFrame(columns, index=self._index)
        too_few = frame[["precision", "recall"]].isna().any(axis=1)
        return frame.assign(note=np.where(too_few, "too few to tell", ""))

    def more_needed(self, width: Any, base: Base) -> "pd.Series[Any]":
        """Return for each theme about how many more audited rows would give this width."""
        if not (isinstance(width, float) and 0 < width < 1):
            raise InputError(f"width is {width!r:.80}. Give a share, such as 0.1 for 10 points.")
        self._check_audited()
        chances, audit = self._model.all.probabilities, self._audit(base)
        more = shares.more_needed(chances, base.weight_by_text, audit, width / base.answered_share)
        return pd.Series(more, self._index, name="more rows").astype("Int64")

    def _with_parents_no_smaller(self, share: Floats) -> Floats:
        """Each share is corrected by itself, so a parent's could fall below one of its themes'."""
        tree = self.book.tree
        of_theme = dict(zip(tree.full_names, share.tolist(), strict=True))
        return np.array([max(of_theme[id] for id in tree.below(theme.id)) for theme in tree])

    def _check_audited(self) -> None:
        if not self.n_checked:
            raise InputError(
                f"“{self.book.name}” has not been audited. Call audit(100), and code on."
            )

    @property
    def _index(self) -> pd.Index:
        return pd.Index(list(self.book.tree.full_names.values()), name="theme")

    @cached_property
    def _answered(self) -> np.ndarray:
        return self.session.coded(self.book).answered

    @cached_property
    def _sample(self) -> tuple[list[Draw], list[int]]:
        """The series that the estimates rest on, and the texts of its coded rows."""
        begun: list[tuple[list[Draw], list[int]]] = [([], [])]
        for series in reversed(_series(self.book.draws, self.book)):
            settled = self.checked_in(series).tolist()
            begun.append((series, [text for text in settled if text in self.book.hers]))
            if len(begun[-1][1]) >= ENOUGH:
                break
        return max(begun, key=lambda sample: len(sample[1]))

    @cached_property
    def _model(self) -> CodedTexts:
        """The codebook without any code since the audit was drawn, which so cannot leak into it."""
        return self.session.coded(self.book, before=self._sample[0][0].entry)

    def _audit(self, base: Base | None) -> shares.Audit:
        series, texts = self._sample[0], np.array(self._sample[1])
        copies = self.session.embedded.corpus.copies
        # The copies of a text are coded alike, so any of them stands for their mean weight.
        weights: Floats | None = None
        if base is not None and base.weight_name is not None:
            weights = base.weight_by_text[texts] / copies[texts]
        n_rows = max(series[0].n_rows, int(copies @ self._answered))
        marks = self._marks(self._sample[1])
        # The rows that speak of a later theme are no random sample until all of them do.
        marks[:, (marks == UNSAID).any(axis=0)] = UNSAID
        return shares.Audit(texts, marks, n_rows, weights)

    def _still_counting(self, draw: Draw) -> list[int]:
        return [text for text in draw.texts if self._answered[text]]

    def _marks(self, texts: list[int]) -> Marks:
        hers = self.book.hers
        return self.book.marks(
            (hers[text] for text in texts), list(self.book.tree.full_names), stated=True
        )
