"""Choose quotes for a theme: short, typical and unlike each other."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints, unit
from samekind.codebooks import columns
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.tones import Tones

# A quote reads best at this many bytes of UTF-8, which allows for scripts that say more in one
# character. Each factor of e away from it costs this much.
BEST_LENGTH = 110
LENGTH_COST = 0.35
# Of the texts with the best chance and length, this many are compared by meaning.
N_CANDIDATES = 200
# What likeness to a quote that is chosen already costs, beside 1 for likeness to the whole theme.
LIKENESS_COST = 0.7


def quotes(
    coded: CodedTexts,
    in_scope: Flags,
    holds: Flags,
    vetoed: Collection[int],
    theme: str,
    n: int,
    tones: Callable[[], Tones] | None = None,
) -> pd.DataFrame:
    """Return a theme's starred quotes and others up to `n`, of the texts `in_scope`."""
    corpus, column = coded.embedded.corpus, coded.ids.index(id := coded.book.tree.find(theme))
    starred = [
        text
        for own, text in coded.book.starred
        if own == id and text not in vetoed and in_scope[text]
    ]
    n_sample = coded.embedded.n_sample
    others = np.setdiff1d(
        np.flatnonzero(holds[:n_sample, column] & in_scope[:n_sample]), [*vetoed, *starred]
    )
    texts = np.array([*starred, *_chosen(coded, column, others, starred, n)], dtype=np.intp)
    spans = columns.spans(coded, texts)[:, column] if len(texts) else np.empty((0, 2), np.intp)
    strings = [coded.embedded.read_texts[text] for text in texts]
    found = {
        "text": strings,
        "clause": [text[start:end] for text, (start, end) in zip(strings, spans, strict=True)],
        "starred": np.isin(texts, starred),
    }
    if tones is not None and id in coded.book.tree.learnt_set:
        found["sentiment"] = tones().found[texts, coded.book.tree.learnt.index(id)]
    return corpus.listing(texts, found)


def _chosen(coded: CodedTexts, column: int, texts: Ints, starred: list[int], n: int) -> list[int]:
    """Pick by maximal marginal relevance."""
    embedded, chosen = coded.embedded, list[int]()
    if not len(texts):
        return chosen
    lengths = np.array([len(embedded.read_texts[text].encode()) for text in texts])
    misfit = abs(np.log(lengths / BEST_LENGTH))
    merit = coded.sample.probabilities[texts, column] - LENGTH_COST * misfit
    centre = unit(embedded.geometry.points[texts].sum(axis=0))
    best = np.argsort(-merit, kind="stable")[: max(n, N_CANDIDATES)]
    texts, points = texts[best], embedded.geometry.points[texts[best]]
    merit = merit[best] + points @ centre / 2
    likeness = (points @ embedded.points(np.array(starred, np.intp)).T).max(axis=1, initial=0)
    for _ in range(min(n - len(starred), len(texts))):
        pick = int(np.argmax(merit - LIKENESS_COST * likeness))
        chosen.append(int(texts[pick]))
        merit[pick], likeness = -np.inf, np.maximum(likeness, points @ points[pick])
    return chosen
