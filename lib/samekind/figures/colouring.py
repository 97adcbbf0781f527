"""The colours and names of a map's points."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind._util.display import colour
from samekind.figures.style import ramp

N_SHARES = 5


def finer_names(subgroups: Ints, table: pd.DataFrame) -> "pd.Series[Any]":
    """Name each text's sub-group by a `Study.subgroup_table`, unless it is all of its group."""
    parts = table[table.duplicated("group", keep=False)]
    return pd.Series(subgroups).map(parts.set_index("subgroup")["name"]).astype("category")


@dataclass(frozen=True)
class Colouring:
    """A category for each text, in the order of the map's texts. A text with none is pale."""

    #: Categorical. Ordered categories get a ramp, and others the palette.
    categories: "pd.Series[Any]"
    #: Colours for some or all of the categories, by name.
    colours: Mapping[Any, str] = field(default_factory=dict)
    #: Whether the names are written on the map, and not in a key below it.
    named: bool = True
    #: Narrower categories, whose names are written once the user zooms in.
    finer: "pd.Series[Any] | None" = None

    @classmethod
    def of_groups(cls, texts: pd.DataFrame, finer: "pd.Series[Any] | None" = None) -> "Colouring":
        """Colour a frame like `Study.distinct` by group."""
        firsts = texts.drop_duplicates("group")
        colours = dict(zip(firsts["group_name"], map(colour, firsts["group"]), strict=True))
        return cls(texts["group_name"].astype("category"), colours, finer=finer)

    @classmethod
    def of_shares(cls, shares: "pd.Series[float]") -> "Colouring":
        """Colour by numbers from 0 to 1, such as confidence, in equal steps."""
        edges = np.linspace(0, 1, N_SHARES + 1)
        names = [f"{100 * low:.0f}–{low + 1 / N_SHARES:.0%}" for low in edges[:-1]]
        steps = pd.cut(shares.clip(0, 1), edges.tolist(), labels=names, include_lowest=True)
        return cls(steps, named=False)

    def only(self, kept: Flags) -> "Colouring":
        """Return the colouring of the texts in this mask."""
        finer = None if self.finer is None else self.finer[kept]
        return replace(self, categories=self.categories[kept], finer=finer)

    def palette(self) -> list[str]:
        """Return the colour of each category."""
        names = self.categories.cat.categories
        n = len(names)
        usual = ramp(n) if self.categories.cat.ordered else map(colour, range(n))
        return [self.colours.get(name, own) for name, own in zip(names, usual, strict=True)]
