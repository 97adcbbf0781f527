"""A codebook's result as tables by row, and as the columns that exports gain."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.names import order
from samekind.codebooks.names.learner import NameFit
from samekind.codebooks.rules import RULE
from samekind.codebooks.state import YOU, BookState
from samekind.codebooks.tones import Tones
from samekind.coding import YES, Passages, Texts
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
    #: Mask of the texts that a rule gives a theme.
    by_rule: Flags
    #: The texts as they are read.
    texts: Sequence[str]


def of_study(final: FinalThemes) -> ByText:
    coded, known = final.coded, np.arange(len(final.decisions))
    return ByText(final.decisions, coded.answered, known, coded.by_rule, coded.embedded.read_texts)


def of_located(final: FinalThemes, found: Located, foreign: Flags) -> ByText:
    """Return the themes of texts that the study may or may not have, some of them `foreign`."""
    coded = final.coded
    holds, is_known = np.zeros((len(found.known), len(coded.ids)), dtype=bool), found.known >= 0
    if is_known.any():
        holds[is_known] = final.decisions[found.known[is_known]]
    answered = is_known & coded.answered[found.known]
    by_rule, new = is_known & coded.by_rule[found.known], iter(found.texts)
    strings = [
        next(new) if is_new else coded.embedded.read_texts[text]
        for text, is_new in zip(found.known, found.is_new, strict=True)
    ]
    if found.texts:
        vectors = None if coded.embedded.settings.model is None else np.asarray(found.vectors)
        texts = Texts(found.texts, found.points, vectors, found.open_ends[found.is_new])
        answered[found.is_new] = ~coded.embedded.say_nothing(found.tidy)
        ruled = coded.ruled_new(found.tidy)
        by_rule[found.is_new] = (ruled == YES).any(axis=1)
        holds[found.is_new] = final.of_new(coded.of_new(texts), foreign[found.is_new], ruled)
    return ByText(holds & answered[:, None], answered, found.known, by_rule & answered, strings)


def table(coded: CodedTexts, holds: Flags, index: pd.Index) -> pd.DataFrame:
    """Return `holds` with named columns. Parents that are only headings get none."""
    names = pd.Index(coded.book.tree.names, dtype=str)
    return pd.DataFrame(holds, index, names).loc[:, coded.has_column]


def block(coded: CodedTexts, found: ByText) -> Block:
    """Return an export's columns for a codebook. A row has the themes of all its texts."""
    book, tree = coded.book, coded.book.tree
    coders = [coded.coders.get(text, "") for text in found.known.tolist()]
    which, distinct = pd.factorize(np.array(coders, dtype=object))
    by_coder = np.column_stack([which[:, None] == np.arange(len(distinct)), found.by_rule])
    mentions = order.of_texts(coded, found.texts, found.holds) if book.is_names else None

    def columns(holders: Holders) -> dict[str, Any]:
        holds, is_missing = holders.any(found.holds), ~holders.any(found.answered)
        innermost = tree.innermost(holds)
        columns: dict[str, Any] = {book.name: joined(innermost, tree.names)}
        if any(numbers := [theme.number for theme in tree]):
            columns[f"{book.name} ids"] = joined(innermost, numbers)
        if mentions is not None:
            names = [[tree.names[i] for i in own] for own in order.of_holders(mentions, holders)]
            for title, n in [("first mention", 1), ("in order", None)]:
                cells = [SEPARATOR.join(own[:n]) for own in names]
                columns[f"{book.name} {title}"] = np.array(cells, dtype=object)
        for i, name in enumerate(tree.names):
            title = f"{book.name}{'' if coded.has_column[i] else ' net'}: {name}"
            columns[title] = pd.arrays.IntegerArray(holds[:, i].astype(np.int8), is_missing.copy())
        columns[f"{book.name} confirmed"] = holders.all(distinct[which] == YOU)
        if set(coded.coders.values()) - {YOU} or tree.has_rules:
            columns[f"{book.name} coded by"] = joined(holders.any(by_coder), [*distinct, RULE])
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
    tree, predicted = coded.book.tree, coded.of(texts)
    fit, read, chances = coded.fit, coded.texts(texts), predicted.probabilities
    held = predicted.decisions[:, [coded.ids.index(id) for id in tree.learnt]]
    found = fit.spans(read.texts) if isinstance(fit, NameFit) else Passages(fit).spans(read, held)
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
