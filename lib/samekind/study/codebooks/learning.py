"""A codebook's learner on a study's texts: the themes of each text, and the next one to code."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints
from samekind.coding import (
    NO,
    UNSAID,
    YES,
    Codes,
    Fit,
    Learner,
    Marks,
    Prediction,
    SampleFeatures,
    Texts,
    Theme,
)
from samekind.features.vectors import sentence_vectors
from samekind.features.words import WordCounts
from samekind.study import weights
from samekind.study.codebooks.state import GROUPS, BookState, Code
from samekind.study.embedded import EmbeddedCorpus
from samekind.study.replay import Replay

# What a text taken from the groups counts, beside 1 for a text that was coded.
START_WEIGHT = 0.3
# So many learners are kept, with their caches: each codebook's, and those of their audits.
N_LEARNERS = 6


@dataclass(eq=False)
class Learners:
    """What outlasts a step, since it is costly and no code changes it."""

    _embedded: EmbeddedCorpus | None = None
    _features: dict[Hashable, SampleFeatures] = field(default_factory=dict)
    _learners: dict[Hashable, Learner] = field(default_factory=dict)
    _replay: Replay | None = None
    _coded: dict[tuple[str, int | None], "CodedTexts"] = field(default_factory=dict)

    def coded_texts(self, replay: Replay, book: BookState, before: int | None) -> "CodedTexts":
        """Return a codebook's result: now, or without the codes from the entry `before` on."""
        if replay is not self._replay:
            self._replay, self._coded = replay, {}
        if (book.id, before) not in self._coded:
            book = book if before is None else replay.books_coded_before(before)[book.id]
            learner = self._learner(replay, book)
            self._coded[book.id, before] = CodedTexts(replay.embedded, book, learner, replay.aside)
        return self._coded[book.id, before]

    def _learner(self, replay: Replay, book: BookState) -> Learner:
        """Return a learner on the texts that the study had when the codebook was last taught.

        So adding rows changes no earlier row's themes, and they get those that `assign` gives.
        """
        embedded, tree = replay.embedded, book.tree
        if embedded is not self._embedded:
            self._embedded, self._features, self._learners = embedded, {}, {}
        n_texts = embedded.stages[bisect_right(replay.log.arrivals, book.taught_at)]
        view = (min(n_texts, embedded.n_sample), book.second)
        if view not in self._features:
            self._features[view] = _features(embedded, *view)
        parents = {theme.id: theme.name for theme in tree}
        themes = tuple(
            Theme(t.name, parents.get(t.parent or ""), t.description, t.examples)
            for t in (tree[id] for id in tree.learnt)
        )
        key = (view, themes, book.several)
        learner = self._learners.pop(key, None) or Learner(
            self._features[view], themes, book.several
        )
        self._learners = dict([*self._learners.items(), (key, learner)][-N_LEARNERS:])
        return learner


@dataclass(frozen=True, eq=False)
class CodedTexts:
    """The themes of a study's distinct texts. Columns are all the tree's themes, parents too."""

    embedded: EmbeddedCorpus
    book: BookState
    learner: Learner
    aside: Flags

    @cached_property
    def ids(self) -> list[str]:
        return list(self.book.tree.full_names)

    @cached_property
    def fit(self) -> Fit:
        book, in_force = self.book, self._in_force
        marks = book.marks((code for _, code in in_force.values()), book.tree.learnt)
        if not book.several:
            # A parent that is learnt beside its children stands for the texts that they lack.
            for column, id in enumerate(book.tree.learnt):
                if book.tree.children(id):
                    own = np.array([id in code.yes for _, code in in_force.values()], dtype=bool)
                    marks[(marks[:, column] == YES) & ~own, column] = NO
        trust = np.where(self._is_start, START_WEIGHT, 1).astype(np.float32)
        return self.learner.fit(Codes(np.array(list(in_force), dtype=np.intp), marks, trust))

    @cached_property
    def all(self) -> Prediction:
        return self.of(np.arange(len(self.embedded.corpus)))

    def of(self, texts: Ints) -> Prediction:
        """Return the themes of some texts. What was coded stands, and one set aside has none."""
        found, start = self.fit.of(texts), self.fit.codes.texts[self._is_start]
        if (is_start := np.isin(texts, start)).any():
            guessed = self.fit.guess(texts[is_start])
            found.probabilities[is_start] = guessed.probabilities
            found.decisions[is_start] = guessed.decisions
        marks = self.marks(texts)
        chances, holds = self._with_parents(found)
        is_open = (marks == UNSAID) & self.answered[texts, None]
        chances = np.where(marks == YES, np.float32(1), chances * is_open)
        return Prediction(chances, (marks == YES) | (holds & is_open))

    def of_new(self, texts: Texts) -> Prediction:
        """Return the themes of texts that the study does not have."""
        return Prediction(*self._with_parents(self.fit.predict(texts)))

    def marks(self, texts: Ints) -> Marks:
        """Return what the codes say of these texts. The start from the groups says nothing."""
        marks = np.full((len(texts), len(self.ids)), UNSAID, np.int8)
        rows = np.flatnonzero(np.isin(texts, list(self.codes)))
        marks[rows] = self.book.marks(
            (self.codes[text][1] for text in texts[rows].tolist()), self.ids
        )
        return marks

    @cached_property
    def codes(self) -> dict[int, tuple[str | None, Code]]:
        """Each coded text's author and code."""
        return {text: own for text, own in self._in_force.items() if own[0] != GROUPS}

    @cached_property
    def answered(self) -> Flags:
        """Marks the texts that count as answers: all but those set aside that she has not coded."""
        answered = ~self.aside
        answered[list(self.book.hers)] = True
        return answered

    def next_text(self, author: str | None) -> int | None:
        """Return the text that would teach most, of those that this coder has not had."""
        book, done = self.book, ~self.answered
        for coder in {None, author}:
            done[[text for text, code in book.codes.get(coder, {}).items() if code.whole]] = True
        done[list(book.skipped.get(author, ()))] = True
        if (text := self.fit.next_text(done[: len(self.learner.features)])) is None:
            return None if done.all() else int(done.argmin())
        return text

    def suggested(self, text: int) -> list[str]:
        """Return the full names of a text's themes, the likeliest first."""
        found, names = self.of(np.array([text])), list(self.book.tree.full_names.values())
        own = np.flatnonzero(self.book.tree.innermost(found.decisions)[0])
        return [names[i] for i in own[np.argsort(-found.probabilities[0, own], kind="stable")]]

    @cached_property
    def has_column(self) -> Flags:
        """Marks the themes of the table: all but the parents that are nothing else."""
        given = {id for _, code in self.codes.values() for id in code.yes}
        return np.array([not t.bare or t.id in given for t in self.book.tree], dtype=bool)

    def texts(self, numbers: Ints) -> Texts:
        return numbered_texts(self.embedded, numbers)

    @cached_property
    def _in_force(self) -> dict[int, tuple[str | None, Code]]:
        return self.book.in_force()

    @cached_property
    def _is_start(self) -> Flags:
        return np.array([author == GROUPS for author, _ in self._in_force.values()], dtype=bool)

    def _with_parents(self, found: Prediction) -> tuple[Floats, Flags]:
        """Give each parent the chance that any theme under it holds."""
        tree, shape = self.book.tree, (len(found.decisions), len(self.ids))
        learnt = {id: i for i, id in enumerate(tree.learnt)}
        chances, holds = np.zeros(shape, np.float32), np.zeros(shape, bool)
        for i, id in enumerate(self.ids):
            columns = [learnt[lower] for lower in tree.below(id) if lower in learnt]
            parts = found.probabilities[:, columns]
            if not self.book.several:
                chances[:, i] = parts.sum(axis=1).clip(max=1)
            else:
                chances[:, i] = parts.max(axis=1) if id in learnt else 1 - (1 - parts).prod(axis=1)
            holds[:, i] = found.decisions[:, columns].any(axis=1)
        return chances, holds


def numbered_texts(embedded: EmbeddedCorpus, numbers: Ints) -> Texts:
    """Return some of a study's texts as the learner takes them."""
    vectors = None if embedded.settings.model is None else np.asarray(embedded.vectors)[numbers]
    return Texts([embedded.read_texts[i] for i in numbers], embedded.points(numbers), vectors)


def _features(embedded: EmbeddedCorpus, n: int, second: str | None) -> SampleFeatures:
    weights.check(embedded)
    texts, model = embedded.read_texts[:n], embedded.settings.model
    return SampleFeatures(
        texts,
        embedded.geometry.head(n),
        None if model is None else np.asarray(embedded.vectors)[:n],
        embedded.words if n == embedded.n_sample else WordCounts.of(texts),
        None if model is None else partial(_embed, model),
        None if second is None else partial(_embed, second),
        partial(numbered_texts, embedded),
    )


def _embed(model: str, strings: Sequence[str]) -> Floats:
    return sentence_vectors(strings, model).vectors
