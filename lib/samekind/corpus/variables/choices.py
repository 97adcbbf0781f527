"""Split tick-all-that-apply cells into options, and order names such as "18-24" or "Wave 2"."""

import re
from collections import Counter
from collections.abc import Sequence

from samekind.corpus.columns import plain

SEPARATORS = (";", "|", ",")
# In a multiple choice, this many options have this share of the ticks. The rest may be typed in.
N_COMMON, MIN_COVERED = 50, 0.8

_LIST = re.compile(r"\[(.*)\]")
_ITEM = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,]+))""")
_RANGE = re.compile(r"\d\D{0,2}(?: ?[-–—~] ?| to | bis | à | a )\D?\d")


def options_of(cells: Sequence[str], separator: str) -> list[list[str]]:
    """Split distinct cells at the separator, but not within brackets. A list is its items."""
    outside_brackets = re.compile(rf"{re.escape(separator)}(?![^()]*\))")
    split = [_items(cell) or outside_brackets.split(cell) for cell in cells]
    split = [[] if cell == "[]" else own for cell, own in zip(cells, split, strict=True)]
    split = [[part.strip() for part in own if part.strip()] for own in split]
    if separator != ",":
        return split
    # "Friends, family or colleagues" is one option: its second part never begins a cell.
    first = {plain(own[0]) for own in split if own}
    options: list[list[str]] = []
    for own in split:
        options.append(joined := own[:1])
        for part in own[1:]:
            if part[0].islower() and joined[-1][0].isupper() and plain(part) not in first:
                joined[-1] += f", {part}"
            else:
                joined.append(part)
    return options


def _items(cell: str) -> list[str]:
    inside = _LIST.fullmatch(cell)
    return ["".join(item) for item in _ITEM.findall(inside[1])] if inside else []


def separator_of(cells: Sequence[str], counts: Sequence[int]) -> str | None:
    """Return the separator of a multiple choice, given its distinct cells and their rows."""
    are_lists = all(map(_LIST.fullmatch, cells))
    for separator in SEPARATORS:
        if not (are_lists or any(separator in cell for cell in cells)):
            continue
        split = [list(map(plain, own)) for own in options_of(cells, separator)]
        ticks: Counter[str] = Counter()
        for own, n_rows in zip(split, counts, strict=True):
            ticks.update(dict.fromkeys(own, n_rows))
        covered = sum(n for _, n in ticks.most_common(N_COMMON))
        if covered >= MIN_COVERED * ticks.total() and (are_lists or _combine(split, separator)):
            return separator
    return None


def _combine(split: list[list[str]], separator: str) -> bool:
    """Whether the parts of cells are combined freely, as those of "Leeds, UK" are not."""
    combined = [own for own in split if len(set(own)) > 1]
    if separator == ",":
        first = {own[0] for own in split if own}
        later = {part for own in combined for part in own[1:]}
        return len(first & later) > (len(first) > 3)
    uses = Counter(part for own in split for part in set(own))
    return any(uses[part] > 1 for own in combined for part in own)


def natural_order(names: Sequence[str]) -> list[int] | None:
    """Return the order of ranges, of "Wave 9" and "Wave 10", or of "Q4 25" and "Q1 26"."""
    bare = [re.sub(r"(?<=\d)[,.](?=\d{3})", "", name) for name in names]
    numbers = [[int(own) for own in re.findall(r"\d{1,18}", name)] for name in bare]
    if not names or not all(numbers):
        return None
    forms = [re.sub(r"\d+", "", name).casefold() for name in bare]
    ranges = [form for form, name in zip(forms, bare, strict=True) if _RANGE.search(name)]
    are_ranges = len(set(ranges)) == 1 and len(ranges) >= max(2, len(names) - 2)
    sizes = set(map(len, numbers))
    if len(set(forms)) == 1 and sizes == {2}:
        for year in (0, 1):
            if min(own[year] for own in numbers) > max(12, *(own[1 - year] for own in numbers)):
                return sorted(range(len(names)), key=lambda i: numbers[i][:: 1 - 2 * year])
    if are_ranges or (len(set(forms)) == 1 and sizes == {1}):
        return sorted(range(len(names)), key=numbers.__getitem__)
    return None
