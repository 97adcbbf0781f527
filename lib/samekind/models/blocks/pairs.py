"""Sampling pairs of rows, and collecting an answerer's answers about them."""

import numpy as np

from samekind._util.arguments import checked_answer
from samekind._util.arrays import Ints
from samekind.errors import InputError
from samekind.models.blocks.model import Job


def random_pairs(n_rows: int, n_pairs: int, random: np.random.Generator) -> Ints:
    """Draw up to `n_pairs` distinct pairs of distinct rows."""
    n_possible = n_rows * (n_rows - 1) // 2
    drawn = random.choice(n_possible, min(n_pairs, n_possible), replace=False)
    # Pair number s n + i joins row i to row i + s + 1, modulo n.
    steps, left = np.divmod(drawn, n_rows)
    return np.column_stack([left, (left + steps + 1) % n_rows])


def require_answerer(job: Job, method: str) -> None:
    if not callable(job.answerer):
        raise InputError(
            f"{method} learns from answers. Give fit an answerer: a function of two row "
            "positions that returns True, False or None."
        )


def put_questions(job: Job, pairs: Ints) -> Ints:
    """Return one row per pair: its two rows, then 1 for yes, -1 for no or 0 for can't tell."""
    assert job.answerer is not None
    with job.trainer.timing("answers"):
        said = [checked_answer(job.answerer(left, right)) for left, right in pairs.tolist()]
    signs = np.array([{True: 1, False: -1, None: 0}[same] for same in said], dtype=pairs.dtype)
    return np.column_stack([pairs, signs])
