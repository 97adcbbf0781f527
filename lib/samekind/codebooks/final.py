"""`FinalThemes`: the themes that are exported and counted, with the audit's correction in them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from samekind._util.arrays import Flags, Floats, Ints
from samekind.codebooks.accuracy import held_out_decisions
from samekind.codebooks.auditing import Audits, Stratum
from samekind.codebooks.learning import CodedTexts
from samekind.coding import NO, UNSAID, YES, Marks, Prediction
from samekind.corpus.holders import Holders
from samekind.deliver.results import Errors
from samekind.estimate.audit import ENOUGH
from samekind.estimate.calibration import calibrate, estimate
from samekind.estimate.cuts import Outline, apply_cuts, cut
from samekind.estimate.respondents import Coding, Sample, any_text


@dataclass(frozen=True, eq=False)
class FinalThemes:
    """Each text's themes: by its code, else as an earlier wave kept them, else by the model.

    After an audit, the model's chances are cut where the rows have the estimated shares.
    """

    coded: CodedTexts
    #: For each added text that is on another subject, the entry that brought it; else 0.
    foreign: Ints
    #: Returns each respondent's weight, by the saved choices.
    weights: Callable[[], Floats]

    @cached_property
    def decisions(self) -> Flags:
        """Texts by all the tree's themes."""
        return self._solved[0]

    @property
    def on_sample(self) -> Flags:
        """The themes of the working sample. On a larger corpus, the model's, to be quick."""
        return self.decisions if self.coded.embedded.is_all_sampled else self.coded.sample.decisions

    def of_new(self, found: Prediction, are_foreign: Flags, ruled: Marks) -> Flags:
        """Return the themes that texts would get in a new wave, by the model and the rules."""
        marks = np.where(self._unfitting(are_foreign * np.iinfo(np.intp).max), NO, UNSAID).astype(
            np.int8
        )
        marks = np.where(ruled == UNSAID, marks, ruled)
        cuts = self._solved[1] if self.coded.book.draws else None
        return self._cut(Coding(found.probabilities, found.decisions, marks), cuts)

    def errors(self, holders: Holders) -> list[Errors]:
        """Return what the audits say of the errors in some of the respondents' texts."""
        holders = holders.only(self.coded.answered)
        return [self._errors(stratum, holders) for stratum in self._audits.strata]

    @cached_property
    def kept(self) -> Marks:
        """What was kept of each text's themes when a later wave came."""
        book, which = self.coded.book, np.full(len(self.coded.answered), -1)
        for n, own in enumerate(book.kept):
            which[own.texts] = n
        marks = book.marks((own.code for own in book.kept), self.coded.ids)
        return np.vstack([marks, np.full(len(self.coded.ids), UNSAID, np.int8)])[which]

    @cached_property
    def _audits(self) -> Audits:
        return Audits(self.coded)

    @cached_property
    def _solved(self) -> tuple[Flags, Floats | None]:
        """The decisions, and the last stratum's cuts. A text uses the first stratum it is in."""
        coded, cuts = self.coded, None
        if not (coded.book.draws or coded.book.kept or self.foreign.any()):
            return coded.all.decisions, None
        found, marks = self._predicted(), self._marks.copy()
        marks[(marks == UNSAID) & self._unfitting(self.foreign)] = NO
        decisions, is_open = np.zeros_like(found.decisions), coded.answered.copy()
        for stratum in (strata := self._audits.strata):
            holders = self._audits.holders.take(stratum.members)
            texts = np.unique(holders.only(is_open).texts)
            now, cuts = Coding(found.probabilities, found.decisions, marks), None
            if stratum.is_checked.any() and (stratum is strata[-1] or UNSAID in self.kept[texts]):
                cuts = self._cuts(stratum, now)
            own = np.where(self._marks[texts] == UNSAID, self.kept[texts], UNSAID)
            own = np.where(own == UNSAID, marks[texts], own)
            decisions[texts] = self._cut(
                Coding(now.chances[texts], now.decisions[texts], own), cuts
            )
            marks[texts], is_open[texts] = decisions[texts], False
        return decisions, cuts

    def _predicted(self) -> Prediction:
        """Return the model's themes, with zeros for the texts of earlier waves that need none."""
        is_needed, strata = (self.kept == UNSAID).any(axis=1), self._audits.strata
        for stratum in (own for own in strata if own.is_checked.any()):
            texts = self._audits.holders.take(stratum.members).texts
            is_needed[texts] |= stratum is strata[-1] or is_needed[texts].any()
        if is_needed.all():
            return self.coded.all
        found = Prediction(np.zeros(self.kept.shape, np.float32), np.zeros(self.kept.shape, bool))
        own = self.coded.of_many(np.flatnonzero(is_needed))
        found.probabilities[is_needed] = own.probabilities
        found.decisions[is_needed] = own.decisions
        return found

    def _cuts(self, stratum: Stratum, now: Coding) -> Floats:
        holders = self._audits.holders
        calibration, matrix = (
            self._errors(stratum, holders).calibration,
            holders.take(stratum.members).matrix(len(now.marks)),
        )
        now = self._with_no_theme(now)
        holds = any_text(matrix, apply_cuts(np.zeros(now.marks.shape[1]), now, self._outline))
        return cut(matrix, calibration.weights, now, estimate(calibration, holds), self._outline)

    def _cut(self, now: Coding, cuts: Floats | None) -> Flags:
        """Return the themes of some texts at these cuts, or with None at the model's own."""
        n_themes = now.marks.shape[1]
        holds = now.decisions & (now.marks != NO)
        if cuts is not None and cuts.any():
            holds = apply_cuts(cuts, self._with_no_theme(now), self._outline)[:, :n_themes]
        holds |= now.marks == YES
        # A kept heading does not outlast a no to its only theme.
        holds[:, ~self.coded.has_column] = False
        holds = self._tree_outline.with_parents(holds)
        return self.coded.shared_out(now.chances.copy(), holds, now.marks == UNSAID).decisions

    def _errors(self, stratum: Stratum, holders: Holders) -> Errors:
        coded, own = self.coded, holders.take(stratum.members)
        texts, places = np.unique(own.texts, return_inverse=True)
        matrix = Holders(own.holders, places, own.n).matrix(len(texts))
        in_frame = stratum.could_be_drawn[stratum.is_member]
        weights = self.weights()[stratum.is_member] * (in_frame & (own.sizes > 0))
        checked = np.flatnonzero(stratum.is_checked[stratum.is_member] & (own.sizes > 0))
        # No code of the audit's, nor any that was chosen after it, has taught this model.
        model = coded.before(stratum.first_draw) if len(checked) else coded
        found = model.of_many(texts)
        before, now, stated = (
            self._with_no_theme(Coding(found.probabilities, found.decisions, marks))
            for marks in (
                model.manual_marks(texts),
                coded.manual_marks(texts),
                coded.manual_marks(texts, stated=True),
            )
        )
        sample = Sample.of(matrix, stated.marks, checked)
        by_program = [text for text, code in coded.book.manual_codes.items() if code.by_program]
        kept_at = self._kept_at(own.texts[in_frame[own.holders]])
        n_applied = int(np.sum(stratum.checked_at[stratum.is_member][checked] < kept_at))
        audited = matrix[checked]
        return Errors(
            stratum.members,
            calibrate(matrix, weights, before, now.marks, sample),
            sample,
            partial(held_out_decisions, coded, model, audited, texts),
            ~in_frame,
            any_text(audited, np.isin(texts, by_program)),
            n_applied if n_applied >= min(ENOUGH, len(checked)) else 0,
            int(np.sum(stratum.is_skipped[stratum.is_member] & (own.sizes > 0))),
        )

    def _kept_at(self, texts: Ints) -> float:
        """Return the entry since which these texts keep their themes; infinite if some do not."""
        if not len(texts) or UNSAID in self.kept[texts]:
            return np.inf
        entries = np.zeros(len(self.coded.answered), np.intp)
        for own in reversed(self.coded.book.kept):
            entries[own.texts] = own.entry
        return int(entries[texts].max())

    @cached_property
    def _marks(self) -> Marks:
        """What codes and rules say of each text. One outside the base has no theme."""
        marks = self.coded.decided(np.arange(len(self.coded.answered)))
        return np.where(self.coded.answered[:, None], marks, np.int8(NO))

    def _unfitting(self, came_with: Ints) -> Flags:
        """Mark the themes that foreign texts cannot have, given as `foreign` gives them.

        A theme may be theirs if it came after them, or if the user gave it to one of them.
        """
        coded, since = (
            self.coded,
            [self.coded.book.since[id] or self.coded.book.began for id in self.coded.ids],
        )
        is_theirs = (coded.marks(np.flatnonzero(self.foreign)) == YES).any(axis=0)
        is_theirs |= coded.book.is_sentiment or coded.book.is_names
        is_theirs = is_theirs | (came_with[:, None] <= np.array(since))
        return ~self._tree_outline.with_parents(is_theirs)

    def _with_no_theme(self, coding: Coding) -> Coding:
        return (
            coding
            if self._outline.several
            else coding.with_no_theme(self._tree_outline.parents < 0)
        )

    @cached_property
    def _tree_outline(self) -> Outline:
        tree, place = self.coded.book.tree, {id: i for i, id in enumerate(self.coded.ids)}
        parents: Ints = np.array([place.get(theme.parent or "", -1) for theme in tree], np.intp)
        return Outline(True, parents, ~np.isin(self.coded.ids, tree.learnt))

    @cached_property
    def _outline(self) -> Outline:
        """With one theme to a text, there is a last column for no theme."""
        own, book = self._tree_outline, self.coded.book
        if book.several or len(book.tree.learnt) < 2:
            return own
        return Outline(False, np.append(own.parents, -1), np.append(own.headings, False))
