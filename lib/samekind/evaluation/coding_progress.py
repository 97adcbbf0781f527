"""A codebook's scores against known labels, by the number of texts that were coded."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from samekind._util.arrays import Flags
from samekind.codebooks.code_cells import names_in_cell
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.tree import ThemeTree
from samekind.errors import InputError
from samekind.study.codebook import Codebook

# On reopening, this many earlier states are scored.
CATCH_UP = 4


class CodingProgress:
    """Micro and macro F1 over the rows that have labels. The labels never reach the codebook.

    `labels` are one for each input row, or the name of an input column. Each is a name, a list of
    names, or a cell such as "Price; Staff". A theme stands for the label of its name. The other
    themes and labels are matched one to one, as for ACC.
    """

    def __init__(self, book: Codebook, labels: str | Iterable[Any]) -> None:
        self._book = book
        self._given = labels if isinstance(labels, str) else list(labels)
        if not isinstance(self._given, str) and len(self._given) > len(book.study.labels):
            raise InputError("There are more labels than rows. Give one for each row.")
        self._scores: dict[int, dict[str, float]] = {}
        self._read_labels()

    def _read_labels(self) -> None:
        """Read the labels of the present rows. A list has none for the rows that came later."""
        study, given = self._book.study, self._given
        self._n_rows = len(study.labels)
        cells = study.column(given) if isinstance(given, str) else given[: self._n_rows]
        named = [names_in_cell(cell, ()) for cell in cells]
        self._rows = np.flatnonzero([bool(names) for names in named])
        if not len(self._rows):
            raise InputError("No row has a label. Give labels for at least some of the rows.")
        self._labels = sorted({name for names in named for name in names})
        self._truth = np.array([np.isin(self._labels, named[row]) for row in self._rows])

    def frame(self) -> pd.DataFrame:
        """Return the scores up to now, indexed by the number of texts that the user has coded."""
        with self._book.reading() as coded:
            if len(coded.embedded.corpus.text_of_unit) != self._n_rows:
                self._read_labels()
            entries = sorted(code.entry for code in coded.book.manual_codes.values())
            if entries and not self._scores:
                steps = np.linspace(0, len(entries), CATCH_UP + 1).astype(int)[:-1]
                for entry in sorted({entries[n] for n in steps}):
                    self._scores[entries.index(entry)] = self._scored(coded.before(entry))
            self._scores = {n: own for n, own in self._scores.items() if n < len(entries)}
            self._scores[len(entries)] = self._scored(coded)
        return pd.DataFrame.from_dict(self._scores, orient="index").rename_axis("texts coded")

    def _scored(self, coded: CodedTexts) -> dict[str, float]:
        corpus, tree = coded.embedded.corpus, coded.book.tree
        holds = corpus.by_unit(coded.all.decisions, False)[self._rows]
        hits = self._truth.T.astype(np.float32) @ holds
        labels, themes = self._matched(tree, hits)
        right, wanted, given = np.zeros(len(hits)), self._truth.sum(axis=0), np.zeros(len(hits))
        right[labels], given[labels] = hits[labels, themes], holds[:, themes].sum(axis=0)
        covered = {id for theme in themes for id in tree.below(coded.ids[theme])}
        astray: Flags = np.array(
            [id not in covered and not tree.children(id) for id in coded.ids], bool
        )
        micro = 2 * right.sum() / (wanted.sum() + given.sum() + holds[:, astray].sum())
        return {"micro F1": float(micro), "macro F1": float(np.mean(2 * right / (wanted + given)))}

    def _matched(self, tree: ThemeTree, hits: np.ndarray) -> tuple[list[int], list[int]]:
        """Return the labels that have a theme, and the column of each one's."""
        ids, theme_of = tree.ids, dict[int, int]()
        for i, label in enumerate(self._labels):
            found = tree.lookup(label) or tree.lookup(label.replace("_", " "))
            if len(found) == 1 and ids.index(found[0]) not in theme_of.values():
                theme_of[i] = ids.index(found[0])
        labels = [i for i in range(len(self._labels)) if i not in theme_of]
        themes = [
            i for i, id in enumerate(ids) if not tree.children(id) and i not in theme_of.values()
        ]
        matches = linear_sum_assignment(hits[labels][:, themes], maximize=True)
        theme_of |= {labels[i]: themes[j] for i, j in zip(*matches, strict=True)}
        return list(theme_of), list(theme_of.values())
