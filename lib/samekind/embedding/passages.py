"""A study of passages: cut each row's text into sentences and clauses, and roll them up again."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind import tasks
from samekind._util.arrays import Ints, membership
from samekind.codebooks.columns import SEPARATOR
from samekind.corpus import Corpus, limits
from samekind.embedding.settings import Settings
from samekind.errors import InputError, Note
from samekind.features.clauses import passages

# The sub-groups' columns have a prefix of their own where the input has one of their names.
OF_MAIN_PASSAGE = re.compile("group(_name)?|confidence|(samekind_)*subgroup(_name)?")


def units(corpus: Corpus, settings: Settings) -> Corpus:
    """Return the corpus to group: this one or, with `settings.passages`, its passages.

    A text is cut as it is read, so that no passage is a piece of markup or of a signature.
    """
    if not settings.passages:
        return corpus
    tasks.announce("Cutting the texts into passages")
    (table,), read = corpus.tables, settings.read(corpus.texts)
    # Where nothing is ignored it is cut as typed, since a line's end also ends a passage.
    texts = [corpus.as_typed(i) if own == corpus.texts[i] else own for i, own in enumerate(read)]
    cut = [*([text[start:end] for start, end in passages(text)] for text in texts), [""]]
    by_row = [cut[text] for text in corpus.text_of_row.tolist()]
    limits.check_rows(sum(map(len, by_row)), "The table of passages")
    rows = np.repeat(np.arange(len(by_row)), list(map(len, by_row)))
    return Corpus.of(table.in_passages([p for own in by_row for p in own], rows), lambda _: None)


def check_alone(**by_row: Any) -> None:
    """Refuse arguments that have a value for each row of the input, and so none for a passage."""
    for name, given in by_row.items():
        if given is not None:
            raise InputError(f"passages=True cannot go with {name}, which are of whole texts.")


def tell(corpus: Corpus, note: Note) -> None:
    if corpus.is_cut:
        n_passages = np.count_nonzero(corpus.text_of_row >= 0)
        note(
            f"The {len(corpus.whole.frame):,} rows were cut into {n_passages:,} passages, which "
            "are what is grouped and asked about. Exports have a line for each row, with the "
            "groups of all its passages. A codebook's shares count passages."
        )


def in_texts(corpus: Corpus, holds: Any) -> sparse.csr_array:
    """Turn an indicator by distinct passage into one by whole text: 1 if any passage has it."""
    filled, whole = corpus.text_of_row >= 0, corpus.whole
    having = membership(whole.text_of_row[corpus.whole_row[filled]], len(whole))
    counts = having @ sparse.csr_array(holds, dtype=float)[corpus.text_of_row[filled]]
    return sparse.csr_array(counts > 0, dtype=float)


def rolled_up(corpus: Corpus, added: pd.DataFrame) -> dict[str, Any]:
    """Aggregate the export's columns from passages to input rows. The first is the group.

    A row's group is the one that holds most of its text, and `groups` and `subgroups` name all
    that hold any. It has a theme if any passage has, and is confirmed if all are.
    """
    added, rows = added.reset_index(drop=True), corpus.whole_row
    labels = added.iloc[:, 0].to_numpy()
    main, prefix = _main_passages(corpus, labels), str(added.columns[0]).removesuffix("group")
    columns: dict[str, Any] = {}
    for name, column in added.items():
        own = str(name).removeprefix(prefix)
        if column.dtype == bool and own.endswith("confirmed"):
            rolled = column.groupby(rows).all()
        elif column.dtype in (bool, np.int8):
            rolled = column.groupby(rows).max()
        elif OF_MAIN_PASSAGE.fullmatch(own):
            rolled = column.iloc[main]
        else:
            lists = column.fillna("").astype(str).str.split(SEPARATOR).explode()
            rolled = _all_of(lists, rows)
        columns[own] = rolled.to_numpy()
        if own.endswith("_name") and OF_MAIN_PASSAGE.fullmatch(own):
            names = _all_of(column.where(labels >= 0, ""), rows)
            columns[own.removesuffix("_name") + "s"] = names.to_numpy()
    return columns


def _main_passages(corpus: Corpus, labels: Ints) -> Ints:
    """Return, for each row, its longest passage in the group that holds most of its text."""
    lengths = corpus.by_row(np.array(list(map(len, corpus.texts))), 0)
    in_group = pd.Series(lengths).groupby([corpus.whole_row, labels]).transform("sum")
    order = np.lexsort([-lengths, -in_group.to_numpy(), labels < 0, corpus.whole_row])
    return order[np.unique(corpus.whole_row[order], return_index=True)[1]]


def _all_of(values: "pd.Series[Any]", rows: Ints) -> "pd.Series[Any]":
    """Join each row's distinct values. They are indexed by passage."""
    return values.groupby(rows[values.index]).agg(
        lambda own: SEPARATOR.join(filter(None, dict.fromkeys(own)))
    )
