"""Find a code frame's header, and the role of each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from samekind.codebooks.frames.themes import COLUMNS, label
from samekind.corpus.columns import plain
from samekind.corpus.readers.headers import Grid

#: A header is looked for among this many rows.
TOP = 12
#: An id such as 101, 1.2, A01 or 7b.
ID = re.compile(r"(?:[A-Za-z]{1,3}[-_.]?)?-?\d+(?:[-_.]\d+)*[a-z]?[.)]?")

# Headers in lower case, without spaces and punctuation. The first five kinds hold names, from the
# outermost level to the innermost.
_KINDS = {
    "net": r"(super|sub)*nett?s?(name|label)?\d?|(code)?groups?\d?",
    "theme": r"(main|sub|subsub)?(themes?|topics?|categor(y|ies)|kategorie|thema|thème|tema)"
    r"(name|label)?|level\d|[子大小]?(主题|类别)",
    "code": r"codes?|codesystem|c[oó]digo|编码|代码",
    "subcode": r"(sub|child)codes?",
    "name": r"(code)?(names?|labels?|title|text)|tags?|bezeichnung|libellé|nom|nombre|etiqueta"
    r"|名称|标签",
    "number": r"(code|theme)?(id|no|nr|num|number|#)|codevalue|value|编号",
    "description": r"(code|theme)?(descriptions?|d[eé]finitions?)|desc|meaning|memo|comment"
    r"|beschreibung|descripción|definición|描述|定义|说明",
    "examples": r"examples?(quotes?|responses?|verbatims?)?|beispiele?|exemples?|ejemplos?|示例",
    "rule": "rule",
    "parent": r"parent(id|code|theme|name|category)?",
    "depth": r"level|depth|indent",
}
_LEVELS = list(_KINDS)[:5]
_OWN_HEADERS = ("name", "theme", "themes")


@dataclass(frozen=True)
class Columns:
    """The positions of a frame's columns."""

    #: The columns of nets, the outermost first, and then that of the names.
    levels: Sequence[int]
    number: int | None = None
    description: int | None = None
    examples: int | None = None
    rule: int | None = None
    parent: int | None = None
    #: A column of numbers that say how deep each row is.
    depth: int | None = None

    @property
    def used(self) -> set[int | None]:
        others = (self.number, self.description, self.examples, self.rule, self.parent, self.depth)
        return {*self.levels, *others}


def filled(row: Sequence[Any]) -> list[int]:
    """Return the positions of the cells that hold anything visible."""
    return [i for i, cell in enumerate(row) if label(cell)]


def kind_of(header: Any) -> str | None:
    word = re.sub(r"[^\w#]|_", "", plain(header))
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, word)), None)


def n_known(row: Sequence[Any]) -> int:
    """Count a row's known headers. It is 0 unless one of them can hold the names."""
    kinds = [kind for kind in map(kind_of, row) if kind]
    return len(kinds) if set(kinds) & set(_LEVELS) or {"number", "description"} <= {*kinds} else 0


def is_own_header(row: Sequence[Any]) -> bool:
    """Return whether a row is only a header that is unlikely to be a theme, as "Label" may be."""
    return len(used := filled(row)) == 1 and plain(row[used[0]]) in _OWN_HEADERS


def find_header(grid: Grid) -> int | None:
    """Return the position of the header's row. Titles may be above it."""
    top = [i for i, row in enumerate(grid) if filled(row)][:TOP]
    if len(top) == 1 and len(filled(grid[top[0]])) == 1:
        return None
    for i in top:
        if n_known(grid[i]) > 1:
            return i
    if top and n_known(grid[top[0]]):
        return top[0]
    # Under a title, one known header counts only if a blank line sets the table apart.
    apart = [i for i in top[1:3] if i - 1 not in top and i + 1 in top]
    return next((i for i in apart if plain(grid[i][filled(grid[i])[0]]) in _OWN_HEADERS), None)


def named_columns(header: Sequence[Any], body: Grid) -> Columns | None:
    """Return the columns by their headers, or None if none can hold the names."""
    cells = [[label(row[i]) for row in body] for i in range(len(header))]
    found: dict[str | None, list[int]] = {kind: [] for kind in [*_KINDS, None]}
    for i in sorted(range(len(header)), key=lambda i: plain(header[i]) != "name"):
        # An exported table has a column of parents even if it has no nets.
        if any(cells[i]) or list(header) in (COLUMNS, COLUMNS[:-1]):
            found[kind_of(header[i])].append(i)
    if not any(plain(header[i]).startswith(("sub", "level")) for i in found["theme"]):
        # Some put categories under themes, and others themes under categories.
        found["theme"].sort(key=lambda i: len(set(cells[i]) - {""}))
    if found["code"] and _holds_ids(found["code"][0], found, cells):
        found["number"].insert(0, found["code"].pop(0))
    levels = [*found["net"], *found["theme"]]
    levels += [i for kind in _LEVELS[2:] for i in found[kind][:1]]
    if found["number"] and found["description"] and levels == found["net"]:
        # As in "Code, Description", where the description is all the name that there is.
        levels.append(found["description"].pop(0))
    if not levels:
        return None
    # Names that are indented by a cell are in a column without a header.
    for i in range(levels[-1] + 1, len(header)):
        is_indented = any(own and not left for left, own in zip(*cells[i - 1 : i + 1], strict=True))
        if label(header[i]) or not is_indented:
            break
        levels.append(i)
    found["depth"] = [i for i in found["depth"] if "".join(cells[i]).isdecimal()]
    others = {kind: found[kind][0] for kind in list(_KINDS)[len(_LEVELS) :] if found[kind]}
    return Columns(levels[-1:] if "parent" in others else levels, **others)


def _holds_ids(column: int, found: dict[str | None, list[int]], cells: list[list[str]]) -> bool:
    """Return whether the column "Code" holds ids, and not names."""
    codes = [cell for cell in cells[column] if cell]
    if found["name"]:
        return True
    if 2 * sum(bool(ID.fullmatch(code)) for code in codes) > len(codes):
        return any(found[kind] for kind in ("net", "theme", "subcode", "description"))
    # Short forms such as PRC, each beside a theme of its own.
    themes = {cell for i in found["theme"][-1:] for cell in cells[i] if cell}
    return len(themes) == len(codes) and all(re.fullmatch(r"[A-Z\d_-]+|\w+_\w+", c) for c in codes)
