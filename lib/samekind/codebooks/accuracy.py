"""Predict the audited respondents' themes by cross-validation, to measure the model's accuracy."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from samekind._util.arrays import Flags, Ints
from samekind.codebooks.learners import CachedLearner
from samekind.codebooks.learning import CodedTexts
from samekind.estimate.respondents import any_text

# Each audited text is predicted without one of this many parts of the audit's codes, its own.
FOLDS = 3


def held_out_decisions(
    coded: CodedTexts, blind: CodedTexts, audited: sparse.csr_array, texts: Ints
) -> Flags:
    """Return the audited respondents' themes by cross-validation, with all the other codes.

    `audited` is those respondents by `texts`. `blind` has no theme examples from after the draw,
    since those may be audited texts.
    """
    decisions = np.zeros((len(texts), len(coded.ids)), bool)
    places = np.unique(audited.indices)
    for fold in filter(len, (places[first::FOLDS] for first in range(FOLDS))):
        left_out, book = set(texts[fold].tolist()), blind.book.copy()
        manual = {t: code for t, code in coded.book.manual_codes.items() if t not in left_out}
        book.codes, book.guesses = coded.book.codes | {None: manual}, coded.book.guesses
        apart = CachedLearner(blind.learner.aside(), blind.cached.numbering)
        decisions[fold] = replace(blind, book=book, cached=apart).of(texts[fold]).decisions
    return any_text(audited, decisions)
