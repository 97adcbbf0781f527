"""Checks of the arguments that users give."""

import numbers
import os
from pathlib import Path
from typing import Any

import numpy as np

from samekind.errors import InputError


def is_whole(value: Any) -> bool:
    """Return whether `value` is a whole number. Floats such as 2.0 count: pandas makes them."""
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and value % 1 == 0


def checked_count(value: Any, name: str, least: int = 0) -> int:
    """Return the argument `name` as an int, which must be `least` or more."""
    if not (is_whole(value) and value >= least):
        raise InputError(f"{name} is {value!r:.80}. Give a whole number from {least} up.")
    return int(value)


def checked_answer(same: Any) -> bool | None:
    """Return a reply to "same kind?" as True, False or None."""
    if same is not None and not (isinstance(same, np.bool_ | int) and same in (0, 1)):
        raise InputError(f"An answer is True, False or None (can't tell), not {same!r:.80}.")
    return None if same is None else bool(same)


def expanded(path: str | os.PathLike[str]) -> Path:
    """Return a path with its ~ replaced. As in a shell, ~name stays if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111, as Path.expanduser raises for that
