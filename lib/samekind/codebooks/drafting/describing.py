"""Describe a theme by the clauses that have it: its phrases, its examples and its texts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from samekind._util.arrays import Ints
from samekind.codebooks.drafting.subjects import Space
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.features.words import words
from samekind.groups.names import namer_of, stems_of

N_PHRASES, N_EXAMPLES = 5, 6
# A phrase describes a theme from this cosine on, if the theme has this share of the texts with it.
DESCRIBING, THEIRS = 0.3, 0.3
# A keyword is preferred if the theme's clauses use it this many times.
MIN_USES = 3
# Examples are spread over this share of a theme's clauses, its most typical, and are this short.
TYPICAL_SHARE, EXAMPLE_CHARACTERS = 0.5, 200


class DraftTheme(NamedTuple):
    name: str
    #: "" for a theme that has none.
    parent: str
    #: The texts' own phrases for it, unless a language model wrote it.
    description: str
    examples: list[str]
    #: The texts that have it, the most typical first.
    texts: Ints


@dataclass(frozen=True, eq=False)
class Describer:
    embedded: EmbeddedCorpus
    #: The texts that `space` was made of.
    texts: Ints
    space: Space

    def theme(self, name: str, parent: str, clauses: Ints) -> DraftTheme:
        vectors = self.space.centred[clauses]
        ranked = clauses[np.argsort(-vectors @ vectors.sum(axis=0), kind="stable")]
        texts = self.texts[list(dict.fromkeys(self.space.owners[ranked].tolist()))]
        typical = ranked[: int(np.ceil(TYPICAL_SHARE * len(ranked)))]
        strings = list(dict.fromkeys(self.space.clauses[i][:EXAMPLE_CHARACTERS] for i in typical))
        examples = strings[:: max(1, len(strings) // N_EXAMPLES)][:N_EXAMPLES]
        phrases = list(islice(self._phrases(clauses), N_PHRASES))
        phrases = phrases or self.keywords(clauses)
        return DraftTheme(name, parent, ", ".join(phrases), examples, texts)

    def keywords(self, clauses: Ints) -> list[str]:
        """Return the keywords of the clauses' texts. A description is exported, so none is rare."""
        owners, finder = np.unique(self.space.owners[clauses]), namer_of(self.embedded).keywords
        uses = Counter(word for clause in clauses for word in words(self.space.clauses[clause]))
        keywords = list(filter(finder.are_all_of, *finder.of([self.texts[owners]])))
        return ([word for word in keywords if uses[word] >= MIN_USES] or keywords)[:N_PHRASES]

    def _phrases(self, clauses: Ints) -> Iterator[str]:
        """Yield the nearest phrases that are common in these texts, and share no word."""
        owners, used = set(self.space.owners[clauses].tolist()), set[str]()
        nearness = self.space.nearness(clauses)
        ranked = np.argsort(-nearness, kind="stable")[: np.sum(nearness > DESCRIBING)]
        for own in (self.space.subjects[i] for i in ranked):
            is_theirs = len(owners.intersection(own.texts)) > THEIRS * len(own.texts)
            if own.kind == "phrases" and is_theirs and used.isdisjoint(stems := stems_of(own.name)):
                used |= stems
                yield own.name
