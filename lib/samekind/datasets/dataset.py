"""A data set with known labels."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints, Matrix
from samekind.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    #: One row per item, with a `label` column and, in a set of texts, a `text` column.
    frame: pd.DataFrame = field(repr=False)
    #: Word counts, pixels or sound features, in a set that has no raw texts.
    features: Matrix | None = field(default=None, repr=False)
    #: Pairs of row positions, each link once.
    links: Ints | None = field(default=None, repr=False)
    name: str = ""
    credit: str = ""

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def texts(self) -> list[str]:
        if "text" not in self.frame:
            raise InputError(f"The data set {self.name!r} has no raw texts. Use its features.")
        return self.frame["text"].tolist()

    @property
    def labels(self) -> np.ndarray:
        """Each item's label or, where a text may have several themes, its list of them."""
        return self.frame["label" if "label" in self.frame else "themes"].to_numpy()
