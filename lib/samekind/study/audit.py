"""Estimate the share of texts that are in the right group, from a few drawn at random."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import binomtest

from samekind._util.arguments import is_whole
from samekind.errors import InputError, count
from samekind.estimate import audit
from samekind.estimate.shares import LEVEL
from samekind.study.events import Answered, BeginAudit, Rename
from samekind.study.log import Entry
from samekind.study.replay import Replay
from samekind.study.session import Session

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
    #: Texts that audits found in the wrong group, and that `Study.apply_audit` has yet to act on.
    n_corrections: int = 0
    #: The number of those checked that a program judged.
    n_by_program: int = 0

    @property
    def without_offer(self) -> "Estimate":
        """The estimate as a reader of the report needs it."""
        return replace(self, n_corrections=0)

    def __str__(self) -> str:
        since = f", {count(self.n_steps_since, 'step')} ago" if self.n_steps_since else ""
        since = f", {self.n_by_program} of them by a program" * bool(self.n_by_program) + since
        offer = f" The groups can learn from {count(self.n_corrections, 'correction')}."
        return (
            f"About {self.share:.0%} of the texts are in the right group (90% interval "
            f"{self.low:.0%} to {self.high:.0%}, from {self.n_checked} checked{since})."
        ) + (offer if self.n_corrections else "")


def draw(session: Session, n: Any) -> BeginAudit:
    """Draw rows of the base, each with another, typical text of its group."""
    if not (is_whole(n) and n >= 0):
        raise InputError(f"n is {n!r}. Give the number of texts to check, or 0 to end the audit.")
    grouped, corpus, labels = session.grouped, session.embedded.corpus, session.grouping.labels
    seed = session.embedded.settings.random_state
    random = np.random.default_rng([seed, len(session.replay.entries)])
    ranked = {group.number: grouped.ranked(group) for group in grouped.groups}
    # A text that is alone in its group has none to be compared with.
    can_check = np.isin(labels, [number for number, texts in ranked.items() if len(texts) > 1])
    if n and not can_check.any():
        raise InputError("No group has two distinct texts to compare, so none can be audited.")
    pairs = []
    for text in audit.draw(corpus.copies * can_check, int(n), random):
        members = ranked[labels[text]]
        typical = members[: min(N_PARTNERS, 2 + len(members) // 10)]
        pairs.append((corpus.keys[text], corpus.keys[random.choice(typical[typical != text])]))
    return BeginAudit(tuple(pairs))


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
