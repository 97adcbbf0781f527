"""Any cell as a string."""

from typing import Any

import pandas as pd

from samekind.corpus.texts import tidy


def as_words(cell: Any) -> str:
    """Like `tidy`, for a cell of any column."""
    return tidy(str(cell) if isinstance(cell, bytes) or pd.api.types.is_list_like(cell) else cell)
