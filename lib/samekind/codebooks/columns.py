"""A codebook's result as tables by row, and as the columns that exports gain."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import YOU, BookState
from samekind.codebooks.tones import Tones
from samekind.coding import Passages, Texts
from samekind.corpus.holders import Holders
from samekind.deliver.rows import SEPARATOR, Block
from samekind.embedding.locating import Located


class ByText(NamedTuple):
    """A codebook's result for some corpus's distinct texts."""

    #: Texts by all the tree's themes.
    holds: Flags
    #: Mask of the texts in the base.
    answered: Flags
    #: Each text's position in the study, or -1.
    known: Ints


def of_study(final: FinalThemes) -> ByText:
    return ByText(final.decisions, final.coded.answered, np.arange(len(final.decisions)))


def of_located(final: FinalThemes, found: Located, foreign: Flags) -> ByText:
    """Return the themes of texts that the study may or may not have, some of them `foreign`."""
    coded = final.coded
    holds, is_known = np.zeros((len(found.known), len(coded.ids)), dtype=bool), found.known >= 0
    if is_known.any():
        holds[is_known] = final.decisions[found.known[is_known]]
    answered = is_known & coded.answered[found.known]
    if found.texts:
        vectors = None if coded.embedded.settings.model is None else np.asarray(found.vectors)
        texts = Texts(found.texts, found.points, vectors, found.open_ends[found.is_new])
        answered[found.is_new] = ~coded.embedded.say_nothing(found.tidy)
        holds[found.is_new] = final.of_new(coded.of_new(texts), foreign[found.is_new])
    return ByText(holds & answered[:, None], answered, found.known)


def table(coded: CodedTexts, holds: Flags, index: pd.Index) -> pd.DataFrame:
    """Name the columns, leaving out each parent that is nothing else."""
    names = pd.Index(coded.book.tree.names, dtype=str)
    return pd.DataFrame(holds, index, names).loc[:, coded.has_column]


def block(coded: CodedTexts, found: ByText) -> Block:
    """Return an export's columns for a codebook. A row has the themes of all its texts."""
    book, tree = coded.book, coded.book.tree
    coders = [coded.coders.get(text, "") for text in found.known.tolist()]
    which, distinct = pd.factorize(np.array(coders, dtype=object))
    by_coder = which[:, None] == np.arange(len(distinct))

    def columns(holders: Holders) -> dict[str, Any]:
        holds, is_missing = holders.any(found.holds), ~holders.any(found.answered)
        innermost = tree.innermost(holds)
        columns: dict[str, Any] = {book.name: joined(innermost, tree.names)}
        if any(numbers := [theme.number for theme in tree]):
            columns[f"{book.name} ids"] = joined(innermost, numbers)
        for i in np.flatnonzero(coded.has_column):
            ones = holds[:, i].astype(np.int8)
            columns[f"{book.name}: {tree.names[i]}"] = pd.arrays.IntegerArray(
                ones, is_missing.copy()
            )
        columns[f"{book.name} confirmed"] = holders.all(distinct[which] == YOU)
        if set(coded.coders.values()) - {YOU}:
            columns[f"{book.name} coded by"] = joined(holders.any(by_coder), list(distinct))
        return columns

    return Block(columns, book.open_ends, has_total=True)


def sentiment_block(book: BookState, tones: Tones) -> Block:
    def columns(holders: Holders) -> dict[str, Any]:
        by_theme = tones.of_holders(holders).items()
        return {f"{book.name} sentiment: {name}": own.to_numpy() for name, own in by_theme}

    return Block(columns, book.open_ends, has_total=True)


def joined(holds: Flags, names: list[str]) -> np.ndarray:
    """Return each row's names as one string. Rows with the same themes are joined once."""
    if not holds.size:
        return np.full(len(holds), "", dtype=object)
    packed = np.ascontiguousarray(np.packbits(holds, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    lists = (filter(None, (names[i] for i in np.flatnonzero(holds[row]))) for row in first)
    return np.array([SEPARATOR.join(own) for own in lists], dtype=object)[which]


def spans(coded: CodedTexts, texts: Ints) -> Ints:
    """Return, texts by all themes, the start and end of the clause that carries each.

    A parent has the clause of its likeliest theme.
    """
    tree, chances = coded.book.tree, coded.of(texts).probabilities
    found = Passages(coded.fit).spans(coded.texts(texts))
    by_theme = np.zeros((len(texts), len(coded.ids), 2), dtype=np.intp)
    in_all, in_learnt = ({id: i for i, id in enumerate(ids)} for ids in (coded.ids, tree.learnt))
    for i, id in enumerate(coded.ids):
        lower = [own for own in tree.below(id) if own in in_learnt]
        best = chances[:, [in_all[own] for own in lower]].argmax(axis=1)
        columns = np.array([in_learnt[own] for own in lower])
        by_theme[:, i] = found[np.arange(len(texts)), columns[best]]
    return by_theme


def clauses(coded: CodedTexts, texts: Ints, themes: Ints) -> list[list[str]]:
    """Return, texts by some themes, the clause that carries each; "" if it is the whole text."""
    if not (len(texts) and len(themes)):
        return [[] for _ in texts]
    strings = [coded.embedded.read_texts[text] for text in texts]
    return [
        [text[start:end] if end - start < len(text) else "" for start, end in own]
        for text, own in zip(strings, spans(coded, texts)[:, themes], strict=True)
    ]
