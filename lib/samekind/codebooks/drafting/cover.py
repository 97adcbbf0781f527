"""Choose the few subjects that together cover the most clauses."""

from collections.abc import Sequence

import numpy as np

from samekind._util.arrays import Floats, Ints

# The constants were set on fabsa, restaurants and nlupp_banking.
# A clause is about a subject from this cosine on.
FLOOR = 0.18
#: The theme of a clause that is about none.
NO_THEME = -1


def covering(scores: Floats, weights: Floats, n: int, given: Sequence[int] = ()) -> list[int]:
    """Return up to `n` subjects (columns): the `given` ones, and then each that adds the most.

    A clause counts by its best score among those chosen. This is the greedy rule for facility
    location (Nemhauser, Wolsey and Fisher, 1978).
    """
    chosen = list(given)
    best = scores[:, chosen].max(axis=1, initial=FLOOR)
    while len(chosen) < n:
        gains = weights @ (scores - best[:, None]).clip(0)
        if gains.max(initial=0) <= 0:
            break
        chosen.append(int(gains.argmax()))
        best = np.maximum(best, scores[:, chosen[-1]])
    return chosen


def assigned(cosines: Floats, scores: Floats) -> Ints:
    """Return each clause's best column, or NO_THEME where it is near none."""
    if not cosines.shape[1]:
        return np.full(len(cosines), NO_THEME)
    return np.where(cosines.max(axis=1) > FLOOR, scores.argmax(axis=1), NO_THEME)
