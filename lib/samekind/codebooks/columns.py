"""A codebook's result as tables by row, and as the columns that exports gain."""

from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import YOU
from samekind.coding import ABSENT, Passages, Texts, theme_sentiments
from samekind.corpus import Corpus
from samekind.deliver.rows import SEPARATOR
from samekind.embedding.locating import Located

# Texts whose clauses are read at once.
BLOCK = 5_000


def holds_of(coded: CodedTexts, found: Located) -> Flags:
    """Return the themes of texts that the study may or may not have, by all the tree's themes."""
    holds = np.zeros((len(found.known), len(coded.ids)), dtype=bool)
    holds[found.known >= 0] = coded.of(found.known[found.known >= 0]).decisions
    if found.texts:
        vectors = None if coded.embedded.settings.model is None else np.asarray(found.vectors)
        new = coded.of_new(Texts(found.texts, found.points, vectors)).decisions
        holds[found.is_new] = new & ~coded.embedded.say_nothing(found.tidy)[:, None]
    return holds


def table(coded: CodedTexts, holds: Flags, index: pd.Index) -> pd.DataFrame:
    """Name the columns, leaving out each parent that is nothing else."""
    names = pd.Index(coded.book.tree.names, dtype=str)
    return pd.DataFrame(holds, index, names).loc[:, coded.has_column]


def export_columns(coded: CodedTexts, corpus: Corpus, holds: Flags, known: Ints) -> dict[str, Any]:
    """Return the columns for a corpus's rows, given its texts' themes and places in the study."""
    book, tree = coded.book, coded.book.tree
    names, innermost = tree.names, tree.innermost(holds)
    columns = {book.name: corpus.by_row(joined(innermost, names), "")}
    if any(numbers := [theme.number for theme in tree]):
        columns[f"{book.name} ids"] = corpus.by_row(joined(innermost, numbers), "")
    for i in np.flatnonzero(coded.has_column):
        columns[f"{book.name}: {names[i]}"] = corpus.by_row(holds[:, i].astype(np.int8), 0)
    coders = np.array([coded.coders.get(text, "") for text in known.tolist()], dtype=object)
    columns[f"{book.name} confirmed"] = corpus.by_row(coders == YOU, False)
    if set(coded.coders.values()) - {YOU}:
        columns[f"{book.name} coded by"] = corpus.by_row(coders, "")
    return columns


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


def sentiments(coded: CodedTexts, tone: CodedTexts) -> pd.DataFrame:
    """Return the sentiment of each learnt theme of each row; missing where it lacks the theme."""
    tree, held = coded.book.tree, coded.all.decisions
    held = held[:, [coded.ids.index(id) for id in tree.learnt]]
    found, texts = np.full(held.shape, ABSENT, np.int16), np.flatnonzero(held.any(axis=1))
    for block in np.array_split(texts, 1 + len(texts) // BLOCK):
        found[block] = theme_sentiments(coded.fit, tone.fit, coded.texts(block), held[block])
    # Where a text has one theme, a sentiment that was coded for the text is that theme's.
    coded_texts = np.array([text for text in tone.codes if held[text].sum() == 1], dtype=np.intp)
    given = tone.of(coded_texts).decisions[:, [tone.ids.index(id) for id in tone.book.tree.learnt]]
    rows, tones = given.nonzero()
    found[coded_texts[rows], held[coded_texts[rows]].argmax(axis=1) if len(rows) else []] = tones
    names = [tone.book.tree.full_names[id] for id in tone.book.tree.learnt]
    return pd.DataFrame(
        {
            tree.full_names[id]: pd.Categorical.from_codes(found[:, i], pd.Index(names))
            for i, id in enumerate(tree.learnt)
        },
        index=pd.RangeIndex(len(held)),
    ).reindex(coded.embedded.corpus.text_of_row)
