"""Weigh each other author's answers to pair questions by comparing them with the user's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from samekind.active import Answer
from samekind.study.events.answers import Answered, AnsweredByOther
from samekind.study.events.base import Staged

# The prior error rate of an author, and its weight in checks: among yeses and among noes alike.
FIRST_ERROR_RATE = 0.12
GUESS_WEIGHT = 2
# Answers that are wrong more often than this do more harm than good, and are left out.
MAX_ERROR_RATE = 0.3
# Rates are rounded to this, since each change makes the engine go through the answers again.
ROUNDING = 0.04


class Record(NamedTuple):
    n_answers: int
    #: The author's yeses and noes on pairs that the user had answered, and those of them like the
    #: user's.
    n_checks: int
    n_agreed: int
    error_rate: float

    @property
    def counts(self) -> bool:
        return self.error_rate <= MAX_ERROR_RATE


@dataclass(frozen=True, eq=False)
class PairTrust:
    """Error rates of other authors. A later check also reweighs their earlier answers."""

    manual: Sequence[Answered]
    others: Sequence[AnsweredByOther]

    @cached_property
    def verdicts(self) -> dict[frozenset[str], bool]:
        """The user's latest yes or no on each pair."""
        told = ((a, right, a.same) for a in self.manual for right in a.rights)
        return {frozenset([a.left, right]): same for a, right, same in told if same is not None}

    @cached_property
    def records(self) -> dict[str, Record]:
        authors = dict.fromkeys(answer.author for answer in self.others)
        return {
            name: self._record([a for a in self.others if a.author == name]) for name in authors
        }

    def weighed(self, answer: AnsweredByOther, staged: list[Staged]) -> list[Staged]:
        """Return an answer's step with its author's error rate; none if the user answered too."""
        record = self.records[answer.author]
        if not record.counts or answer.pair in self.verdicts:
            return []
        rate = ROUNDING * round(record.error_rate / ROUNDING)
        return [(n, replace(s, least_error_rate=rate)) for n, s in staged if isinstance(s, Answer)]

    def _record(self, answers: list[AnsweredByOther]) -> Record:
        told = [answer for answer in answers if answer.same is not None]
        compared = [(a, self.verdicts[a.pair]) for a in told if a.pair in self.verdicts]
        checks = [(answer.same, manual) for answer, manual in compared if answer.check]
        # Yeses and noes are scored apart, so that an author who always says no cannot pass.
        missed, invented = (
            (checks.count((not manual, manual)) + FIRST_ERROR_RATE * GUESS_WEIGHT)
            / (sum(own == manual for _, own in checks) + GUESS_WEIGHT)
            for manual in (True, False)
        )
        rate = max(invented / (invented + 1 - missed), missed / (missed + 1 - invented))
        # Those that the user overruled later were picked as likely errors, so they only set a
        # floor.
        n_overruled = sum(answer.same != manual for answer, manual in compared)
        rate = max(rate, n_overruled / (len(told) + GUESS_WEIGHT))
        return Record(len(answers), len(checks), sum(own == manual for own, manual in checks), rate)
