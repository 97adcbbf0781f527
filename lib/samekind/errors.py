"""Errors and warnings about the user's input. Each has a code, so that a screen can reword it."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

#: A callback that shows the user a note, such as how the input was read.
Note = Callable[[str], None]
#: The default code, for a message that no screen rewords.
GENERAL = "general"


class Message(str):
    """A string for the user that also carries a code and fields.

    Args:
        sentence: What happened. It is kept as `cause`.
        code: The kind of message, such as "unclear_sheet".
        way_out: Advice that names an argument, a flag or a method. It follows the sentence, and
            a screen replaces it with its own.
        fields: The values that a screen needs for its own wording.
    """

    cause: str
    code: str
    way_out: str
    fields: dict[str, Any]

    def __new__(
        cls, sentence: str, code: str = GENERAL, *, way_out: str = "", **fields: Any
    ) -> "Message":
        self = super().__new__(cls, f"{sentence} {way_out}" if way_out else sentence)
        self.cause, self.code, self.way_out, self.fields = sentence, code, way_out, fields
        return self

    def __str__(self) -> str:
        return self  # so that str(note) and str(error) keep the code

    @classmethod
    def of(cls, text: str) -> "Message":
        """Return a message unchanged, and a plain string as a general message."""
        return text if isinstance(text, Message) else cls(text)

    def prefixed(self, prefix: str) -> "Message":
        """Return the message with a prefix such as "Row 3: ". It keeps its code and fields."""
        return Message(prefix + self.cause, self.code, way_out=self.way_out, **self.fields)

    def about(self, file: str) -> "Message":
        """Return the message after a file's name. A page that shows the name can use `detail`."""
        message = self.prefixed(f"{file}: ")
        message.fields |= {"file": file, "detail": self}
        return message


class _Coded(Exception):
    """An exception that takes the arguments of `Message`, or a ready `Message` alone."""

    def __init__(self, sentence: str, code: str = GENERAL, **fields: Any) -> None:
        is_alone = code == GENERAL and not fields
        self.message = Message.of(sentence) if is_alone else Message(sentence, code, **fields)
        self.code, self.fields = self.message.code, self.message.fields
        super().__init__(self.message)


class InputError(_Coded, ValueError):
    """Input that cannot be used. The message names the cause and what to do.

    `code` says which kind of error it is, and `fields` has its details.
    """


class UnclearInput(InputError):
    """Several columns, sheets or keys may hold the texts, and the user has named none."""


class InputWarning(_Coded, UserWarning):
    """Something that the user should know about input that was used. It has `code` and `fields`."""


def tell(message: str) -> None:
    """Issue an `InputWarning` that points at the caller's line outside this package."""
    package = str(Path(__file__).parent)
    frame = inspect.currentframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)


def count(number: int, noun: str) -> str:
    """Return "1 text" or "1,200 texts"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Iterable[object], most: int = 8) -> str:
    """Join the first few items with commas, for a message."""
    shown = [str(item) for item in islice(items, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def and_list(items: Iterable[str]) -> str:
    """Return "a, b and c"."""
    *others, last = [*items] or [""]
    return f"{', '.join(others)} and {last}" if others else last
