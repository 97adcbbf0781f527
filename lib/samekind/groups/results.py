"""The groups as `Results`."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import membership
from samekind._util.display import colour
from samekind.active import ASIDE
from samekind.corpus.variables import Variables
from samekind.deliver.results import Category, Map, Results, by_respondent, last_wave
from samekind.groups import layout2d
from samekind.groups.grouped import GroupedTexts
from samekind.groups.grouping import spread
from samekind.groups.names import namer_of


def results(
    grouped: GroupedTexts, variables: Variables, method: Mapping[str, str], vetoed: Collection[int]
) -> Results:
    """With passages, a respondent is in every group that holds one of their passages."""
    corpus, labels, groups = grouped.embedded.corpus, grouped.grouping.labels, grouped.groups
    numbers = np.array([group.number for group in groups])
    cells = np.where(grouped.answered, labels, ASIDE) - ASIDE
    by_text = membership(cells, cells.max() + 1)[numbers - ASIDE].T
    holds = by_respondent(corpus, corpus.whole_row, by_text)
    misfits = np.zeros(len(corpus), dtype=bool) if grouped.misfits is None else grouped.misfits
    return Results(
        title="Groups",
        kind="group",
        corpus=corpus.whole,
        variables=variables,
        categories=[Category(g.name, colour(g.number), ", ".join(g.keywords)) for g in groups],
        holds=holds,
        answered=holds.sum(axis=1) > 0,
        set_aside=by_respondent(corpus, corpus.whole_row, (labels == ASIDE)[:, None]).sum(1) > 0,
        several=corpus.is_cut,
        method=method,
        quotes=partial(_quotes, grouped, vetoed),
        misfits=partial(last_wave, corpus, lambda texts: texts[misfits[texts]]),
        revealing_names=partial(_revealing_names, grouped),
        map=partial(_map, grouped),
    )


def _quotes(grouped: GroupedTexts, vetoed: Collection[int], name: str, n: int) -> pd.DataFrame:
    embedded, ranked = grouped.embedded, grouped.ranked(grouped.grouping.find(name))
    texts = [text for text in spread(ranked, max(n, 1))[:n] if text not in vetoed]
    found = {"text": [embedded.read_texts[text] for text in texts], "clause": "", "starred": False}
    return pd.DataFrame(found, pd.Index(embedded.corpus.first_row[texts], name="row"))


def _revealing_names(grouped: GroupedTexts) -> dict[str, str]:
    grouping, namer = grouped.grouping, namer_of(grouped.embedded)
    return {
        group.name: f"Group {group.number}"
        for group in grouped.groups
        if group.number not in grouping.identities.name_by_number
        and namer.reveals(group.name, len(grouping.members(group)))
    }


def _map(grouped: GroupedTexts, positions: Any) -> Map:
    embedded, labels = grouped.embedded, grouped.grouping.labels
    if positions is None:
        positions = layout2d.positions(embedded, "tsne", None, None)
    numbers = [group.number for group in grouped.groups]
    shown = grouped.answered
    return Map(
        layout2d.extended(embedded, positions)[shown], np.searchsorted(numbers, labels[shown])
    )
