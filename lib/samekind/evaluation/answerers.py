"""A simulated person, who answers from known labels."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from samekind.corpus import text_key, tidy
from samekind.errors import InputError
from samekind.evaluation.metrics import one_each


class LabelAnswerer:
    """Says whether two texts have the same label, wrongly for a share `error_rate` of the pairs.

    Which pairs it gets wrong depends on the two texts and the seed alone. Copies of a text take
    their commonest label, and a text with no label or several gets "can't tell".
    """

    def __init__(
        self,
        texts: Iterable[Any],
        labels: Iterable[Any],
        error_rate: float = 0.0,
        random_state: int = 0,
    ) -> None:
        texts, labels = list(texts), list(labels)
        if len(texts) != len(labels):
            raise InputError(
                f"There are {len(labels):,} labels for {len(texts):,} texts. Give one for each."
            )
        if not 0 <= error_rate <= 1:
            raise InputError(f"error_rate is {error_rate}. Give a share from 0 to 1, such as 0.1.")
        self.error_rate = error_rate
        self.random_state = random_state
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for text, label in zip(texts, map(tidy, one_each(labels)), strict=True):
            if label:
                votes[text_key(tidy(text))][label] += 1
        self._label = {key: max(sorted(n), key=n.__getitem__) for key, n in votes.items()}

    def __call__(self, left_text: str, right_text: str) -> bool | None:
        one, other = sorted(text_key(tidy(text)) for text in (left_text, right_text))
        if one not in self._label or other not in self._label:
            return None
        wrong = random.Random(f"{self.random_state} {one} {other}").random() < self.error_rate
        return (self._label[one] == self._label[other]) != wrong
