"""Draw an audit's rows at random, and choose the audit that an estimate rests on."""

import hashlib
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import TypeVar

import numpy as np

from samekind._util.arrays import Ints

# An audit corrects the shares, and replaces an earlier one, once it has checked this many
# respondents. benchmarks/shares.py measures the errors and the coverage of smaller ones.
ENOUGH = 20

Item = TypeVar("Item")


def draw(n_rows: Ints, n: int, random: np.random.Generator) -> list[int]:
    """Return the texts of up to `n` rows, drawn without replacement, given each text's rows."""
    rows = np.repeat(np.arange(len(n_rows)), n_rows)
    return random.choice(rows, min(n, len(rows)), replace=False).tolist()


def in_random_order(names: Iterable[str], seed: str) -> Ints:
    """Return the order of some respondents by permanent random numbers (Ohlsson, 1995).

    A number depends on the name and the seed alone. So a sample that is enlarged after respondents
    have come or gone tends to the one that would have been drawn from those who are there now.
    """
    digests = (hashlib.blake2b(f"{seed} {name}".encode(), digest_size=8).digest() for name in names)
    return np.argsort(np.frombuffer(b"".join(digests), ">u8"), kind="stable")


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
