"""Begin a codebook from a column that is partly coded."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from typing import Any

import pandas as pd

from samekind.codebooks.frames import Wanted, checked_path, label
from samekind.codebooks.state import BookState, CodedAlike
from samekind.codebooks.tree import MAX_THEMES, key_of
from samekind.corpus import Corpus
from samekind.corpus.columns import find_text_column
from samekind.errors import InputError, Note, count, some

# A name is sought in up to this many parts of a cell.
MAX_PARTS = 4
_SEPARATORS = re.compile(r"[;；|\n]")
_COMMAS = re.compile(r"[,，、]")


def known_keys(full_names: Iterable[str]) -> set[tuple[str, ...]]:
    """Return the keys by which a cell may name these themes: in full, or by the last part."""
    return {own for key in map(key_of, full_names) for own in (key, key[-1:])}


def names_in_column(
    corpus: Corpus, column: Any, known: Container[tuple[str, ...]]
) -> list[list[str]]:
    """Return the names in each row's cell. `known` has the keys of the themes that were given."""
    frame = corpus.frame
    cells = frame.iloc[:, find_text_column(frame, column)].tolist()
    cells = [tuple(cell) if pd.api.types.is_list_like(cell) else cell for cell in cells]
    parted = {cell: _parts(cell, known) for cell in dict.fromkeys(cells)}
    # A comma parts two themes only if both are themes elsewhere: "Cost, fees" may be one.
    alone = {key_of(name) for names in parted.values() for name in names}
    for cell, names in parted.items():
        parted[cell] = [part for name in names for part in _at_commas(name, known, alone)]
    if not any(parted.values()):
        raise InputError(f"The column {column!r} is empty. Name one in which some rows are coded.")
    return [parted[cell] for cell in cells]


def names_in_cell(cell: Any, known: Container[tuple[str, ...]]) -> list[str]:
    """Return the names in one cell, where all the themes are known."""
    names = _parts(tuple(cell) if pd.api.types.is_list_like(cell) else cell, known)
    return [part for name in names for part in _at_commas(name, known, ())]


def themes_of_column(names: list[list[str]], column: Any) -> list[Wanted]:
    """Return the themes that occur, each in its commonest spelling, in alphabetical order."""
    spellings = Counter(name for row in names for name in row)
    best = {key_of(name): name for name, _ in reversed(spellings.most_common())}
    if len(best) > MAX_THEMES:
        raise InputError(
            f"The column {column!r} has {len(best):,} different values, and a codebook at most "
            f"{MAX_THEMES:,} themes. Name the column that holds the codes."
        )
    return [Wanted(checked_path(best[key])) for key in sorted(best)]


def codes_of_column(
    corpus: Corpus, book: BookState, names: list[list[str]], note: Note
) -> tuple[CodedAlike, ...]:
    """Return the rows' codes. Copies of a text get all their themes, or else the commonest."""
    ids_of = {}
    by_text: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for row, (text, own) in enumerate(zip(corpus.text_of_row.tolist(), names, strict=True)):
        if own and text >= 0:
            if tuple(own) not in ids_of:
                try:
                    ids_of[tuple(own)] = book.theme_ids(own)
                except InputError as error:
                    raise InputError(
                        error.message.prefixed(f"Row {row} (counting from 0): ")
                    ) from None
            by_text[text][ids_of[tuple(own)]] += 1
    if not by_text:
        raise InputError("No row has both a text and a code. Check the column.")
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for text, codes in by_text.items():
        union = tuple(sorted({id for ids in codes for id in ids}))
        alike[union if book.several else codes.most_common(1)[0][0]].append(corpus.keys[text])
    if differing := [
        int(corpus.first_row[text]) for text, codes in by_text.items() if len(codes) > 1
    ]:
        note(
            f"Copies of {count(len(differing), 'text')} are coded differently, in rows "
            f"{some(sorted(differing))} (counting from 0) and their copies. Each text got "
            f"{'all their themes' if book.several else 'their commonest theme'}."
        )
    return tuple(CodedAlike(tuple(keys), ids) for ids, keys in alike.items())


def _parts(cell: Any, known: Container[tuple[str, ...]]) -> list[str]:
    if isinstance(cell, tuple):
        return [name for name in map(label, cell) if name]
    if not isinstance(cell, str) or key_of(label(cell)) in known:
        return [label(cell)] if label(cell) else []
    # A theme's own name may hold a separator, so the longest run of parts that is one comes first.
    ends = [*(found.start() for found in _SEPARATORS.finditer(cell)), len(cell)]
    names, start = list[str](), 0
    while later := [end for end in ends if end >= start][:MAX_PARTS]:
        end = next((e for e in later[::-1] if key_of(label(cell[start:e])) in known), later[0])
        names, start = [*names, label(cell[start:end])], end + 1
    return [name for name in names if name]


def _at_commas(
    name: str, known: Container[tuple[str, ...]], alone: Container[tuple[str, ...]]
) -> list[str]:
    parts = [part for part in map(label, _COMMAS.split(name)) if part]
    are_themes = all(key_of(part) in known or key_of(part) in alone for part in parts)
    return parts if parts and are_themes and key_of(name) not in known else [name]
