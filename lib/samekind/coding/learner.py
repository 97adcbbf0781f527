"""A codebook's learner, and its fit to some codes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from samekind import tasks
from samekind._util.arrays import Flags, Floats, Ints
from samekind._util.recent import Recent
from samekind.coding import asking, model, refining, selection
from samekind.coding.features import SampleFeatures
from samekind.coding.inputs import UNSAID, YES, Codes, Marks, Prediction, Texts, Theme
from samekind.coding.kernels import NEAR_ONLY, KernelCache, Rows
from samekind.coding.model import Baseline, Model, Pool
from samekind.coding.views import BLOCK, ThemeViews

# With fewer texts than this left in the pool, the next text is chosen from the whole sample.
POOL_LEFT = 100
# The kernel takes the latest codes and KERNEL_CODES older ones. The rest go to a linear regression,
# which is fitted again after every BULK_STEP codes.
KERNEL_CODES = 1_000
BULK_STEP = 200
# The hardest codes are chosen from a random part that is this many times as large.
HARDEST_OF = 3
# The number of baselines that are cached.
N_BASELINES = 8


class Learner:
    """Fits one list of themes to any codes. Keep it between fits, since it caches their work.

    It caches kernels by the list of coded texts, and baselines by the codes that they were fitted
    to. No cache changes a result.
    """

    def __init__(self, features: SampleFeatures, themes: Sequence[Theme], several: bool) -> None:
        self.features, self.themes, self.several = features, tuple(themes), several
        self.views = ThemeViews(features, self.themes, several)
        self.baselines = Recent[tuple[Baseline, Floats, Flags]](N_BASELINES)
        self._baselines_aside = Recent[tuple[Baseline, Floats, Flags]](N_BASELINES)

    @cached_property
    def _kernels(self) -> KernelCache:
        return KernelCache(self.views.pool_rows)

    def fit(self, codes: Codes) -> "Fit":
        """Return the fit to these codes, which does not depend on any earlier call."""
        if codes.marks.shape != (len(codes), len(self.themes)):
            raise ValueError(f"The marks have the shape {codes.marks.shape}, not texts by themes.")
        views = self.views
        if not self.themes:
            texts = codes.texts[-KERNEL_CODES:]
            near = self._kernels.of(texts, views.rows(texts), NEAR_ONLY)[2]
            return Fit(self, codes, None, texts, views.pool_rows.cues, near.max(axis=0, initial=0))
        said = codes[(codes.marks != UNSAID).any(axis=1)]
        alive = views.cues.has_cues | (said.marks == YES).any(axis=0)
        chosen_by = said[: selection.checkpoint(len(said))]
        chosen_by = chosen_by[_spread(len(chosen_by), selection.MAX_CODES)]
        n_older = (len(said) // BULK_STEP - 1) * BULK_STEP
        older = said[: n_older if n_older > KERNEL_CODES else 0]
        key, compute = (chosen_by.key, older.key), partial(self._baseline, chosen_by, older)
        baseline, on_pool, kept = self.baselines.get(key, compute)
        said = said[np.concatenate([kept, np.ones(len(said) - len(older), bool)])]
        rows = views.rows(said.texts)
        among, to_pool, near = self._kernels.of(said.texts, rows, baseline.choice.mixture)
        pool = Pool(views.pool_rows, on_pool, to_pool)
        fitted, scores = model.fitted(baseline, rows, said, among, pool, alive)
        return Fit(self, codes, fitted, said.texts, scores, near.max(axis=0, initial=0))

    def _baseline(self, chosen_by: Codes, older: Codes) -> tuple[Baseline, Floats, Flags]:
        """Return the baseline, its scores on the pool, and which older codes the kernel takes.

        With one theme to a text it takes those that a linear regression finds hardest, which mark
        the borders. With several, the hardest are mostly odd codes, and a random part does better.
        """
        choice = selection.choose(self.views.prior, self.views.rows(chosen_by.texts), chosen_by)
        baseline, kept = Baseline(choice), _spread(len(older), KERNEL_CODES)
        if len(older):
            rows = self.views.rows(older.texts)
            if self.views.one_theme:
                wanted, known = selection.targets(older.marks, choice.prior)
                residuals = wanted - Baseline.of(choice, rows, older)(rows)
                errors = (residuals**2 * known).sum(axis=1)
                # Among very many codes the very hardest are slips, so those of a part are taken.
                errors *= selection.trust(older) * _spread(len(older), HARDEST_OF * KERNEL_CODES)
                kept = np.argsort(np.argsort(-errors, kind="stable")) < KERNEL_CODES
            baseline = Baseline.of(choice, rows[np.flatnonzero(~kept)], older[~kept])
        return baseline, baseline(self.views.pool_rows), kept

    def covariances(self, fitted: Model, in_kernel: Ints, places: Ints) -> Floats:
        """Return the covariance of some places in the pool to all, given the coded texts."""
        mixture = fitted.baseline.choice.mixture
        to_pool = self._kernels.of(in_kernel, fitted.coded, mixture)[1]
        before = self._kernels.within_pool(places, mixture)
        return before - fitted.ridge.solve(to_pool[:, places]).T @ to_pool

    def aside(self) -> "Learner":
        """Return a learner for fits to other codes, which evict nothing from this one's caches.

        All such learners share a second cache of baselines.
        """
        twin = Learner(self.features, self.themes, self.several)
        twin.views, twin.baselines = self.views, self._baselines_aside
        return twin


def _spread(n: int, most: int) -> Flags:
    """Mark up to `most` of `n` rows at random, since a partly coded column may be sorted."""
    return np.random.default_rng(0).permutation(n) < most


@dataclass(frozen=True, eq=False)
class Fit:
    """A learner's result for some codes. Texts and themes are given by their numbers."""

    learner: Learner
    codes: Codes
    #: None if there are no themes.
    model: Model | None
    #: The coded texts that the model's kernel holds.
    in_kernel: Ints
    #: For each text of the pool, its scores and its nearness to the nearest coded text.
    pool_scores: Floats
    nearest_coded: Floats

    @cached_property
    def sample(self) -> Prediction:
        """The themes of the sample's texts. A text's own code overrides the model."""
        return self.of(np.arange(len(self.learner.features)))

    def of(self, texts: Ints) -> Prediction:
        """Return the themes of numbered texts, in the sample or beyond, with their codes."""
        read = partial(self.learner.views.rows, keep=False)
        return self._in_blocks(len(texts), lambda i: (read(texts[i]), self._marks(texts[i])))

    def predict(self, texts: Texts) -> Prediction:
        """Return the themes of any texts, as if none were coded."""
        return self._in_blocks(len(texts), lambda i: (self.learner.views.read(texts[i]), None))

    def guess(self, texts: Ints) -> Prediction:
        """Return the model's themes for numbered texts, without regard to their own codes."""
        return self._in_blocks(len(texts), lambda i: (self.learner.views.rows(texts[i]), None))

    @cached_property
    def on_pool(self) -> Prediction:
        """The themes of the learner's pool, whose scores are known."""
        views = self.learner.views
        if self.model is None:
            return self.of(views.pool)
        return self._decide(views.pool_rows, self.pool_scores, self._marks(views.pool))

    @cached_property
    def rough_chances(self) -> Floats:
        """The pool's probabilities from the regression alone, without the refining step."""
        if self.model is None:
            return self.on_pool.probabilities
        marks = self._marks(self.learner.views.pool)
        return self.model.decide(self.pool_scores, marks).probabilities

    @cached_property
    def refiner(self) -> refining.Refiner:
        assert self.model is not None
        views, marks, alive = self.learner.views, self.codes.marks, self.model.alive
        return refining.Refiner.of(
            views.pool_rows, self.rough_chances, views.whitening, marks, alive, views.exclusive
        )

    def _decide(self, rows: Rows, scores: Floats, marks: Marks | None) -> Prediction:
        assert self.model is not None
        if marks is None:
            marks = np.full(rows.cues.shape, UNSAID, np.int8)
        if self.model.one_theme:
            return self.model.decide(scores, marks)
        return self.refiner.decide(rows, scores, marks)

    def next_text(self, leave_out: Flags | None = None) -> int | None:
        """Return the text of the sample whose code would teach most, or None if none is left.

        `leave_out` has a flag for each text of the sample. Without it, the coded ones are left out.
        """
        views, n = self.learner.views, len(self.learner.features)
        left = ~np.isin(np.arange(n), self.codes.texts) if leave_out is None else ~leave_out[:n]
        if not left.any():
            return None
        if left[views.pool].sum() < min(POOL_LEFT, left.sum()):
            chances = self.sample.probabilities
            return int(np.where(left, (chances * (1 - chances)).sum(axis=1), -1).argmax())
        if self.model is not None and not self.model.one_theme:
            return int(views.pool[self._most_gainful(self.model, left)])
        doubt: Floats = np.ones(len(views.pool), np.float32)
        if self.model is not None:
            strangeness = asking.strangeness(views.pool_rows.cues, self.codes.marks)
            doubt = asking.doubts(self.pool_scores) + strangeness
        return int(views.pool[self._by_merit(doubt, left)[0]])

    def _by_merit(self, doubt: Floats, left: Flags) -> Ints:
        """Return the places in the pool of the texts that are left, the best first."""
        views = self.learner.views
        merits = asking.merits(doubt, self.nearest_coded, views.pool_graph)
        order = np.argsort(-merits, kind="stable")
        return order[left[views.pool[order]]]

    def _most_gainful(self, fitted: Model, left: Flags) -> int:
        """Return the place in the pool of the best text to code, with several themes to a text."""
        own = asking.theme_doubts(self.pool_scores)
        doubt = asking.weighted(own, self.pool_scores, len(self.codes))
        total = asking.LEAST_DOUBT + doubt.sum(axis=1)
        listed = self._by_merit(total, left)[: asking.SHORTLIST : asking.STRIDE]
        covariances = self.learner.covariances(fitted, self.in_kernel, listed)
        variances = covariances[range(len(listed)), listed] + fitted.baseline.choice.noise
        return int(listed[asking.gains(covariances, variances, doubt, own[listed]).argmax()])

    def _marks(self, texts: Ints) -> Marks:
        marks = np.full((len(texts), len(self.learner.themes)), UNSAID, np.int8)
        if (coded := np.isin(texts, self.codes.texts)).any():
            order = np.argsort(self.codes.texts)
            places = order[np.searchsorted(self.codes.texts, texts[coded], sorter=order)]
            marks[coded] = self.codes.marks[places]
        return marks

    def _in_blocks(self, n: int, read: Callable[[Ints], tuple[Rows, Marks | None]]) -> Prediction:
        """Predict `n` texts, given a function from their places to their rows and marks."""
        shape = (n, len(self.learner.themes))
        chances, holds = np.zeros(shape, np.float32), np.zeros(shape, bool)
        for start in tasks.each(range(0, n if self.model else 0, BLOCK), "Coding the texts"):
            assert self.model is not None
            rows, marks = read(block := np.arange(start, min(n, start + BLOCK)))
            part = self._decide(rows, self.model.scores(rows), marks)
            chances[block], holds[block] = part.probabilities, part.decisions
        return Prediction(chances, holds)
