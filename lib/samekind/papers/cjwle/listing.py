"""A log's queries and clusters as the notebook lists and draws them.

Clicks are counted over the whole log, held-out items included, on the screen and in a file alike.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats, Ints
from samekind.corpus.clicks import ClickLog
from samekind.papers.cjwle.split import MapSettings, Split

LISTED_QUERIES, LISTED_ITEMS = 12, 8


class Cluster(NamedTuple):
    n_queries: int
    #: The most clicked, with their clicks.
    queries: list[tuple[str, int]]
    #: The items that they lead to most: a caption, and the image if there is one.
    items: list[tuple[str, Any]]


def leaders(log: ClickLog, texts: list[str], labels: Ints) -> list[str]:
    """Name each cluster by its most clicked query. Each query of the log has a text and a label."""
    most = pd.Series(log.clicks.sum(axis=1)).groupby(labels).idxmax()
    return [texts[most[label]] if label in most.index else "" for label in range(labels.max() + 1)]


def merged_queries(
    split: Split, queries: list[str], labels: Ints, weights: Floats | None
) -> pd.DataFrame:
    """Tabulate all `queries`. One that was not clustered follows its stand-in, with no weight.

    One that the user has set aside is merged with no other.
    """
    groups = labels[split.stand_ins]
    names = leaders(split.log, queries, groups)
    merged = [names[n] if n >= 0 else query for query, n in zip(queries, groups, strict=True)]
    frame = pd.DataFrame({"query": queries, "merged_query": merged})
    frame["group"] = groups
    frame["clicks"] = pd.Series(split.log.clicks.sum(axis=1)).convert_dtypes()
    if weights is not None:
        frame["weight"] = pd.Series(weights.round(3), split.queries)
    return frame.sort_values(["group", "clicks"], ascending=[True, False], ignore_index=True)


def cluster_of(split: Split, labels: Ints, query: int) -> Cluster:
    log, members = split.log, np.flatnonzero(labels[split.stand_ins] == labels[query])
    clicks = log.clicks[members]
    by_query, by_item = clicks.sum(axis=1), clicks.sum(axis=0)
    first = np.argsort(-by_query, kind="stable")[:LISTED_QUERIES]
    n_items = min(LISTED_ITEMS, np.count_nonzero(by_item))
    queries = [(log.queries[members[i]], round(by_query[i])) for i in first]
    items = [
        (f"{log.items[i]} ({log.class_names[log.classes[i]]})", log.images and log.images[i])
        for i in np.argsort(-by_item, kind="stable")[:n_items]
    ]
    return Cluster(len(members), queries, items)


def views(split: Split, settings: MapSettings, query: int) -> tuple[dict[str, Floats], list[str]]:
    """Return a query as V, VP, M and G, and the class of each of a map's rows.

    V and VP have a column for each training item, class by class.
    """
    maps, order = split.maps(settings), np.argsort(split.log.classes[split.train], kind="stable")
    found = {
        "V": split.vectors[[query]].toarray()[0, order],
        "VP": split.spread(settings, [query]).toarray()[0, order],
        "M": replace(maps, rate=0.0)[[query]][0],
        "G": maps[[query]][0],
    }
    return found, [split.log.class_names[number] for number in maps.classes]
