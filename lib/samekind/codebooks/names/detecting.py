"""Detect whether a new codebook is a list of names."""

from collections.abc import Sequence

import numpy as np

from samekind._util.arrays import unit
from samekind.codebooks.names.reading import Reader
from samekind.codebooks.names.spellings import Spellings
from samekind.codebooks.names.words import JOINERS, words
from samekind.coding import Theme
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.features.language import stop_words
from samekind.features.vectors import sentence_vectors

# The number of texts that are read, and of characters in each.
N_TEXTS, N_CHARACTERS = 500, 300
# The share of a row's letters that the names must explain, on average.
MOSTLY = 0.5
# From this share on, no synonyms are left for the usual learner to find.
NEARLY_ALL = 0.95

# One-word answers about subjects match their themes too, but have synonyms. So the sentence model
# is asked which of these two lists the themes are nearer to.
_NAMES = (
    "Coca-Cola Nestlé Heineken Adidas Zara Samsung Toyota Renault Walmart Carrefour Ikea Netflix "
    "Instagram Vodafone Santander Lufthansa Nivea Colgate Starbucks Huawei Xiaomi Lego Allianz Esso"
)
_SUBJECTS = (
    "price cost quality service staff delivery speed taste choice location cleanliness comfort "
    "design safety health economy education environment family work food happy bad easy"
)
_N_NEAREST = 3


def is_list_of_names(
    embedded: EmbeddedCorpus, themes: Sequence[Theme], tags: Sequence[str] | None
) -> bool:
    """Return whether the texts of some open-ends are mostly these themes' names.

    The themes must also look like names and not like subjects, unless the texts hold nothing else.
    """
    if len(themes) < 2 or (explained := _explained(embedded, themes, tags)) < MOSTLY:
        return False
    if explained >= NEARLY_ALL:
        return True
    if (model := embedded.settings.model) is None:
        # Without a model, only the words of descriptions find synonyms.
        return not any(theme.description for theme in themes)
    own, names, subjects = (
        unit(sentence_vectors(strings, model).vectors)
        for strings in ([theme.name for theme in themes], _NAMES.split(), _SUBJECTS.split())
    )
    to_names, to_subjects = (
        np.sort(own @ others.T)[:, -_N_NEAREST:].mean(axis=1) for others in (names, subjects)
    )
    return bool(np.median(to_names - to_subjects) > 0)


def _explained(
    embedded: EmbeddedCorpus, themes: Sequence[Theme], tags: Sequence[str] | None
) -> float:
    """Return the mean share of a row's letters that are in the names, or 0 if under MOSTLY."""
    corpus = embedded.corpus
    texts = np.flatnonzero(corpus.under(tags) & ~embedded.non_answers)[:N_TEXTS]
    # Long examples are left out, since a frame of subjects may quote whole answers.
    named = [Theme(theme.name, theme.parent, examples=_short(theme.examples)) for theme in themes]
    reader = Reader(Spellings(named), stop_words(embedded.settings.languages))
    n_explained = n_rows = int(corpus.copies[texts].sum())
    for number in texts:
        text = embedded.read_texts[number][:N_CHARACTERS]
        n_letters = sum(len(word.letters) for word in words(text) if word.letters not in JOINERS)
        n_named = sum(len(own.key) for own in reader.read(text) if own.is_name)
        n_explained -= corpus.copies[number] * max(1 - n_named / max(n_letters, 1), 0)
        if n_explained < MOSTLY * n_rows:  # the other texts can only lower it
            return 0.0
    return n_explained / max(n_rows, 1)


def _short(examples: Sequence[str]) -> tuple[str, ...]:
    return tuple(own for own in examples if len(own.split()) <= 2)
