"""Cues for themes as a code frame has them: nested, competing, and with catch-alls."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp, softmax

from samekind._util.arrays import Floats
from samekind.coding import wording
from samekind.coding.cues import Cues
from samekind.coding.features import Reading, SampleFeatures
from samekind.coding.inputs import Theme
from samekind.coding.wording import Role

# Where a child's name needs its parent's, the two read apart have this share in its cue.
PARTS_SHARE = 0.8
# A catch-all child loses this many times the cue of its best sibling.
SIBLING_WEIGHT = 2.5
# A "General" child is taken to be larger than its siblings, by this much cue.
GENERAL_LEVEL = 0.5
# An "Other" without a subject has the best cue in this share of the texts: those that fit worst.
OTHER_SHARE = 0.05
# With several themes, a cue falls with its text's best cues. It rises with the logarithms of the
# text's length and of the theme's share of the best cues. These were fitted to the tuning sets.
RIVALRY, LENGTH, SIZE = 0.35, 0.3, 0.45
# The sharpness of the soft maximum that gives those best cues.
SHARPNESS = 2.0


class Frame:
    """Scores texts against the themes together, where `Cues` takes each theme alone."""

    def __init__(self, features: SampleFeatures, themes: Sequence[Theme], several: bool) -> None:
        self._features, self._themes = features, themes
        roles = np.array([wording.role(theme) for theme in themes])
        subjects = [wording.subject(theme) for theme in themes]
        self.cues = Cues(features, list(map(_reworded, themes, subjects)), several)
        is_child = np.array([theme.parent is not None for theme in themes])
        is_unnamed = np.array([not subject for subject in subjects])
        self._general_level = np.float32(GENERAL_LEVEL) * (is_child & (roles == Role.GENERAL))
        #: The themes that only the other themes define.
        self._rest = (roles == Role.OTHER) & is_unnamed & ~is_child
        self._rest &= [not theme.examples for theme in themes]
        self._rest &= features.embed is not None and not self._rest.all()

        uses = Counter(subject.casefold() for subject in subjects)
        is_shared = np.array([uses[subject.casefold()] > 1 for subject in subjects])
        #: The themes whose names mean little without their parents'.
        is_nested = is_child & (is_unnamed | is_shared) & self.cues.has_cues
        self._nested: list[int] = np.flatnonzero(is_nested).tolist()
        self._subjects = subjects
        parents = {themes[i].parent for i in self._nested}
        named = [(own.parent, name) for own, name in zip(themes, subjects, strict=True)]
        self._names = sorted({n for pair in named if pair[0] in parents for n in pair if n})
        if self._names:
            self._parts = Cues(features, list(map(Theme, self._names)), several)

        # The rest is set on the sample, a stage at a time.
        cues = self._nest(features.sample)
        self._worst_fit = float(np.quantile(cues[:, ~self._rest].max(axis=1), OTHER_SHARE))
        cues = self._with_rest(cues)
        self._sizes, self._scale = None, (0.0, 1.0)
        if several and features.embed is not None:
            self._sizes = np.log(softmax(SHARPNESS * cues, axis=1).mean(axis=0) + 1e-6)
            cues = self._compete(features.sample, cues)
            self._scale = float(cues.mean()), max(float(cues.std()), 1e-6)

    def of(self, reading: Reading) -> Floats:
        """Return the cues, texts by themes."""
        cues = self._compete(reading, self._with_rest(self._nest(reading)))
        return (cues - self._scale[0]) / self._scale[1]

    def _nest(self, reading: Reading) -> Floats:
        """Return cues in which a shared name or a catch-all also depends on its parent's name."""
        cues = self.cues.of(reading).copy()
        if not self._names:
            return cues
        parts = dict(zip(self._names, self._parts.of(reading).T, strict=True))
        named = list(zip(self._themes, self._subjects, strict=True))
        for i in self._nested:
            parent, subject = self._themes[i].parent or "", self._subjects[i]
            if subject:
                apart = np.minimum(parts[parent], parts[subject])
            else:
                siblings = [parts[name] for own, name in named if name and own.parent == parent]
                best = np.max([np.zeros(len(cues)), *siblings], axis=0)
                excess = np.minimum(best, parts[parent]).clip(0)
                apart = parts[parent] - SIBLING_WEIGHT * excess + self._general_level[i]
            cues[:, i] += PARTS_SHARE * (apart - cues[:, i])
        return cues

    def _with_rest(self, cues: Floats) -> Floats:
        best = cues[:, ~self._rest].max(axis=1, keepdims=True)
        return np.where(self._rest, 2 * self._worst_fit - best, cues)

    def _compete(self, reading: Reading, cues: Floats) -> Floats:
        if self._sizes is None:
            return cues
        best = logsumexp(SHARPNESS * cues, axis=1, keepdims=True) / SHARPNESS
        length = np.log1p(reading.counts.sum(axis=1))[:, None]
        return (cues - RIVALRY * best + LENGTH * length + SIZE * self._sizes).astype(np.float32)


def _reworded(theme: Theme, subject: str) -> Theme:
    """Return a theme without role markers and exclusions. A catch-all takes its parent's name."""
    theme = replace(theme, description=wording.included(theme.description))
    if subject:
        return replace(theme, name=subject)
    return replace(theme, name=theme.parent or theme.name, parent=None)
