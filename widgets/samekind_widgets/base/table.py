"""Tables of figures, for a part's script to lay out."""

from collections.abc import Mapping
from typing import Any

import pandas as pd


def as_table(frame: pd.DataFrame, formats: Mapping[Any, str] | None = None) -> dict[str, Any]:
    """Return a frame's cells as strings. `formats` maps columns to specs such as ".0%".

    Its index heads the rows. Columns of two levels get two rows of headings.
    """

    def worded(cell: Any, column: Any) -> str:
        if isinstance(cell, str):
            return cell
        return "–" if pd.isna(cell) else format(cell, (formats or {}).get(column, ","))

    levels = [frame.columns.get_level_values(i) for i in range(frame.columns.nlevels)]
    return {
        "corner": str(frame.index.name or "").capitalize(),
        "head": [list(map(str, level)) for level in levels],
        "rows": [
            [str(name), *map(worded, cells, frame.columns)]
            for name, *cells in frame.itertuples(name=None)
        ],
        "about": frame.attrs.get("about", ""),
    }


def interval(low: float, high: float, form: str = ".0%") -> str:
    return "–" if pd.isna(low) else f"{format(low, form).rstrip('%')} to {high:{form}}"
