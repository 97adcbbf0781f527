"""Read-only summaries of a codebook for the screens: counts, colours and pages of texts."""

from collections import Counter
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from samekind import Codebook, Study
from samekind._util.arrays import Ints
from samekind.codebooks import columns, insight
from samekind.codebooks.auditing import Audits
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.results import categories
from samekind.coding import YES, Prediction
from samekind.corpus.columns import plain
from samekind.figures.colouring import Colouring
from samekind_widgets.base.table import as_table

AGREEMENT = {"both": "Both", "only yours": "Only you", "only theirs": "Only them", "kappa": "Kappa"}

#: The most doubtful or the likeliest of the open texts, or those that the user gave the theme.
Order = Literal["doubtful", "likeliest", "yours"]


class AuditState(NamedTuple):
    #: The number of respondents who have been audited.
    checked: int
    #: The number of sampled texts that are still to code.
    left: int


def outline(book: Codebook) -> pd.DataFrame:
    """Return a row for each theme and parent in the order of the tree, by its full name.

    `yours` counts its manually coded texts. It needs no learner.
    """
    state = book.state
    tree, manual = state.tree, state.marks(state.manual_codes.values(), state.tree.ids)
    return pd.DataFrame(
        {
            "name": [theme.name for theme in tree],
            "parent": [tree.full_names.get(theme.parent or "", "") for theme in tree],
            "depth": [len(tree.above(theme.id)) - 1 for theme in tree],
            "description": [theme.description for theme in tree],
            "rule": [theme.rule for theme in tree],
            "yours": (manual == YES).sum(axis=0),
        },
        pd.Index(tree.names, dtype=str, name="theme"),
    )


def counted_outline(book: Codebook) -> pd.DataFrame:
    """Return `outline` with `rows`, the number of respondents who have each theme.

    `attrs` has the number who `answered` and of those with `no_theme`, and whether such counts are
    `estimated`.
    """
    with book.reading() as coded:
        corpus, (found, places) = coded.embedded.corpus, at_a_glance(coded)
        holds = found.decisions if len(places) > len(found.decisions) else book.final.decisions
        is_estimated, holders = len(holds) < len(corpus), corpus.by_respondent.only(coded.answered)
        if holders.sizes.max() > 1:
            holds = replace(holders, texts=places[holders.texts]).any(holds)
            copies = holders.sizes.clip(max=1)
        else:  # much quicker on a large study
            copies = np.bincount(places[holders.texts], minlength=len(holds))
        frame = outline(book).assign(rows=copies @ holds)
        frame.attrs["answered"] = int(copies.sum())
        frame.attrs["no_theme"] = int(copies @ ~holds.any(axis=1))
        frame.attrs["estimated"] = is_estimated
        return frame


def palette(book: Codebook) -> pd.DataFrame:
    """Return how each theme and parent is shown, by its full name. It needs no learner.

    `short` is its own name, unless another has that too. `given` marks those that a text can be
    given. A theme keeps its colour as others are added. `ids` has its identity, and those of the
    themes that were merged into it.
    """
    state = book.state
    tree, taken = state.tree, Counter(theme.name for theme in state.tree)
    rows = [
        (t.name if taken[t.name] == 1 else own.name, own.colour, own.about, t.id in tree.learnt_set)
        for t, own in zip(tree, categories(state), strict=True)
    ]
    names = pd.Index(tree.names, dtype=str, name="theme")
    ids = [[t.id, *(id for id in state.merged_into if state.heir(id) == t.id)] for t in tree]
    frame = pd.DataFrame(rows, names, ["short", "colour", "description", "given"])
    return frame.assign(ids=pd.Series(ids, names, object))


def of_given(book: Codebook, frame: pd.DataFrame) -> pd.DataFrame:
    """Drop the rows of parents that are only headings from a table by theme."""
    return frame[palette(book)["given"].reindex(frame.index, fill_value=False).astype(bool)]


def agreement_table(book: Codebook, author: str) -> dict[str, Any] | None:
    """Return the agreement with another coder on the themes that either gave, the worst first."""
    agreement = of_given(book, book.agreement(author))[list(AGREEMENT)].rename(columns=AGREEMENT)
    met = agreement[agreement.iloc[:, :3].sum(axis=1) > 0].sort_values("Kappa", kind="stable")
    return as_table(met, {"Kappa": ".2f"}) if len(met) else None


def free_name(study: Study) -> str:
    """Return a name that no codebook has: "Themes", or else "Themes 2" and so on."""
    names = ["Themes", *(f"Themes {n + 2}" for n in range(len(study.codebooks)))]
    return next(name for name in names if plain(name) not in map(plain, study.codebooks))


def review_page(book: Codebook, theme: str, order: Order, n: int, start: int = 0) -> pd.DataFrame:
    """Return `n` texts for a theme, by unit: the text, its clause, and whether it is `suggested`.

    Only the manually coded texts stay in the list once reviewed, so only they need a `start`.
    """
    with book.reading() as coded:
        id, corpus = coded.book.tree.find(theme), coded.embedded.corpus
        column = coded.ids.index(id)
        if order == "yours":
            manual = coded.book.manual_codes
            has = coded.book.marks(manual.values(), [id])[:, 0] == YES
            texts = np.array(list(manual), dtype=np.intp)[has][::-1][start : start + n]
        else:
            texts = insight.texts_to_review(coded, id, order == "doubtful", n)[0]
        found = {
            "text": list(map(corpus.as_typed, texts)),
            "suggested": coded.of(texts).decisions[:, column] | (order == "yours"),
            "clause": [own[0] for own in columns.clauses(coded, texts, np.array([column]))],
        }
        return pd.DataFrame(found, pd.Index(corpus.first_unit[texts], name="unit"))


def audit_state(book: Codebook) -> AuditState:
    with book.reading() as coded:
        audits = Audits(coded)
        return AuditState(len(audits.checked), len(set(audits.to_code)))


def main_themes(book: Codebook) -> "pd.Series[Any]":
    """Return each distinct text's likeliest theme by its first place, as a category or missing."""
    with book.reading() as coded:
        names, columns = pd.Index(coded.book.tree.names), _likeliest(coded)
        found = pd.Categorical.from_codes(np.where(columns < len(names), columns, -1), names)
        return pd.Series(found, coded.embedded.corpus.index(slice(None)), name=coded.book.name)


def colouring(book: Codebook) -> Colouring:
    """Colour the map by each text's likeliest theme."""
    shown = palette(book)
    themes = main_themes(book).cat.rename_categories(shown["short"].tolist())
    colours = dict(zip(shown["short"], shown["colour"], strict=True))
    return Colouring(themes, colours, named=not book.state.is_sentiment)


def _likeliest(coded: CodedTexts) -> Ints:
    """Return each text's column, which is one past the last for a text without a theme."""
    found, places = at_a_glance(coded)
    own = np.where(coded.book.tree.innermost(found.decisions), found.probabilities, -1)
    columns = np.column_stack([own, np.full(len(own), -0.5)]).argmax(axis=1)
    return np.where(coded.answered, columns[places], own.shape[1])


def at_a_glance(coded: CodedTexts) -> tuple[Prediction, Ints]:
    """Return a prediction for some texts, and for every text the row of it that applies.

    Coding a million texts takes minutes, too long to follow each code. So a text outside the
    working sample is shown as its nearest inside, unless it has a code itself.
    """
    n, inside = coded.embedded.n_sample, coded.sample
    if n == len(coded.embedded.corpus):
        return inside, np.arange(n)
    places = np.r_[np.arange(n), coded.embedded.out_of_sample.texts[0]]
    texts = np.array([text for text in coded.codes if text >= n], dtype=np.intp)
    places[texts], outside = n + np.arange(len(texts)), coded.of(texts)
    chances = np.vstack([inside.probabilities, outside.probabilities])
    return Prediction(chances, np.vstack([inside.decisions, outside.decisions])), places
