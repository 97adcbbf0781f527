"""Put non-answers in a group of their own, which is outside the base."""

from itertools import compress

import numpy as np

from samekind._util.arrays import Flags
from samekind.active import GroupRef
from samekind.corpus.non_answers import much_repeated
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import Message, count, some

GROUP = GroupRef("non-answers", "No answer")


def first_texts(embedded: EmbeddedCorpus) -> tuple[int, ...]:
    """Return the texts that begin in the group of non-answers."""
    return tuple(
        np.flatnonzero((embedded.non_answers & embedded.in_find)[: embedded.stages[0]]).tolist()
    )


def arriving(old: EmbeddedCorpus, new: EmbeddedCorpus) -> tuple[str, ...]:
    """Return the keys of the non-answers that `new` has beyond `old`."""
    later = slice(len(old.corpus), None)
    return tuple(compress(new.corpus.keys[later], old.say_nothing(new.corpus.texts[later])))


def notes(embedded: EmbeddedCorpus) -> list[str]:
    """Return notes about the non-answers and the much-repeated texts, if there are any."""
    corpus, found = embedded.corpus, list[str]()

    noun = "row" if corpus.layout.width == 1 else "response"

    def listed(marked: Flags) -> str:
        texts = np.flatnonzero(marked)
        texts = texts[np.argsort(-corpus.copies[texts], kind="stable")]
        quoted = some((f"“{corpus.texts[text][:40]}”" for text in texts), 3)
        return f"{count(int(corpus.copies[texts].sum()), noun)} ({quoted})"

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
