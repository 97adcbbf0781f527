"""The groups as `Results`."""

from collections.abc import Collection, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Flags, membership
from samekind._util.display import colour
from samekind.active import ASIDE
from samekind.deliver.respondents import Respondents
from samekind.deliver.results import Category, Errors, Map, Results, last_wave
from samekind.groups import layout2d
from samekind.groups.grouped import GroupedTexts
from samekind.groups.grouping import spread
from samekind.groups.names import namer_of


def results(
    grouped: GroupedTexts,
    respondents: Respondents,
    method: Mapping[str, str],
    vetoed: Collection[int],
) -> Results:
    """A respondent is in every group that holds one of their responses or passages."""
    corpus, labels, groups = grouped.embedded.corpus, grouped.grouping.labels, grouped.groups
    numbers = np.array([group.number for group in groups])
    cells = np.where(grouped.answered, labels, ASIDE) - ASIDE
    by_text = membership(cells, cells.max() + 1)[numbers - ASIDE].T
    holders = respondents.holders
    holds = (
        holders.matrix(len(corpus)).astype(bool) @ sparse.csr_array(by_text, dtype=bool)
    ).toarray()
    misfits = np.zeros(len(corpus), dtype=bool) if grouped.misfits is None else grouped.misfits
    return Results(
        title="Groups",
        kind="group",
        respondents=respondents,
        categories=[Category(g.name, colour(g.number), ", ".join(g.keywords)) for g in groups],
        holds=holds,
        answered=holds.any(axis=1),
        set_aside=holders.any(labels == ASIDE),
        several=bool((holders.sizes > 1).any()),
        method=method,
        quotes=partial(_quotes, grouped, respondents.in_scope, vetoed),
        misfits=partial(last_wave, respondents, lambda texts: texts[misfits[texts]]),
        revealing_names=partial(_revealing_names, grouped),
        errors=cache(lambda: [Errors.none(holds)]),
        map=partial(_map, grouped),
    )


def _quotes(
    grouped: GroupedTexts, in_scope: Flags, vetoed: Collection[int], name: str, n: int
) -> pd.DataFrame:
    embedded, ranked = grouped.embedded, grouped.ranked(grouped.grouping.find(name))
    texts = [text for text in spread(ranked[in_scope[ranked]], max(n, 1))[:n] if text not in vetoed]
    found = {"text": [embedded.read_texts[text] for text in texts], "clause": "", "starred": False}
    return embedded.corpus.listing(texts, found)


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
        positions = layout2d.positions(embedded, grouped.mix, "tsne", None, None)
    numbers = [group.number for group in grouped.groups]
    shown = grouped.answered
    return Map(
        layout2d.extended(embedded, positions)[shown], np.searchsorted(numbers, labels[shown])
    )
