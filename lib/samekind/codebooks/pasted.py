"""Write themes as text that the user can edit, and that `frames.read_text` reads back."""

from pathlib import Path

import pandas as pd

from samekind.codebooks import frames
from samekind.codebooks.frames.nesting import DESCRIBED
from samekind.codebooks.frames.reading import TEXT
from samekind.corpus.readers.decoding import decode
from samekind.errors import Note


def lines_of_themes(themes: pd.DataFrame) -> str:
    """Return a table of names and descriptions as lines such as "Price: cost and fees"."""
    names = themes["name"].str.replace(DESCRIBED, " – ", regex=True)
    return "\n".join(
        f"{name}: {' '.join(description.split())}".removesuffix(": ")
        for name, description in zip(names, themes["description"], strict=True)
    )


def lines_of_file(file: Path, note: Note) -> str:
    """Return a file's themes as such lines, or as cells under a header if lines would lose any."""
    if file.suffix.lower() in TEXT and "\t" not in (text := decode(file, note)):
        return text
    wanted = frames.wanted_themes(file, note)
    table = frames.themes_file(frames.checked_tree(wanted))
    lines = lines_of_themes(pd.DataFrame(wanted))
    if frames.read_text(lines, lambda _: None) == wanted:
        return lines
    return table.to_csv(sep="\t", index=False, lineterminator="\n")
