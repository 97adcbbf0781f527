"""Dataclass fields for a model's settings, each with a check of its allowed values."""

import math
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import field, fields
from numbers import Integral, Real
from typing import Any

from samekind.errors import InputError


def _setting(default: Any, takes: str, allows: Callable[[Any], bool]) -> Any:
    """Create a checked field. None is also allowed if it is the default."""
    return field(default=default, metadata={"takes": takes, "allows": allows})


def is_whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def check_whole(name: str, value: Any, least: int = 0) -> None:
    if not is_whole(value, least):
        raise InputError(f"{name} is {value!r:.60}. Give a whole number from {least} up.")


def whole(default: int | None, least: int = 1) -> Any:
    return _setting(default, f"a whole number from {least} up", lambda n: is_whole(n, least))


def odd(default: int) -> Any:
    return _setting(default, "an odd number", lambda n: is_whole(n, 1) and n % 2 == 1)


def number(default: float | None, below: float = math.inf) -> Any:
    takes = "a number from 0 " + ("up" if below == math.inf else f"to less than {below:g}")
    return _setting(default, takes, lambda x: isinstance(x, Real) and 0 <= float(x) < below)


def share(default: float) -> Any:
    takes = "a number from 0 to 1"
    return _setting(default, takes, lambda x: isinstance(x, Real) and 0 <= float(x) <= 1)


def optional(setting: Any) -> Any:
    """Return a copy of the setting that also allows None."""
    takes, allows = setting.metadata["takes"], setting.metadata["allows"]
    return _setting(setting.default, f"{takes}, or None", lambda x: x is None or allows(x))


def choice(default: Any, *others: Any) -> Any:
    options = (default, *others)
    return _setting(default, " or ".join(map(repr, options)), lambda value: value in options)


def widths(*default: int) -> Any:
    def allows(value: Any) -> bool:
        return isinstance(value, Sequence) and bool(value) and all(is_whole(n, 1) for n in value)

    return _setting(default, f"the width of each layer, such as {default}", allows)


def several(*options: str) -> Any:
    def allows(value: Any) -> bool:
        return isinstance(value, list | tuple) and bool(value) and all(x in options for x in value)

    return _setting(options, f"a list of one or more of {', '.join(map(repr, options))}", allows)


def word_list() -> Any:
    def allows(value: Any) -> bool:
        listed = isinstance(value, Collection) and all(isinstance(word, str) for word in value)
        return listed or isinstance(value, os.PathLike)

    return _setting(None, "a list of words, or the path of a file of them", allows)


def workers() -> Any:
    return _setting(-1, "a number of processes, or -1 for all", lambda n: n == -1 or is_whole(n, 1))


def seed() -> Any:
    return _setting(0, "a whole number from 0 up, or None", lambda n: n is None or is_whole(n, 0))


def check_settings(model: Any) -> None:
    for setting in fields(model):
        value = getattr(model, setting.name)
        if not setting.metadata or (value is None and setting.default is None):
            continue
        if not setting.metadata["allows"](value):
            raise InputError(f"{setting.name} is {value!r:.60}. Give {setting.metadata['takes']}.")
