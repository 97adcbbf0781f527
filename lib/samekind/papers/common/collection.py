"""A data set or a user's file, as the papers' models read it."""

import os
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from samekind import datasets
from samekind._util.arguments import expanded
from samekind._util.arrays import Ints
from samekind._util.cache import cache_folder, digest
from samekind.corpus import Columns, Corpus, tidy
from samekind.corpus.columns import find_text_column
from samekind.corpus.embeddings import links_by_text
from samekind.corpus.links import read_links
from samekind.corpus.texts import identifier
from samekind.deliver.masking import Mask
from samekind.errors import InputError, count, some, tell
from samekind.evaluation.metrics import label_codes, scores
from samekind.models.blocks.rows import RowAnswerer
from samekind.models.words import bag_of_words, commonest_columns, tfidf

#: Sets that are cut from larger ones. The first two are substitutes for Reuters-10k: the four
#: largest classes of Reuters R8, and their test split. The last is made as the DEC paper made it.
DERIVED = ("reuters_r4", "reuters_r4_test", "rcv1_10k")
RCV1_TOPICS = ("CCAT", "GCAT", "MCAT", "ECAT")
RCV1_ROWS = 10_000
RCV1_WORDS = 2000
_ID = re.compile(r"(?i)(^|[\W_])id$")


@dataclass(frozen=True, eq=False)
class Collection:
    """Documents as TF-IDF rows, with optional texts, labels and links."""

    name: str
    matrix: sparse.csr_array = field(repr=False)
    #: The texts, and the word of each column. None in a set that was published as counts.
    texts: list[str] | None = field(default=None, repr=False)
    vocabulary: list[str] | None = field(default=None, repr=False)
    #: Known classes, numbered from 0; -1 where a row has none. They never reach a model.
    labels: Ints | None = field(default=None, repr=False)
    links: Ints | None = field(default=None, repr=False)
    #: In a set that was published as counts, those counts.
    counts: sparse.csr_array | None = field(default=None, repr=False)
    #: What each known class is called.
    label_names: list[str] | None = field(default=None, repr=False, kw_only=True)
    #: Of a user's file: the whole table, with its copies and its empty rows.
    corpus: Corpus | None = field(default=None, repr=False, kw_only=True)
    #: The id of each of that table's rows, if it has a column of them.
    row_ids: list[str] | None = field(default=None, repr=False, kw_only=True)

    #: The size of the vocabulary.
    n_words: ClassVar[int] = 2000

    @classmethod
    def of(
        cls,
        source: str | os.PathLike[str],
        text_column: Any = None,
        label_column: Any = None,
        links: Any = None,
        id_column: Any = None,
    ) -> Self:
        """Load a data set by its name, or else read a file or folder."""
        names = [*datasets.names(), *DERIVED]
        if source in names:
            named = cls.named(str(source))
            return named if links is None else replace(named, links=read_links(links, len(named)))
        if not expanded(str(source)).exists():
            raise InputError(
                f"There is no file or data set {str(source)!r}. Check the path, or choose one of: "
                f"{some(names, len(names))}."
            )
        return cls.read(str(source), text_column, label_column, links, id_column)

    @classmethod
    def named(cls, name: str) -> Self:
        """Load one of `samekind.datasets.names()` or of `DERIVED`."""
        if name == "rcv1_10k":
            matrix, topics = _rcv1()
            return cls(name, matrix, labels=topics)
        if name in {"reuters_r4", "reuters_r4_test"}:
            frame = datasets.load("reuters_r8").frame
            frame = frame[frame["label"].isin(frame["label"].value_counts().index[:4])]
            frame = frame if name == "reuters_r4" else frame[frame["split"] == "test"]
            return cls.of_texts(name, frame["text"].tolist(), frame["label"])
        dataset = datasets.load(name)
        if "text" in dataset.frame:
            return cls.of_texts(name, dataset.texts, dataset.labels, dataset.links)
        if not sparse.issparse(dataset.features):
            raise InputError(f"The data set {name!r} holds no texts. Choose one that does.")
        counts = dataset.features
        return cls(name, tfidf(counts), links=dataset.links, counts=counts).labelled(dataset.labels)

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str],
        text_column: Any = None,
        label_column: Any = None,
        links: Any = None,
        id_column: Any = None,
    ) -> Self:
        """Read the distinct texts of any file or folder that a `Study` reads, in its order.

        `links` is whatever `read_links` takes: by the ids in `id_column`, or else by row.
        """
        corpus = Corpus.read(path, Columns(text_column), _tell_of_rows_left_out)
        frame, kept = corpus.frame, np.sort(corpus.first_row)
        texts = [tidy(text) for text in frame.iloc[kept, corpus.layout.texts[0][0]]]
        labels = None
        if label_column is not None:
            labels = frame.iloc[kept, find_text_column(frame, label_column)]
            if label_codes(labels).max() < 0:
                raise InputError(f"The column {label_column!r} is empty. Name another, or none.")
        if links is not None:
            if id_column is None:
                rows = read_links(links, len(frame))
                _tell_if_ids_fit(frame, rows)
            else:
                rows = read_links(links, frame.iloc[:, find_text_column(frame, id_column)])
            links = np.searchsorted(kept, corpus.first_row[links_by_text(rows, corpus)])
        read = cls.of_texts(Path(path).name, texts, labels, links)
        return replace(read, corpus=corpus, row_ids=_row_ids(frame, id_column))

    @classmethod
    def of_texts(
        cls, name: str, texts: list[str], labels: Any = None, links: Ints | None = None
    ) -> Self:
        matrix, vocabulary = bag_of_words(texts, cls.n_words)
        return cls(name, matrix, texts, vocabulary, links=links).labelled(labels)

    def labelled(self, labels: Any) -> Self:
        """Return the collection with these known labels, one for each row, if any are given."""
        if labels is None:
            return self
        codes = label_codes(labels)
        names = {code: tidy(label) for code, label in zip(codes, labels, strict=True) if code >= 0}
        return replace(self, labels=codes, label_names=list(names.values()))

    def masked(self, mask: Mask) -> Self:
        """Return a user's file with its texts and labels masked. Public data sets are unchanged."""
        if not mask or self.corpus is None or self.texts is None:
            return self
        texts = [mask(text) for text in self.texts]
        matrix, words = bag_of_words(texts, self.n_words)
        names = self.label_names and [mask(name) for name in self.label_names]
        # An id that the mask would change, such as an e-mail address, is not shown.
        ids = self.row_ids if all(mask(one) == one for one in self.row_ids or ()) else None
        masked = replace(self, texts=texts, matrix=matrix, vocabulary=words)
        return replace(masked, label_names=names, row_ids=ids)

    def __len__(self) -> int:
        return self.matrix.shape[0]

    @property
    def n_classes(self) -> int | None:
        return None if self.labels is None else int(self.labels.max()) + 1

    @property
    def summary(self) -> str:
        labels = "no labels" if self.n_classes is None else count(self.n_classes, "known label")
        links = [] if self.links is None else [count(len(self.links), "link")]
        return f"{self.name}: {', '.join([self._size, labels, *links])}."

    @property
    def _size(self) -> str:
        return f"{count(len(self), 'text')}, {count(self.matrix.shape[1], 'word')}"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content, used in cache keys."""
        matrix = self.matrix.sorted_indices()
        weights = np.round(matrix.data * 1e4)
        parts = [matrix.indptr, matrix.indices, weights, self.labels, self.links]
        known = (np.asarray(part, dtype=np.int64) for part in parts if part is not None)
        return digest(b"".join(part.tobytes() for part in known))

    @cached_property
    def shown(self) -> list[str]:
        """The text to display for each row."""
        return self.texts or [f"Document {i}, published without its text" for i in range(len(self))]

    @cached_property
    def positions(self) -> Ints:
        """For each row of the user's table, the row here that has its text; -1 if it is empty."""
        if (corpus := self.corpus) is None:
            return np.arange(len(self))
        return corpus.by_unit(corpus.first_row.argsort().argsort(), -1)

    @cached_property
    def rows_by_id(self) -> dict[str, int]:
        """The row of each id. Without an id column, ids are the table's row numbers from 0."""
        ids = self.row_ids or map(str, range(len(self.positions)))
        return {one: int(row) for one, row in zip(ids, self.positions, strict=True) if row >= 0}

    @cached_property
    def ids(self) -> list[str]:
        """The id of each row. A text with duplicates takes the id of the first."""
        first = {row: one for one, row in reversed(self.rows_by_id.items())}
        return [first[row] for row in range(len(self))]

    def scores(self, clusters: Ints) -> dict[str, float]:
        """Return ACC, NMI and ARI over the rows that have a label; nothing if none has."""
        if self.labels is None:
            return {}
        return scores(self.labels[self.labels >= 0], clusters[self.labels >= 0])

    def answerer(self) -> RowAnswerer:
        """Return a simulated answerer that compares the labels of two rows."""
        if (labels := self.labels) is None:
            raise InputError(
                f"{self.name} has no labels to simulate answers from. Name a label column."
            )

        def answer(left: int, right: int) -> bool | None:
            pair = labels[[left, right]]
            return None if pair.min() < 0 else bool(pair[0] == pair[1])

        return answer


def id_columns(frame: pd.DataFrame) -> list[Any]:
    """Return the columns whose cells are distinct words or numbers, those named as ids first."""
    names = [str(name) for name in frame.columns]
    found = [
        i
        for i in range(frame.shape[1])
        if (cells := frame.iloc[:, i].astype(str)).is_unique and not cells.str.contains(" ").any()
    ]
    return [frame.columns[i] for i in sorted(found, key=lambda i: not _ID.search(names[i]))]


def _row_ids(frame: pd.DataFrame, id_column: Any) -> list[str] | None:
    """Return the cells of the given column, or of one named as ids, if they are distinct."""
    named = (name for name in id_columns(frame) if _ID.search(str(name)))
    if (column := next(named, None) if id_column is None else id_column) is None:
        return None
    ids = [identifier(cell) for cell in frame.iloc[:, find_text_column(frame, column)]]
    return ids if len(set(ids)) == len(ids) else None


def _tell_if_ids_fit(frame: pd.DataFrame, links: Ints) -> None:
    """Warn if links read as row numbers also match an id column, such as ids from 1."""
    ends = np.unique(links)
    for name in id_columns(frame):
        ids = np.array([identifier(cell) for cell in frame[name]])
        if np.isin(ends.astype(str), ids).all() and np.any(ids[ends] != ends.astype(str)):
            tell(
                f"The links were read as rows, counting from 0, but they also fit the column "
                f"{name!r}. If they name texts by it, set id_column = {name!r}."
            )
            return


def _tell_of_rows_left_out(message: str) -> None:
    tell(message.replace("kept, in group -1", "left out"))


def _rcv1() -> tuple[sparse.csr_array, Ints]:
    """Draw stories that are under just one of RCV1's four root topics."""
    from sklearn.datasets import fetch_rcv1

    try:
        rcv1 = fetch_rcv1(data_home=cache_folder("datasets"))
    except OSError as error:
        raise InputError(
            f"RCV1 could not be downloaded ({error}). Check the network, or use 'reuters_r4'."
        ) from error
    topics = rcv1.target[:, np.isin(rcv1.target_names, RCV1_TOPICS)].toarray()
    single = np.flatnonzero(topics.sum(axis=1) == 1)
    rows = np.sort(np.random.default_rng(0).permutation(single)[:RCV1_ROWS])
    weights = sparse.csr_array(rcv1.data[rows], dtype=np.float32)  # TF-IDF already
    kept = commonest_columns(weights, RCV1_WORDS)
    return weights[:, kept], topics[rows].argmax(axis=1)
