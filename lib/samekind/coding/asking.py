"""Active learning: score each text by how much its code would teach."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from samekind._util.arrays import Floats
from samekind.coding.inputs import YES, Marks
from samekind.coding.model import THRESHOLD

# With several themes, a score this far from the threshold leaves 1/e of the doubt.
DOUBT_WIDTH = 0.25
# This much of it is taken off, since every theme that a text clearly lacks has about as much.
IDLE_DOUBT, LEAST_THEME_DOUBT = 0.08, 0.003
# The first codes seek the large themes. Between these numbers of codes the small ones catch up,
# until a theme's doubt is divided by its size, plus SMALLEST texts, to the power SIZE_POWER.
CATCHING_UP = (50, 150)
SMALLEST, SIZE_POWER = 10, 0.7
# Even where the model is sure, a text unlike all coded ones may be of a theme not met yet.
LEAST_DOUBT = 0.05
# A codebook counts as fully growing while one in GROWTH of the RECENT codes meets a new theme.
GROWTH, RECENT = 3, 30
# With several themes, `gains` compares every fourth of the best SHORTLIST texts by `merits`.
# Texts that are next to each other in that order are often alike.
SHORTLIST, STRIDE = 160, 4


def doubts(scores: Floats) -> Floats:
    """Return how unsure the model is of each text, with one theme to a text."""
    top = np.partition(np.clip(scores, 0, 1), -2, axis=1)[:, -2:]
    return LEAST_DOUBT + 1 - (top[:, 1] - top[:, 0])


def theme_doubts(scores: Floats) -> Floats:
    """Return how unsure the model is of each theme of each text, with several to a text."""
    closeness = np.exp(-(((scores - THRESHOLD) / DOUBT_WIDTH) ** 2))
    return (closeness - IDLE_DOUBT).clip(0) + LEAST_THEME_DOUBT


def weighted(doubt: Floats, scores: Floats, n_codes: int) -> Floats:
    """Shift the `theme_doubts` toward the small themes as the codes grow. Their sum stays."""
    power = float(np.interp(n_codes, CATCHING_UP, (0, SIZE_POWER)))
    shifted = doubt * (scores.clip(0, 1).sum(axis=0) + SMALLEST) ** -power
    return shifted * (doubt.sum() / shifted.sum())


def strangeness(cues: Floats, marks: Marks) -> Floats:
    """Return the doubt to add while a codebook grows, most to the texts that no name fits.

    With one theme to a text, the model is sure of a text of an unmet theme for want of a rival.
    How often the latest codes met a theme for the first time tells how many are still to meet.
    """
    yes = marks == YES
    if not yes.any(axis=0).all():  # the themes came first, and were not made as they were met
        return np.zeros(len(cues), np.float32)
    rate = (yes.argmax(axis=0) >= len(yes) - RECENT).sum() / min(len(yes), RECENT)
    best = cues.max(axis=1)
    misfit = expit(2 * (best.mean() - best) / (best.std() + 1e-6))
    return min(1.0, GROWTH * (float(rate) + 1 / RECENT)) * (misfit + 0.1)


def merits(doubt: Floats, nearest_coded: Floats, graph: sparse.csr_array) -> Floats:
    """Favour a doubtful text among many doubtful neighbours, far from any that is coded."""
    degree = np.maximum(graph.sum(axis=1), 1)
    around = (graph @ doubt + 1e-3) / degree
    return around * np.sqrt(doubt * degree) * (1 - nearest_coded + 1e-3)


def gains(covariances: Floats, variances: Floats, doubt: Floats, own_doubt: Floats) -> Floats:
    """Return how much each candidate's code would settle the texts that share its doubtful themes.

    `covariances` are the Gaussian process's, given the codes so far: candidates by texts. Over a
    candidate's variance, they are how far its code would move those texts' scores.
    """
    moves = (covariances / variances[:, None]) ** 2
    return (moves @ doubt * np.sqrt(own_doubt)).sum(axis=1)
