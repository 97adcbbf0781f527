"""Estimate how reliable each other author is, from the user's codes and from all other codes.

An author is taken to know a text's themes with some probability, its skill, and otherwise to give
any of its usual codes. So where the learner gives a code the chance p without having seen the text,
and the author gives that code to a share q of all texts, it is given with the chance
skill x p + (1 - skill) x q. The skill that fits best is then corrected by the user's codes.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, logsumexp

from samekind._util.arrays import Flags, Floats, Ints
from samekind.coding import NO, UNSAID, YES, Codes, Learner, Marks

# Before anything is known of an author it has this skill, a guess that is worth this many codes.
FIRST_SKILL = 0.9
GUESS_WEIGHT = 10
# Agreement with the rest is worth this many checks against the user's codes.
REST_WEIGHT = 3
# A theme's own checks count beside this many of the author's usual outcome.
THEME_WEIGHT = 2
# Codes teach nothing below the first skill, and in full from the second.
SKILLS = (0.4, 0.9)
# From this skill on all of an author's codes stand, and from the next those that look known.
TRUSTED, FAIR = 0.85, 0.6
# Each text is predicted without one of this many parts of the codes, its own.
FOLDS = 3
# The learner can be sure and wrong, so this share of each prediction is the author's usual one.
HEDGE = 0.05
# The shape of the gamma prior on how often a theme is given, beside how often it is expected.
DISPERSION = 3
# In the share of a code, the product of its themes' shares is worth this many codes.
SMOOTHING = 10
# Up to this many of an author's codes stand for what it would give by chance.
N_FOR_CHANCE = 200
EM_STEPS = 50
_TINY = 1e-4


def predictions(learner: Learner, codes: Codes, is_manual: Flags, texts: Ints) -> Floats:
    """Predict each text twice: from codes that leave it out, and from the user's codes alone."""
    chances = np.zeros((2, len(texts), len(learner.themes)), np.float32)
    for fold in np.unique(texts % FOLDS):
        fit, own = learner.aside().fit(codes[codes.texts % FOLDS != fold]), texts % FOLDS == fold
        chances[0, own] = fit.guess(texts[own]).probabilities
    chances[1] = learner.aside().fit(codes[is_manual]).guess(texts).probabilities
    return chances


@dataclass(frozen=True, eq=False)
class Trust:
    """One author's record. The arrays have a row for each text that the author coded."""

    texts: Ints
    marks: Marks
    #: The user's on the same texts, and UNSAID throughout where the user has not coded one.
    manual_marks: Marks
    #: The two `predictions`.
    chances: Floats
    manual_chances: Floats
    several: bool

    @cached_property
    def skill(self) -> float:
        """The skill that the other codes suggest, times observed over expected agreement in checks.

        So it does not matter that the user checks mostly the doubtful codes.
        """
        observed, expected = (own.sum() + REST_WEIGHT for own in self._beyond_chance)
        return float(np.clip(self._skill_by_rest * observed / max(expected, 1), 0, 1))

    @property
    def error_rate(self) -> float:
        """The share of its codes that are guesses, and not right by luck."""
        lucky = np.exp(self._log_chance(self.manual_chances.mean(axis=0))).mean()
        return float((1 - self.skill) * (1 - lucky))

    @property
    def counts(self) -> bool:
        return self.skill > SKILLS[0]

    @cached_property
    def known(self) -> Floats:
        """The chance that the author knew each text's themes."""
        return self._known(self.skill * self._by_theme) * self._in_sight

    @cached_property
    def weights(self) -> Floats:
        """What each code counts for the learner, beside 1 for a manual code."""
        return self.known * np.interp(self.skill * self._by_theme, SKILLS, (0, 1))

    @cached_property
    def stands(self) -> Flags:
        """Mask of the codes that decide their texts' themes. The others are only evidence."""
        looks_known = (self.known >= 0.5) & (self.skill >= FAIR)
        return np.logical_or(looks_known, self.skill >= TRUSTED)

    @cached_property
    def checked(self) -> Flags:
        """Mask of the texts that the user has coded too."""
        return self._both_said.sum(axis=1) > 0

    @cached_property
    def agreement(self) -> Floats:
        """Dice's overlap of the two codes of each checked text: 1 if they are the same."""
        ours, manual = ((own == YES) & self._both_said for own in (self.marks, self.manual_marks))
        n_both, n_given = (ours & manual).sum(axis=1), ours.sum(axis=1) + manual.sum(axis=1)
        return _dice(n_both, n_given)[self.checked]

    @cached_property
    def expected(self) -> Flags:
        """The themes that the learner would give each text."""
        if self.several:
            return self.chances > 0.5
        best = self.chances.max(axis=1, keepdims=True, initial=0)
        return (self.chances == best) & (best > 1 - self.chances.sum(axis=1, keepdims=True))

    @cached_property
    def disputed(self) -> Ints:
        """The unchecked rows that the learner disagrees with, closest call first."""
        differs = ((self.expected != (self.marks == YES)) & (self.marks != UNSAID)).any(axis=1)
        rows = np.flatnonzero(differs & ~self.checked)
        return rows[np.argsort(np.abs(self.known[rows] - 0.5), kind="stable")]

    @cached_property
    def _both_said(self) -> Flags:
        return (self.marks != UNSAID) & (self.manual_marks != UNSAID)

    @cached_property
    def _log_usual(self) -> Floats:
        """log q: the code's share of the author's other codes, smoothed by its themes' shares."""
        yes, n_themes = self.marks == YES, self.marks.shape[1]
        by_themes = self._log_chance((yes.sum(axis=0) - yes + 1 / (n_themes + 1)) / len(yes))
        _, which, counts = np.unique(
            np.packbits(yes, axis=1), axis=0, return_inverse=True, return_counts=True
        )
        with np.errstate(divide="ignore"):
            n_alike = np.logaddexp(np.log(counts[which.ravel()] - 1), by_themes + np.log(SMOOTHING))
        return n_alike - np.log(len(yes) - 1 + SMOOTHING)

    @cached_property
    def _log_predicted(self) -> Floats:
        """log p."""
        own = self._log_usual + self._log_lift if self.several else self._log_chance(self.chances)
        return np.logaddexp(np.log1p(-HEDGE) + own, np.log(HEDGE) + self._log_usual)

    @property
    def _log_lift(self) -> Floats:
        """log p / q with several themes, scaled so that p sums to 1 over the author's codes.

        The learner predicts each theme by itself, and knows nothing of which come together.
        """
        yes, no = self.marks == YES, self.marks == NO
        usual = (yes.sum(axis=0) + 0.5) / (len(yes) + 1)
        chances = self.chances.clip(_TINY, 1 - _TINY)
        if_yes, if_no = np.log(chances / usual), np.log((1 - chances) / (1 - usual))
        own = (if_yes * yes + if_no * no).sum(axis=1)
        lifts = np.column_stack([own, if_yes @ yes[self._some].T + if_no @ no[self._some].T])
        return own - logsumexp(lifts, axis=1) + np.log(lifts.shape[1])

    @property
    def _some(self) -> slice:
        return slice(None, None, 1 + len(self.marks) // N_FOR_CHANCE)

    def _log_chance(self, chances: Floats) -> Floats:
        yes, no = self.marks == YES, self.marks == NO
        if self.several:
            each = np.where(yes, chances, np.where(no, 1 - chances, 1))
            return np.log(each.clip(_TINY, 1)).sum(axis=1)
        rest = 1 - (chances * no).sum(axis=1)
        return np.log(np.where(yes.any(axis=1), (chances * yes).sum(axis=1), rest).clip(_TINY, 1))

    def _known(self, skill: Floats | float) -> Floats:
        odds = logit(np.clip(skill, _TINY, 1 - _TINY))
        return expit(odds + self._log_predicted - self._log_usual)

    @cached_property
    def _skill_by_rest(self) -> float:
        skill = FIRST_SKILL
        for _ in range(EM_STEPS):
            n_known = self._known(skill).sum() + FIRST_SKILL * GUESS_WEIGHT
            skill = float(n_known / (len(self.texts) + GUESS_WEIGHT))
        return skill

    @cached_property
    def _beyond_chance(self) -> tuple[Floats, Floats]:
        """Each check's observed and expected agreement, both less the agreement by chance."""
        known = self._known(self._skill_by_rest)[self.checked]
        manual = (self.manual_marks[self.checked] == YES).astype(np.float32)
        any_codes = (self.marks[self._some] == YES).astype(np.float32)
        n_given = manual.sum(axis=1, keepdims=True) + any_codes.sum(axis=1)
        by_chance = _dice(manual @ any_codes.T, n_given).mean(axis=1)
        return self.agreement - by_chance, known * (1 - by_chance)

    @cached_property
    def _by_theme(self) -> Floats:
        """A factor on the skill for each code, below 1 if the user often overrules its themes."""
        yes = self.marks == YES
        given = yes & self._both_said
        upheld = (given & (self.manual_marks == YES)).sum(axis=0)
        usual = (upheld.sum() + 1) / (given.sum() + 1)
        factors = (upheld / usual + THEME_WEIGHT) / (given.sum(axis=0) + THEME_WEIGHT)
        return np.where(yes, factors, 1).min(axis=1, initial=1)

    @cached_property
    def _in_sight(self) -> Floats:
        """The chance that a text has no theme which this author always takes for another.

        Such codes agree with each other, so only manual codes and the themes' names expose them:
        by those, the author should have given a theme that it has never given.
        """
        yes, no = self.marks == YES, self.marks == NO
        unseen = (1 + (self.manual_chances * no).sum(axis=0) / DISPERSION) ** -DISPERSION
        missed = ((self.manual_marks == YES) & no).sum(axis=0)
        prior = 1 - min(self.skill, 1 - _TINY)
        blind = ~yes.any(axis=0) * prior / (prior + (1 - prior) * unseen * prior**missed)
        hidden = (self.manual_chances * no) @ blind
        if self.several:
            return (1 - hidden).clip(0)
        return 1 - hidden / (hidden + np.exp(self._log_chance(self.manual_chances)))


def _dice(n_both: Floats, n_given: Floats) -> Floats:
    """Return the overlap of two codes, from the themes in both and the sum of those in each."""
    return np.where(n_given > 0, 2 * n_both / np.maximum(n_given, 1), 1)
