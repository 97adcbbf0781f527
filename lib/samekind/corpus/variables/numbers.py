"""Read numbers: with any decimal mark, with a unit, or with a label as in "10 - Very likely"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import regex

from samekind._util.arrays import Floats
from samekind.corpus.variables.missing import LONGEST_SCALE, says_dont_know

_THOUSANDS = {",": "[. '’]", ".": "[, '’]"}
_WHOLE = {mark: rf"[-+]?(?:\d+|[1-9]\d?\d?(?:{own}\d{{3}})+)" for mark, own in _THOUSANDS.items()}
_WITH_FRACTION = {mark: re.compile(rf"{own}[{mark}]\d+") for mark, own in _WHOLE.items()}
_WRITTEN = {mark: re.compile(rf"{own}(?:[{mark}]\d+)?") for mark, own in _WHOLE.items()}
_EITHER = re.compile(r"[-+]?[1-9]\d?\d?([.,])\d{3}(?:\1\d{3})*")

_DIGITS = r"(?<n>[-+]?(?>\d+(?:[.,'’]\d+| \d{3}\b)*))"
_BARE = regex.compile(
    rf"(?:\p{{Sc}} ?)?(?:{_DIGITS}|(?<n>[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?)) ?[%\p{{Sc}}]?"
)
# A label has no digit, so that 18-24 is no number. "4/5" and "4 out of 5" are 4.
_LABEL_AFTER = regex.compile(
    rf"[(\[]?{_DIGITS}(?:(?: ?/ ?| out of )(?:5|7|10)\b\D*"
    r"| ?[\p{Pd}.:=)\](\[]\D*|(?<unit>(?: |(?=[^\0-\x7f]))\D+))"
)
_LABEL_BEFORE = regex.compile(
    rf"\D+?(?: \p{{Pd}} |[:=] ?|[(\[]| (?=[-+])|(?<=\p{{L}})[–—]){_DIGITS}[)\]]?"
)
_ENDS_IN_NUMBER = regex.compile(r"\D+?-?(?<n>\d+)")


def read_numbers(cells: Sequence[str], decimal: str | None = None) -> tuple[Floats, str]:
    """Return the number of each distinct cell, or NaN; and a cell that can be read in two ways.

    The decimal mark is the one that the cells show, unless it is given.
    """
    digits = _digits([unicodedata.normalize("NFKC", cell).replace("−", "-") for cell in cells])
    either = [own for own in digits if _EITHER.fullmatch(own)]
    clear = [own for own in digits if not _EITHER.fullmatch(own)]
    marks = [mark for mark, form in _WITH_FRACTION.items() if any(map(form.fullmatch, clear))]
    marks = [decimal] if decimal else marks
    numbers = np.array([_number(own, marks) for own in digits], dtype=float)
    # Alone, 1.234 has a decimal point. Beside 900 it may not.
    is_large = any(own.isdecimal() and len(own) > 2 for own in clear)
    unclear = [] if marks else [own for own in either if own.count(".") != 1 or is_large]
    return np.where(np.isfinite(numbers), numbers, np.nan), next(iter(unclear), "")


def is_bare(cell: str) -> bool:
    """Whether a cell is a number with no label."""
    return bool(_BARE.fullmatch(cell))


def _digits(cells: list[str]) -> list[str]:
    """Return the part of each cell that is its number, or ""."""
    found = [_BARE.fullmatch(cell) for cell in cells]
    forms = [_LABEL_AFTER, _LABEL_BEFORE]
    # "Very likely 10" ends a scale of numbers, but "Wave 10" beside "Wave 9" is a name.
    if 2 * sum(cell.isdecimal() and len(cell) == 1 for cell in cells) >= len(cells):
        forms.append(_ENDS_IN_NUMBER)
    for form in forms:
        found = [match or form.fullmatch(cell) for match, cell in zip(found, cells, strict=True)]
    units = defaultdict(set)
    for match in found:
        if match and (unit := match.groupdict().get("unit")) and not says_dont_know(unit):
            units[unit.strip().casefold()[:3]].add(match["n"])
    # "6 months", "1 year" and "2 years" are not on one scale.
    # Nor are "12 High St" and "40 Mill Lane", though "1 Poor" and "2 Fair" are.
    is_mixed = any(
        len(own) > 1 or abs(_number(min(own), [])) > LONGEST_SCALE for own in units.values()
    )
    if len(units) > 1 and is_mixed:
        found = [None if m and m.groupdict().get("unit") else m for m in found]
    return [match["n"] if match else "" for match in found]


def _number(digits: str, marks: list[str]) -> float:
    if len(marks) < 2 and _WRITTEN[mark := next(iter(marks), ".")].fullmatch(digits):
        digits = re.sub(_THOUSANDS[mark], "", digits)
    try:
        return float(digits.replace(",", ".") if "," in marks else digits)
    except ValueError:
        return np.nan
