"""Events about the sentiment of single themes in texts."""

from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from samekind.codebooks.state import BookState, KeptTones, TonedAlike
from samekind.deliver.tables import NO_SENTIMENT
from samekind.errors import InputError, count, some
from samekind.study.events.base import Event, Keys, Outcome, Positions
from samekind.study.events.codebooks import BookEvent
from samekind.study.events.codes import AboutThemeOfTexts

if TYPE_CHECKING:
    from samekind.study.session import Session


class SetSentiment(AboutThemeOfTexts, frozen=True):
    """The user's sentiment for one theme of some texts."""

    action: ClassVar = "set sentiment"

    #: A theme of the codebook for sentiment, and its name. None leaves it to the model again.
    sentiment: str | None = None
    sentiment_called: str = ""

    @classmethod
    def of(
        cls, session: "Session", book: BookState, theme: Any, texts: Keys, sentiment: Any
    ) -> "SetSentiment":
        if (tones := session.replay.sentiment_book) is None:
            raise InputError(NO_SENTIMENT)
        if book.is_sentiment:
            raise InputError(
                f"“{book.name}” holds the sentiment of whole texts.",
                "sentiment_of_sentiment",
                way_out="Change it with code(), or call set_sentiment on a codebook of themes.",
            )
        id = _learnt(book, theme)
        if sentiment is None:
            return cls(book.id, id, book.tree.full_names[id], texts)
        tone = _learnt(tones, sentiment)
        return cls(book.id, id, book.tree.full_names[id], texts, tone, tones.tree.full_names[tone])

    def checked(self, session: "Session") -> Event | None:
        tones = session.replay.sentiment_book
        if self.sentiment is not None and (tones is None or self.sentiment not in tones.tree):
            raise InputError(
                f"The sentiment “{self.sentiment_called}” has just been merged or removed from "
                "somewhere else, so this step was not taken."
            )
        return super().checked(session)

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        """It replaces what was said of the themes that were merged into this one."""
        texts = positions.of(self.texts)
        names = [self.theme, *(id for id in book.merged_into if book.heir(id) == self.theme)]
        for own in product(texts, names):
            book.manual_tones.pop(own, None)
        if self.sentiment is not None:
            book.manual_tones |= {(text, self.theme): self.sentiment for text in texts}

    def describe(self, session: "Session") -> str:
        texts = count(len(self.texts), "text")
        if self.sentiment is None:
            return f"Cleared your sentiment of “{self.called}” in {texts}"
        return f"Set “{self.called}” to “{self.sentiment_called}” in {texts}"


class KeepSentiments(BookEvent, frozen=True):
    """The texts keep the sentiments that their themes have, as a later wave is added."""

    action: ClassVar = "keep sentiments"
    teaches: ClassVar = False

    kept: tuple[TonedAlike, ...]

    def effect(self, outcome: Outcome) -> str:
        return ""

    def apply(self, book: BookState, entry: int, positions: Positions) -> None:
        if positions.cache.get(entry, (None,))[0] is not self:
            texts = (np.array(positions.of(own.texts), np.intp) for own in self.kept)
            found = [KeptTones(own, entry, t) for own, t in zip(texts, self.kept, strict=True)]
            positions.cache[entry] = (self, found)
        book.kept_tones += positions.cache[entry][1]

    def describe(self, session: "Session") -> str:
        n_texts = sum(len(own.texts) for own in self.kept)
        return f"Kept the sentiments of {count(n_texts, 'earlier text')}"


def _learnt(book: BookState, name: Any) -> str:
    """Return the theme of a name, which must not be only a parent."""
    tree = book.tree
    if (id := tree.find(name)) not in tree.learnt_set:
        under = some(f"“{tree.full_names[child]}”" for child in tree.children(id))
        raise InputError(f"“{tree.full_names[id]}” is a parent. Give one under it: {under}.")
    return id
