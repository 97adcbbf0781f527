"""Have a language model word and tidy a draft."""

from dataclasses import replace
from typing import Any

import numpy as np

from samekind.codebooks.drafting.describing import N_EXAMPLES, DraftTheme
from samekind.codebooks.drafting.draft import Draft
from samekind.errors import InputError, Note
from samekind.llm import Chat, prompts
from samekind.llm.chat import explained

# About this many of the draft's examples are sent in all.
N_SENT = 60


def tidied(draft: Draft, model: Any, aim: str, note: Note) -> Draft:
    """Return the model's themes, with the parents, examples and texts of those they stand for."""
    n_each = max(1, N_SENT // max(len(draft.themes), 1))
    samples = [
        prompts.Sample(own.description.split(", "), own.examples[:n_each], own.name, own.parent)
        for own in draft.themes
    ]
    n_texts = len({text for sample in samples for text in sample.texts})
    asked = [prompts.codebook(aim.strip(), samples)]
    with Chat.begun(model, "Proposing themes", asked, 1, n_texts, note) as chat:
        (proposed,) = chat.answers(asked)
    if proposed is None:
        raise InputError(explained(f"{model.name} proposed no codebook", chat.last_fault))
    return replace(draft, themes=[_theme(own, draft) for own in proposed])


def _theme(proposed: prompts.Proposed, draft: Draft) -> DraftTheme:
    parts = [own for own in draft.themes if own.name in proposed.drafted]
    parent = parts[0].parent if parts else ""
    return DraftTheme(
        proposed.name,
        "" if parent.casefold() == proposed.name.casefold() else parent,
        proposed.description,
        [text for own in parts for text in own.examples[: max(1, N_EXAMPLES // len(parts))]],
        np.concatenate([np.zeros(0, np.intp), *(own.texts for own in parts)]),
    )
