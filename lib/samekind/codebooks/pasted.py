"""Themes as lines that are typed, or pasted from a document or a spreadsheet."""

import io
import re
from pathlib import Path

import pandas as pd

from samekind.codebooks.frames import COLUMNS, checked_tree, themes_file, wanted_themes
from samekind.codebooks.tree import JOINT
from samekind.corpus.columns import plain
from samekind.corpus.readers.decoding import decode
from samekind.errors import InputError, Note

_BULLET = re.compile(r"^(?:[-*•◦▪·–]|\d+(?:\.\d+)*[.)])\s+")
# Only where every line is numbered is this no part of a name, as it is in "3.5 mm jack".
_OUTLINE_NUMBER = re.compile(r"^\d+(?:\.\d+)+\s+")
_DESCRIBED = re.compile(r"\t+|:\s+|：")


def themes_of_lines(text: str) -> pd.DataFrame | list[str]:
    """Return the themes of lines such as "Price: cost and fees", as `add_codebook` takes them.

    A line that is indented is under the one above. Cells from a spreadsheet are a name and a
    description, unless their first row names the columns of a table of themes.
    """
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    if not lines:
        return []
    head = {plain(cell) for cell in lines[0].split("\t")}
    if head & {"name", "theme"} and head & set(COLUMNS[1:]):
        return _cells(text)
    if lines[1:] and head <= {"name", "theme"}:
        lines = lines[1:]
    is_outline = bool(lines[1:]) and all(line.lstrip()[0].isdecimal() for line in lines)
    above: list[tuple[int, str]] = []
    rows = []
    for line in lines:
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        bare = _BULLET.sub("", line.strip())
        bare = _OUTLINE_NUMBER.sub("", bare) if is_outline and bare == line.strip() else bare
        name, *description = _DESCRIBED.split(bare, maxsplit=1)
        above = [*(own for own in above if own[0] < indent), (indent, name.removesuffix(":"))]
        rows.append((JOINT.join(name for _, name in above), "".join(description)))
    # A heading is only a parent, unless the user described it.
    parents = {name.rpartition(JOINT)[0] for name, _ in rows}
    return pd.DataFrame([row for row in rows if row[1] or row[0] not in parents], None, COLUMNS[:2])


def _cells(text: str) -> pd.DataFrame:
    try:
        # Told of a header, pandas would take a longer row's first cell for an index.
        rows = pd.read_csv(io.StringIO(text), sep="\t", header=None, dtype=str, na_filter=False)
    except pd.errors.ParserError as error:
        raise InputError(
            "These cells cannot be read as a table: a row has more of them than the first, or a "
            "quotation mark is not closed. Copy them again from the spreadsheet."
        ) from error
    return rows[1:].set_axis(rows.iloc[0].tolist(), axis=1).reset_index(drop=True)


def lines_of_themes(themes: pd.DataFrame) -> str:
    """Return a table of names and descriptions as lines that `themes_of_lines` reads."""
    names = themes["name"].str.replace(_DESCRIBED, " – ", regex=True)
    return "\n".join(
        f"{name}: {' '.join(description.split())}".removesuffix(": ")
        for name, description in zip(names, themes["description"], strict=True)
    )


def lines_of_file(file: Path, note: Note) -> str:
    """Return a file's themes as such lines, or as cells under a header if lines would lose any."""
    if file.suffix.lower() in (".txt", ".md"):
        return decode(file, note)
    table = themes_file(checked_tree(wanted_themes(file, note)))
    names = (table["parent"] + JOINT + table["name"]).str.removeprefix(JOINT)
    is_plain = not (table[["examples", "id"]] != "").any(axis=None) and not any(
        _DESCRIBED.search(name) or _BULLET.match(name) or _OUTLINE_NUMBER.match(name)
        for name in names
    )
    if is_plain:
        return lines_of_themes(table.assign(name=names))
    return table.to_csv(sep="\t", index=False, lineterminator="\n")
