"""Give a code frame's rows their full names, by indent, bullet, number or named parent."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from samekind.codebooks.frames.themes import Wanted, checked_path, label
from samekind.codebooks.tree import JOINT, MAX_DEPTH, key_of
from samekind.corpus.columns import plain
from samekind.errors import InputError, Note, some

#: Its three groups are the bullets that word processors give to a list's first three levels.
BULLET = re.compile(r"(?:([-*+•●·–—\uf0b7])|(◦|○|[a-z]\.|\(?[a-z]\))|([▪■§\uf0a7]))\s+")
#: What ends a name and begins its description, in a list.
DESCRIBED = re.compile(r":\s+|:$|：")
# The marks of a heading. Each "sub" or further "#" makes it a level deeper.
_HEADING = re.compile(
    r"^#(#*)\s+|(?i:^((?:sub-?)*)net(?::| -| –)\s*|\s*[(\[]((?:sub-?)*)net[)\]]$)"
    r"|\s((?:SUB-?)*)NET$"
)
# "1. Staff" has a number for certain, "1 Staff" and "1 - Staff" may have one.
_NUMBER = re.compile(r"(\d+(?:\.\d+)*)(?:([.)]\s+|[、）]\s*)|\s*[-–=:]\s+|\s+)(?=\S)")
_NO_HEADING = MAX_DEPTH


@dataclass(frozen=True)
class Row:
    #: The name as it was written, with any indent, bullet and number.
    text: str
    #: How many nets the columns put above it.
    level: int = 0
    number: str = ""
    description: str = ""
    examples: Any = None
    parent: str = ""
    rule: str = ""
    #: Whether it stands over the rows below without an indent.
    is_heading: bool = False

    def theme(self, name: str) -> Wanted:
        return Wanted.checked(name, self.description, self.examples, self.number, self.rule)


class Depth(NamedTuple):
    """A row is under the nearest row above that has a smaller depth."""

    level: int
    heading: int
    indent: int
    bullet: int


def nested(rows: list[Row], note: Note, *, is_list: bool) -> list[Wanted]:
    """Return the themes of an outline. In a list, a colon begins a description."""
    unmarked = [_unmarked(row, is_list) for row in rows]
    depths, rows = [depth for depth, _ in unmarked], [row for _, row in unmarked]
    parents = _parents(depths)
    rows = _numbered(rows, parents, note)
    if is_list:
        rows = _described(rows, parents)
    parents = _under_numbers(rows, parents)
    themes: list[Wanted] = []
    for row, parent in zip(rows, parents, strict=True):
        above = "" if parent is None else themes[parent].name + JOINT
        themes.append(row.theme(above + row.text))
    if doubtful := [f"“{row.text}”" for row in rows if re.search(r" > \d", row.text)]:
        note(
            f"The > in {some(doubtful)} begins a level. For one name, leave out the space after it."
        )
    # A net is only a heading, unless it has an id, a description or examples. It may come twice.
    nets = {i for i in parents if i is not None}
    first = {
        themes[i]: i for i in sorted(nets, reverse=True) if themes[i] != Wanted(themes[i].name)
    }
    return [theme for i, theme in enumerate(themes) if i not in nets or first.get(theme) == i]


def by_parent(rows: list[Row]) -> list[Wanted]:
    """Return the themes of rows that name their parents. Their names are taken as they are."""
    rows = [replace(row, text=checked_path(label(row.text))) for row in rows]
    return [row.theme(_full_name(rows, i, ())) for i, row in enumerate(rows)]


def tidy_id(number: str) -> str:
    """Return "1" for "1.", "1)" and "1.0"."""
    return re.sub(r"^(\d+)\.0$|^([\d.]*\d)[.)]$", r"\1\2", number)


def _unmarked(row: Row, is_list: bool) -> tuple[Depth, Row]:
    """Return a row's depth, and the row without the marks that show it."""
    wide, text = row.text.replace("\u3000", "  ").expandtabs(4), label(row.text)
    indent, style = len(wide) - len(wide.lstrip()), 0
    if indent == 1 and not is_list:  # a stray space in a table
        indent = 0
    if bullet := BULLET.match(text):
        text, style = text[bullet.end() :], bullet.lastindex or 0
    heading = 0 if row.is_heading else _NO_HEADING
    if (mark := _HEADING.search(text)) and mark[0] != text:
        text = text[: mark.start()] + text[mark.end() :]
        heading = len(re.findall("#|sub", mark[mark.lastindex or 0].lower()))
    depth = Depth(row.level, heading, indent, style)
    return depth, replace(row, text=text)


def _parents(depths: list[Depth]) -> list[int | None]:
    if all(a.indent < b.indent for a, b in pairwise(depths) if a.heading < _NO_HEADING):
        # Indents also show where a net ends, which its heading does not.
        depths = [depth._replace(heading=0) for depth in depths]
    parents: list[int | None] = []
    above: list[int] = []
    for i, depth in enumerate(depths):
        above = [own for own in above if depths[own] < depth]
        parents.append(above[-1] if above else None)
        above.append(i)
    return parents


def _numbered(rows: list[Row], parents: list[int | None], note: Note) -> list[Row]:
    """Move the numbers before names to the ids, but not those of "24 hours" or "3.5 mm jack"."""
    found = {
        i: m for i, row in enumerate(rows) if not row.number and (m := _NUMBER.match(row.text))
    }
    numbers = {i: tidy_id(match[1]) for i, match in found.items()}
    names = {i: rows[i].text[match.end() :] for i, match in found.items()}
    outer = {number.rpartition(".")[0] for number in numbers.values()} & set(numbers.values())
    is_all_numbered = (
        len(found) > 1
        and all(i in found or i in parents for i in range(len(rows)))
        and not any(name[0].islower() or name[0].isdigit() for name in names.values())
        and len({(parents[i], name) for i, name in names.items()}) == len(names)
    )
    numbers = {
        i: number
        for i, number in numbers.items()
        if is_all_numbered or found[i][2] or {number, number.rpartition(".")[0]} & outer
    }
    if len({(n, parents[i], names[i]) for i, n in numbers.items()}) > len(set(numbers.values())):
        note("The numbers before the themes repeat, so they were not kept as ids.")
        numbers = dict.fromkeys(numbers, "")
    return [
        replace(row, text=names[i], number=numbers[i]) if i in numbers else row
        for i, row in enumerate(rows)
    ]


def _described(rows: list[Row], parents: list[int | None]) -> list[Row]:
    """Split each line at its colon, unless names differ only after it, as "App: slow" may."""
    parts = [
        [row.text] if row.description else DESCRIBED.split(row.text, maxsplit=1) for row in rows
    ]
    keys = [(parent, plain(own[0])) for parent, own in zip(parents, parts, strict=True)]
    return [
        replace(row, text=own[0], description=own[1]) if own[1:] and keys.count(key) == 1 else row
        for row, own, key in zip(rows, parts, keys, strict=True)
    ]


def _under_numbers(rows: list[Row], parents: list[int | None]) -> list[int | None]:
    """Put a row with the id 1.2 under the earlier row with the id 1."""
    position: dict[str, int] = {}
    found = []
    for i, (row, parent) in enumerate(zip(rows, parents, strict=True)):
        outer = position.get(row.number.rpartition(".")[0])
        found.append(outer if outer is not None and (parent is None or parent < outer) else parent)
        if row.number:
            position[row.number] = i
    return found


def _full_name(rows: list[Row], position: int, lower: tuple[int, ...]) -> str:
    """Put a row's parents before its name. A parent is another row's name or id, or a new name."""
    name, parent = rows[position].text, rows[position].parent
    if not parent or key_of(name)[:-1] == key_of(parent):
        return name
    if position in lower:
        raise InputError(f"The theme “{name}” is its own parent. Correct the column parent.")
    wanted = plain(parent).rstrip(".:")
    same = [i for i, other in enumerate(rows) if plain(other.text).rstrip(".:") == wanted]
    found = [i for i in same if not rows[i].parent] or same
    found = found or [i for i, other in enumerate(rows) if other.number == parent]
    if found[1:] and rows[found[0]].parent:
        raise InputError(f"Several themes are called “{parent}”. Give the parent's full name.")
    if len(lower) > MAX_DEPTH:
        raise InputError(f"“{name}” is too deep: themes nest up to {MAX_DEPTH} levels.")
    above = _full_name(rows, found[0], (*lower, position)) if found else checked_path(parent)
    return f"{above}{JOINT}{name}"
