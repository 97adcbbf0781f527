"""Build the prompts that show a codebook to a language model."""

from collections.abc import Callable, Container
from typing import Any

import numpy as np

from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.groups.grouping import most_typical_first
from samekind.groups.names import namer_of
from samekind.groups.suggestions import N_TEXTS, varied
from samekind.llm import prompts

# A prompt has this many of the user's codes or answers as examples.
N_EXAMPLES = 6
# A theme's description is followed by up to this many of its own examples.
N_THEME_EXAMPLES = 3


def prompter(
    embedded: EmbeddedCorpus, book: BookState, texts: list[int], allowed: Container[int]
) -> Callable[[int], prompts.Prompt[Any]]:
    """Return what makes each text's prompt, with the nearest `allowed` coded texts as examples."""
    tree, typed = book.tree, embedded.corpus.as_typed
    themes = [
        prompts.Theme(
            tree.full_names[id], tree[id].description, tree[id].examples[:N_THEME_EXAMPLES]
        )
        for id in tree.learnt
    ]
    # A code from before a theme was added or split would show the model a wrong answer.
    usable = [
        text
        for text, code in book.manual_codes.items()
        if text in allowed
        if code.whole and code.yes <= tree.learnt_set and (code.yes or code.said >= tree.learnt_set)
        if not book.several or code.said >= tree.learnt_set
    ]
    points = embedded.points(np.array([*texts, *usable], dtype=np.intp))
    likeness = points[: len(texts)] @ points[len(texts) :].T

    def prompt(i: int) -> prompts.Prompt[Any]:
        nearest = [usable[j] for j in np.argsort(-likeness[i], kind="stable")[: N_EXAMPLES + 1]]
        examples = [
            (typed(text), sorted(tree.full_names[id] for id in book.manual_codes[text].yes))
            for text in [text for text in nearest if text != texts[i]][:N_EXAMPLES][::-1]
        ]
        return prompts.code(themes, book.several, examples, typed(texts[i]))

    return prompt


def theme_samples(coded: CodedTexts) -> dict[str, prompts.Sample]:
    """Return keywords and typical texts for each theme that has any, by its full name."""
    embedded, found, samples = coded.embedded, coded.sample, {}
    for i, name in enumerate(coded.book.tree.full_names.values()):
        if len(texts := np.flatnonzero(found.decisions[:, i])):
            ranked = most_typical_first(embedded, texts, found.probabilities[:, i])
            (keywords,) = namer_of(embedded).keywords.of([texts])
            samples[name] = prompts.Sample(keywords, varied(embedded.corpus, ranked, N_TEXTS), name)
    return samples
