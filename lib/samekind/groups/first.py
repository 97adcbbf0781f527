"""The groups that a study begins with: its own, or those that the user gives."""

from dataclasses import replace
from typing import Any

import numpy as np

from samekind._util.arrays import Ints, membership, unit
from samekind.active import ASIDE
from samekind.corpus import Corpus
from samekind.embedding import pipeline
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.views import MEANING
from samekind.errors import InputError, Note, count
from samekind.groups.grouping import n_kinds

#: The texts with their vectors, the first groups, and the notes from reading them.
Read = tuple[EmbeddedCorpus, Ints, list[str]]


def read(unread: EmbeddedCorpus, embeddings: Any = None) -> Read:
    """Encode the texts, and find their first groups."""
    notes: list[str] = []
    corpus, settings = unread.corpus, unread.settings
    embedded = replace(unread, vectors=pipeline.embed(corpus, settings, embeddings, notes.append))
    labels = embedded.first_groups(MEANING, settings.n_clusters)
    if (n_groups := n_kinds(labels)) < (settings.n_clusters or 0):
        notes.append(
            f"Only {count(n_groups, 'group')} of the {settings.n_clusters} asked for could be "
            "formed: the other texts cannot be told apart from these."
        )
    return embedded, labels, notes


def by_key(groups: Any, corpus: Corpus, note: Note) -> dict[str, int]:
    """Check a group for each row, and return each distinct text's: that of its first row."""
    given, used = np.asarray(groups), corpus.text_of_unit >= 0
    if given.shape != used.shape or given.dtype.kind not in "iu" or given[used].min() < 0:
        raise InputError(
            f"first_groups must be {len(used):,} whole numbers: one for each row, from 0 up. An "
            "empty row's is not read."
        )
    first = given[corpus.first_row]
    if n_rows := int(np.sum(given[used] != first[corpus.text_of_unit[used]])):
        note(
            "first_groups puts copies of one text in different groups. "
            f"{count(n_rows, 'row')} took the group of the first copy."
        )
    return dict(zip(corpus.keys, first.tolist(), strict=True))


def of_sample(groups: dict[str, int], embedded: EmbeddedCorpus, note: Note) -> Ints:
    """Return the given group of each text of the working sample."""
    keys = embedded.corpus.keys
    if len(keys) > len(groups):
        raise InputError(
            "Rows were added to this study, and first_groups has no groups for them. Leave it "
            "out, or choose another path."
        )
    if n_outside := len(keys) - embedded.n_sample:
        note(
            f"first_groups holds for {embedded.n_sample:,} texts. The other {n_outside:,} are "
            "placed by their neighbours among those."
        )
    return np.array([groups[key] for key in keys[: embedded.n_sample]], dtype=np.intp)


def carried(old: EmbeddedCorpus, labels: Ints, new: EmbeddedCorpus) -> Ints | None:
    """Return the saved first groups on the new sample, so that the groups keep their numbers."""
    was = dict(zip(old.corpus.keys, labels.tolist(), strict=False))
    start = np.array([was.get(key, -1) for key in new.corpus.keys[: new.n_sample]])
    known, smooth, shown = start >= 0, new.geometry.smooth, new.in_find[: new.n_sample]
    if not known.any():
        return None
    numbers, cells = np.unique(start[known], return_inverse=True)
    centres = unit(membership(cells, len(numbers)) @ smooth[known])
    labels = np.where(known, start, numbers[(smooth @ centres.T).argmax(axis=1)])
    return np.where(shown, labels, ASIDE)
