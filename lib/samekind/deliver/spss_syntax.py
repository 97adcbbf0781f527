"""The syntax file that defines an SPSS export's multiple-response sets, base and weight."""

import os
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from samekind.corpus import tidy
from samekind.deliver.spss import ResponseSet, Written, cut, free_names

# SPSS cuts a line of an inserted file at 256 bytes, and each quote in a label is written twice.
LABEL_BYTES = 120
_SIGNATURE = "* Written by samekind, which replaces this file unless it has been edited ({:08x}).\n"


class Tabulation(NamedTuple):
    """The settings that make SPSS's tables match the report's. The strings name columns."""

    #: Whether those who gave no answer are in the base.
    counts_all: bool = False
    #: Needed only if a wave may lack an open-end.
    wave: str | None = None
    filter: str | None = None
    weight: str | None = None


def syntax(written: Written, themes: Mapping[str, Sequence[str]], tabulation: Tabulation) -> bytes:
    """Return the file's content, or nothing if it would do nothing.

    `themes` has the 0/1 columns of each codebook and open-end.
    """
    lines = [*_sets(written.sets), *_tabulating(written.names, themes.values(), tabulation)]
    head = ["* Encoding: UTF-8.", "* Open the .sav file, run this syntax, and save the data.", ""]
    # Without a byte-order mark, SPSS may read the file in the machine's own code page.
    return _signed("\n".join([*head, *lines, ""]).encode("utf-8-sig")) if lines else b""


def _tabulating(
    name: Mapping[str, str], themes: Iterable[Sequence[str]], chosen: Tabulation
) -> Iterator[str]:
    n_asked = free_names([*name.values(), "n_answered"])[-1]
    for columns in themes if chosen.counts_all else ():
        yield "* The report's base has all who were asked, so no answer counts as No."
        recode = ["RECODE", *(f"    {name[own]}" for own in columns), "  (SYSMIS=0)."]
        if chosen.wave is None:
            yield from [*recode, "EXECUTE.\n"]
            continue
        yield f"AGGREGATE OUTFILE=* MODE=ADDVARIABLES /BREAK={name[chosen.wave]}"
        yield f"  /{n_asked}=NU({name[columns[0]]})."
        yield from [f"DO IF {n_asked} > 0.", *recode, "END IF.", "EXECUTE."]
        yield f"DELETE VARIABLES {n_asked}.\n"
    for command, column in [("FILTER", chosen.filter), ("WEIGHT", chosen.weight)]:
        if column is not None:
            yield f"{command} BY {name[column]}.\n"


def _sets(sets: Sequence[ResponseSet]) -> list[str]:
    lines = []
    for own in sets:
        kind = "MCGROUP" if own.counted is None else "MDGROUP"
        lines += [f"MRSETS /{kind} NAME=${own.name}", f"  LABEL={_quoted(own.label)}"]
        if own.counted is not None:
            counted = _quoted(own.counted) if isinstance(own.counted, str) else own.counted
            lines.append(f"  VALUE={counted}")
        lines += ["  VARIABLES=", *(f"    {name}" for name in own.variables)]
        lines[-1] += ".\n"
    return lines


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
