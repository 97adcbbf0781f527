"""An engine that begins with the very groups that it is given, such as another model's clusters."""

from dataclasses import replace

import numpy as np

from samekind._util.arrays import Ints
from samekind.active.fit import Fit
from samekind.active.geometry import Geometry
from samekind.active.identity import renewed_cores
from samekind.active.sampled import SampledEngine
from samekind.active.voting import Arrivals


class GivenStartEngine(SampledEngine):
    """Keeps given first groups as they are, even where their prototypes would differ.

    A text on which the two disagree is held as an added text is: it stays in its given group until
    it is asked about or moved, or its nearest prototype changes.
    """

    def __init__(
        self, geometry: Geometry, start: Ints, max_groups: int | None, n_texts: int
    ) -> None:
        super().__init__(geometry, start, max_groups, n_texts)
        fit = _with_every_group(self.fit, start)
        texts = np.arange(len(start))
        support = fit.beliefs.probabilities[texts, np.searchsorted(fit.assignment.numbers, start)]
        self._first = replace(
            fit.state,
            arrivals=Arrivals(texts, start, support, fit.labels).disputed(),
            cores=renewed_cores({}, fit.assignment),
        )
        self._replayed = self._tried = ((), fit.at(self._first))


def _with_every_group(fit: Fit, start: Ints) -> Fit:
    """Give a group whose prototype draws no text another, at one of its texts."""
    smooth = fit.assignment.geometry.smooth
    # A new prototype may take the last text of another group, so this can need several rounds.
    for attempt in range(fit.assignment.n_groups):
        if not len(missing := np.setdiff1d(start, fit.labels)):
            break
        prototypes = fit.state.prototypes
        for number in missing.tolist():
            members = np.flatnonzero(start == number)
            prototypes = prototypes.plus(smooth[members[attempt % len(members)]], number)
        fit = fit.at(replace(fit.state, prototypes=prototypes))
    return fit
