"""With several themes to a text: from the regression's scores to chances and decisions.

A text's vector blurs its themes, while a theme mostly rests on one clause or one word. So the
regression's chances on the pool, coded or not, teach a direction for each theme and a rate for each
word. A text's best clause and best word then settle the scores that are in doubt.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from samekind._util.arrays import Flags, Floats, unit
from samekind.coding.features import best_clause, highest
from samekind.coding.inputs import NO, UNSAID, YES, Marks, Prediction
from samekind.coding.kernels import Rows
from samekind.coding.model import FLOOR, THRESHOLD

# A word has a rate if this many texts of the pool have it.
MIN_TEXTS = 3
# The penalty of the directions' regression, beside a mean variance of 1 in the vectors.
PENALTY = 2.0
# A score this far from the threshold is refined with 1/e of the full weight.
WIDTH = 0.45
# The weights of `Refiner.evidence` in the log-odds, by logistic regression on the tuning sets.
WEIGHTS = np.array([-0.6, 1.0, -2.0, 3.6, 3.0, 4.4], np.float32)
# A theme holds above a chance that rises from LOWEST_CUT to CUT with its expected F1.
CUT, LOWEST_CUT, CUT_SLOPE = 0.36, 0.15, 0.33
# That would overcount a large theme, so this part of the theme's share is added.
CUT_BY_SHARE = 0.3
# Where every text has a theme, a text's likeliest holds from this chance.
BEST_CUT = 0.17


def whitening(pool: Rows) -> Floats:
    """Return the matrix that turns covariances with the pool's vectors into regression weights."""
    gram = pool.first.T @ pool.first
    ridge = PENALTY * len(pool) / len(gram) * np.eye(len(gram))
    return np.linalg.inv(gram + ridge).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Refiner:
    #: Themes by the first encoder's dimensions.
    directions: Floats
    #: Words by themes: the share of a word's texts that have the theme.
    rates: Floats
    #: How surely a text has some theme, from 0 to 1.
    coverage: float
    cuts: Floats
    #: The themes that can hold, and those that rule out all others.
    alive: Flags
    exclusive: Flags

    @classmethod
    def of(
        cls,
        pool: Rows,
        chances: Floats,
        whitening: Floats,
        marks: Marks,
        alive: Flags,
        exclusive: Flags,
    ) -> "Refiner":
        """`chances` are the regression's on the pool, and `marks` are those of all codes."""
        shares = chances.mean(axis=0)
        directions = unit((chances - shares).T @ pool.first @ whitening)
        words = pool.tfidf
        has = sparse.csr_array((np.ones_like(words.data), words.indices, words.indptr), words.shape)
        n_texts = np.bincount(words.indices, minlength=words.shape[1]).astype(np.float32)[:, None]
        rates = (has.T @ chances + shares) * ((n_texts >= MIN_TEXTS) / (n_texts + 1))
        yes = marks == YES
        # A theme that the user has coded together with another is not exclusive.
        exclusive = exclusive & ~yes[yes.sum(axis=1) > 1].any(axis=0)
        return cls(directions, rates, _coverage(marks), _cuts(chances), alive, exclusive)

    @property
    def best_cut(self) -> float:
        """The cut for a text's likeliest theme, which is lower the surer a text has some theme."""
        return BEST_CUT / max(self.coverage, BEST_CUT)

    def evidence(self, rows: Rows, scores: Floats) -> list[Floats]:
        """Return the terms of the log-odds, each texts by themes."""
        clause, word = best_clause(rows.clauses, self.directions), highest(rows.tfidf, self.rates)
        # A text with no rated word uses its score instead.
        word = np.where(word.any(axis=1, keepdims=True), word, scores.clip(0, 1))
        # Where nearly every text has a theme, one without a rival needs less.
        top = np.sort(np.pad(scores.clip(0, 0.5), ((0, 0), (1, 0))), axis=1)
        rival = np.where(scores >= top[:, -1:], top[:, -2:-1], top[:, -1:])
        unrivalled = self.coverage * (0.5 - rival)
        doubt = np.exp(-(((scores - THRESHOLD) / WIDTH) ** 2))
        plain = [np.ones_like(scores), logit(scores.clip(FLOOR, 1 - FLOOR))]
        return [*plain, doubt, doubt * clause, doubt * word, doubt * unrivalled]

    def decide(self, rows: Rows, scores: Floats, marks: Marks) -> Prediction:
        """Return probabilities and decisions. `marks` override the scores."""
        yes, is_open = marks == YES, (marks == UNSAID) & self.alive
        chances = expit(np.tensordot(WEIGHTS, self.evidence(rows, scores), 1)) * is_open
        is_best = chances == chances.max(axis=1, keepdims=True)
        holds = chances > np.where(is_best, np.minimum(self.cuts, self.best_cut), self.cuts)
        if self.exclusive.any():
            # A code's theme, or else the likeliest, rules out those that cannot go with it.
            best = np.where(yes, 2, chances + holds).argmax(axis=1)[:, None]
            clashes = (self.exclusive | self.exclusive[best]) & (best != np.arange(holds.shape[1]))
            chances, holds = chances * ~clashes, holds & ~clashes
        return Prediction(np.where(yes, np.float32(1), chances), holds | yes)


def _cuts(chances: Floats) -> Floats:
    """Return each theme's threshold. The best one is half of the F1, so a hard theme's is lower."""
    found = chances > 0.25
    f1 = 2 * (chances * found).sum(axis=0) / (chances.sum(axis=0) + found.sum(axis=0) + 1e-6)
    return np.minimum(CUT, LOWEST_CUT + CUT_SLOPE * f1) + CUT_BY_SHARE * chances.mean(axis=0)


def _coverage(marks: Marks) -> float:
    """Return how surely a text has some theme. Before any code, it grows with their number."""
    full = (marks != UNSAID).mean(axis=1) > 0.5
    without = ((marks[full] <= NO).all(axis=1).sum() + 2 / marks.shape[1]) / (full.sum() + 4)
    return max(0.0, 1 - 3 * float(without))
