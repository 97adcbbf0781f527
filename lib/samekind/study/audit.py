"""Estimate the share of texts that are in the right group, from a few drawn at random."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
from scipy.stats import binomtest

from samekind._util.arguments import is_whole
from samekind.active import ASIDE
from samekind.errors import InputError, count
from samekind.study.grouping import most_typical_first
from samekind.study.log import Draft, Entry
from samekind.study.replay import Replay
from samekind.study.session import Session

LEVEL = 0.9
# A drawn text is set against one of this many typical texts, so that no odd one decides the audit.
N_PARTNERS = 5


@dataclass(frozen=True)
class Estimate:
    """The share of rows in the right group when the audit was drawn, with a 90% interval."""

    share: float
    low: float
    high: float
    n_checked: int
    #: Answers and edits since the audit, which the estimate knows nothing of.
    n_steps_since: int

    def __str__(self) -> str:
        since = f", {count(self.n_steps_since, 'step')} ago" if self.n_steps_since else ""
        return (
            f"About {self.share:.0%} of the texts are in the right group (90% interval "
            f"{self.low:.0%} to {self.high:.0%}, from {self.n_checked} checked{since})."
        )


def draw(session: Session, n: Any) -> Draft:
    """Pair each drawn text with a typical one of its group; with itself if it was put there."""
    if not (is_whole(n) and n >= 0):
        raise InputError(f"n is {n!r}. Give the number of texts to check, or 0 to end the audit.")
    embedded, grouping, replay = session.embedded, session.grouping, session.replay
    random = np.random.default_rng([embedded.settings.random_state, len(replay.acts)])
    rows = np.repeat(
        np.arange(len(embedded.corpus)), embedded.corpus.copies * (grouping.labels != ASIDE)
    )
    typical: dict[int, list[int]] = {}
    pairs = []
    for text in random.choice(rows, min(int(n), len(rows)), replace=False).tolist():
        group = grouping.by_number[int(grouping.labels[text])]
        if group.number not in typical:
            ranked = most_typical_first(embedded, grouping.members(group), grouping.confidence)
            typical[group.number] = ranked[: min(N_PARTNERS, 2 + len(ranked) // 10)].tolist()
        others = [other for other in typical[group.number] if other != text]
        partner = int(random.choice(others)) if others and text not in replay.moved else text
        pairs.append([embedded.corpus.keys[text], embedded.corpus.keys[partner]])
    return "audit", {"pairs": pairs}


@dataclass(frozen=True)
class Audit:
    """The latest audit. A pair that has been asked, for whatever reason, is not asked again."""

    replay: Replay

    @cached_property
    def _draws(self) -> list[Entry]:
        return [entry for entry in self.replay.log.standing if entry.action == "audit"]

    @cached_property
    def _verdicts(self) -> dict[frozenset[str], bool | None]:
        return {
            frozenset([entry["left"], right]): entry["same"]
            for entry in self.replay.answers
            for right in [entry["right"], *entry.details.get("others", [])]
        }

    def _pairs(self, draw: Entry) -> list[list[str]]:
        position = self.replay.embedded.corpus.position
        return [pair for pair in draw["pairs"] if all(key in position for key in pair)]

    def _is_settled(self, pair: list[str]) -> bool:
        return pair[0] == pair[1] or frozenset(pair) in self._verdicts

    @property
    def to_ask(self) -> list[tuple[int, int]]:
        position = self.replay.embedded.corpus.position
        pairs = self._pairs(self._draws[-1]) if self._draws else []
        return [(position[a], position[b]) for a, b in pairs if not self._is_settled([a, b])]

    @property
    def estimate(self) -> Estimate | None:
        """The pairs are in random order, so those before the first open one are a fair sample."""
        for draw in reversed(self._draws):
            settled = takewhile(self._is_settled, self._pairs(draw))
            verdicts = [a == b or self._verdicts[frozenset([a, b])] for a, b in settled]
            if n := len(verdicts) - verdicts.count(None):
                test = binomtest(verdicts.count(True), n)
                low, high = map(float, test.proportion_ci(LEVEL, method="wilson"))
                return Estimate(float(test.statistic), low, high, n, self._n_steps_since(draw))
        return None

    def _n_steps_since(self, draw: Entry) -> int:
        return sum(
            entry.number > draw.number
            and entry.action not in {"audit", "rename"}
            and entry.details.get("move") != "audit"
            for entry, _ in self.replay.acts
        )
