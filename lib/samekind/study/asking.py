"""Which question is open, and the event that an answer to it makes."""

from itertools import islice
from typing import Any, Literal

import numpy as np

from samekind._util.arguments import checked_answer, is_whole
from samekind.active import Answer, Pair, QuestionKind
from samekind.active.contradictions import contradictions
from samekind.corpus import Corpus
from samekind.errors import InputError, some
from samekind.groups import refocusing
from samekind.groups.question import Choice, Question
from samekind.study.audit import Audits
from samekind.study.events import Answered, AnsweredByOther
from samekind.study.session import Session

# After another author's run, up to this many of the user's questions are about its doubtful
# answers.
N_DISPUTED = 10
_STALE = "That is not the open question: it may have been answered already. Answer the one that {}."
_WHY = {
    "widen": "How broad are your groups? A yes puts “{left}” and “{right}” in one.",
    "merge": "“{left}” and “{right}” lie close together, and may be one group.",
    "split": "“{right}” may be mixed. These texts stand for two parts of it.",
    "place": "The left text is doubtful. The right one is typical of “{right}”.",
    "given": "All texts are in one group now. These two were drawn at random, to check that.",
    "audit": "Audit, {left} to go: the left text was drawn at random from “{right}”.",
}


def question(session: Session, explained: bool = True) -> Question | None:
    """Return the open question. Unless it is `explained`, the groups need no names yet."""
    if (pair := _open_pair(session)) is None:
        return None
    return worded(session.embedded.corpus, *pair, _why(session, *pair) if explained else "")


def worded(
    corpus: Corpus, left: int, right: int, kind: QuestionKind | Literal["audit"], why: str
) -> Question:
    return Question(
        id=f"{corpus.keys[left]}-{corpus.keys[right]}",
        left=int(corpus.first_row[left]),
        right=int(corpus.first_row[right]),
        left_text=corpus.as_typed(left),
        right_text=corpus.as_typed(right),
        move=kind,
        why=why,
        left_open_end=corpus.open_end_name(left),
        right_open_end=corpus.open_end_name(right),
    )


def answer(
    session: Session, asked: Question | str, same: Any, by_program: bool = False
) -> Answered:
    same, pair, keys = checked_answer(same), _open_pair(session), session.embedded.corpus.keys
    if pair is None or f"{keys[pair[0]]}-{keys[pair[1]]}" != getattr(asked, "id", asked):
        raise InputError(_STALE.format("next_question() returns"))
    return Answered(keys[pair[0]], keys[pair[1]], pair[2], same, by_program=by_program)


def question_after(session: Session, same: Any) -> Question | None:
    if (asked := question(session, explained=False)) is None:
        return None
    n_answers = len(session.engine.fit.answers)
    if refocusing.is_due(n_answers, n_answers + 1) and session.has_views:
        return None
    trial = session.fork()
    trial.record([answer(trial, asked, same)])
    return question(trial)


def choice(session: Session) -> Choice | None:
    if not (pairs := session.engine.choice()):
        return None
    corpus, text, centrals = session.embedded.corpus, pairs[0].left, [pair.right for pair in pairs]
    groups = session.grouping.labels[centrals]
    return Choice(
        id="-".join(corpus.keys[i] for i in [text, *centrals]),
        row=int(corpus.first_row[text]),
        text=corpus.as_typed(text),
        groups=tuple(groups.tolist()),
        names=tuple(session.grouping.name_of(groups)),
        examples=tuple(map(corpus.as_typed, centrals)),
        open_end=corpus.open_end_name(text),
    )


def pick(session: Session, asked: Choice | str, group: Any) -> Answered:
    now = choice(session)
    if now is None or now.id != getattr(asked, "id", asked):
        raise InputError(_STALE.format("next_choice() returns"))
    text, *centrals = now.id.split("-")
    if group is None:
        return Answered(text, centrals[0], "pick", None)
    if group == "none":
        return Answered(text, centrals[0], "pick", False, others=tuple(centrals[1:]))
    if is_whole(group) and group in now.groups:
        return Answered(text, centrals[now.groups.index(int(group))], "pick", True)
    raise InputError(
        f'Choose one of the groups {", ".join(map(str, now.groups))}, "none" (none of these) '
        f"or None (can't tell), not {group!r:.80}. For any other group, use move."
    )


def _open_pair(session: Session) -> tuple[int, int, QuestionKind | Literal["audit"]] | None:
    """Return an audit's next pair, or another author's doubtful answer, or the engine's pair."""
    if to_check := Audits(session.replay).to_ask:
        return (*to_check[0], "audit")
    if disputed := _disputed(session):
        # A single pair cannot reopen the search for a broader level.
        return disputed.left, disputed.right, "merge" if disputed.kind == "widen" else disputed.kind
    return session.question


def _disputed(session: Session) -> Answer | None:
    """Just after another author's run, return an answer of it that contradicts the rest."""
    latest = (entry.event for entry in reversed(session.replay.entries))
    answers = (event for event in latest if isinstance(event, Answered | AnsweredByOther))
    if not any(isinstance(event, AnsweredByOther) for event in islice(answers, N_DISPUTED)):
        return None
    fit, keys = session.engine.fit, session.embedded.corpus.keys
    against = np.logical_or(*contradictions(fit)) & ~fit.answers.manual
    doubted = (fit.answers.items[i] for i in np.flatnonzero(against))
    asked = session.replay.answers_by_pair
    return next((a for a in doubted if frozenset([keys[a.left], keys[a.right]]) not in asked), None)


def _why(session: Session, left: int, right: int, kind: QuestionKind | Literal["audit"]) -> str:
    one, other = session.grouping.name_of(session.grouping.labels[[left, right]])
    if kind == "audit":
        return _WHY[kind].format(left=len(Audits(session.replay).to_ask), right=other)
    if disputed := _disputed(session):
        # The other answer is not shown, so that it cannot sway this one.
        return f"The answer that {disputed.author} gave here goes against the rest. Yours decides."
    if kind in ("merge", "split"):  # the opening's question was about other groups
        kind = "split" if one == other else "merge"
    why = _WHY[kind].format(left=one, right=other)
    has_names = len(session.grouping.identities.names) > 1
    if has_names and (at_stake := session.engine.names_at_stake(Pair(left, right, kind))):
        names = some(f"“{name}”" for name in at_stake)
        why += f" Yeses will merge {len(at_stake)} groups that you named: {names}."
    return why
