"""Every so many answers, look which mix of views they go by, and go on in that."""

from typing import TYPE_CHECKING

import numpy as np

from samekind.active import refocus
from samekind.errors import InputError
from samekind.study import pipeline
from samekind.study.events import Refocus
from samekind.study.views import MEANING, Mix

if TYPE_CHECKING:
    from samekind.study.session import Session

# Each mix with its prior, in log-odds. The second encoder helps a little with subjects too, so it
# is taken in unless the answers speak against it. Characters can lead by chance.
PRIORS = {
    MEANING: 0.0,
    Mix(meaning=1, tone=1): 2.0,
    Mix(meaning=0.5, tone=1): 1.5,
    Mix(form=1): -5.0,
    Mix(language=1, form=0.7): -3.0,
}
# The lead over the present mix that another needs.
INERTIA = 1.0
#: The views are weighed when the answers reach these numbers.
CHECKPOINTS = (15, 25, 35, 45, 60, 80, 100, 140, 200, 300)
# The second encoder is not waited for until there is an answer for each so many texts.
TEXTS_PER_ANSWER = 400
MIN_TO_READ_AHEAD = 3


def is_due(session: "Session", n_before: int, n_now: int) -> bool:
    """Return whether the views are to be weighed when the answers grow so."""
    return any(n_before < n <= n_now for n in CHECKPOINTS) and _has_views(session)


def may_want_second(session: "Session") -> bool:
    """Return whether answers are coming in, and a later one will need the second encoder."""
    n_answers = len(session.replay.answers)
    return MIN_TO_READ_AHEAD <= n_answers < CHECKPOINTS[-1] and _has_views(session)


def _has_views(session: "Session") -> bool:
    return (
        # Else each text outside the sample would have to be read and placed again.
        len(session.embedded.corpus) <= pipeline.WORKING_SAMPLE
        # With her own vectors or groups, she has said what to go by.
        and session.embedded.settings.encoder is not None
        and not session.start.given
    )


def chosen(session: "Session") -> Refocus | None:
    """Return the event that takes the study to a better mix or to better groups, if any does."""
    fit, embedded, present = session.engine.fit, session.embedded, session.replay.mix
    if not refocus.can_learn(fit):
        return None
    ends, merits = fit.answers.ends, {}
    for mix in _available(session, len(fit.answers)):
        points = embedded.points(ends.ravel(), mix)
        cosines = np.einsum("ij,ij->i", points[::2], points[1::2])
        merits[mix] = PRIORS[mix] + INERTIA * (mix == present) + refocus.evidence(fit, cosines)
    for mix in sorted(merits, key=merits.__getitem__, reverse=True):
        if mix == present == MEANING:
            break
        seeds = _seeds(session, mix)
        # Groups of one subject each cannot be carried over to a view that has no meaning in it.
        if seeds or (mix.meaning and present.meaning and mix != present):
            return Refocus(mix, seeds)
        if mix == present:
            break
    return None


def _available(session: "Session", n_answers: int) -> list[Mix]:
    embedded = session.embedded
    has_second = len(embedded.corpus) <= TEXTS_PER_ANSWER * n_answers and not session.lacks_second
    try:
        has_second = has_second and embedded.second_vectors() is not None
    except InputError as error:
        cause = str(error).partition(". A model")[0]
        session.note(f"{cause}. The groups do without it, and will follow tone less well.")
        has_second, session.lacks_second = False, True
    is_mixed = len(embedded.settings.languages) > 1
    return [
        mix
        for mix in PRIORS
        if mix == session.replay.mix
        or ((has_second or not mix.tone) and (is_mixed or not mix.language))
    ]


def _seeds(session: "Session", mix: Mix) -> tuple[tuple[str, ...], ...]:
    fit, embedded = session.engine.fit, session.embedded
    if refocus.has_her_groups(fit.state):
        return ()
    geometry, keys = embedded.graph_in(mix).geometry, embedded.corpus.keys
    seeds = refocus.better_seeds(fit, geometry, embedded.first_groups(mix, fit.state.max_groups))
    return tuple(tuple(keys[text] for text in texts) for texts in seeds)
