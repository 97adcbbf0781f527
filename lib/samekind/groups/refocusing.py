"""Every so many answers, look which mix of views they go by, and go on in that."""

from typing import TYPE_CHECKING

import numpy as np

from samekind.active import refocus
from samekind.embedding import pipeline
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.views import MEANING, Mix
from samekind.errors import InputError
from samekind.features import encoders
from samekind.features.long_texts import PIECE_BYTES
from samekind.study.events import Refocus

if TYPE_CHECKING:
    from samekind.study.session import Session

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
# The second encoder helps a little with subjects too. So it gets this lead where it is soon read:
# the texts are short on average, and there is an answer for each so many characters.
CHEAP_TONE = 5.0
SHORT = 300
CHARACTERS_PER_ANSWER = 40_000
MIN_TO_READ_AHEAD = 3


def is_due(session: "Session", n_before: int, n_now: int) -> bool:
    """Return whether the views are weighed on the way from `n_before` to `n_now` answers."""
    return any(n_before < n <= n_now for n in WEIGHED_AT) and _has_views(session)


def may_want_second(session: "Session") -> bool:
    """Return whether answers are coming in, and a later one may well need the second encoder."""
    n_answers, n_last = len(session.replay.answers), WEIGHED_AT[-1]
    return (
        MIN_TO_READ_AHEAD <= n_answers < n_last
        and _has_views(session)
        and _is_tone_cheap(session.embedded, n_last)
    )


def chosen(session: "Session") -> Refocus | None:
    """Return the event that takes the study to a better mix or to better groups, if any does."""
    if not refocus.can_learn(session.engine.fit):
        return None
    present = session.replay.mix
    try:
        merits = _merits(session)
    except InputError as error:
        if session.lacks_second or present.tone:
            raise
        cause = encoders.without_way_out(error)
        session.note(f"{cause} The groups do without it, and will follow tone less well.")
        session.lacks_second = True
        merits = _merits(session)
    for mix in sorted(merits, key=merits.__getitem__, reverse=True):
        if mix == present == MEANING:
            break
        seeds = _seeds(session, mix)
        # Groups by subject cannot be carried over to a view that has no meaning in it, nor back.
        if seeds or (mix.meaning and present.meaning and mix != present):
            return Refocus(mix, seeds)
        if mix == present:
            break
    return None


def _has_views(session: "Session") -> bool:
    return (
        # Else each text outside the sample would have to be read and placed again.
        len(session.embedded.corpus) <= pipeline.WORKING_SAMPLE
        # With her own vectors or groups, she has said what to go by.
        and session.embedded.settings.encoder is not None
        and not session.start.given
    )


def _merits(session: "Session") -> dict[Mix, float]:
    """Return the log-odds of each mix that can be had. Only the answered texts are read for it."""
    fit, embedded, present = session.engine.fit, session.embedded, session.replay.mix
    has_tone = embedded.settings.second is not None and not session.lacks_second
    has_languages = len(embedded.settings.languages) > 1
    is_cheap, merits = bool(present.tone) or _is_tone_cheap(embedded, len(fit.answers)), {}
    for mix, prior in PRIORS.items():
        if mix == present or ((has_tone or not mix.tone) and (has_languages or not mix.language)):
            points = embedded.points(fit.answers.ends.ravel(), mix)
            merits[mix] = prior + refocus.evidence(fit, (points[::2] * points[1::2]).sum(axis=1))
            merits[mix] += INERTIA * (mix == present) + CHEAP_TONE * (is_cheap and mix.tone > 0)
    return merits


def _is_tone_cheap(embedded: EmbeddedCorpus, n_answers: int) -> bool:
    lengths = np.minimum([len(text) for text in embedded.read_texts], PIECE_BYTES)
    return bool(lengths.mean() <= SHORT and lengths.sum() <= CHARACTERS_PER_ANSWER * n_answers)


def _seeds(session: "Session", mix: Mix) -> tuple[tuple[str, ...], ...]:
    fit, embedded = session.engine.fit, session.embedded
    if refocus.has_her_groups(fit.state):
        return ()
    geometry, keys = embedded.graph_in(mix).geometry, embedded.corpus.keys
    seeds = refocus.better_seeds(fit, geometry, embedded.first_groups(mix, fit.state.max_groups))
    return tuple(tuple(keys[text] for text in texts) for texts in seeds)
