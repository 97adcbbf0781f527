"""The data and the axes of the charts in the report and the slides."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats
from samekind._util.display import cut
from samekind.corpus.variables.bands import BLANK, OTHER
from samekind.deliver.banner import HIGHER, LOW_BASE, LOWER, WAVE
from samekind.deliver.document import Chapter
from samekind.deliver.tables import Breakdown

N_LINES, N_DRIVERS = 6, 12
AXIS_CHARACTERS = 40
QUIET, RULE, BLUE, PALE_BLUE = "#566070", "#d9dde3", "#2f6fb0", "#9dc0e2"
GOOD, BAD, NEUTRAL = "#237a6b", "#b84a33", "#8899aa"


class Line(NamedTuple):
    """One theme over time. A period whose base is low has NaN."""

    name: str
    shares: Floats
    low: Floats
    high: Floats

    @property
    def known(self) -> list[int]:
        return np.flatnonzero(~np.isnan(self.shares)).tolist()

    @property
    def banded(self) -> list[int]:
        """The periods that have an interval. One that no audit covers has none."""
        return np.flatnonzero(~np.isnan(self.low)).tolist()


class Trend(NamedTuple):
    title: str
    periods: list[str]
    lines: list[Line]
    note: str

    @property
    def ticks(self) -> list[float]:
        """The ticks of the axis that all the lines share."""
        return ticks((end for own in self.lines for end in (*own.shares, *own.high)), 4)

    @property
    def labels(self) -> list[tuple[int, str]]:
        """The positions and names of the periods that a small chart has room for."""
        room = max(2, AXIS_CHARACTERS // (3 + max(map(len, self.periods))))
        last = len(self.periods) - 1
        n = max(n for n in range(1, room) if last % n == 0)
        return [
            (i, cut(self.periods[i], AXIS_CHARACTERS // 2)) for i in range(0, last + 1, last // n)
        ]


def trends(chapter: Chapter) -> list[Trend]:
    """Return the trends of the themes that changed last, and then of the largest."""
    changes = chapter.findings.changes
    moved = () if changes is None else changes.index[changes["mark"] != ""]
    shown = sorted(chapter.largest, key=lambda own: own.key not in moved)[:N_LINES]
    keys = [own.key for own in chapter.largest if own in shown]
    return [_trend(chapter, table, keys) for table in chapter.findings.trends if keys]


def _trend(chapter: Chapter, table: Breakdown, keys: list[str]) -> Trend:
    is_period = ~table.bases.index.isin([OTHER, BLANK], 1)
    is_sound = is_period & ~table.is_low.to_numpy()
    first, last = np.flatnonzero(is_sound)[[0, -1]]
    figures = (own.loc[keys].to_numpy() for own in (table.shares, table.low, table.high))
    lines = zip(
        *(np.where(is_sound, own, np.nan)[:, first : last + 1] for own in figures), strict=True
    )
    note = table.about
    if (is_period & ~is_sound & (table.bases > 0)).any():
        note += f" A period with a base under {LOW_BASE} is left out."
    (name,) = table.over_time
    return Trend(
        f"Trends by {name.lower() if name == WAVE else name}",
        [str(own) for _, own in table.bases.index[first : last + 1]],
        [Line(chapter.name(key), *own) for key, own in zip(keys, lines, strict=True)],
        note,
    )


def drivers(chapter: Chapter) -> pd.DataFrame | None:
    """Return the effects that pass their test, then the commonest others, the greatest first."""
    if (frame := chapter.findings.drivers) is None:
        return None
    frame = frame[~frame["is_low"] & frame["effect"].notna()]
    first = np.lexsort([-frame["share"], frame["mark"] == ""])[:N_DRIVERS]
    return frame.iloc[np.sort(first)] if len(frame) else None


def ticks(numbers: Iterable[float], most: int = 6) -> list[float]:
    """Return round numbers that span these and 0, in at most `most` steps."""
    known = [0, *(own for own in numbers if np.isfinite(own))]
    low, high = min(known), max(known) if any(known) else 1
    unit = 10.0 ** np.floor(np.log10((high - low) / most))
    for step in unit * np.array([1, 2, 5, 10, 20]):
        first, last = np.floor(low / step), np.ceil(high / step)
        if last - first <= most:
            break
    return (step * np.arange(first, last + 1)).round(12).tolist()


def mark_colours(frame: pd.DataFrame) -> list[str]:
    return [{HIGHER: GOOD, LOWER: BAD}.get(mark, NEUTRAL) for mark in frame["mark"]]
