"""Put tables one under another, matching their columns as a person would."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import pandas as pd

from samekind.corpus.columns import plain
from samekind.corpus.dictionary import Description, described, descriptions


def stacked(frames: Sequence[pd.DataFrame], matched: Sequence[int] = ()) -> pd.DataFrame:
    """Match columns by name, whatever its case and spacing. An index that counts rows goes on.

    `matched` gives the position of a column in each frame: those are one, whatever their names.
    """
    names: dict[tuple[str, int], Any] = {}
    known: dict[str, Description] = {}
    numbered = []
    for frame, own in zip_longest(frames, matched):
        seen: Counter[str] = Counter()
        positions, about = [], descriptions(frame)
        for i, name in enumerate(frame.columns):
            seen[plain(name)] += i != own
            key = ("", 0) if i == own else (plain(name), seen[plain(name)])
            names.setdefault(key, name)
            if str(name) in about:
                known.setdefault(str(names[key]), about[str(name)])
            positions.append(list(names).index(key))
        numbered.append(frame.set_axis(positions, axis=1))
    # Where the tables' types differ or one lacks the column, 7 would else turn into 7.0.
    for position in range(len(names)):
        if len({frame[position].dtype if position in frame else "" for frame in numbered}) > 1:
            numbered = [f.astype({position: object}) if position in f else f for f in numbered]
    whole = pd.concat(numbered, ignore_index=all(map(counts_rows, frames)))
    return described(whole.set_axis(list(names.values()), axis=1), known)


def counts_rows(frame: pd.DataFrame) -> bool:
    return frame.index.names == [None] and frame.index.equals(pd.RangeIndex(len(frame)))
