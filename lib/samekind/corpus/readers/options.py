"""The user's options for reading a file."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from samekind._util.arguments import is_whole
from samekind.errors import InputError, Message, Note

#: The header's row or rows, counting from 1 as a spreadsheet does: 3, [1, 2] or "1-3". False or
#: "none" says that there is no header, and None detects it.
Header = int | Iterable[int] | str | None

_ROWS = re.compile(r"(\d{1,7})(?:\s*[-–]\s*(\d{1,3}))?")


@dataclass(frozen=True)
class Options:
    text_column: Any = None
    #: A workbook's sheet, or the key under which a JSON file has its records.
    sheet: str | None = None
    #: The positions of the header's rows, from 0. Empty for no header; None to detect it.
    header: tuple[int, ...] | None = None
    encoding: str | None = None

    @classmethod
    def checked(
        cls, text_column: Any, sheet: str | None, header: Header, encoding: str | None
    ) -> "Options":
        try:
            if encoding is not None:
                "".encode(encoding)
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"There is no encoding {encoding!r:.60}. Give a name such as utf-8, windows-1252 "
                "or shift_jis, or leave it out to have it found.",
                "bad_encoding",
            ) from error
        return cls(text_column, sheet, _positions(header), encoding)

    def note_unused(self, used: Collection[str], what: str, note: Note) -> None:
        """Note each option that was given but does not apply to the input."""
        for name in ("sheet", "header", "encoding"):
            if getattr(self, name) is not None and name not in used:
                sentence = f"{name} (--{name}) does not apply to {what}, and was not used."
                note(Message(sentence, "unused_option", option=name, what=what))


def _positions(header: Header) -> tuple[int, ...] | None:
    if header is None:
        return None
    if header is False or (isinstance(header, str) and header.strip().lower() == "none"):
        return ()
    rows: list[Any] = [1 if header is True else header]
    if isinstance(header, str):
        spans = [_ROWS.fullmatch(part.strip()) for part in header.split(",")]
        if all(spans):
            rows = [row for s in spans if s for row in range(int(s[1]), int(s[2] or s[1]) + 1)]
    elif isinstance(header, Iterable):
        rows = list(header)
    if not rows or not all(is_whole(row) and row >= 1 for row in rows):
        raise InputError(
            f"header is {header!r:.60}. Give its rows as a spreadsheet numbers them, from 1: such "
            'as 1, 3 or "1-2". Give "none" if the table has no header.',
            "bad_header",
        )
    return tuple(sorted({int(row) - 1 for row in rows}))
