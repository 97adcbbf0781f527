"""Say when more answers would change little, and when the answers themselves look wrong."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from samekind.active import ASIDE, GROUP_KINDS
from samekind.active.contradictions import contradictions
from samekind.groups.grouping import n_kinds
from samekind.study.events import Answered
from samekind.study.log import Entry
from samekind.study.session import Session

# Stopping is advised once the last this many answers have moved less than this share of the rows.
WINDOW = 40
LITTLE = 0.015
# Answers are judged once there are this many yeses and noes.
MIN_JUDGED = 30
# Or this many, where they have used up the questions.
MIN_JUDGED_AT_END = 5
# The engine's own questions. Picks and audits are mostly yeses even when they are right.
JUDGED_KINDS = {*GROUP_KINDS, "place"}
ONE_SIDED = 0.03
# Where the groups are right already, so are yeses to all. They are suspect only once merges have
# put this share of the texts in one group.
COLLAPSED = 0.9
MAX_ERROR_RATE = 0.2
# Among many faint groups that rate also rises with yeses that are only unexpected. So this share of
# the answers must really go against the rest.
MIN_OUTVOTED = 0.05
# They go against each other, and not only against the groups, if this many defy all logic.
MIN_ILLOGICAL = 2


@dataclass(frozen=True)
class Advice:
    stop: bool
    message: str
    #: Set where the answers are all alike, or contradict each other.
    warning: str | None

    def __str__(self) -> str:
        return " ".join(filter(None, [self.message, self.warning]))


def advise(session: Session) -> Advice:
    """Return advice based on the yeses and noes. Audit answers, which move little, are left out."""
    if session.engine.question() is None:
        return Advice(True, "No questions are left.", warning(session))
    answers = session.replay.answers
    told = [e for e in answers if e.event.same is not None and e.event.kind != "audit"]
    if len(told) < WINDOW:
        message = (
            f"Advice on when to stop comes after {WINDOW} yeses and noes: {len(told)} so far. "
            "Skips, audits and edits do not count."
        )
        return Advice(False, message, warning(session))
    share, n_rows = _share_moved(session, told[-WINDOW:]), session.embedded.corpus.copies.sum()
    # Among few texts, one moved is already more than that share.
    stop = bool(share < max(LITTLE, 1.5 / n_rows))
    verdict = "You can stop: more answers would change little." if stop else "Go on."
    message = f"{verdict} The last {WINDOW} yeses and noes moved {share:.1%} of the texts."
    return Advice(stop, message, warning(session))


def _share_moved(session: Session, answers: list[Entry[Answered]]) -> float:
    """Return the share of rows that these answers moved, leaving out the edits between them."""
    replay, engine, copies = session.replay, session.engine, session.embedded.corpus.copies
    is_answer = {entry.number for entry in replay.answers}
    steps = range(replay.n_steps_before(answers[0]), len(replay.step_entries))
    moved = np.zeros(len(copies), dtype=bool)
    for are_answers, run in groupby(steps, lambda step: replay.step_entries[step] in is_answer):
        if are_answers:
            first, *later = run
            then, now = (engine.groups(n).labels for n in (first, first + len(later) + 1))
            moved[: len(now)] |= then != now
    return float(np.average(moved, weights=copies))


def warning(session: Session) -> str | None:
    """Return a warning if the answers look unsound."""
    events = (entry.event for entry in session.replay.answers)
    told = [e.same for e in events if e.same is not None and e.kind in JUDGED_KINDS]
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
    fit = session.engine.fit
    if fit.state.error_rate <= MAX_ERROR_RATE:
        return None
    illogical, outvoted = (marks & fit.answers.manual for marks in contradictions(fit))
    are_many = np.sum(illogical | outvoted) > MIN_OUTVOTED * fit.answers.manual.sum()
    if not are_many or illogical.sum() < MIN_ILLOGICAL:
        return None
    return (
        "Many answers contradict each other, as random ones would. Keep to one meaning of "
        "“same kind”, and look at those marked in the history."
    )


def _has_collapsed(session: Session) -> bool:
    labels = session.labels()
    sizes = np.bincount(labels[labels != ASIDE], minlength=1)
    return sizes.max() >= COLLAPSED * sizes.sum() and n_kinds(labels) < n_kinds(session.labels(0))
