"""Advice for the coder: texts to review, missing themes, confused themes, and when to stop."""

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Floats, Ints
from samekind.codebooks import choosing
from samekind.codebooks.drafting import GENERAL, draft
from samekind.codebooks.learning import CodedTexts
from samekind.coding import UNSAID, checks
from samekind.groups.grouped import GroupedTexts

N_EXAMPLES = 3
# With several themes, a text has its likeliest even below this chance, but does not fit it.
FITTING = 0.5


def to_review(coded: CodedTexts, theme: str, doubtful: bool, n: int) -> pd.DataFrame:
    corpus, (texts, chances) = coded.embedded.corpus, texts_to_review(coded, theme, doubtful, n)
    columns = {
        "text": [corpus.as_typed(text) for text in texts],
        "probability": chances.astype(np.float64).round(3),
        "suggested": coded.of(texts).decisions[:, coded.ids.index(theme)],
    }
    return corpus.listing(texts, columns)


def texts_to_review(coded: CodedTexts, theme: str, doubtful: bool, n: int) -> tuple[Ints, Floats]:
    """Return the likeliest or most doubtful texts that codes leave open, with their chances."""
    book = coded.book
    texts, column = np.arange(coded.embedded.n_sample), coded.ids.index(theme)
    is_open, manual = coded.answered[texts], [t for t in book.manual_codes if t < len(texts)]
    codes = (book.manual_codes[text] for text in manual)
    is_open[manual] &= book.marks(codes, [theme], stated=True)[:, 0] == UNSAID
    found = coded.of(texts := texts[is_open])
    chances = found.probabilities[:, column]
    if not book.several and (is_coded := np.isin(texts, manual)).any():
        # The user gave these another theme before this one came, so only its name can speak for it.
        chances[is_coded] = coded.by_names(texts[is_coded])[:, column]
    best = np.argsort(np.abs(chances - 0.5) if doubtful else -chances, kind="stable")[:n]
    return texts[best], chances[best]


def fit_no_theme(coded: CodedTexts, texts: Ints, strangers: Flags | None) -> Ints:
    """Return those of the texts that are in the base and have no theme, or only a poor fit.

    `strangers` marks the added texts that are unlike all earlier ones. Their themes are guesses.
    """
    found = coded.of(texts)
    chances = found.probabilities * coded.book.tree.innermost(found.decisions)
    is_guess = coded.book.several & (chances.max(axis=1, initial=0) < FITTING)
    if strangers is not None:
        is_guess |= strangers[texts]
    is_guess &= ~np.isin(texts, [text for text, (_, code) in coded.codes.items() if code.yes])
    return texts[coded.answered[texts] & (is_guess | ~found.decisions.any(axis=1))]


def new_themes(
    coded: CodedTexts, grouped: GroupedTexts, strangers: Flags | None, n: int
) -> pd.DataFrame:
    """Draft themes for the texts that fit none, the largest first."""
    embedded, corpus = coded.embedded, coded.embedded.corpus
    texts = fit_no_theme(coded, np.arange(embedded.n_sample), strangers)
    drafted = draft(grouped, texts, n, (theme.name for theme in coded.book.tree))
    rows = [
        (
            own.name.removesuffix(GENERAL),
            corpus.copies[own.texts].sum(),
            own.description,
            [corpus.as_typed(text) for text in own.texts[:N_EXAMPLES]],
            corpus.index(own.texts).tolist(),
        )
        for own in drafted.themes
    ]
    table = pd.DataFrame(rows, columns=["name", "size", "keywords", "examples", "rows"])
    return table.sort_values("size", ascending=False, kind="stable", ignore_index=True)


def confusions(coded: CodedTexts) -> pd.DataFrame:
    names = [coded.book.tree.full_names[id] for id in coded.book.tree.learnt]
    pairs = checks.confusions(coded.fit)
    rows = [(names[pair.first], names[pair.second], pair.n_texts) for pair in pairs]
    return pd.DataFrame(rows, columns=["theme", "other", "texts"])


def advise(coded: CodedTexts) -> tuple[bool, str]:
    """Return whether to stop, and why, by how much the latest codes changed the other texts."""
    book, window = coded.book, checks.WINDOW
    if not choosing.has_next_text(coded):
        return True, "No texts are left to code."
    n_coded = sum(code.whole for code in book.manual_codes.values())
    progress = checks.progress(coded.fit) if n_coded >= window else None
    if progress is None or progress.changed is None:
        message = f"Advice on when to stop comes after {window} coded texts: {n_coded} so far."
        return False, message if book.tree else "Add a theme to begin."
    verdict = (
        "You can stop, and audit: more codes would change little." if progress.stop else "Go on."
    )
    changed = f"The last {window} codes changed {progress.changed:.1%} of the other texts' themes."
    return progress.stop, f"{verdict} {changed}"
