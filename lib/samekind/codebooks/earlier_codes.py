"""Turn the codes of a table's rows into codes of the corpus's distinct texts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from samekind.codebooks.coded_columns import RowCode
from samekind.codebooks.state import BookState, CodedAlike
from samekind.corpus import Corpus
from samekind.errors import InputError, Note, count, some


class _Code(NamedTuple):
    themes: tuple[str, ...]
    left_open: tuple[str, ...]


def codes_of_rows(
    corpus: Corpus, book: BookState, rows: Sequence[RowCode | None], note: Note
) -> tuple[CodedAlike, ...]:
    """Return the texts' codes. Copies of a text get all their themes, or else the commonest."""
    resolved = cache(lambda code: _resolved(book, code))
    by_text: dict[int, Counter[_Code]] = defaultdict(Counter)
    for row, (text, code) in enumerate(zip(corpus.text_of_row.tolist(), rows, strict=True)):
        if code is not None and text >= 0:
            try:
                by_text[text][resolved(code)] += 1
            except InputError as error:
                raise InputError(error.message.prefixed(f"Row {row} (counting from 0): ")) from None
    if not by_text:
        raise InputError("No row has both a text and a code. Check the column.")
    alike: dict[_Code, list[str]] = defaultdict(list)
    for text, codes in by_text.items():
        joint = _united(list(codes)) if book.several else codes.most_common(1)[0][0]
        alike[joint].append(corpus.keys[text])
    if differing := [
        int(corpus.first_row[text])
        for text, codes in by_text.items()
        if len({code.themes for code in codes}) > 1
    ]:
        note(
            f"Copies of {count(len(differing), 'text')} are coded differently, in rows "
            f"{some(sorted(differing))} (counting from 0) and their copies. Each text got "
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
