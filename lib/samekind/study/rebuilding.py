"""Work out the event and the first groups that take a saved study to a changed input."""

from dataclasses import replace
from typing import NamedTuple

from samekind.corpus.replacing import corrections
from samekind.embedding import rebasing
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.views import MEANING
from samekind.errors import Note
from samekind.groups import first, non_answers
from samekind.study.events import Extend, Rebuild, Resize
from samekind.study.file.schema import Snapshot, Start
from samekind.study.replay import Replay


class Change(NamedTuple):
    """A change of input: its event, and what the study has after it."""

    event: Extend | Rebuild
    embedded: EmbeddedCorpus
    start: Start

    def applied(self, saved: Snapshot) -> Snapshot:
        replay = Replay(saved.replay.log.plus(self.event), self.embedded)
        keeps_groups = isinstance(self.event, Extend) and not self.event.new_texts
        # More copies of a text can change its group's name at the next step.
        grouping = replace(saved.grouping, naming="") if keeps_groups and saved.grouping else None
        return replace(saved, replay=replay, start=self.start, grouping=grouping)


def resumed(saved: Snapshot, new: EmbeddedCorpus) -> Change | None:
    """Return what takes the saved study to the new texts; None if it has them as they are."""
    old = saved.replay.embedded
    change = rebasing.differences(old, new)
    if not rebasing.extends(old, new) or corrections(old.corpus, new.corpus):
        return rebuilt(saved, rebasing.in_key_order(new), change or "other vectors or links")
    if not change:
        return None
    has_new_texts = len(new.corpus) > len(old.corpus)
    new = old.grown(new.corpus, new.vectors, has_new_texts)
    misfits, foreign = old.misfits(new)
    event = Extend(
        change,
        has_new_texts,
        texts=saved.replay.new_keys(new),
        misfits=misfits,
        foreign=foreign,
        non_answers=non_answers.arriving(old, new),
    )
    return Change(event, new, saved.start)


def rebuilt(saved: Snapshot, new: EmbeddedCorpus, change: str) -> Change:
    """Start again from the saved first groups if they can serve, and else from new ones.

    With another number of groups they serve only if the user has edited groups, which would not be
    found among new ones.
    """
    was, log, k = saved.replay.embedded.settings, saved.replay.log, new.settings.n_clusters
    new_k, has_edits = k != was.n_clusters, any(e.event.group_ids for e in log.standing)
    labels = None
    if replace(new.settings, n_clusters=was.n_clusters) == was and (has_edits or not new_k):
        labels = first.carried(saved.replay.embedded, saved.start.labels, new)
    if labels is None:
        start = Start(new.first_groups(MEANING, k), k)
        return Change(_rebuild(saved.replay, new, change, new_k), new, start)
    event = _rebuild(saved.replay, new, change, False, Resize(k) if new_k else None)
    return Change(event, new, replace(saved.start, labels=labels))


def _rebuild(
    was: Replay, new: EmbeddedCorpus, change: str, new_k: bool, resize: Resize | None = None
) -> Rebuild:
    """Return the event, in which a corrected text stands for the one that it was."""
    corrected = corrections(was.embedded.corpus, new.corpus)
    heirs = {key for keys in corrected.values() for key in keys}
    later = tuple(key for key in was.new_keys(new) if key not in heirs)
    if corrected:
        change = rebasing.differences(was.embedded, new, corrected)
    return Rebuild(change, new_k, resize, later, corrected=corrected)


def began_with(groups: dict[str, int], saved: Snapshot, embedded: EmbeddedCorpus) -> bool:
    """Return whether the saved study began with these groups, under these settings."""
    old, labels = saved.replay.embedded, saved.start.labels.tolist()
    return (
        saved.start.given
        and old.settings == embedded.settings
        and groups.keys() == set(old.corpus.keys[: old.stages[0]])
        and labels == [groups[key] for key in old.corpus.keys[: len(labels)]]
    )


def restarted(saved: Snapshot, groups: dict[str, int], new: EmbeddedCorpus, note: Note) -> Change:
    """Return what replays the saved study's steps from other first groups."""
    old = saved.replay.embedded
    change, new = rebasing.differences(old, new) or "other first groups", rebasing.in_key_order(new)
    start = Start(first.of_sample(groups, new, note), new.settings.n_clusters, given=True)
    new_k = new.settings.n_clusters != old.settings.n_clusters
    return Change(_rebuild(saved.replay, new, change, new_k), new, start)
