"""Choose thresholds (cuts) at which the coded respondents have the estimated shares.

Each text has a score for each theme. With several themes to a text, a theme holds where its score
exceeds its cut. With one, a text gets the theme whose score exceeds its cut most. Cuts of 0 give
the model's own decisions. Cutting where a share is reached is the proportional cut of Yang (2001).
With one theme, the cuts are the prices of an assignment with given totals.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints
from samekind.coding.inputs import NO, YES
from samekind.estimate.respondents import Coding, any_text, by_column, weight_of

# With one theme to a text, the cuts are set in turn, for at most this many sweeps, on at most this
# many respondents. Both only bound the time.
MAX_SWEEPS, MAX_RESPONDENTS = 20, 20_000
# Keeps the logarithm of a chance finite.
LEAST_CHANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Outline:
    """How the columns of a `Coding` relate."""

    #: Whether a text may have several themes. If not, the last column is "no theme".
    several: bool
    #: Each column's parent, which comes before it, or -1.
    parents: Ints
    #: Mask of the parents that hold only where a child does.
    headings: Flags

    @classmethod
    def flat(cls, n_columns: int, several: bool = True) -> "Outline":
        return cls(several, np.full(n_columns, -1), np.zeros(n_columns, bool))

    @property
    def outermost(self) -> Flags:
        """Mask of the themes that are no heading, and have only headings above them."""
        is_covered = np.zeros(len(self.parents), bool)
        for child in np.flatnonzero(self.parents >= 0):
            parent = self.parents[child]
            is_covered[child] = is_covered[parent] or not self.headings[parent]
        return ~is_covered & ~self.headings

    def with_parents(self, holds: Flags) -> Flags:
        """Give each text the parents of its themes, in place."""
        for child in np.flatnonzero(self.parents >= 0)[::-1]:
            holds[:, self.parents[child]] |= holds[:, child]
        return holds


def cut(
    holders: sparse.csr_array, weights: Floats, now: Coding, shares: Floats, outline: Outline
) -> Floats:
    """Return the cuts at which the weighted share of respondents with each theme is `shares`.

    The match is as close as whole texts allow, since copies and ties are coded alike. A theme whose
    share is NaN keeps its count, and a heading follows its children. `now` may come from the latest
    model, but the cuts are valid only for that model's chances.
    """
    is_counted = (weights > 0) & (np.diff(holders.indptr) > 0)
    if np.isnan(shares).all() or not is_counted.any():
        return np.zeros(len(shares))
    find = _thresholds if outline.several else _biases
    return find(holders[is_counted], weights[is_counted] / weights.sum(), now, shares, outline)


def apply_cuts(cuts: Floats, now: Coding, outline: Outline) -> Flags:
    """Return the themes of any texts. The user's codes stand."""
    if outline.several:
        return outline.with_parents(_scores(now, outline) > cuts)
    scores = _rival_scores(now, outline) - cuts
    chosen = scores.argmax(axis=1)[:, None] == np.arange(len(cuts))
    is_open = np.isfinite(scores).any(axis=1, keepdims=True)
    kept = (now.marks == YES) | (now.decisions & (now.marks != NO))
    return outline.with_parents(np.where(is_open, chosen, kept))


def _scores(now: Coding, outline: Outline) -> Floats:
    """Rank the texts that the model gives a theme above 0, and the others below, by chance."""
    chances = now.chances.clip(LEAST_CHANCE, 1)
    scores = np.where(now.decisions, chances, chances - 1)
    scores[:, outline.headings] = -np.inf
    scores[now.marks == NO], scores[now.marks == YES] = -np.inf, np.inf
    return scores


def _rival_scores(now: Coding, outline: Outline) -> Floats:
    """Return the log of each theme's own chance, without its children's; -inf if it cannot win."""
    own = now.chances.copy()
    for child in np.flatnonzero(outline.parents >= 0):
        own[:, outline.parents[child]] -= now.chances[:, child]
    scores = np.log(own.clip(LEAST_CHANCE))
    scores[(now.marks == NO) | outline.headings] = -np.inf
    scores[(now.marks == YES).any(axis=1)] = -np.inf
    return scores


def _thresholds(
    holders: sparse.csr_array, weights: Floats, now: Coding, shares: Floats, outline: Outline
) -> Floats:
    """Cut each theme by itself, children before their parents."""
    scores, cuts = by_column(_scores(now, outline)).T, np.zeros(len(shares))
    for theme in reversed(range(len(shares))):
        if not np.isnan(shares[theme]):
            cuts[theme] = _quantile(_highest(holders, scores[theme]), weights, shares[theme], 0.0)
        if (parent := outline.parents[theme]) >= 0:
            scores[parent, scores[theme] > cuts[theme]] = np.inf
    return cuts


def _biases(
    holders: sparse.csr_array, weights: Floats, now: Coding, shares: Floats, outline: Outline
) -> Floats:
    """Set each theme's cut in turn, given the others, until none changes."""
    cuts, themes = np.zeros(len(shares)), np.flatnonzero(~outline.headings)
    holds = apply_cuts(cuts, now, outline)
    counts = weight_of(any_text(holders, holds), weights)
    changes = np.nan_to_num(shares - counts)
    if len(weights) > MAX_RESPONDENTS:
        part = np.random.default_rng(0).choice(len(weights), MAX_RESPONDENTS, replace=False)
        holders, weights = holders[part], weights[part] * weights.sum() / weights[part].sum()
    texts = np.unique(holders.indices)
    holders, holds = holders[:, texts], holds[texts]
    now = Coding(now.chances[texts], now.decisions[texts], now.marks[texts])
    # On a part of the respondents, the changes are matched: they vary less than the counts do.
    targets = (weights @ any_text(holders, holds) + changes).clip(0)
    scores = _rival_scores(now, outline).astype(np.float64)
    is_open = scores.max(axis=1) > -np.inf
    fixed = np.where(holds & ~is_open[:, None], np.inf, -np.inf)
    is_leaf = ~np.isin(np.arange(len(shares)), outline.parents)
    is_top = outline.outermost
    second, first = _top_two(scores)
    for _ in range(MAX_SWEEPS):
        # Each text has one theme, so the shares, which were estimated apart, share one total.
        reached = weights @ any_text(holders, apply_cuts(cuts, now, outline))
        wanted = targets * reached[is_top].sum() / max(targets[is_top].sum(), LEAST_CHANCE)
        previous = cuts.copy()
        for theme in themes[::-1]:
            own = scores[:, theme] - cuts[theme]
            with np.errstate(invalid="ignore"):
                margins = scores[:, theme] - np.where(own == first, second, first)
            margins = np.where(np.isfinite(own), margins, fixed[:, theme])
            if not is_leaf[theme]:
                by_children = apply_cuts(cuts, now, outline)[:, outline.parents == theme]
                margins[by_children.any(axis=1)] = np.inf
            new = _quantile(_highest(holders, margins), weights, wanted[theme], cuts[theme])
            if new != cuts[theme]:
                moved = np.flatnonzero(is_open & (own + max(cuts[theme] - new, 0) + 1e-9 >= second))
                cuts[theme] = new
                second[moved], first[moved] = _top_two(scores[moved] - cuts)
        if np.array_equal(cuts, previous):
            break
    return cuts


def _top_two(scores: Floats) -> tuple[Floats, Floats]:
    """Return each row's second highest and highest score."""
    top = np.partition(scores, -2, axis=1)
    return top[:, -2].copy(), top[:, -1].copy()


def _highest(holders: sparse.csr_array, scores: Floats) -> Floats:
    """Return the highest score of each respondent's texts. Each must have a text."""
    return np.maximum.reduceat(scores[holders.indices], holders.indptr[:-1])


def _quantile(scores: Floats, weights: Floats, target: float, present: float) -> float:
    """Return a cut above which the weight is nearest to `target`; `present` if that is one."""
    is_open = np.isfinite(scores)
    if not is_open.any():
        return present
    values, places = np.unique(scores[is_open], return_inverse=True)
    above = np.append(np.bincount(places, weights[is_open])[::-1].cumsum()[::-1], 0)
    gap = np.abs(above + weights[scores == np.inf].sum() - target).argmin()
    edges = np.concatenate([[-np.inf], values, [np.inf]])
    low, high = edges[gap : gap + 2]
    if low < present < high:
        return present
    # Beyond the last text the cut stays close, as it may be applied to later texts.
    return float(np.clip((low + high) / 2, float(values[0]) - 1e-3, float(values[-1]) + 1e-3))
