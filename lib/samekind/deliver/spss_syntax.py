"""The syntax file that defines an SPSS export's multiple-response sets."""

import os
import zlib
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from samekind.corpus import tidy
from samekind.deliver.spss import ResponseSet, cut

# SPSS cuts a line of an inserted file at 256 bytes, and each quote in a label is written twice.
LABEL_BYTES = 120
_SIGNATURE = "* Written by samekind, which replaces this file unless it has been edited ({:08x}).\n"


def syntax(sets: Sequence[ResponseSet]) -> bytes:
    """Return the file's content."""
    lines = ["* Encoding: UTF-8.", "* Open the .sav file, run this syntax, and save the data.", ""]
    for own in sets:
        kind = "MCGROUP" if own.counted is None else "MDGROUP"
        lines += [f"MRSETS /{kind} NAME=${own.name}", f"  LABEL={_quoted(own.label)}"]
        if own.counted is not None:
            counted = _quoted(own.counted) if isinstance(own.counted, str) else own.counted
            lines.append(f"  VALUE={counted}")
        lines += ["  VARIABLES=", *(f"    {name}" for name in own.variables)]
        lines[-1] += ".\n"
    # Without a byte-order mark, SPSS may read the file in the machine's own code page.
    return _signed(("\n".join(lines) + "\n").encode("utf-8-sig"))


def place_beside(target: Path) -> Path:
    """Return the .sps beside the target, or a numbered one if that holds the user's work."""
    names = (f"{target.stem}{f'_{n}' * (n > 1)}.sps" for n in count(1))
    return next(path for path in map(target.with_name, names) if _may_replace(path))


def _quoted(text: str) -> str:
    """Return a string literal on one line, so that no text can become a command."""
    return "'" + cut(tidy(text), LABEL_BYTES).replace("'", "''") + "'"


def _signed(body: bytes) -> bytes:
    return body + _SIGNATURE.format(zlib.crc32(body)).encode()


def _may_replace(path: Path) -> bool:
    try:
        content = path.read_bytes()
    except OSError:
        return not os.path.lexists(path)
    return content == _signed(content[: -len(_SIGNATURE.format(0))])
