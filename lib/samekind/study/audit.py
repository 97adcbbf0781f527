"""The audits of the groups in a study's log: the pairs left to ask, and the estimate."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import binomtest

from samekind._util.arguments import is_whole
from samekind.errors import InputError
from samekind.estimate import audit
from samekind.estimate.shares import LEVEL
from samekind.groups import auditing
from samekind.groups.auditing import Estimate
from samekind.study.events import Answered, BeginAudit, Rename
from samekind.study.log import Entry
from samekind.study.replay import Replay
from samekind.study.session import Session


def draw(session: Session, n: Any) -> BeginAudit:
    if not (is_whole(n) and n >= 0):
        raise InputError(f"n is {n!r}. Give the number of texts to check, or 0 to end the audit.")
    seeds = [session.embedded.settings.random_state, len(session.replay.entries)]
    return BeginAudit(tuple(auditing.draw(session.grouped, int(n), np.random.default_rng(seeds))))


@dataclass(frozen=True)
class Audits:
    """The audits so far. A pair that has been asked, for whatever reason, is not asked again."""

    replay: Replay

    @property
    def to_ask(self) -> list[tuple[int, int]]:
        """The open pairs of the latest audit."""
        position = self.replay.positions.of_key
        pairs = self._pairs(self._draws[-1]) if self._draws else []
        return [(position[a], position[b]) for a, b in pairs if not self._is_settled((a, b))]

    @property
    def estimate(self) -> Estimate | None:
        """The estimate of the latest audit that went far enough, or else of the largest."""
        draw = audit.in_force(reversed(self._draws), lambda own: len(self._checked(own)))
        return None if draw is None else self._estimate(draw, self._checked(draw))

    def _checked(self, draw: Entry[BeginAudit]) -> list[Answered]:
        """Return the yeses and noes of an audit."""
        settled = audit.settled_part(self._pairs(draw), self._is_settled)
        verdicts = (self._verdicts[frozenset(pair)] for pair in settled)
        return [verdict for verdict in verdicts if verdict.same is not None]

    @cached_property
    def _draws(self) -> list[Entry[BeginAudit]]:
        return self.replay.log.of_kind(BeginAudit)

    @cached_property
    def _verdicts(self) -> dict[frozenset[str], Answered]:
        answers = (entry.event for entry in self.replay.answers)
        return {frozenset([a.left, right]): a for a in answers for right in a.rights}

    def _pairs(self, draw: Entry[BeginAudit]) -> list[tuple[str, str]]:
        return [pair for pair in draw.event.pairs if len({*self.replay.positions.of(pair)}) == 2]

    def _is_settled(self, pair: tuple[str, str]) -> bool:
        return frozenset(pair) in self._verdicts

    def _estimate(self, draw: Entry[BeginAudit], verdicts: list[Answered]) -> Estimate:
        n_right, n = sum(bool(verdict.same) for verdict in verdicts), len(verdicts)
        low, high = map(float, binomtest(n_right, n).proportion_ci(LEVEL, method="wilson"))
        n_steps_since = sum(
            event.regroups
            and not isinstance(event, Rename)
            and not (isinstance(event, Answered) and event.kind == "audit")
            for event in (e.event for e in self.replay.entries if e.number > draw.number)
        )
        answers = (entry.event for entry in self.replay.answers)
        n_corrections = sum(answer.same is False and not answer.teaches for answer in answers)
        n_by_program = sum(verdict.by_program for verdict in verdicts)
        return Estimate(n_right / n, low, high, n, n_steps_since, n_corrections, n_by_program)
