"""The clauses of some texts, and the subjects that they may be about, as vectors in one space."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np

from samekind._util.arrays import Floats, Ints, unit
from samekind.active import Geometry, first_groups
from samekind.embedding import weights
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.features.clauses import clauses
from samekind.features.graph import neighbour_graph
from samekind.features.vectors import sentence_vectors
from samekind.groups.names import MIN_TEXTS, Taken, namer_of
from samekind.groups.phrases import nominal, shared, spelling

# The texts' own commonest noun phrases are candidates, up to this many, of up to this many words.
N_PHRASES, MAX_WORDS = 500, 3
# Clauses lose this part of their mean. Taking all would hide what most of them are about.
CENTRING = 0.5
# A phrase that is this near to one of these words says how something is, or nothing.
VERDICTS = ("good", "great", "best", "nice", "excellent", "bad", "worst", "terrible", "very", "yes")
FILLERS = ("no", "oh", "thing", "lot", "bit", "way")
VERDICT_COSINE = 0.72
# Without a sentence model, up to this many texts are one group, and a finer group has this many.
FEW_TEXTS, TEXTS_TO_A_GROUP = 12, 20

#: The kinds of listed subjects: what is said of anything, and trades or fields of knowledge.
COMMON: tuple[Literal["aspects", "fields"], ...] = ("aspects", "fields")


class Subject(NamedTuple):
    name: str
    kind: Literal["aspects", "fields", "phrases", "groups"]
    #: For a common subject, the broad one that it is listed under, which may be itself.
    broad: str = ""
    #: Other ways to say it.
    others: tuple[str, ...] = ()
    #: For a phrase or a group, the positions of the texts that have it.
    texts: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Space:
    """Vectors have unit length.

    Without a sentence model, a whole text is one clause, and there are no subjects.
    """

    clauses: list[str]
    #: The position of each clause's text.
    owners: Ints
    #: The clauses' vectors: to compare with subjects, and centred, to compare with each other.
    vectors: Floats
    centred: Floats
    subjects: list[Subject]
    subject_vectors: Floats

    @classmethod
    def of(cls, embedded: EmbeddedCorpus, texts: Ints) -> "Space":
        strings, model = [embedded.read_texts[text] for text in texts], embedded.settings.model
        if model is None:
            points = embedded.geometry.points[texts]
            return cls(strings, np.arange(len(texts)), points, points, [], points[:0])

        def embed(own: Sequence[str]) -> Floats:
            return sentence_vectors(own, model).vectors.astype(np.float32)

        weights.check(embedded)
        subjects = [*_common_subjects(), *_phrases(embedded, strings)]
        parts = [[text[start:end] for start, end in clauses(text)] for text in strings]
        owners = np.repeat(np.arange(len(texts)), list(map(len, parts)))
        strings = [part for own in parts for part in own]
        vectors = np.asarray(embedded.vectors)[texts][owners].astype(np.float32)
        if len(cut := np.flatnonzero(np.bincount(owners)[owners] > 1)):
            vectors[cut] = embed([strings[i] for i in cut])
        said = [(own.name, *own.others) for own in subjects]
        starts = np.cumsum([0, *map(len, said[:-1])])
        named = unit(np.add.reduceat(embed([way for own in said for way in own]), starts))
        is_common = np.array([bool(own.broad) for own in subjects])
        kept = ((named @ embed(VERDICTS + FILLERS).T).max(axis=1) < VERDICT_COSINE) | is_common
        mean = np.asarray(embedded.vectors)[: embedded.n_sample].mean(axis=0, dtype=np.float32)
        return cls(
            strings,
            owners,
            unit(vectors - CENTRING * mean),
            unit(vectors - mean),
            [subjects[i] for i in np.flatnonzero(kept)],
            unit(named - named[is_common].mean(axis=0))[kept],
        )

    def with_groups(self, embedded: EmbeddedCorpus, texts: Ints, n_themes: int) -> "Space":
        """Return a space of whole texts with groups of them as its subjects."""
        groups = _groups(embedded, texts, n_themes)
        centres = unit(np.array([self.vectors[list(own.texts)].sum(axis=0) for own in groups]))
        return replace(self, subjects=groups, subject_vectors=centres)

    def nearness(self, clauses: Ints) -> Floats:
        """Return each subject's cosine with the centre of these clauses."""
        return self.subject_vectors @ unit(self.centred[clauses].sum(axis=0))


def _phrases(embedded: EmbeddedCorpus, texts: Sequence[str]) -> list[Subject]:
    """Return the commonest noun phrases. None is so rare that it gives a text away."""
    namer, found = namer_of(embedded), []
    for uses in sorted(shared(namer.reading.phrases(texts), 2), key=lambda uses: -len(uses)):
        own = list(uses.values())
        is_common = len(own) >= min(MIN_TEXTS, len(texts) // 10)
        is_noun = len(own[0].words) <= MAX_WORDS and nominal(own) == 1
        if is_common and is_noun and namer.keywords.are_all_of(name := spelling(own)):
            found.append(Subject(name, "phrases", texts=tuple(uses)))
        if len(found) == N_PHRASES:
            break
    return found


def _groups(embedded: EmbeddedCorpus, texts: Ints, n: int) -> list[Subject]:
    """Group the texts as a study's first groups are, but finer if they make a few vague ones."""
    points, seed = embedded.geometry.points[texts], embedded.settings.random_state
    geometry = Geometry(points, neighbour_graph(points))
    labels = first_groups(geometry, None if len(texts) > FEW_TEXTS else 1, seed)
    if (n_finer := min(n, len(texts) // TEXTS_TO_A_GROUP)) > len(np.unique(labels)):
        labels = first_groups(geometry, n_finer, seed)
    taken, members = Taken(), (np.flatnonzero(labels == label) for label in np.unique(labels))
    return [
        Subject(taken.first_free(namer_of(embedded).choices(texts[own])), "groups", texts=(*own,))
        for own in members
    ]


def translated(broad: str, languages: Sequence[str]) -> list[str]:
    """Return a broad subject's name in those of the languages that it is listed in."""
    listed = _listed()["translated"]
    names = zip(listed["languages"].split(" | "), listed[broad].split(" | "), strict=True)
    return [name for code, name in [("en", broad), *names] if code in languages]


@cache
def _listed() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("common_subjects.toml").read_text("utf-8"))


@cache
def _common_subjects() -> list[Subject]:
    found = []
    for kind in COMMON:
        for broad, narrower in _listed()[kind].items():
            # A broad aspect is only ever a parent.
            for entry in [broad] * (kind == "fields") + narrower.split(","):
                name, *others = (" ".join(own.split()) for own in re.split(r"[(/)]", entry))
                found.append(Subject(name, kind, broad, tuple(filter(None, others))))
    return found
