"""Begin a study with groups that were found elsewhere, such as a model's clusters."""

from dataclasses import replace
from typing import Any

import numpy as np

from samekind._util.arrays import Ints
from samekind.corpus import Corpus
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import InputError, Note, count
from samekind.study.events import Rebuild
from samekind.study.file.schema import Snapshot, Start
from samekind.study.replay import Replay


def by_key(groups: Any, corpus: Corpus, note: Note) -> dict[str, int]:
    """Check a group for each row, and return each distinct text's: that of its first row."""
    given, used = np.asarray(groups), corpus.text_of_row >= 0
    if given.shape != used.shape or given.dtype.kind not in "iu" or given[used].min() < 0:
        raise InputError(
            f"first_groups must be {len(used):,} whole numbers: one for each row, from 0 up. An "
            "empty row's is not read."
        )
    first = given[corpus.first_row]
    if n_rows := int(np.sum(given[used] != first[corpus.text_of_row[used]])):
        note(
            "first_groups puts copies of one text in different groups. "
            f"{count(n_rows, 'row')} took the group of the first copy."
        )
    return dict(zip(corpus.keys, first.tolist(), strict=True))


def start_of(groups: dict[str, int], embedded: EmbeddedCorpus, note: Note) -> Start:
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
    labels: Ints = np.array([groups[key] for key in keys[: embedded.n_sample]], dtype=np.intp)
    return Start(labels, embedded.settings.n_clusters, given=True)


def are_saved(groups: dict[str, int], saved: Snapshot, embedded: EmbeddedCorpus) -> bool:
    """Return whether the saved study began with these groups, under these settings."""
    old, labels = saved.replay.embedded, saved.start.labels.tolist()
    return (
        saved.start.given
        and old.settings == embedded.settings
        and groups.keys() == set(old.corpus.keys[: old.stages[0]])
        and labels == [groups[key] for key in old.corpus.keys[: len(labels)]]
    )


def restarted(
    saved: Snapshot, groups: dict[str, int], embedded: EmbeddedCorpus, change: str, note: Note
) -> Snapshot:
    """Return the saved study with its steps replayed from other first groups."""
    start = start_of(groups, embedded, note)
    new_k = embedded.settings.n_clusters != saved.replay.embedded.settings.n_clusters
    log = saved.replay.log.plus(Rebuild(change or "other first groups", new_k))
    return replace(saved, replay=Replay(log, embedded), start=start, grouping=None)
