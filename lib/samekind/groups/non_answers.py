"""Keep non-answers from the real groups, in a group of their own that is outside the base."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from samekind._util.arrays import Flags
from samekind.active import GroupRef
from samekind.corpus.non_answers import much_repeated, say_nothing
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import Message, count, some
from samekind.groups.grouping import Group, Grouping

GROUP = GroupRef("non-answers", "No answer")
# Fewer rows than this disturb no group, and are only listed.
MIN_ROWS = 5


def first_texts(embedded: EmbeddedCorpus) -> tuple[int, ...]:
    """Return the texts that begin in the group of non-answers."""
    texts = np.flatnonzero(embedded.non_answers[: embedded.stages[0]])
    # By the source alone, so that adding rows does not change how the study began.
    rows = embedded.corpus.text_of_row[: len(embedded.corpus.tables[0].frame)]
    return tuple(texts.tolist()) if np.isin(rows, texts).sum() >= MIN_ROWS else ()


def is_their_group(grouping: Grouping, group: Group) -> bool:
    """Once the user renames the group of non-answers, it counts as any other."""
    return group.name == GROUP.name and grouping.identities.numbers.get(GROUP.id) == group.number


def joining(grouping: Grouping, texts: Sequence[str]) -> tuple[Flags, int]:
    """Mark the new texts that go to the group of non-answers, and return its number."""
    number = grouping.identities.numbers.get(GROUP.id, -1)
    if number not in grouping.by_number:
        return np.zeros(len(texts), dtype=bool), number
    return say_nothing(texts), number


def arriving(grouping: Grouping, old: EmbeddedCorpus, new: EmbeddedCorpus) -> tuple[str, ...]:
    """Return the keys of the texts that `new` has beyond `old`, and that join that group."""
    later = slice(len(old.corpus), None)
    return tuple(compress(new.corpus.keys[later], joining(grouping, new.corpus.texts[later])[0]))


def notes(embedded: EmbeddedCorpus) -> list[str]:
    """Tell of the non-answers and of the much-repeated texts, if there are any."""
    corpus, found = embedded.corpus, list[str]()

    def listed(marked: Flags) -> str:
        texts = np.flatnonzero(marked)
        texts = texts[np.argsort(-corpus.copies[texts], kind="stable")]
        quoted = some((f"“{corpus.texts[text][:40]}”" for text in texts), 3)
        return f"{count(int(corpus.copies[texts].sum()), 'row')} ({quoted})"

    if first_texts(embedded):
        cause = (
            f"{listed(embedded.non_answers)} seem to be no answer. They are in a group of their "
            "own and outside the base, and have no theme unless you give them one."
        )
        found.append(Message(cause, "non_answers_found", way_out="study.non_answers lists them."))
    if embedded.settings.finds_non_answers and (repeated := repeated_texts(embedded)).any():
        cause = f"{listed(repeated)} hold a much-repeated text."
        found.append(Message(cause, "repeated_texts", way_out="study.repeated lists those."))
    return found


def repeated_texts(embedded: EmbeddedCorpus) -> Flags:
    """Mark the texts that many rows hold and that may be real answers."""
    return much_repeated(embedded.corpus.copies) & ~embedded.non_answers
