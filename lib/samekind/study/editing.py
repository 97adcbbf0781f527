"""Check an edit that names rows and groups, and restate it as an entry that names texts."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from samekind._util.arguments import is_whole
from samekind._util.arrays import Ints
from samekind.active import ASIDE
from samekind.corpus import Corpus, tidy
from samekind.errors import InputError, count, some
from samekind.study.grouping import RESERVED_NAMES, Group
from samekind.study.log import Draft
from samekind.study.session import Session
from samekind.study.settings import checked_n_clusters

MAX_NAME_CHARACTERS = 200


def texts_at(corpus: Corpus, rows: Any) -> Ints:
    """Return the distinct texts of one row position, of several, or of a mask over the rows."""
    n_rows = len(corpus.text_of_row)
    given = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
    if len(given) == n_rows and all(isinstance(row, bool | np.bool_) for row in given):
        given = np.flatnonzero(given).tolist()
    if unknown := [row for row in given if not (is_whole(row) and 0 <= row < n_rows)]:
        raise InputError(
            f"These are no positions of rows: {some(f'{row!r:.40}' for row in unknown)}. Give "
            f"whole numbers from 0 to {n_rows - 1:,}, or one True or False for each row."
        )
    texts = np.unique(corpus.text_of_row[np.array(given, dtype=np.intp)])
    if not np.any(texts >= 0):
        raise InputError("No row with a text was given. Choose at least one.")
    return texts[texts >= 0]


def move(session: Session, rows: Any, to: Any) -> Draft:
    is_new = to is None or (isinstance(to, str) and session.grouping.named(to) is None)
    if to == ASIDE or (isinstance(to, str) and tidy(to) == RESERVED_NAMES[ASIDE]):
        return set_aside(session, rows)
    texts = _keys(session, texts_at(session.embedded.corpus, rows))
    if is_new:
        return "move", {"texts": texts, "groups": [], "name": _checked_name(to)}
    return "move", {"texts": texts, "name": None} | _about(session, [_kind(session, to)])


def set_aside(session: Session, rows: Any) -> Draft:
    texts = texts_at(session.embedded.corpus, rows)
    if np.all(np.delete(session.labels(), texts) == ASIDE):
        raise InputError("That would set every text aside. Leave at least one in a group.")
    return "set aside", {"texts": _keys(session, texts)}


def merge(session: Session, groups: Sequence[Any]) -> Draft:
    if len(groups) == 1 and isinstance(groups[0], Iterable) and not isinstance(groups[0], str):
        groups = list(groups[0])
    found = {group.number: group for group in (_kind(session, group) for group in groups)}
    if len(found) < 2:
        raise InputError("A merge takes two or more different groups.")
    return "merge", _about(session, list(found.values()))


def split(session: Session, group: Any) -> Draft:
    found = _kind(session, group)
    if not session.engine.can_split(found.number):
        n_texts = len(session.grouping.members(found))
        raise InputError(
            f"“{found.name}” cannot be split: it has {count(n_texts, 'distinct text')} and no two "
            "halves that differ. Move some of its texts to a new group instead."
        )
    return "split", _about(session, [found])


def rename(session: Session, group: Any, name: Any) -> Draft:
    found, name = _kind(session, group), _checked_name(name)
    if name and (other := session.grouping.named(name)) and other is not found:
        raise InputError(
            f"Group {other.number} is already called “{other.name}”. Choose another name, or merge "
            "the two."
        )
    return "rename", _about(session, [found]) | {"name": name}


def resize(session: Session, n_clusters: Any) -> Draft:
    n_texts = int(np.count_nonzero(session.labels() != ASIDE))
    return "resize", {"n_groups": checked_n_clusters(n_clusters, n_texts)}


def _kind(session: Session, group: Any) -> Group:
    if (found := session.grouping.find(group)).number == ASIDE:
        raise InputError("The texts set aside are no group. To bring some back, move them to one.")
    return found


def _keys(session: Session, texts: Iterable[int]) -> list[str]:
    return [session.embedded.corpus.keys[text] for text in texts]


def _about(session: Session, groups: list[Group]) -> dict[str, Any]:
    """Name groups by their central texts and, for the history, by what they were called."""
    return {
        "groups": [_keys(session, group.central) for group in groups],
        "called": [group.name for group in groups],
    }


def _checked_name(name: Any) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str) or len(name := tidy(name)) > MAX_NAME_CHARACTERS:
        raise InputError(f"A group's name is a string of up to {MAX_NAME_CHARACTERS} characters.")
    if name in RESERVED_NAMES.values():
        raise InputError(f"The name “{name}” is kept for texts outside the groups. Choose another.")
    return name or None
