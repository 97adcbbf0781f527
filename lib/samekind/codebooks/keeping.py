"""Record the themes that the texts have when a later wave comes, so that their figures stay."""

import numpy as np

from samekind.codebooks.final import FinalThemes
from samekind.codebooks.state import KeptAlike
from samekind.codebooks.tones import Tones
from samekind.coding import ABSENT, UNSAID


def to_keep(final: FinalThemes, tones: Tones | None) -> tuple[KeptAlike, ...]:
    """Return the texts in the base that have not kept all their themes yet, by what they have."""
    coded, tree = final.coded, final.coded.book.tree
    texts = np.flatnonzero(coded.answered & (final.kept == UNSAID).any(axis=1))
    holds = tree.innermost(final.decisions[texts])
    found = np.full(holds.shape, ABSENT, np.int8)
    if tones is not None:
        found[:, [coded.ids.index(id) for id in tree.learnt]] = tones.found[texts]
        found[holds.sum(axis=1) < 2] = ABSENT  # a lone theme has its text's sentiment
    states = np.where(holds, found + 2, 0).astype(np.int8)
    _, first, which = np.unique(states.view(f"V{len(coded.ids)}").ravel(), True, True)
    members = np.split(texts[np.argsort(which, kind="stable")], np.cumsum(np.bincount(which))[:-1])
    kept = []
    for row, own in zip(first, members, strict=False):
        themes = np.flatnonzero(holds[row])
        named = [tones.ids[n] if n != ABSENT else "" for n in found[row, themes]] if tones else []
        ids = tuple(coded.ids[theme] for theme in themes)
        kept.append(KeptAlike(coded.embedded.corpus.keys_of(own), ids, tuple(named) * any(named)))
    return tuple(kept)
