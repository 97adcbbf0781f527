"""A small cache of the most recently used results."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Hashable, Value] = {}

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Return the value of this key, computing it if it is not among the last `size` used."""
        self._values[key] = self._values.pop(key) if key in self._values else compute()
        while len(self._values) > self._size:
            del self._values[next(iter(self._values))]
        return self._values[key]
