"""Cut each row's text into sentences and clauses, for a study of passages."""

from typing import Any

import numpy as np

from samekind import tasks
from samekind.corpus import Corpus, limits
from samekind.embedding.settings import Settings
from samekind.errors import InputError, Note
from samekind.features.clauses import passages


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
