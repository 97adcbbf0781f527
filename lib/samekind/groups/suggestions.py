"""Ask a language model for names and descriptions. The study is not changed."""

from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind.corpus import Corpus
from samekind.errors import Note
from samekind.groups.grouped import GroupedTexts
from samekind.llm import Chat, prompts

# The texts that stand for a group or a theme are spread over its more typical half.
N_TEXTS = 8


def group_names(grouped: GroupedTexts, model: Any, note: Note) -> pd.DataFrame:
    """Suggest a name and a description for each group. Names that the user gave are kept."""
    grouping, samples = grouped.grouping, []
    groups = sorted(grouped.groups, key=lambda group: -len(grouping.members(group)))
    given = grouping.identities.name_by_number
    for group in groups:
        texts = varied(grouped.embedded.corpus, grouped.ranked(group), N_TEXTS)
        samples.append(prompts.Sample(group.keywords, texts, given.get(group.number, "")))
    table = named(model, samples, pd.Index([own.number for own in groups], name="group"), note)
    table.insert(0, "name", [group.name for group in groups])
    table["suggested"] = table["suggested"].mask(table.index.isin(given))
    return table


def subgroup_names(grouped: GroupedTexts, model: Any, note: Note) -> pd.DataFrame:
    """Suggest a name and a description for each sub-group that the user has not named."""
    fine, grouping, samples = grouped.fine, grouped.grouping, []
    for own, keywords in zip(fine.subgroups, fine.keywords(), strict=True):
        if fine.of_group[own.group][1:]:
            about = {"part_of": grouping.by_number[own.group].name}
        else:
            about = {"name": grouping.identities.name_by_number.get(own.group, "")}
        texts = varied(grouped.embedded.corpus, fine.members(own), N_TEXTS)
        samples.append(prompts.Sample(keywords, texts, **about))
    index = pd.Index([own.number for own in fine.subgroups], name="subgroup")
    table = named(model, samples, index, note)
    table.insert(0, "group", [own.group for own in fine.subgroups])
    table.insert(1, "name", [fine.names[own.number] for own in fine.subgroups])
    table["suggested"] = table["suggested"].mask(np.array([bool(own.name) for own in samples]))
    return table


def named(model: Any, samples: list[prompts.Sample], index: pd.Index, note: Note) -> pd.DataFrame:
    """Return the model's name and description for each sample."""
    asked = [prompts.name(sample) for sample in samples]
    n_texts = len({text for sample in samples for text in sample.texts})
    with Chat.begun(model, "Naming", asked, len(asked), n_texts, note) as chat:
        found = list(chat.answers(asked))
    rows = [(None, None) if one is None else (one.name, one.description) for one in found]
    return pd.DataFrame(rows, index, ["suggested", "description"])


def varied(corpus: Corpus, ranked: Ints, n: int) -> list[str]:
    """Return `n` texts spread over the more typical half. The first are often near copies."""
    return list(map(corpus.as_typed, ranked[:: max(1, len(ranked) // (2 * n))][:n]))
