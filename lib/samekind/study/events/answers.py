"""Events about "same kind?" questions: answers, changes of mind, audits, and changes of view."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import msgspec

from samekind._util.arguments import checked_answer, is_whole
from samekind.active import GROUP_KINDS, Answer, QuestionKind, edits, refocus
from samekind.embedding.views import Mix
from samekind.errors import InputError, count
from samekind.study.events.base import Event, Keys, Outcome, Positions, Staged

if TYPE_CHECKING:
    from samekind.study.log import Entry
    from samekind.study.session import Session

WORDS = {True: "yes", False: "no", None: "can't tell"}


class Answered(Event, frozen=True):
    action: ClassVar = "answer"
    tell_below: ClassVar = 0.5

    left: str
    right: str
    kind: QuestionKind | Literal["audit"]
    #: None for "can't tell".
    same: bool | None
    #: The central texts of the other groups that a "none of these" turned down.
    others: Keys = ()
    imported: bool = False
    #: What it settled at the time: whether it merged or split groups, and the names that went.
    decisive: bool = False
    absorbs: tuple[str, ...] = ()
    #: Whether the groups learn from it, although it was given in an audit.
    applied: bool = False
    #: Whether a function answered in the user's place.
    by_program: bool = False

    @property
    def pair(self) -> frozenset[str]:
        return frozenset([self.left, self.right])

    @property
    def rights(self) -> Keys:
        """The texts that the left one was compared with."""
        return (self.right, *self.others) if self.same is False else (self.right,)

    @property
    def teaches(self) -> bool:
        """Whether the groups learn from it. An audit only measures, until it is applied."""
        return self.kind != "audit" or self.applied

    def checked(self, session: "Session") -> Event | None:
        """Return a revision instead if another kernel has just answered the same pair."""
        earlier = session.replay.answers_by_pair.get(self.pair, [])
        if any(entry.event.same == self.same for entry in earlier):
            return None
        if self.imported:
            return self
        if earlier and self.same is None:
            return None
        if earlier:
            number, was = earlier[-1].number, WORDS[earlier[-1].event.same]
            session.note(f"That pair had the answer “{was}”, in step {number}. Yours replaces it.")
            return Revise(number, self.same)
        texts = session.replay.positions.of([self.left, self.right])
        if (
            self.kind not in GROUP_KINDS
            or len(texts) < 2
            or max(texts) >= session.embedded.n_sample
        ):
            return self
        tried = session.engine.tried(Answer(texts[0], texts[1], self.kind, self.same))
        return msgspec.structs.replace(self, decisive=tried.decisive, absorbs=tried.absorbs)

    def steps(self, positions: Positions) -> list[Staged] | None:
        if len(positions.of([self.left, self.right])) < 2:
            return None
        (left,), rights = positions.of([self.left]), positions.of(self.rights)
        stage, kind = positions.stage(max(left, *rights)), self.kind
        if not self.teaches:
            return [(stage, edits.Audited(left, rights[0]))]
        kind = "place" if kind == "audit" else kind
        # A yes that has been changed to a no decides nothing, nor the reverse.
        settled = (self.decisive and self.same is (kind != "split"), self.absorbs)
        return [(stage, Answer(left, right, kind, self.same, *settled)) for right in rights]

    def describe(self, session: "Session") -> str:
        if self.kind != "pick" or self.same is None:
            return (
                f"A program said {WORDS[self.same]}"
                if self.by_program
                else WORDS[self.same].capitalize()
            )
        if self.rights[1:]:
            return "None of these"
        grouping, right = session.grouping, session.replay.positions.of([self.right])
        name = "".join(grouping.name_of(grouping.labels[list(right)]))
        return f"{'Picked' if self.same else 'Not'} “{name}”"

    def describe_all(self, session: "Session", entries: tuple[int, ...]) -> str:
        n_answers = count(self._n_like(session, entries), "answer")
        return f"Imported {n_answers}" if self.imported else self.describe(session)

    def effect(self, outcome: Outcome) -> str:
        if not self.teaches:
            return ""
        is_dissolved = self.kind == "split" and outcome.n_groups_after < outcome.n_groups_before
        if not self.decisive or self.kind == "widen" or is_dissolved:
            return super().effect(outcome)
        level = msgspec.structs.replace(outcome, n_groups_after=outcome.n_groups_before)
        return f"{regrouping(1 if self.kind == 'split' else -1)}, {super().effect(level)}"


class AnsweredByOther(Event, frozen=True):
    """Another author's answer. It is evidence: it confirms nothing, and no audit counts it."""

    action: ClassVar = "other's answer"
    tell_below: ClassVar = 0.5

    author: str
    left: str
    right: str
    kind: QuestionKind
    same: bool | None
    #: Whether the user had answered the pair, so that it was asked only to check the author.
    check: bool = False

    @property
    def pair(self) -> frozenset[str]:
        return frozenset([self.left, self.right])

    @property
    def is_by_other(self) -> bool:
        return True

    def steps(self, positions: Positions) -> list[Staged] | None:
        """Return the unweighted step, which `Replay` weighs by its author's record."""
        if len(ends := positions.of([self.left, self.right])) < 2:
            return None
        answer = Answer(ends[0], ends[1], self.kind, self.same, author=self.author)
        return [] if self.check else [(positions.stage(max(ends)), answer)]

    def describe(self, session: "Session") -> str:
        return f"{self.author}{', as a check' if self.check else ''}: {WORDS[self.same]}"

    def describe_all(self, session: "Session", entries: tuple[int, ...]) -> str:
        return f"{self.author} answered {count(self._n_like(session, entries), 'question')}"


def regrouping(change: int) -> str:
    """Say what an answer did that added this many groups, or took them away."""
    words = {0: "", 1: "split a group", -1: "merged two groups"}
    return words.get(change, f"merged {count(-change, 'group')} into others")


class Revise(Event, frozen=True):
    """An earlier answer is changed. The steps after it stand."""

    action: ClassVar = "revise"
    tell_below: ClassVar = 0.7

    entry: int
    same: bool | None

    @classmethod
    def of(cls, session: "Session", step: Any, same: Any) -> "Revise":
        if not is_whole(step) or step not in [entry.number for entry in session.replay.answers]:
            raise InputError(
                f"Step {step!r:.80} is no answer that stands. `history` lists the steps."
            )
        return cls(int(step), checked_answer(same))

    @property
    def amends_from(self) -> int:
        return self.entry

    def amend(self, standing: dict[int, "Entry[Event]"]) -> None:
        _change(standing, self.entry, same=self.same, by_program=False)

    def describe(self, session: "Session") -> str:
        return f"Changed step {self.entry} to {WORDS[self.same]}"


class BeginAudit(Event, frozen=True):
    """Texts drawn at random, each with a typical one of its group. With none, an audit ends."""

    action: ClassVar = "audit"
    regroups: ClassVar = False

    pairs: tuple[tuple[str, str], ...]

    def describe(self, session: "Session") -> str:
        return f"Began an audit of {len(self.pairs)}" if self.pairs else "Ended the audit"


class ApplyAudit(Event, frozen=True):
    """The groups learn from these answers, which were given in audits."""

    action: ClassVar = "apply audit"
    tell_below: ClassVar = 0.7

    entries: tuple[int, ...]

    @classmethod
    def of(cls, session: "Session") -> "ApplyAudit":
        unused = (entry for entry in session.replay.answers if not entry.event.teaches)
        if not (entries := tuple(e.number for e in unused if e.event.same is not None)):
            raise InputError("No audit has answers that the groups have not yet learnt from.")
        return cls(entries)

    @property
    def amends_from(self) -> int:
        return min(self.entries)

    def amend(self, standing: dict[int, "Entry[Event]"]) -> None:
        for number in self.entries:
            _change(standing, number, applied=True)

    def describe(self, session: "Session") -> str:
        return f"Learnt from {count(len(self.entries), 'answer')} of the audit"


def _change(standing: dict[int, "Entry[Event]"], number: int, **fields: Any) -> None:
    if (entry := standing.get(number)) and isinstance(entry.event, Answered):
        standing[number] = replace(entry, event=msgspec.structs.replace(entry.event, **fields))


_VIEWS = {"meaning": "meaning", "tone": "tone", "form": "spelling", "language": "language"}


class Refocus(Event, frozen=True):
    """A change of view. It is logged with its answer, so that a replay need not choose it again."""

    action: ClassVar = "refocus"
    tell_below: ClassVar = 0.7

    mix: Mix
    #: Some texts of each new group. With none, the groups go on.
    seeds: tuple[Keys, ...] = ()

    def steps(self, positions: Positions) -> list[Staged]:
        seeds = tuple(filter(None, map(positions.of, self.seeds)))
        stage = max((positions.stage(max(texts)) for texts in seeds), default=0)
        return [(stage, refocus.Refocus(self.mix, seeds))]

    def describe(self, session: "Session") -> str:
        views = " and ".join(_VIEWS[name] for name in self.mix.weights)
        return f"The groups {'were formed anew' if self.seeds else 'now go'} by {views}"
