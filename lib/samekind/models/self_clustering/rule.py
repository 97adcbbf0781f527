"""The rule that chooses k from the criteria. It is ours: the paper's equation 9 is lost.

The curves' optima mostly lie at the largest k, since a mixture always gains a little from one more
component. Their knees do not: a knee is where a curve is highest above the straight line from its
worst at the smallest k to its best at the largest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats, Ints
from samekind.models.self_clustering.criteria import CRITERIA

# Lower BIC and AIC are better, and higher of the other two.
SIGNS = np.array([-1, -1, 1, 1])
N_RESAMPLES = 500


def knee_heights(means: Floats) -> Floats:
    """Scale each curve from 0 (worst) to 1 (best), less the line. The last axes: k, criterion."""
    signed = means * SIGNS
    spans = np.maximum(np.ptp(signed, axis=-2, keepdims=True), 1e-12)
    line = np.linspace(0, 1, means.shape[-2])[:, None]
    return (signed - signed.min(axis=-2, keepdims=True)) / spans - line


@dataclass(frozen=True, eq=False)
class Curves:
    """The criteria of the repeats so far."""

    candidates: Ints
    #: Repeats by candidates by `CRITERIA`.
    values: Floats
    #: By candidate, what `structure.structure` gives. None until the repeats have ended.
    structure: Floats | None = None

    def frame(self) -> pd.DataFrame:
        """Return the columns criterion, k, mean, spread (the standard deviation) and height.

        The heights of the criteria in use add up to `deciding`. Once it is known, each k's
        structure follows.
        """
        index = pd.MultiIndex.from_product([CRITERIA, self.candidates], names=["criterion", "k"])
        means = self.values.mean(axis=0)
        figures = {"mean": means, "spread": self.values.std(axis=0), "height": knee_heights(means)}
        if self.structure is not None:
            figures["structure"] = np.broadcast_to(self.structure[:, None], means.shape)
        return pd.DataFrame({n: x.T.ravel() for n, x in figures.items()}, index).reset_index()

    def deciding(self, criteria: Sequence[str] = CRITERIA) -> "pd.Series[float]":
        """By k, the sum of the criteria's heights above their lines. Its peak is the choice."""
        summed = _summed(self.values.mean(axis=0), criteria)
        return pd.Series(summed, pd.Index(self.candidates, name="k"), name="height")

    def choice(self, criteria: Sequence[str] = CRITERIA) -> int:
        """The k at which the criteria's mean curves, together, are highest above their lines."""
        return int(self.candidates[self.deciding(criteria).argmax()])

    def shares(self, criteria: Sequence[str] = CRITERIA) -> "pd.Series[float]":
        """How often each k is chosen when the repeats are drawn again, with replacement."""
        n_repeats = len(self.values)
        drawn = np.random.default_rng(0).integers(n_repeats, size=(N_RESAMPLES, n_repeats))
        peaks = _summed(self.values[drawn].mean(axis=1), criteria).argmax(axis=-1)
        choices = pd.Series(self.candidates[peaks], name="k")
        return choices.value_counts(normalize=True).reindex(self.candidates, fill_value=0.0)


def _summed(means: Floats, criteria: Sequence[str]) -> Floats:
    return knee_heights(means)[..., np.isin(CRITERIA, criteria)].sum(axis=-1)
