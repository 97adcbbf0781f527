"""The groups as tables: by group, by sub-group, by input row and by distinct text."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints
from samekind.active import ASIDE
from samekind.corpus import Corpus
from samekind.corpus.holders import Holders
from samekind.deliver.rows import SEPARATOR, Block
from samekind.deliver.sheets import MAX_CHARACTERS
from samekind.groups.grouped import GroupedTexts
from samekind.groups.grouping import EMPTY, RESERVED_NAMES, Grouping, spread
from samekind.groups.subgroups import Subgrouping

N_EXAMPLES = 3


def groups_frame(corpus: Corpus, grouping: Grouping) -> pd.DataFrame:
    sizes = pd.Series(corpus.copies).groupby(grouping.labels).sum()
    least_sure = pd.Series(grouping.confidence).groupby(grouping.labels).idxmin()
    return pd.DataFrame(
        {
            "group": group.number,
            "name": group.name,
            "size": sizes[group.number],
            "keywords": ", ".join(group.keywords),
            "typical_text": corpus.as_typed(group.central[0]),
            "doubtful_text": corpus.as_typed(int(least_sure[group.number])),
        }
        for group in grouping.groups
    )


def subgroups_frame(corpus: Corpus, fine: Subgrouping) -> pd.DataFrame:
    members = [fine.members(subgroup) for subgroup in fine.subgroups]
    return pd.DataFrame(
        {
            "subgroup": [subgroup.number for subgroup in fine.subgroups],
            "group": [subgroup.group for subgroup in fine.subgroups],
            "name": [fine.names[subgroup.number] for subgroup in fine.subgroups],
            "size": [corpus.copies[texts].sum() for texts in members],
            "keywords": [", ".join(keywords) for keywords in fine.keywords()],
            "typical_text": [corpus.as_typed(int(texts[0])) for texts in members],
            "examples": [list(map(corpus.as_typed, spread(own, N_EXAMPLES))) for own in members],
        }
    )


def summary(grouped: GroupedTexts) -> pd.DataFrame:
    """Return one row per group, largest first. The sizes add up to the number of rows."""
    corpus, grouping = grouped.embedded.corpus, grouped.grouping
    groups = groups_frame(corpus, grouping).set_index("group")
    frame = groups[["name", "size"]].assign(
        share=(groups["size"] / len(corpus.text_of_unit)).round(4),
        confirmed=pd.Series(corpus.copies * grouped.confirmed).groupby(grouping.labels).sum(),
        keywords=groups["keywords"],
    )
    found = [spread(grouped.ranked(group), N_EXAMPLES) for group in grouping.groups]
    for i in range(N_EXAMPLES):
        texts = ("".join(map(corpus.as_typed, own[i : i + 1])) for own in found)
        frame[f"example {i + 1}"] = [text[: MAX_CHARACTERS // 2] for text in texts]
    frame = frame.iloc[np.lexsort([-frame["size"].to_numpy(), frame.index == ASIDE])]
    if n_empty := int(np.count_nonzero(corpus.text_of_unit < 0)):
        share = round(n_empty / len(corpus.text_of_unit), 4)
        empty = {"name": RESERVED_NAMES[EMPTY], "size": n_empty, "share": share, "confirmed": 0}
        frame = pd.concat([frame, pd.DataFrame([empty], index=[EMPTY])])
    return frame.reset_index(names="group")


class ByText(NamedTuple):
    """The groups of some corpus's distinct texts."""

    groups: Ints
    subgroups: Ints
    confidence: Floats
    confirmed: Flags
    misfits: Flags | None


def blocks(
    corpus: Corpus, fine: Subgrouping, found: ByText, find_in: tuple[str] | None
) -> list[Block]:
    """Return the columns that an export has for the groups, and those for the sub-groups.

    A row's group is the one that holds most of its text. With passages, `groups` and `subgroups`
    name all that hold any, and a row is confirmed if all its passages are.
    """

    def level(
        holders: Holders, name: str, labels: Ints, name_of: Callable[[Ints], Any]
    ) -> dict[str, Any]:
        numbers = _main(corpus, holders, found.groups).reduced(np.maximum, labels, EMPTY)
        columns = {name: numbers, f"{name}_name": np.asarray(name_of(numbers), dtype=object)}
        if corpus.is_cut:
            own = holders.only(found.groups >= 0)
            names = pd.Series(name_of(labels[own.texts]), dtype=object).groupby(own.holders)
            listed = names.agg(lambda each: SEPARATOR.join(dict.fromkeys(each)))
            columns[f"{name}s"] = listed.reindex(range(holders.n), fill_value="").to_numpy()
        return columns

    def groups(holders: Holders) -> dict[str, Any]:
        main, confidence = (
            _main(corpus, holders, found.groups),
            found.confidence.astype(float).round(3),
        )
        columns = level(holders, "group", found.groups, fine.grouping.name_of)
        columns["confidence"] = main.reduced(np.maximum, confidence, np.nan)
        columns["confirmed"] = holders.all(found.confirmed)
        return columns | (
            {} if found.misfits is None else {"fits_no_group": holders.any(found.misfits)}
        )

    names = {group.number: group.name for group in fine.grouping.groups}
    subgroups = partial(level, name="subgroup", labels=found.subgroups, name_of=fine.name_of)
    return [
        Block(groups, find_in, labels={"group": RESERVED_NAMES | names}),
        Block(subgroups, find_in, labels={"subgroup": RESERVED_NAMES | fine.names}),
    ]


def _main(corpus: Corpus, holders: Holders, labels: Ints) -> Holders:
    """Keep each row's longest passage in the group that holds most of its text."""
    if not corpus.is_cut:
        return holders
    lengths, labels = np.array([len(corpus.texts[t]) for t in holders.texts]), labels[holders.texts]
    in_group = pd.Series(lengths).groupby([holders.holders, labels]).transform("sum").to_numpy()
    order = np.lexsort([-lengths, -in_group, labels < 0, holders.holders])
    main = order[np.unique(holders.holders[order], return_index=True)[1]]
    return Holders(holders.holders[main], holders.texts[main], holders.n)


def texts_frame(grouped: GroupedTexts) -> pd.DataFrame:
    corpus, grouping = grouped.embedded.corpus, grouped.grouping
    whole = corpus.whole_text[corpus.first_unit]
    return corpus.listing(
        slice(None),
        {
            "text": corpus.texts,
            "copies": corpus.copies,
            "group": grouping.labels,
            "group_name": grouping.name_of(grouping.labels),
            "confidence": grouping.confidence,
            "confirmed": grouped.confirmed,
            "fits_no_group": False if grouped.misfits is None else grouped.misfits,
            "central": grouping.central(),
            "edge": grouping.edge(),
        }
        | ({"context": [corpus.whole.texts[text] for text in whole]} if corpus.is_cut else {}),
    )
