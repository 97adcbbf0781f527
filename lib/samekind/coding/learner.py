"""A codebook's learner, and its fit to some codes."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from samekind import tasks
from samekind._util.arrays import Flags, Floats, Ints, unit
from samekind.coding import asking, model, selection
from samekind.coding.cues import Cues
from samekind.coding.features import Reading, SampleFeatures
from samekind.coding.inputs import UNSAID, YES, Codes, Marks, Prediction, Texts, Theme, are_tones
from samekind.coding.kernels import KernelCache, Rows, kernels, mixed
from samekind.coding.model import Baseline, Model, Pool
from samekind.coding.priors import OneThemePrior, Prior, SeveralThemesPrior
from samekind.features.graph import neighbour_graph

Kept = TypeVar("Kept")

# The next text is chosen among the sample's first so many, which are a random part of it, and
# each theme's so many likeliest others. So the wait does not grow with the corpus.
POOL = 5_000
POOL_PER_THEME = 10
# Once fewer of those are left, it is chosen from the whole sample.
POOL_LEFT = 100
# The kernel takes the latest codes and so many of the others. The rest go to a linear regression,
# which is fitted again after each so many more.
KERNEL_CODES = 1_000
BULK_STEP = 200
# The hardest codes are sought among so many times as many.
HARDEST_OF = 3
# Texts at a time in a prediction.
BLOCK = 4_000
# So many results that outlast a fit are kept.
MEMORY = 8
# Themes of all texts are kept for so many lists of codes: the present one, and an audit's.
WHOLE_MEMORY = 2


class Learner:
    """Fits one list of themes to any codes. Keep it between fits, for the sake of its caches."""

    def __init__(self, features: SampleFeatures, themes: Sequence[Theme], several: bool) -> None:
        self.features, self.themes, self.several = features, tuple(themes), several
        # A lone theme has no rival, so it is learnt as a yes or a no.
        self._one_theme = not several and len(self.themes) > 1
        self._memory: dict[Hashable, Any] = {}
        self._wholes: dict[Hashable, Prediction] = {}
        self._beyond: tuple[dict[int, int], Rows] | None = None

    def fit(self, codes: Codes) -> "Fit":
        """Return the fit to these codes, which does not depend on any earlier call."""
        if codes.marks.shape != (len(codes), len(self.themes)):
            raise ValueError(f"The marks have the shape {codes.marks.shape}, not texts by themes.")
        return Fit(self, codes)

    @cached_property
    def cues(self) -> Cues:
        tasks.announce("Comparing the texts with the themes")
        return Cues(self.features, self.themes, not self._one_theme)

    def rows_of(self, reading: Reading) -> Rows:
        cues = self.cues.of(reading) if self.themes else np.empty((len(reading), 0), np.float32)
        if not self.themes:  # nothing to learn, so no need of the second encoder
            return Rows(reading.first, cues, reading.blend, reading.tfidf, cues, cues)
        compact = reading.compact if self._one_theme else cues[:, :0]
        return Rows(reading.first, reading.second, reading.blend, reading.tfidf, compact, cues)

    def rows(self, texts: Ints, keep: bool = True) -> Rows:
        """Return the rows of numbered texts. Those beyond the sample are read once, if kept."""
        inside = texts < len(self.features)
        if inside.all():
            return self._sample[texts]
        beyond = self._kept_beyond(texts[~inside]) if keep else self._read(texts[~inside])
        order = np.argsort(np.argsort(~inside, kind="stable"))
        return Rows.joined([self._sample[texts[inside]], beyond])[order]

    def _read(self, texts: Ints) -> Rows:
        assert self.features.beyond is not None
        return self.rows_of(self.features.read(self.features.beyond(texts)))

    def _kept_beyond(self, texts: Ints) -> Rows:
        places, rows = self._beyond or ({}, self._sample[:0])
        if new := [text for text in texts.tolist() if text not in places]:
            parts = [self._read(np.array(new[i : i + BLOCK])) for i in range(0, len(new), BLOCK)]
            places = places | {text: len(rows) + i for i, text in enumerate(new)}
            rows = Rows.joined([rows, *parts])
            self._beyond = (places, rows)
        return rows[np.array([places[text] for text in texts.tolist()])]

    @cached_property
    def _sample(self) -> Rows:
        return self.rows_of(self.features.sample)

    @cached_property
    def pool(self) -> Ints:
        likeliest = np.argsort(-self._sample.cues[POOL:], axis=0, kind="stable")[:POOL_PER_THEME]
        return np.union1d(np.arange(min(POOL, len(self.features))), POOL + likeliest)

    @cached_property
    def pool_rows(self) -> Rows:
        return self._sample if len(self.pool) == len(self.features) else self._sample[self.pool]

    @cached_property
    def pool_graph(self) -> sparse.csr_array:
        if len(self.pool) == len(self.features):
            return self.features.geometry.graph
        return neighbour_graph(unit(self.features.geometry.points[self.pool]))

    @cached_property
    def _kernels(self) -> KernelCache:
        return KernelCache(self.pool_rows)

    @cached_property
    def _prior(self) -> Prior:
        if self._one_theme:
            return OneThemePrior.of(self._sample, self.cues.telling, are_tones(self.themes))
        return SeveralThemesPrior.of(self._sample, self.cues.wordless)

    def solve(self, codes: Codes) -> tuple[Model | None, Ints, Floats, Floats]:
        """Return the model, the texts in its kernel, the pool's scores and nearness to a code."""
        if not self.themes:
            texts = codes.texts[-KERNEL_CODES:]
            near = self._kernels.of(texts, self.rows(texts), (0, 0, 1, 0))[2]
            return None, texts, self.pool_rows.cues, near.max(axis=0, initial=0)
        codes = codes[(codes.marks != UNSAID).any(axis=1)]
        alive = self.cues.telling | (codes.marks == YES).any(axis=0)
        chosen_by = codes[: selection.checkpoint(len(codes))]
        chosen_by = chosen_by[_spread(len(chosen_by), selection.MAX_CODES)]
        n_older = (len(codes) // BULK_STEP - 1) * BULK_STEP
        older = codes[: n_older if n_older > KERNEL_CODES else 0]
        baseline, on_pool, kept = _remembered(
            self._memory,
            MEMORY,
            (_key(chosen_by), _key(older)),
            lambda: self._baseline(chosen_by, older),
        )
        codes = codes[np.concatenate([kept, np.ones(len(codes) - len(older), bool)])]
        rows = self.rows(codes.texts)
        among, to_pool, near = self._kernels.of(codes.texts, rows, baseline.choice.mixture)
        pool = Pool(self.pool_rows, on_pool, to_pool)
        fitted, scores = model.fitted(baseline, rows, codes, among, pool, alive)
        return fitted, codes.texts, scores, near.max(axis=0, initial=0)

    def _baseline(self, chosen_by: Codes, older: Codes) -> tuple[Baseline, Floats, Flags]:
        """Return the baseline, its scores on the pool, and which older codes the kernel takes.

        With one theme to a text it takes those that a linear regression finds hardest, which mark
        the borders. With several, the hardest are mostly odd codes, and a random part does better.
        """
        choice = selection.choose(self._prior, self.rows(chosen_by.texts), chosen_by)
        baseline, kept = Baseline(choice), _spread(len(older), KERNEL_CODES)
        if len(older):
            rows = self.rows(older.texts)
            if self._one_theme:
                wanted, known = selection.targets(older.marks, choice.prior)
                errors = ((wanted - Baseline.of(choice, rows, older)(rows)) ** 2 * known).sum(
                    axis=1
                )
                # Among very many codes the very hardest are slips, so those of a part are taken.
                errors *= selection.trust(older) * _spread(len(older), HARDEST_OF * KERNEL_CODES)
                kept = np.argsort(np.argsort(-errors, kind="stable")) < KERNEL_CODES
            baseline = Baseline.of(choice, rows[np.flatnonzero(~kept)], older[~kept])
        return baseline, baseline(self.pool_rows), kept

    def covariances(self, fitted: Model, in_kernel: Ints, places: Ints) -> Floats:
        """Return the covariance of some places in the pool to all, given the coded texts."""
        mixture = fitted.baseline.choice.mixture
        to_pool = self._kernels.of(in_kernel, fitted.coded, mixture)[1]
        before = mixed(kernels(self.pool_rows[places], self.pool_rows), mixture)
        return before - fitted.ridge.solve(to_pool[:, places]).T @ to_pool

    def of_first(self, fit: "Fit", n: int) -> Prediction:
        """Return `fit.of` the first `n` texts.

        Reading those beyond the sample is slow, so a step that changes no code does not repeat it.
        """
        compute = partial(fit.of, np.arange(n))
        return _remembered(self._wholes, WHOLE_MEMORY, (_key(fit.codes), n), compute)

    def aside(self) -> "Learner":
        """Return a twin for fits to other codes, which leaves this one's cached kernels alone."""
        twin = Learner(self.features, self.themes, self.several)
        vars(twin).update({key: value for key, value in vars(self).items() if key != "_kernels"})
        twin._memory, twin._wholes = dict(self._memory), {}
        return twin


def _remembered(
    memory: dict[Hashable, Kept], size: int, key: Hashable, compute: Callable[[], Kept]
) -> Kept:
    memory[key] = memory.pop(key) if key in memory else compute()
    while len(memory) > size:
        del memory[next(iter(memory))]
    return memory[key]


def _spread(n: int, most: int) -> Flags:
    """Mark at most so many of n rows, all through them. A partly coded column may be sorted."""
    return np.random.default_rng(0).permutation(n) < most


def _key(codes: Codes) -> Hashable:
    return codes.texts.tobytes(), codes.marks.tobytes(), selection.trust(codes).tobytes()


class Fit:
    """What a learner makes of some codes. Texts and themes are given by their numbers."""

    def __init__(self, learner: Learner, codes: Codes) -> None:
        self.learner, self.codes = learner, codes
        self._model, self._in_kernel, self._pool_scores, self._nearest_coded = learner.solve(codes)

    @cached_property
    def sample(self) -> Prediction:
        """The themes of the sample's texts. What a text's own code says stands."""
        return self.of(np.arange(len(self.learner.features)))

    def of(self, texts: Ints) -> Prediction:
        """Return the themes of numbered texts, in the sample or beyond. Their codes stand."""

        def block(rows: Ints) -> Prediction:
            return self._decide(self.learner.rows(texts[rows], False), self._marks(texts[rows]))

        return self._in_blocks(len(texts), block)

    def predict(self, texts: Texts) -> Prediction:
        """Return the themes of any texts, as if none were coded."""

        def block(rows: Ints) -> Prediction:
            return self._decide(self.learner.rows_of(self.learner.features.read(texts[rows])))

        return self._in_blocks(len(texts), block)

    def guess(self, texts: Ints) -> Prediction:
        """Return the themes of numbered texts, as the model sees them, whatever their codes say."""
        return self._in_blocks(len(texts), lambda i: self._decide(self.learner.rows(texts[i])))

    @cached_property
    def on_pool(self) -> Prediction:
        """The themes of the learner's pool, which cost nothing more."""
        if self._model is None:
            return self.of(self.learner.pool)
        return self._model.decide(self._pool_scores, self._marks(self.learner.pool))

    def next_text(self, leave_out: Flags | None = None) -> int | None:
        """Return the text of the sample whose code would teach most, or None if none is left.

        `leave_out` has a flag for each text of the sample. Without it, the coded ones are left out.
        """
        learner, n = self.learner, len(self.learner.features)
        left = ~np.isin(np.arange(n), self.codes.texts) if leave_out is None else ~leave_out[:n]
        if not left.any():
            return None
        if left[learner.pool].sum() < min(POOL_LEFT, left.sum()):
            chances = self.sample.probabilities
            return int(np.where(left, (chances * (1 - chances)).sum(axis=1), -1).argmax())
        one_theme = self._model is not None and self._model.one_theme
        doubt = asking.doubts(self._pool_scores, one_theme)
        if one_theme:
            doubt += asking.strangeness(learner.pool_rows.cues, self.codes.marks)
        merits = asking.merits(doubt, self._nearest_coded, learner.pool_graph)
        order = np.argsort(-merits, kind="stable")
        listed = order[left[learner.pool[order]]][: asking.SHORTLIST : asking.STRIDE]
        if self._model is None or self._model.one_theme:
            return int(learner.pool[listed[0]])
        covariances = learner.covariances(self._model, self._in_kernel, listed)
        variances = covariances[range(len(listed)), listed] + self._model.baseline.choice.noise
        gains = asking.gains(covariances, variances, doubt, doubt[listed])
        return int(learner.pool[listed[gains.argmax()]])

    def suggested(self, text: int) -> list[int]:
        """Return the themes that a text has by this fit, the likeliest first."""
        found = self.of(np.array([text]))
        order = np.argsort(-found.probabilities[0], kind="stable")
        return order[found.decisions[0, order]].tolist()

    def review(self, theme: int, doubtful: bool = False, leave_out: Flags | None = None) -> Ints:
        """Rank the sample's texts whose codes leave a theme open: likeliest or most doubtful."""
        chances = self.sample.probabilities[:, theme]
        marks = self._marks(np.arange(len(chances)))
        left = marks[:, theme] == UNSAID
        if not self.learner.several:
            left &= ~(marks == YES).any(axis=1)
        if leave_out is not None:
            left &= ~leave_out[: len(left)]
        order = np.argsort(np.abs(chances - 0.5) if doubtful else -chances, kind="stable")
        return order[left[order]]

    def _marks(self, texts: Ints) -> Marks:
        marks = np.full((len(texts), len(self.learner.themes)), UNSAID, np.int8)
        if (coded := np.isin(texts, self.codes.texts)).any():
            order = np.argsort(self.codes.texts)
            places = order[np.searchsorted(self.codes.texts, texts[coded], sorter=order)]
            marks[coded] = self.codes.marks[places]
        return marks

    def _decide(self, rows: Rows, marks: Marks | None = None) -> Prediction:
        assert self._model is not None
        return self._model.decide(self._model.scores(rows), marks)

    def _in_blocks(self, n: int, block: Callable[[Ints], Prediction]) -> Prediction:
        shape = (n, len(self.learner.themes))
        chances, holds = np.zeros(shape, np.float32), np.zeros(shape, bool)
        for start in tasks.each(range(0, n if self._model else 0, BLOCK), "Coding the texts"):
            rows = np.arange(start, min(n, start + BLOCK))
            part = block(rows)
            chances[rows], holds[rows] = part.probabilities, part.decisions
        return Prediction(chances, holds)
