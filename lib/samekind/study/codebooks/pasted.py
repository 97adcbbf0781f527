"""Themes as lines that are typed, or pasted from a document or a spreadsheet."""

import io
import re
from pathlib import Path

import pandas as pd

from samekind.corpus.columns import plain
from samekind.corpus.readers.decoding import decode
from samekind.errors import Note
from samekind.study.codebooks.frames import COLUMNS, checked_tree, themes_file, wanted_themes
from samekind.study.codebooks.tree import JOINT

_BULLET = re.compile(r"^(?:[-*•◦▪·–]|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+)\s+")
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
    if head & {"name", "theme"} and (head & set(COLUMNS[1:]) or len(head) == 1):
        return pd.read_csv(io.StringIO(text), sep="\t", dtype=str, keep_default_na=False)
    above: list[tuple[int, str]] = []
    rows = []
    for line in lines:
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        name, *description = _DESCRIBED.split(_BULLET.sub("", line.strip()), maxsplit=1)
        above = [*(own for own in above if own[0] < indent), (indent, name.removesuffix(":"))]
        rows.append((JOINT.join(name for _, name in above), "".join(description)))
    # A heading is only a parent, unless she described it.
    parents = {name.rpartition(JOINT)[0] for name, _ in rows}
    return pd.DataFrame([row for row in rows if row[1] or row[0] not in parents], None, COLUMNS[:2])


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
        _DESCRIBED.search(name) or _BULLET.match(name) for name in names
    )
    if is_plain:
        return lines_of_themes(table.assign(name=names))
    return table.to_csv(sep="\t", index=False, lineterminator="\n")
