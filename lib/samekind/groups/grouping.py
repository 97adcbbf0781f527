"""The groups at one moment, as the user sees them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from samekind._util.arguments import is_whole
from samekind._util.arrays import Flags, Floats, Ints, unit
from samekind._util.cache import digest, source_digest
from samekind.active import ASIDE, Ballots, Groups, Pair
from samekind.active.identity import Identities
from samekind.corpus import tidy
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import InputError, some
from samekind.groups.names import Taken, namer_of

EMPTY = -1
RESERVED_NAMES = {EMPTY: "(empty)", ASIDE: "(set aside)"}

# Marked on the map: this share of the texts at most, and this many at most.
EDGE_SHARE = 0.05
MAX_EDGE = 200
N_CENTRAL = 3
# Examples are spread over this share of a group, its most typical.
TYPICAL_SHARE = 0.25
# A text more certain than this is not doubtful, however it ranks.
SURE = 0.9


@dataclass(frozen=True)
class Group:
    number: int
    name: str
    keywords: list[str]
    #: Positions of the most typical texts, best first.
    central: list[int]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Labels and confidence are by distinct text. Texts set aside are the last group."""

    labels: Ints
    confidence: Floats
    ballots: Ballots
    identities: Identities
    groups: list[Group]
    #: The engine's question, where it was saved with them, so that reopening asks it at once.
    question: Pair | None = None
    #: A digest of all that the names depend on, apart from the texts.
    naming: str = ""

    @classmethod
    def describe(
        cls, embedded: EmbeddedCorpus, found: Groups, earlier: "Grouping | None" = None
    ) -> "Grouping":
        """Name the engine's groups, and find the keywords and the central texts of each.

        An `earlier` grouping of the same texts spares naming them, unless a name can have changed.
        """
        sample = found.labels[: embedded.n_sample]
        numbers = sorted(np.unique(found.labels).tolist(), key=lambda number: number == ASIDE)
        members = [np.flatnonzero(sample == number) for number in numbers]
        keywords = namer_of(embedded).keywords.of(members)
        members = [
            texts if len(texts) else np.flatnonzero(found.labels == number)
            for number, texts in zip(numbers, members, strict=True)
        ]
        names = {**found.identities.name_by_number, **RESERVED_NAMES}
        # The core is named, since refits and additions do not change it.
        unnamed = {
            number: (core.texts, core.among)
            if len((core := found.cores[number]).texts)
            else (texts, None)
            for number, texts in zip(numbers, members, strict=True)
            if number not in names
        }
        naming = _digest_of(names, unnamed)
        if earlier is not None and earlier.naming == naming:
            names |= {number: earlier.by_number[number].name for number in unnamed}
        else:
            taken, namer = Taken(names.values()), namer_of(embedded)
            names |= {n: taken.first_free(namer.choices(*own)) for n, own in unnamed.items()}
        groups = [
            Group(number, names[number], words, _central(embedded, texts, found.confidence))
            for number, texts, words in zip(numbers, members, keywords, strict=True)
        ]
        parts = (found.labels, found.confidence, found.ballots, found.identities)
        return cls(*parts, groups, naming=naming)

    @classmethod
    def of_no_text(cls) -> "Grouping":
        labels, confidence = np.empty(0, dtype=np.intp), np.empty(0, dtype=np.float32)
        return cls(labels, confidence, Ballots(labels, confidence), Identities(), [])

    @cached_property
    def by_number(self) -> dict[int, Group]:
        return {group.number: group for group in self.groups}

    def find(self, group: Any) -> Group:
        """Return the group that has this number or this name."""
        if isinstance(group, str) and (named := self.named(group)):
            return named
        if is_whole(group) and int(group) in self.by_number:
            return self.by_number[int(group)]
        raise InputError(
            f"There is no group {group!r:.80}. Give a group's name, or one of these numbers: "
            f"{some(self.by_number, 30)}."
        )

    def named(self, name: str) -> Group | None:
        """Return the group that has this name."""
        wanted = tidy(name).casefold()
        return next((group for group in self.groups if group.name.casefold() == wanted), None)

    def name_of(self, labels: Ints) -> list[str]:
        name = RESERVED_NAMES | {group.number: group.name for group in self.groups}
        return [name[label] for label in labels.tolist()]

    def members(self, group: Group) -> Ints:
        return np.flatnonzero(self.labels == group.number)

    def central(self) -> Flags:
        marked = np.zeros(len(self.labels), dtype=bool)
        marked[[text for group in self.groups for text in group.central]] = True
        return marked & (self.labels != ASIDE)

    def edge(self) -> Flags:
        """Mark the most doubtful texts."""
        doubtful = np.flatnonzero((self.confidence < SURE) & ~self.central())
        most = min(MAX_EDGE, int(np.ceil(EDGE_SHARE * len(self.labels))))
        marked = np.zeros(len(self.labels), dtype=bool)
        marked[doubtful[np.argsort(self.confidence[doubtful], kind="stable")[:most]]] = True
        return marked


def _digest_of(given: Mapping[int, str], unnamed: Mapping[int, tuple[Ints, int | None]]) -> str:
    sizes = [(number, len(texts), among) for number, (texts, among) in unnamed.items()]
    described = repr([source_digest(), sorted(given.items()), sizes]).encode()
    packed = (texts.astype("<i4").tobytes() for texts, _ in unnamed.values())
    return digest(described + b"".join(packed))


def _central(embedded: EmbeddedCorpus, texts: Ints, confidence: Floats) -> list[int]:
    ranked = most_typical_first(embedded, texts, confidence)
    return ranked[: min(N_CENTRAL, 1 + len(texts) // 10)].tolist()


def most_typical_first(embedded: EmbeddedCorpus, texts: Ints, confidence: Floats) -> Ints:
    """Rank texts by nearness to their mean. One outside the sample uses its nearest inside."""
    nearest, n = texts.copy(), embedded.n_sample
    if (outside := texts >= n).any():
        nearest[outside] = embedded.out_of_sample.texts[0, texts[outside] - n]
    distinct, position = np.unique(nearest, return_inverse=True)
    vectors = embedded.geometry.blend[distinct]
    typicality = (1 + vectors @ unit(vectors.sum(axis=0)))[position] * confidence[texts]
    return texts[np.argsort(-typicality, kind="stable")]


def spread(ranked: Ints, n: int) -> Ints:
    """Return up to `n` examples, spaced evenly over the most typical of these ranked texts."""
    return ranked[:: max(1, int(TYPICAL_SHARE * len(ranked)) // n)][:n]


def n_kinds(labels: Ints) -> int:
    """Count the groups, without the texts set aside."""
    return int(np.count_nonzero(np.bincount(labels[labels != ASIDE])))
