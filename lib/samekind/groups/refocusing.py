"""At intervals, find the mix of views that best explains the answers."""

import numpy as np

from samekind._util.arrays import Ints
from samekind.active import refocus
from samekind.active.fit import Fit
from samekind.embedding import pipeline
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.views import MEANING, Mix
from samekind.features.long_texts import PIECE_BYTES

#: The views are weighed when the answers reach these numbers.
WEIGHED_AT = (15, 25, 35, 45, 60, 80, 100, 140, 200, 300)
# Each mix with its prior, in log-odds. Among few yeses, any view can lead by chance.
PRIORS = {
    MEANING: 0.0,
    Mix(meaning=1, tone=1): -1.0,
    Mix(meaning=0.5, tone=1): -1.5,
    Mix(form=1): -4.0,
    Mix(language=1, form=0.7): -2.0,
}
# The lead over the present mix that another needs.
INERTIA = 2.0
# A mix with tone needs all texts read by the second encoder. So that no answer waits long for that,
# it is considered only once there is an answer for each this many characters, which take about two
# seconds to read in the background.
CHARACTERS_PER_ANSWER = 40_000
# Short texts use both encoders by default: a mix with tone gets this lead if the mean text has at
# most SHORT characters.
TONE_LEAD, SHORT = 5.0, 300
MIN_TO_READ_AHEAD = 3


#: Some texts of each new group, by their keys.
Seeds = tuple[tuple[str, ...], ...]


def has_views(embedded: EmbeddedCorpus) -> bool:
    """Return whether a study can change its view: it has an encoder, and no text is unsampled."""
    return embedded.settings.encoder is not None and len(embedded.corpus) <= pipeline.WORKING_SAMPLE


def is_due(n_before: int, n_now: int) -> bool:
    """Return whether the views are weighed on the way from `n_before` to `n_now` answers."""
    return any(n_before < n <= n_now for n in WEIGHED_AT)


def may_want_second(embedded: EmbeddedCorpus, n_answers: int) -> bool:
    """Return whether a later answer may otherwise wait for the second encoder."""
    n_last = WEIGHED_AT[-1]
    if embedded.settings.second is None or not MIN_TO_READ_AHEAD <= n_answers < n_last:
        return False
    return _is_read_by(embedded, n_last) and not _is_read_by(embedded, 1)


def chosen(
    fit: Fit, embedded: EmbeddedCorpus, present: Mix, merits: dict[Mix, float]
) -> tuple[Mix, Seeds] | None:
    """Return a better mix, with seeds if the groups should be formed anew; None if none is."""
    for mix in sorted(merits, key=merits.__getitem__, reverse=True):
        if mix == present == MEANING:
            break
        seeds = _seeds(fit, embedded, mix)
        # Groups by subject cannot be carried over to a view that has no meaning in it, nor back.
        if seeds or (mix.meaning and present.meaning and mix != present):
            return mix, seeds
        if mix == present:
            break
    return None


def merits_of(fit: Fit, embedded: EmbeddedCorpus, present: Mix, second: bool) -> dict[Mix, float]:
    """Return the log-odds of each mix, with the `second` encoder or without it.

    Only the answered texts are encoded for this.
    """
    has_tone = second and embedded.settings.second is not None
    has_tone &= bool(present.tone) or _is_read_by(embedded, len(fit.answers))
    has_languages = len(embedded.settings.languages) > 1
    lead, merits = TONE_LEAD * (present.tone > 0 or _lengths(embedded).mean() <= SHORT), {}
    for mix, prior in PRIORS.items():
        if mix == present or ((has_tone or not mix.tone) and (has_languages or not mix.language)):
            points = embedded.points(fit.answers.ends.ravel(), mix)
            merits[mix] = prior + refocus.evidence(fit, (points[::2] * points[1::2]).sum(axis=1))
            merits[mix] += INERTIA * (mix == present) + lead * (mix.tone > 0)
    return merits


def _is_read_by(embedded: EmbeddedCorpus, n_answers: int) -> bool:
    """Return whether the second encoder can read all texts while this many answers are given."""
    return bool(_lengths(embedded).sum() <= CHARACTERS_PER_ANSWER * n_answers)


def _lengths(embedded: EmbeddedCorpus) -> Ints:
    """Return how many characters of each text the second encoder reads."""
    return np.minimum([len(text) for text in embedded.read_texts], PIECE_BYTES)


def _seeds(fit: Fit, embedded: EmbeddedCorpus, mix: Mix) -> Seeds:
    if refocus.has_edited_groups(fit.state):
        return ()
    geometry = embedded.graph_in(mix).geometry
    seeds = refocus.better_seeds(fit, geometry, embedded.first_groups(mix, fit.state.max_groups))
    return tuple(map(embedded.corpus.keys_of, seeds))
