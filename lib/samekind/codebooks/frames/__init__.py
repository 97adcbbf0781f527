"""Code frames in and out.

A file or a paste becomes cells (`reading`), the cells become rows (`header`, `layout`), and the
rows become nested themes (`nesting`).
"""

from samekind.codebooks.frames.reading import checked_themes, read_text, wanted_themes
from samekind.codebooks.frames.themes import (
    MAX_DESCRIPTION_CHARACTERS,
    Wanted,
    checked_description,
    checked_path,
    checked_tree,
    label,
    listed,
    new_id,
    planted,
    themes_file,
    themes_frame,
)

__all__ = [
    "MAX_DESCRIPTION_CHARACTERS",
    "Wanted",
    "checked_description",
    "checked_path",
    "checked_themes",
    "checked_tree",
    "label",
    "listed",
    "new_id",
    "planted",
    "read_text",
    "themes_file",
    "themes_frame",
    "wanted_themes",
]
