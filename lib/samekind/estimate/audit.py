"""Draw an audit's rows at random, and choose the audit that an estimate rests on."""

from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import TypeVar

import numpy as np

from samekind._util.arrays import Ints

# An audit replaces an earlier, larger one once it has checked this many rows.
ENOUGH = 20

Item = TypeVar("Item")


def draw(n_rows: Ints, n: int, random: np.random.Generator) -> list[int]:
    """Return the texts of up to `n` rows, drawn without replacement, given each text's rows."""
    rows = np.repeat(np.arange(len(n_rows)), n_rows)
    return random.choice(rows, min(n, len(rows)), replace=False).tolist()


def settled_part(drawn: Iterable[Item], is_settled: Callable[[Item], bool]) -> list[Item]:
    """Return the items before the first open one. They are a random sample; later ones are not."""
    return list(takewhile(is_settled, drawn))


def in_force(latest_first: Iterable[Item], n_checked: Callable[[Item], int]) -> Item | None:
    """Return the latest audit that checked enough rows, or else the largest that checked any."""
    begun = []
    for audit in filter(n_checked, latest_first):
        if n_checked(audit) >= ENOUGH:
            return audit
        begun.append(audit)
    return max(begun, key=n_checked, default=None)
