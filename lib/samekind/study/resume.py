"""Decide whether a saved study may go on with the input given now, and say what has changed."""

from pathlib import Path

from samekind.corpus import Corpus
from samekind.errors import InputError, count
from samekind.study.basis import Basis
from samekind.study.log import not_undone, standing
from samekind.study.storage import Contents

# The input is the same corpus while it still has this share of the saved texts.
MIN_KEPT = 0.5


def check_same_corpus(saved: Contents, corpus: Corpus, path: Path) -> None:
    before = saved.basis.corpus
    kept = sum(key in corpus.position for key in before.keys)
    if kept < MIN_KEPT * len(before):
        raise InputError(
            f"{path.name} is a study of other texts: only {kept:,} of its {len(before):,} are in "
            "this input. It was left as it is. Choose another path for a new study, or open that "
            f"one with Study.open({path.name!r})."
        )


def what_changed(saved: Contents, basis: Basis) -> str:
    before, now = saved.basis, basis
    old, new = set(before.corpus.keys), set(now.corpus.keys)
    changes = []
    if new - old:
        changes.append(f"{count(len(new - old), 'text')} added")
    if old - new:
        changes.append(f"{count(len(old - new), 'text')} gone")
    for name in ("n_clusters", "encoder", "random_state"):
        was, value = getattr(before.settings, name), getattr(now.settings, name)
        if was != value:
            changes.append(f"{name} is {value!r} and was {was!r}")
    n_standing = len(standing(saved.log, now.corpus))
    message = (
        f"The input has changed ({'; '.join(changes) or 'other vectors or links'}), so the groups "
        f"were rebuilt from {count(n_standing, 'saved answer')}."
    )
    if n_waiting := len(not_undone(saved.log)) - n_standing:
        message += f" Kept aside until their texts return: {count(n_waiting, 'answer')}."
    return message
