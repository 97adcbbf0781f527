"""Say when more answers would change little, and when the answers themselves look wrong."""

from dataclasses import dataclass

import numpy as np

from samekind.active import ASIDE, GROUP_KINDS
from samekind.study.session import Session, n_kinds

# Stopping is advised once the last so many answers have moved less than this share of the rows.
WINDOW = 40
LITTLE = 0.015
# Answers are judged once there are this many yeses and noes.
MIN_JUDGED = 30
# Or this many, where they have used up the questions.
MIN_JUDGED_AT_END = 5
# The engine's own questions. Picks and audits are mostly yeses even when they are right.
JUDGED_MOVES = {*GROUP_KINDS, "place"}
ONE_SIDED = 0.03
# Where the groups are right already, so are yeses to all. They are suspect only once merges have
# put this share of the texts in one group.
COLLAPSED = 0.9
MAX_ERROR_RATE = 0.2
# Among many faint groups that rate also rises with yeses that are only unexpected. So this share of
# the answers must really go against the rest.
MIN_CONTRADICTED = 0.05


@dataclass(frozen=True)
class Advice:
    stop: bool
    message: str
    #: Set where the answers are all alike or contradict each other.
    warning: str | None

    def __str__(self) -> str:
        return " ".join(filter(None, [self.message, self.warning]))


def advise(session: Session) -> Advice:
    # An audit's answers are about texts drawn at random, so they move few whatever is left to do.
    asked = [i for i, entry in enumerate(session.replay.answers) if entry["move"] != "audit"]
    if session.engine.question() is None:
        return Advice(True, "No questions are left.", warning(session))
    if len(asked) < WINDOW:
        message = f"Advice on when to stop comes after {WINDOW} answers."
        return Advice(False, message, warning(session))
    then = session.labels(asked[-WINDOW])
    now, copies = session.labels()[: len(then)], session.embedded.corpus.copies[: len(then)]
    share = np.average((then != now) & (now != ASIDE), weights=copies)
    # Among few texts, one moved is already more than that share.
    stop = bool(share < max(LITTLE, 1.5 / copies.sum()))
    verdict = "You can stop: more answers would change little." if stop else "Go on."
    message = f"{verdict} The last {WINDOW} moved {share:.1%} of the texts."
    return Advice(stop, message, warning(session))


def warning(session: Session) -> str | None:
    told = [
        entry["same"]
        for entry in session.replay.answers
        if entry["same"] is not None and entry["move"] in JUDGED_MOVES
    ]
    if len(told) < MIN_JUDGED and (len(told) < MIN_JUDGED_AT_END or session.engine.question()):
        return None
    if (yeses := sum(told) / len(told)) >= 1 - ONE_SIDED and _has_collapsed(session):
        return (
            "Nearly every answer is yes, which leads to one large group. Say no where two texts "
            "should not be counted together."
        )
    if yeses <= ONE_SIDED:
        return (
            "Nearly every answer is no, which leads to ever smaller groups. Texts need not say "
            "the same thing to be of the same kind."
        )
    engine = session.engine
    if engine.error_rate > MAX_ERROR_RATE and engine.contradictions().mean() > MIN_CONTRADICTED:
        return (
            "Many answers contradict each other, as random ones would. Keep to one meaning of "
            "“same kind”, and look at those marked in the history."
        )
    return None


def _has_collapsed(session: Session) -> bool:
    labels = session.labels()
    sizes = np.bincount(labels[labels != ASIDE])
    return sizes.max() >= COLLAPSED * sizes.sum() and n_kinds(labels) < n_kinds(session.labels(0))
