"""Cut each row's text into sentences and clauses, for a study of passages."""

from dataclasses import replace

import numpy as np

from samekind import tasks
from samekind.corpus import Corpus, limits
from samekind.corpus.table import Cut
from samekind.corpus.texts import typed
from samekind.embedding.settings import Settings
from samekind.errors import Note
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
    first = np.unique(corpus.saved_texts, return_index=True)[1][-len(corpus) :]
    texts = [
        typed(table.cells[unit]) if own == text else own
        for text, own, unit in zip(corpus.texts, read, first, strict=False)
    ]
    cut = [*([text[start:end] for start, end in passages(text)] for text in texts), [""]]
    by_response = [cut[text] for text in corpus.saved_texts.tolist()]
    limits.check_rows(sum(map(len, by_response)), "The table of passages")
    responses = np.repeat(np.arange(len(by_response)), list(map(len, by_response)))
    found = Cut([passage for own in by_response for passage in own], responses)
    return Corpus.unchecked(replace(table, cut=found))


def tell(corpus: Corpus, note: Note) -> None:
    if corpus.is_cut:
        n_passages = np.count_nonzero(corpus.text_of_unit >= 0)
        note(
            f"The {len(corpus.frame):,} rows were cut into {n_passages:,} passages, which "
            "are what is grouped and asked about. Exports have a line for each row, with the "
            "groups of all its passages. Shares and tables count respondents."
        )
