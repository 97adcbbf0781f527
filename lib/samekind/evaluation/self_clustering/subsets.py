"""Subsets of the text sets with a known number of classes, to test methods that find it."""

from functools import cache

import numpy as np
import pandas as pd

from samekind import datasets

SOURCES = ("20ng", "stackoverflow", "clinc150", "banking77", "zh_news", "bbc")
FEWEST, MOST = 3, 12
# A class has a number of texts drawn from this range, so that they are not all of one size.
CLASS_SIZES = (60, 150)


@cache
def _frame(source: str) -> pd.DataFrame:
    return datasets.load(source).frame[["text", "label"]].drop_duplicates("text")


def subset(number: int) -> tuple[str, pd.DataFrame]:
    """Return the source and the texts of a subset. Each ten in a row have 3 to 12 classes."""
    random = np.random.default_rng(number)
    n_classes = FEWEST + number % (MOST - FEWEST + 1)
    source = next(
        str(name)
        for name in random.permutation(SOURCES)
        if _frame(name)["label"].nunique() >= n_classes
    )
    frame = _frame(source)
    classes = random.permutation(sorted(set(frame["label"])))[:n_classes]
    parts = (frame[frame["label"] == name].sample(frac=1, random_state=random) for name in classes)
    return source, pd.concat(part.head(random.integers(*CLASS_SIZES)) for part in parts)
