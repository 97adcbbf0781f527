"""A codebook's learner on a study's texts: the themes of each text."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints
from samekind.codebooks.learners import CachedLearner
from samekind.codebooks.rules import Searches, rule_marks
from samekind.codebooks.state import GROUPS, BookState, Code
from samekind.codebooks.trust import Trust
from samekind.coding import NO, UNSAID, YES, Codes, Fit, Learner, Marks, Prediction, Texts
from samekind.embedding.embedded import EmbeddedCorpus

# What a text taken from the groups counts, beside 1 for a text that was coded.
START_WEIGHT = 0.3
# Other authors are judged by fits in which their codes count this much. Those take in the user's
# codes this many at a time, so that most of the user's steps need no new fit.
UNJUDGED_WEIGHT = 0.5
JUDGING_STEP = 10


class _InForce(NamedTuple):
    author: str | None
    code: Code
    weight: float
    #: Whether it decides the text's themes. Otherwise it is only evidence for the learner.
    stands: bool


@dataclass(frozen=True, eq=False)
class CodedTexts:
    """The themes of a study's distinct texts. Columns are all the tree's themes, parents too."""

    embedded: EmbeddedCorpus
    book: BookState
    cached: CachedLearner
    searches: Searches
    #: For each text, the entry that set it aside, or 0.
    aside_at: Ints
    non_answers: Flags
    #: Returns the number of the entry with which each respondent joined the study's base, or 0.
    came_with: Callable[[], Ints]
    #: Returns the codebook with its present themes, but without the codes from this entry on.
    before: Callable[[int], "CodedTexts"]

    @property
    def learner(self) -> Learner:
        return self.cached.learner

    @property
    def numbers(self) -> Ints:
        """The learner's number for each text."""
        return self.cached.numbering.numbers

    @cached_property
    def in_scope(self) -> Flags:
        """Mask of the texts of the codebook's open-ends."""
        return self.embedded.corpus.under(self.book.open_ends)

    @property
    def ids(self) -> list[str]:
        return self.book.tree.ids

    @cached_property
    def fit(self) -> Fit:
        return self.cached.fit(self._as_codes(self._in_force))

    @cached_property
    def trust(self) -> dict[str, Trust]:
        """The record of each other author."""
        book, manual = self.book, self.book.manual_codes
        others = {a: own for a, own in book.codes.items() if a is not None and a != GROUPS and own}
        if not others or not book.tree:
            return {}
        early = dict(islice(manual.items(), len(manual) - len(manual) % JUDGING_STEP))
        unjudged = {
            text: _InForce(author, code, UNJUDGED_WEIGHT if author else 1, False)
            for author, codes in [*others.items(), (None, early)]
            for text, code in codes.items()
        }
        theirs = np.unique([text for codes in others.values() for text in codes])
        is_manual = np.isin(list(unjudged), list(early))
        chances = self.cached.predictions(self._as_codes(unjudged), is_manual, self.numbers[theirs])
        blank = Code(frozenset(), frozenset(), 0, False)
        return {
            author: Trust(
                texts := np.array(list(codes), dtype=np.intp),
                self._learnt_marks(codes.values()),
                self._learnt_marks(manual.get(text, blank) for text in codes),
                chances[0, rows := np.searchsorted(theirs, texts)],
                chances[1, rows],
                book.several or len(book.tree.learnt) == 1,
            )
            for author, codes in others.items()
        }

    @cached_property
    def sample(self) -> Prediction:
        """The themes of the working sample, whose cost does not grow with the corpus."""
        return self.of(np.arange(self.embedded.n_sample))

    @cached_property
    def all(self) -> Prediction:
        if self.embedded.is_all_sampled:
            return self.sample
        found = self.cached.of_all(self.fit, self.embedded)
        return self._with_codes(np.arange(len(self.numbers)), found[self.numbers])

    def of(self, texts: Ints) -> Prediction:
        """Return the themes of some texts. Codes and rules stand, and a non-answer has none."""
        return self._with_codes(texts, self.fit.of(self.numbers[texts]))

    def of_many(self, texts: Ints) -> Prediction:
        """Like `of`, but if they are most of the texts, predict all, since that is cached."""
        return self.all[texts] if 2 * len(texts) > len(self.answered) else self.of(texts)

    def _with_codes(self, texts: Ints, found: Prediction) -> Prediction:
        if (is_evidence := np.isin(texts, list(self._in_force.keys() - self.codes.keys()))).any():
            found, guessed = deepcopy(found), self.fit.guess(self.numbers[texts[is_evidence]])
            found.probabilities[is_evidence] = guessed.probabilities
            found.decisions[is_evidence] = guessed.decisions
        marks = np.where(self.answered[texts, None], self.decided(texts), NO)
        chances, holds = self._with_parents(found)
        is_open = marks == UNSAID
        chances = np.where(marks == YES, np.float32(1), chances * is_open)
        return self.shared_out(chances, (marks == YES) | (holds & is_open), is_open)

    def of_new(self, texts: Texts) -> Prediction:
        """Return the themes of texts that the study does not have."""
        chances, holds = self._with_parents(self.fit.predict(texts))
        return self.shared_out(chances, holds, np.ones_like(holds))

    def by_names(self, texts: Ints) -> Floats:
        """Return the texts' probabilities from the themes' names and descriptions alone."""
        uncoded = self.learner.aside().fit(Codes.none(len(self.learner.themes)))
        return self._with_parents(uncoded.of(self.numbers[texts]))[0]

    def marks(self, texts: Ints) -> Marks:
        """Return what the codes say of these texts. One that is only evidence says nothing."""
        marks = np.full((len(texts), len(self.ids)), UNSAID, np.int8)
        rows = np.flatnonzero(np.isin(texts, list(self.codes)))
        marks[rows] = self.book.marks(
            (self.codes[text][1] for text in texts[rows].tolist()), self.ids
        )
        return marks

    def decided(self, texts: Ints) -> Marks:
        """Return what codes and rules say. A rule beats every code but the user's own."""
        ruled = self.ruled(texts)
        return np.where(ruled == UNSAID, self.marks(texts), ruled)

    def ruled(self, texts: Ints) -> Marks:
        """Return what the rules say of these texts, where the user's own codes say nothing."""
        if not self.book.tree.has_rules:
            return np.full((len(texts), len(self.ids)), UNSAID, np.int8)
        matches = partial(self.searches.matches, texts=texts)
        return rule_marks(self.book.tree, self.book.several, matches, self.manual_marks(texts))

    def ruled_new(self, texts: Sequence[str]) -> Marks:
        """Return what the rules say of tidy texts that the study does not have."""
        matches = partial(Searches(texts).matches, texts=np.arange(len(texts)))
        uncoded = np.full((len(texts), len(self.ids)), UNSAID, np.int8)
        return rule_marks(self.book.tree, self.book.several, matches, uncoded)

    @cached_property
    def by_rule(self) -> Flags:
        """Mask of the texts in the base that a rule gives a theme."""
        return self.answered & (self.ruled(np.arange(len(self.answered))) == YES).any(axis=1)

    def manual_marks(self, texts: Ints, stated: bool = False) -> Marks:
        """Return what the user's own codes say of these texts. `stated` is as for `BookState`."""
        marks, manual = (
            np.full((len(texts), len(self.ids)), UNSAID, np.int8),
            self.book.manual_codes,
        )
        rows = np.flatnonzero(np.isin(texts, list(manual)))
        marks[rows] = self.book.marks(
            map(manual.__getitem__, texts[rows].tolist()), self.ids, stated
        )
        return marks

    @cached_property
    def codes(self) -> dict[int, tuple[str | None, Code]]:
        """The author and code of each text whose code stands."""
        return {text: (own.author, own.code) for text, own in self._in_force.items() if own.stands}

    @cached_property
    def coders(self) -> dict[int, str]:
        """Who decided each coded text's themes. The model decides those that a code leaves open."""
        texts = np.array(list(self.codes), dtype=np.intp)
        is_shared = (self.marks(texts)[:, self.has_column] == UNSAID).any(axis=1)
        return {
            text: (author or code.coder) + " and the model" * shared
            for (text, (author, code)), shared in zip(
                self.codes.items(), is_shared.tolist(), strict=True
            )
        }

    @cached_property
    def answered(self) -> Flags:
        """Mask of the texts in the base."""
        return (~(self.aside | self.non_answers) | (self._joined_at > 0)) & self.in_scope

    @property
    def aside(self) -> Flags:
        return self.aside_at > 0

    @cached_property
    def arrivals(self) -> Ints:
        """The number of the entry with which each respondent joined this codebook's base."""
        by_code = self.embedded.corpus.by_respondent.reduced(np.maximum, self._joined_at, 0)
        return np.maximum(self.came_with(), by_code)

    @cached_property
    def _joined_at(self) -> Ints:
        """For each text that was left out until the user gave it a theme, that entry; else 0."""
        found, is_out = np.zeros_like(self.aside_at), self.aside | self.non_answers
        for text, code in self.book.manual_codes.items():
            if is_out[text] and code.yes and code.given > self.aside_at[text]:
                found[text] = code.entry if code.entry > self.aside_at[text] else code.given
        return found

    def suggested(self, text: int) -> list[str]:
        """Return the full names of a text's themes, the likeliest first."""
        found, names = self.of(np.array([text])), self.book.tree.names
        own = np.flatnonzero(self.book.tree.innermost(found.decisions)[0])
        return [names[i] for i in own[np.argsort(-found.probabilities[0, own], kind="stable")]]

    @cached_property
    def has_column(self) -> Flags:
        """Mask of the themes that get a column. Parents that are only headings get none."""
        given = {id for _, code in self.codes.values() for id in code.yes}
        return np.array([not t.bare or t.id in given for t in self.book.tree], dtype=bool)

    def texts(self, numbers: Ints) -> Texts:
        return self.learner.features.texts(self.numbers[numbers])

    @cached_property
    def _in_force(self) -> dict[int, _InForce]:
        """Each text's code: the manual one, else the most trusted author's, else the groups'."""
        book = self.book
        theirs = [
            (text, _InForce(author, book.codes[author][text], weight, stands))
            for author, trust in self.trust.items()
            for text, weight, stands in zip(
                trust.texts.tolist(), trust.weights.tolist(), trust.stands.tolist(), strict=True
            )
            if weight > 0
        ]
        start = book.codes.get(GROUPS, {})
        found = {text: _InForce(GROUPS, code, START_WEIGHT, False) for text, code in start.items()}
        found |= sorted(theirs, key=lambda own: (own[1].stands, own[1].weight))
        in_order = sorted(
            found.keys() - book.manual_codes.keys(), key=lambda t: (found[t].code.entry, t)
        )
        manual = {text: _InForce(None, code, 1, True) for text, code in book.manual_codes.items()}
        return {text: found[text] for text in in_order} | manual

    def _as_codes(self, by_text: dict[int, _InForce]) -> Codes:
        marks = self._learnt_marks(own.code for own in by_text.values())
        for id, guesses in self.book.guesses.items():
            for column in np.flatnonzero(np.array(self.book.tree.learnt) == id):
                guessed = np.array([guesses.get(text, UNSAID) for text in by_text], np.int8)
                marks[:, column] = np.where(marks[:, column] == UNSAID, guessed, marks[:, column])
        trust = np.array([own.weight for own in by_text.values()], dtype=np.float32)
        return Codes(self.numbers[list(by_text)], marks, trust)

    def _learnt_marks(self, codes: Iterable[Code]) -> Marks:
        """Return what the codes say of the themes that the learner has."""
        book, codes = self.book, list(codes)
        marks = book.marks(codes, book.tree.learnt)
        if not book.several:
            # A parent that is learnt beside its children stands for the texts that they lack.
            for column, id in enumerate(book.tree.learnt):
                if book.tree.children(id):
                    own = np.array([id in code.yes for code in codes], dtype=bool)
                    marks[(marks[:, column] == YES) & ~own, column] = NO
        return marks

    def shared_out(self, chances: Floats, holds: Flags, is_open: Flags) -> Prediction:
        """Give each text of a split theme its likeliest part, if it has none."""
        tree = self.book.tree
        for theme in (theme for theme in tree if theme.split and tree.children(theme.id)):
            parts = np.array([self.ids.index(id) for id in tree.children(theme.id)])
            needs = holds[:, self.ids.index(theme.id)] & ~holds[:, parts].any(axis=1)
            rows = np.flatnonzero(needs & is_open[:, parts].any(axis=1))
            best = parts[np.where(is_open, chances, -1)[rows][:, parts].argmax(axis=1)]
            holds[rows, best], chances[rows, best] = True, np.maximum(chances[rows, best], 0.5)
        return Prediction(chances, holds)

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
