"""Compare the user's codes with those of other coders."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.codebooks.columns import joined
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.state import BookState
from samekind.coding import NO, UNSAID, YES, Marks
from samekind.corpus import Corpus
from samekind.errors import InputError, some


def kappas(book: BookState, author: Any) -> pd.DataFrame:
    """Return each theme's agreement with another coder, on the texts that both judged."""
    _, ours, theirs = _shared(book, author)
    both_said = (ours != UNSAID) & (theirs != UNSAID)
    n = both_said.sum(axis=0)
    both, only_ours, only_theirs = (
        ((ours == one) & (theirs == other)).sum(axis=0)
        for one, other in [(YES, YES), (YES, NO), (NO, YES)]
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        observed = 1 - (only_ours + only_theirs) / n
        one, other = (both + only_ours) / n, (both + only_theirs) / n
        by_chance = one * other + (1 - one) * (1 - other)
        kappa = (observed - by_chance) / (1 - by_chance)
    columns = {"texts": n, "both": both, "only yours": only_ours, "only theirs": only_theirs}
    index = pd.Index(book.tree.names, name="theme")
    return pd.DataFrame(columns | {"agreement": observed, "kappa": kappa}, index)


def disagreements(corpus: Corpus, book: BookState, author: Any) -> pd.DataFrame:
    """Return the texts on which one of them says yes to a theme and the other no, by row."""
    texts, ours, theirs = _shared(book, author)
    differ, names = _differ(ours, theirs), book.tree.names
    columns = {
        "text": [corpus.as_typed(text) for text in texts[differ]],
        "yours": joined(book.tree.innermost(ours[differ] == YES), names),
        "theirs": joined(book.tree.innermost(theirs[differ] == YES), names),
    }
    return corpus.listing(texts[differ], columns).sort_index()


def unsettled(book: BookState, author: str) -> list[int]:
    """Return the texts of `disagreements` that the user has not coded in full since."""
    texts, ours, theirs = _shared(book, author)
    manual, others = book.manual_codes, book.codes[author]
    return [t for t in texts[_differ(ours, theirs)].tolist() if manual[t].knew < others[t].entry]


def settled_for(book: BookState, text: int, author: str) -> list[str]:
    """Return a text's themes by an author's code, and by the user's where that says nothing."""
    ours, theirs = book.marks([book.codes[own][text] for own in (None, author)], book.tree.ids)
    holds = np.where(theirs == UNSAID, ours, theirs) == YES
    return list(compress(book.tree.names, book.tree.innermost(holds[None])[0]))


def authors_frame(coded: CodedTexts) -> pd.DataFrame:
    """Return a row for each other author of codes."""
    standing = [author for author, _ in coded.codes.values()]
    rows = {
        name: (
            *(len(trust.texts), len(trust.agreement), int(np.sum(trust.agreement == 1))),
            *(trust.error_rate, trust.counts, standing.count(name)),
        )
        for name, trust in coded.trust.items()
    }
    columns = ["codes", "checks", "agreed", "error_rate", "counts", "standing"]
    return pd.DataFrame(rows.values(), pd.Index(rows, name="author"), columns)


def disputed_frame(coded: CodedTexts) -> pd.DataFrame:
    """Return the other authors' codes that the learner disagrees with, by row."""
    corpus, tree = coded.embedded.corpus, coded.book.tree
    names, disputed = [tree.full_names[id] for id in tree.learnt], []
    rows: list[tuple[str, str, str, str]] = []
    for author, trust in coded.trust.items():
        texts = trust.texts[trust.disputed].tolist()
        given, expected = (
            joined(holds[trust.disputed], names) for holds in (trust.marks > 0, trust.expected)
        )
        rows += zip(
            map(corpus.as_typed, texts), [author] * len(texts), given, expected, strict=True
        )
        disputed += texts
    table = pd.DataFrame(rows, columns=["text", "author", "theirs", "expected"])
    return corpus.listing(disputed, {str(name): own.to_numpy() for name, own in table.items()})


def _shared(book: BookState, author: Any) -> tuple[Ints, Marks, Marks]:
    """Return the texts that the user and this author have both coded, with each one's marks."""
    if author is None and len(book.other_authors) == 1:
        (author,) = book.other_authors
    if author not in book.other_authors:
        known = some(book.other_authors) or "none: import_codes brings in a colleague's"
        raise InputError(f"Name the coder to compare with. “{book.name}” has codes by {known}.")
    texts, ids = [text for text in book.manual_codes if text in book.codes[author]], book.tree.ids
    ours, theirs = (
        book.marks((book.codes[own][t] for t in texts), ids, stated=True) for own in (None, author)
    )
    return np.array(texts, dtype=np.intp), ours, theirs


def _differ(ours: Marks, theirs: Marks) -> Flags:
    return ((ours != theirs) & (ours != UNSAID) & (theirs != UNSAID)).any(axis=1)
