"""Match the ids of one table to those of another."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from samekind.corpus.texts import identifier
from samekind.errors import InputError, some


def positions_of(ids: Iterable[Any], noun: str) -> dict[str, int]:
    """Return the row of each id. A row without one cannot be named."""
    names = [identifier(cell) for cell in ids]
    if repeated := [repr(name) for name, n in Counter(names).items() if name and n > 1]:
        raise InputError(f"Several {noun}s have the same id: {some(repeated)}. Give each its own.")
    return {name: row for row, name in enumerate(names) if name}
