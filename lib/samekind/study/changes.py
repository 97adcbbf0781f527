"""Say by name what a step has done to the groups that the user named or edited."""

from statistics import mode

import numpy as np

from samekind._util.arrays import Ints
from samekind.active import ASIDE, Groups
from samekind.errors import count, some
from samekind.groups import non_answers
from samekind.groups.grouping import Grouping
from samekind.study.events import Event, Rebuild
from samekind.study.replay import Replay


def changes_to_edited_groups(
    was: Replay, before: Groups | Grouping, now: Replay, after: Groups | Grouping, by: Event | None
) -> list[str]:
    """Return a note on each group that is gone, has lost its name or has changed much.

    `by` is the event that did it; None for steps from another kernel.
    """
    tell_below = Rebuild.tell_below if by is None else by.tell_below
    if tell_below is None or not (before.identities.numbers or ASIDE in before.labels):
        return []
    kept, labels = _same_texts(was, now, after.labels)
    notes, copies = [], was.embedded.corpus.copies
    for number in sorted(set(before.identities.numbers.values())):
        name, members = before.identities.name_by_number.get(number), before.labels == number
        if not members.any() or not (name or tell_below) or name == non_answers.GROUP.name:
            continue
        id = before.identities.ids_of(number)[0]
        successor, theirs = after.identities.numbers.get(id), labels[members[kept]]
        new_name = after.identities.name_by_number.get(successor) if successor is not None else None
        if successor is None or successor not in after.labels:
            what = _gone(now, after, theirs, before.identities.ids_of(number))
        elif name and new_name not in (name, None) and id not in after.identities.names:
            what = f"is now part of “{new_name}”"
        elif name and new_name != name and tell_below:
            what = f"is now called {_called(now, after, successor)}"
        elif (in_both := np.sum(theirs == successor)) < tell_below * (
            len(theirs) + np.sum(labels == successor) - in_both
        ):
            n_now = now.embedded.corpus.copies[after.labels == successor].sum()
            n_kept = copies[kept][members[kept] & (labels == successor)].sum()
            what = (
                f"now has {count(n_now, 'row')}, with {n_kept:,} of its {copies[members].sum():,}"
            )
        else:
            continue
        subject = "Your group" if name else "A group that you edited,"
        notes.append(f"{subject} {_called(was, before, number)}{'' if name else ','} {what}.")
    freed = (before.labels[kept] == ASIDE) & (labels != ASIDE)
    freed &= ~np.isin(kept, was.placed)
    if freed.any():
        n_rows = count(copies[kept[freed]].sum(), "row")
        notes.append(f"{n_rows} had only followed those that you set aside, and now have groups.")
    return notes


def _same_texts(was: Replay, now: Replay, labels: Ints) -> tuple[Ints, Ints]:
    """Return the earlier positions of the texts that are still there, and their labels now."""
    if was.embedded is now.embedded:
        return np.arange(len(labels)), labels
    keys, position = was.embedded.corpus.keys, now.positions.of_key
    for entry in now.log.of_kind(Rebuild):
        if entry.number > len(was.log):
            keys = [entry.event.corrected.get(key, [key])[0] for key in keys]
    found = np.array([position.get(key, -1) for key in keys])
    return np.flatnonzero(found >= 0), labels[found[found >= 0]]


def _gone(now: Replay, after: Groups | Grouping, theirs: Ints, ids: list[str]) -> str:
    steps = [e.number for e in now.log.standing if set(e.event.group_ids) & set(ids)]
    edited = f" (edited in step{'s' if steps[1:] else ''} {some(steps)})" if steps else ""
    if not len(theirs):
        return f"is gone{edited}: none of its texts is left in the input"
    return f"is gone{edited}: most of its texts are in {_called(now, after, mode(theirs.tolist()))}"


def _called(replay: Replay, groups: Groups | Grouping, number: int) -> str:
    if (name := groups.identities.name_by_number.get(number)) is None:
        named = (
            groups if isinstance(groups, Grouping) else Grouping.describe(replay.embedded, groups)
        )
        name = named.by_number[number].name
    return f"“{name}”"
