"""The grid's columns for a codebook: each response's themes, and who gave them."""

from functools import cached_property
from typing import Any

import numpy as np

from samekind import Codebook
from samekind._util.arrays import Flags, Ints
from samekind.codebooks import agreement
from samekind.codebooks.auditing import Audits
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.rules import RULE
from samekind.codebooks.state import YOU
from samekind.coding import ABSENT, YES
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.code.grid_columns import Column

NO_THEME = "(no theme)"
MODEL, TO_AUDIT, SKIPPED, LEFT_OUT = "the model", "to audit", "skipped", "not counted"


def differing(author: str) -> str:
    """Return the filter for the disagreements with an author that are still to settle."""
    return f"differs from {author}"


class ThemesColumn(Column):
    """The exported themes. It hides those of the texts that an audit has yet to put on the card.

    Past the working sample, a page has the model's themes, and a filter uses `at_a_glance`.
    """

    options: list[str]

    def __init__(self, book: Codebook, coded: CodedTexts, hidden: list[int]) -> None:
        self._book, self._coded, self._hidden = book, coded, hidden
        self._text_of_unit = coded.embedded.corpus.text_of_unit
        self.is_exact = coded.embedded.is_all_sampled
        self.options = [*coded.book.tree.names, NO_THEME]

    def matches(self, units: Ints, wanted: str) -> Flags:
        (holds, places), texts = self._at_a_glance, self._text_of_unit[units]
        has = np.column_stack([holds, ~holds.any(axis=1)])[:, self.options.index(wanted)]
        return has[places[texts]] & self._coded.answered[texts] & ~np.isin(texts, self._hidden)

    def ranks(self, units: Ints) -> Ints:
        (holds, places), texts = self._at_a_glance, self._text_of_unit[units]
        own = self._coded.book.tree.innermost(holds)
        first = np.column_stack([own, np.ones(len(own), bool)]).argmax(axis=1)[places[texts]]
        is_shown = self._coded.answered[texts] & ~np.isin(texts, self._hidden)
        return np.where(is_shown, first, len(self.options))

    def cells(self, units: Ints) -> list[list[dict[str, Any]]]:
        """Each theme has `own` if the user gave it, and `toned` if the user set its sentiment."""
        coded, texts, tree = self._coded, self._text_of_unit[units], self._coded.book.tree
        holds = self._book.final.decisions[texts] if self.is_exact else coded.of(texts).decisions
        is_own = self._own(texts)
        holds = tree.innermost(np.where(np.isin(texts, self._hidden)[:, None], is_own, holds))
        sentiments = self._sentiments(texts)
        return [
            [
                {"name": tree.names[i], "own": bool(own[i]), **tones.get(tree.ids[i], {})}
                for i in np.flatnonzero(held)
            ]
            for held, own, tones in zip(holds, is_own, sentiments, strict=True)
        ]

    def _own(self, texts: Ints) -> Flags:
        manual = self._coded.book.manual_codes
        by_user = [text in manual and not manual[text].by_program for text in texts.tolist()]
        return (self._coded.manual_marks(texts) == YES) & np.array(by_user, dtype=bool)[:, None]

    def _sentiments(self, texts: Ints) -> list[dict[str, dict[str, Any]]]:
        book = self._coded.book
        if not self.is_exact or book.is_sentiment or (tones := self._book.tones) is None:
            return [{} for _ in texts]
        names = tones.sentiment.coded.book.tree.full_names
        return [
            {
                id: {"sentiment": names[tones.ids[tone]], "toned": bool(own != ABSENT)}
                for id, tone, own in zip(book.tree.learnt, row, manual, strict=True)
                if tone != ABSENT
            }
            for row, manual in zip(tones.of(texts), tones.manual[texts], strict=True)
        ]

    @cached_property
    def _at_a_glance(self) -> tuple[Flags, Ints]:
        if self.is_exact:
            return self._book.final.decisions, np.arange(len(self._coded.answered))
        found, places = screens.at_a_glance(self._coded)
        return found.decisions, places


class CoderColumn(Column):
    """Who decided each response's themes. It sorts the user's latest codes first."""

    options: list[str]

    def __init__(self, coded: CodedTexts, hidden: list[int]) -> None:
        self._coded, book = coded, coded.book
        self._text_of_unit = coded.embedded.corpus.text_of_unit
        skipped = book.skipped.get(None, set()) - book.manual_codes.keys()
        self._known = dict.fromkeys(skipped, SKIPPED) | coded.coders
        self._known |= dict.fromkeys(hidden, TO_AUDIT)
        self._differing = {
            author: set(agreement.unsettled(book, author)) - set(hidden)
            for author in book.other_authors
        }
        others = [RULE] * book.tree.has_rules + [LEFT_OUT] * (~coded.answered).any().item()
        self.options = list(dict.fromkeys([YOU, MODEL, *sorted(self._known.values()), *others]))
        self.options += map(differing, self._differing)

    def matches(self, units: Ints, wanted: str) -> Flags:
        texts = self._text_of_unit[units]
        for author, own in self._differing.items():
            if wanted == differing(author):
                return np.isin(texts, list(own))
        return self._coders(texts) == wanted

    def ranks(self, units: Ints) -> Ints:
        manual, ranks = self._coded.book.manual_codes, np.zeros(len(self._coded.answered), np.intp)
        ranks[list(self._known)] = -1
        ranks[list(manual)] = [-1 - max(code.entry, code.given) for code in manual.values()]
        return ranks[self._text_of_unit[units]]

    def cells(self, units: Ints) -> list[dict[str, Any]]:
        """`theirs` has the themes of each other coder whose code differs and is not settled."""
        texts, book = self._text_of_unit[units], self._coded.book
        return [
            {
                "name": coder,
                "theirs": {
                    author: agreement.settled_for(book, text, author)
                    for author, own in self._differing.items()
                    if text in own
                },
            }
            for text, coder in zip(texts.tolist(), self._coders(texts), strict=True)
        ]

    def _coders(self, texts: Ints) -> np.ndarray:
        coded = self._coded
        found = np.full(len(texts), MODEL, dtype=object)
        found[(coded.ruled(texts) == YES).any(axis=1) if coded.book.tree.has_rules else []] = RULE
        rows = np.flatnonzero(np.isin(texts, list(self._known)))
        found[rows] = [self._known[text] for text in texts[rows].tolist()]
        found[~coded.answered[texts]] = LEFT_OUT
        return found


def of_codebooks(book: Codebook, coded: CodedTexts) -> dict[str, Column]:
    """Return the columns of a codebook, with the texts' sentiment if the study codes it."""
    hidden = Audits(coded).to_code
    found: dict[str, Column] = {"themes": ThemesColumn(book, coded, hidden)}
    for other in map(book.study.codebook, book.study.codebooks):
        if other.state.is_sentiment and other != book:
            with other.reading() as own:
                found["sentiment"] = ThemesColumn(other, own, Audits(own).to_code)
    return found | {"coder": CoderColumn(coded, hidden)}
