"""What a person or an answerer may reply to "same kind?"."""

from typing import Any

import numpy as np

from samekind.errors import InputError


def checked_answer(same: Any) -> bool | None:
    if same is not None and not (isinstance(same, np.bool_ | int) and same in (0, 1)):
        raise InputError(f"An answer is True, False or None (can't tell), not {same!r:.80}.")
    return None if same is None else bool(same)
