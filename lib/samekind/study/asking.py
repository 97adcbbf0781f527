"""Which question is open, and the entry that an answer to it makes."""

from typing import Any

from samekind._util.arguments import checked_answer, is_whole
from samekind.errors import InputError
from samekind.study.audit import Audit
from samekind.study.log import Draft
from samekind.study.question import Choice, Question
from samekind.study.session import Session

_STALE = "That is not the open question: it may have been answered already. Answer the one that {}."
_WHY = {
    "widen": "How broad are your groups? A yes puts “{left}” and “{right}” in one.",
    "merge": "“{left}” and “{right}” lie close together, and may be one group.",
    "split": "“{right}” may be two groups. These texts stand for its halves.",
    "place": "The left text is doubtful. The right one is typical of “{right}”.",
    "audit": "Audit, {left} to go: the left text was drawn at random from “{right}”.",
}


def question(session: Session, explained: bool = True) -> Question | None:
    """An audit's questions come first. Unless `explained`, the groups need no names yet."""
    corpus, to_check = session.embedded.corpus, Audit(session.replay).to_ask
    pair: tuple[int, int, str] | None
    pair = (*to_check[0], "audit") if to_check else session.engine.question()
    if pair is None:
        return None
    left, right, move = pair
    why = ""
    if explained:
        one, other = session.grouping.name_of(session.grouping.labels[[left, right]])
        why = _WHY[move].format(left=len(to_check) or one, right=other)
    return Question(
        id=f"{corpus.keys[left]}-{corpus.keys[right]}",
        left=int(corpus.first_row[left]),
        right=int(corpus.first_row[right]),
        left_text=corpus.as_typed(left),
        right_text=corpus.as_typed(right),
        move=move,
        why=why,
    )


def answer(session: Session, asked: Question | str, same: Any) -> Draft:
    same, now = checked_answer(same), question(session, explained=False)
    if now is None or now.id != getattr(asked, "id", asked):
        raise InputError(_STALE.format("next_question() returns"))
    left, right = now.id.split("-")
    return "answer", {"left": left, "right": right, "move": now.move, "same": same}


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
    )


def pick(session: Session, asked: Choice | str, group: Any) -> Draft:
    now = choice(session)
    if now is None or now.id != getattr(asked, "id", asked):
        raise InputError(_STALE.format("next_choice() returns"))
    text, *centrals = now.id.split("-")
    details: dict[str, Any] = {"left": text, "right": centrals[0], "move": "pick", "same": None}
    if group == "none":
        details |= {"same": False, "others": centrals[1:]}
    elif is_whole(group) and group in now.groups:
        details |= {"same": True, "right": centrals[now.groups.index(int(group))]}
    elif group is not None:
        raise InputError(
            f'Choose one of the groups {", ".join(map(str, now.groups))}, "none" (none of these) '
            f"or None (can't tell), not {group!r:.80}. For any other group, use move."
        )
    return "answer", details


def revision(session: Session, step: Any, same: Any) -> Draft:
    if not is_whole(step) or step not in [entry.number for entry in session.replay.answers]:
        raise InputError(f"Step {step!r:.80} is no answer that stands. `history` lists the steps.")
    return "revise", {"entry": int(step), "same": checked_answer(same)}
