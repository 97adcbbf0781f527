"""Turn the codes of a table's rows into codes of the corpus's distinct texts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from samekind.codebooks.coded_columns import RowCode, read_codes
from samekind.codebooks.frames import Wanted
from samekind.codebooks.state import BookState, CodedAlike
from samekind.codebooks.tree import key_of
from samekind.corpus import Corpus
from samekind.corpus.dictionary import without_missing
from samekind.errors import InputError, Note, count


class _Code(NamedTuple):
    themes: tuple[str, ...]
    left_open: tuple[str, ...]


class UnitCodes(NamedTuple):
    #: For each of the corpus's units, its code or None.
    codes: list[RowCode | None]
    themes: list[Wanted]


def read_earlier(
    corpus: Corpus,
    columns: Any,
    open_ends: Collection[str] | None,
    themes: list[Wanted],
    note: Note,
) -> UnitCodes:
    """Read the codes of the texts of some open-ends, from columns or a dict of each one's."""
    if isinstance(columns, Mapping):
        wanted = [(corpus.under([corpus.open_end(name).tag]), own) for name, own in columns.items()]
    elif corpus.layout.width > 1 and len(open_ends or corpus.open_ends) > 1:
        raise InputError(
            "A row has several responses, so say which open-end the codes are of, as in "
            f"from_column={{{corpus.open_ends[0].name!r}: {columns!r:.80}}}."
        )
    else:
        wanted = [(corpus.under(open_ends), columns)]
    codes: list[RowCode | None] = [None] * len(corpus.text_of_unit)
    found = {key_of(theme.name): theme for theme in themes}
    for texts, names in wanted:
        if not corpus.under(open_ends)[texts].all():
            raise InputError("from_column has codes of an open-end that open_ends leaves out.")
        frame = without_missing(corpus.frame)
        rows, named = read_codes(frame, names, themes, note, corpus.rows.in_words)
        found |= {key: own for own in named if (key := key_of(own.name)) not in found}
        for unit in np.flatnonzero(corpus.by_unit(texts, False)).tolist():
            codes[unit] = rows[corpus.row_of_unit[unit]]
    return UnitCodes(codes, themes or list(found.values()))


def codes_of_units(
    corpus: Corpus, book: BookState, codes: Sequence[RowCode | None], note: Note
) -> tuple[CodedAlike, ...]:
    """Return the texts' codes. Copies of a text get all their themes, or else the commonest."""
    resolved = cache(lambda code: _resolved(book, code))
    by_text: dict[int, Counter[_Code]] = defaultdict(Counter)
    for row, text, code in zip(
        corpus.row_of_unit, corpus.text_of_unit.tolist(), codes, strict=True
    ):
        if code is not None and text >= 0:
            try:
                by_text[text][resolved(code)] += 1
            except InputError as error:
                place = corpus.rows.in_words(np.array([row]))
                raise InputError(error.message.prefixed(f"In {place}: ")) from None
    if not by_text:
        raise InputError("No row has both a text and a code. Check the column.")
    alike: dict[_Code, list[str]] = defaultdict(list)
    for text, own in by_text.items():
        joint = _united(list(own)) if book.several else own.most_common(1)[0][0]
        alike[joint].append(corpus.keys[text])
    if differing := [
        int(corpus.row_of_unit[corpus.first_unit[text]])
        for text, own in by_text.items()
        if len({code.themes for code in own}) > 1
    ]:
        note(
            f"Copies of {count(len(differing), 'text')} are coded differently, in "
            f"{corpus.rows.in_words(np.unique(differing))} and their copies. Each text got "
            f"{'all their themes' if book.several else 'their commonest theme'}."
        )
    return tuple(CodedAlike(tuple(keys), *code) for code, keys in alike.items())


def _resolved(book: BookState, code: RowCode) -> _Code:
    tree, yes = book.tree, book.theme_ids(code.yes)
    if code.no is None:
        return _Code(yes, ())
    said = {*yes, *(lower for name in code.no for lower in tree.below(tree.find(name)))}
    return _Code(yes, tuple(id for id in tree.learnt if id not in said))


def _united(codes: list[_Code]) -> _Code:
    themes = tuple(sorted({id for code in codes for id in code.themes}))
    unsaid = (id for id in codes[0].left_open if all(id in code.left_open for code in codes))
    return _Code(themes, tuple(unsaid))
