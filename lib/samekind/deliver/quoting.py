"""Choose the quotes that a client sees, and cut long ones at the ends of sentences."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import regex

from samekind._util.display import cut
from samekind.corpus import tidy
from samekind.corpus.non_answers import say_nothing
from samekind.deliver.findings import Findings
from samekind.deliver.masking import Mask
from samekind.features.words import words

# The number of a category's automatic quotes, and of the candidates for them.
N_QUOTES, N_OFFERED = 3, 30
# A theme is quoted with each sentiment that has this share of its respondents.
COMMON = 0.2
MOST_CHARACTERS = 320
LEAST_WORDS = 4

_SENTENCE_END = regex.compile(r"[.!?…؟।]+[\"'”’)]*\s+|[。！？]+[”」』）]*\s*|\n\s*")
# A text that begins or ends so was cut off, as by a form's limit or an interviewer's shorthand.
_BROKEN_OFF = regex.compile(
    r"^\W*(?:\.\.|…)|(?:\.\.|…|[,，、;:(\-–—&]|\b(?:and|or|but|because|the|an?|of|my|their))\s*$",
    regex.IGNORECASE,
)


class Quote(NamedTuple):
    """A masked text in three pieces. The clause carries the theme; it is "" if all of it does."""

    before: str
    clause: str
    after: str

    @property
    def text(self) -> str:
        return "".join(self)


def chosen(
    findings: Findings, name: str, mask: Mask, n: int, used: Collection[Any]
) -> pd.DataFrame:
    """Return a category's starred quotes, and automatic ones up to `n` that are not `used`.

    They are in the column `quote`, by place. An automatic quote is never a non-answer, and holds
    nothing that is masked. A fragment is used only if the category has no whole sentence.
    """
    found = _offered(findings, name, N_OFFERED if n else 0)
    texts, is_starred = found["text"].tolist(), found["starred"].to_numpy(bool)
    is_fit = ~say_nothing(list(map(tidy, texts))) & ~found.index.isin(used)
    is_fit &= np.array([mask(text) == text for text in texts], dtype=bool)
    excerpts = [_excerpt(text, clause) for text, clause in found[["text", "clause"]].to_numpy()]
    is_whole = is_fit & np.array(list(map(_is_whole_thought, excerpts)), dtype=bool)
    found = found[is_starred | (is_whole if is_whole.any() else is_fit)]
    order = np.lexsort([~_first_of_its_sentiment(found, findings, name), ~found["starred"]])
    found = found.iloc[order[: max(n, is_starred.sum())]]
    return _as_quotes(found, mask)


def others(
    findings: Findings, name: str, mask: Mask, n: int, used: Collection[Any]
) -> pd.DataFrame:
    """Return up to `n` texts that are not `used`, for the user to star, in the form of `chosen`."""
    found = _offered(findings, name, max(N_OFFERED, n + len(used)))
    return _as_quotes(found[~found.index.isin(used)].iloc[:n], mask)


def _offered(findings: Findings, name: str, n: int) -> pd.DataFrame:
    found = findings.results.quotes(name, n)
    return found[findings.base.selected[findings.results.respondents.at(found.index)]]


def _as_quotes(found: pd.DataFrame, mask: Mask) -> pd.DataFrame:
    quotes = [_quote(text, clause, mask) for text, clause in found[["text", "clause"]].to_numpy()]
    return found.assign(quote=pd.Series(quotes, found.index, object))


def _first_of_its_sentiment(found: pd.DataFrame, findings: Findings, name: str) -> np.ndarray:
    if "sentiment" not in found or findings.sentiment is None:
        return np.zeros(len(found), dtype=bool)
    common, own = np.flatnonzero(findings.sentiment.T[name] >= COMMON), found["sentiment"]
    return (~own.duplicated() & own.isin(common)).to_numpy()


def _is_whole_thought(text: str) -> bool:
    is_short = len(text) <= MOST_CHARACTERS
    return is_short and len(words(text)) >= LEAST_WORDS and not _BROKEN_OFF.search(text)


def _excerpt(text: str, clause: str) -> str:
    """Return the sentence of the clause, and as many of its neighbours as there is room for."""
    first = max(0, text.find(clause))
    ends = np.unique([0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)])
    start, end = ends[ends <= first].max(), ends[ends >= first + max(1, len(clause))].min()
    start = ends[ends >= min(start, end - MOST_CHARACTERS)].min()
    end = ends[ends <= max(end, start + MOST_CHARACTERS)].max()
    return text[start:end].strip()


def _quote(text: str, clause: str, mask: Mask) -> Quote:
    """Mask a text and then shorten it, so that the mask never misses a name that was cut in two."""
    before, clause, after = mask.pieces(text, clause)
    text = (before + clause + after).strip()
    shown, clause = _excerpt(text, clause.strip()), clause.strip()
    if len(shown) > MOST_CHARACTERS:  # a single sentence
        shown = shown[max(0, shown.find(clause) - MOST_CHARACTERS // 4) :]
    start, end = "… " * (not text.startswith(shown)), " …" * (not text.endswith(shown))
    shown = cut(start + shown + end, MOST_CHARACTERS + 4)
    if not clause or clause not in shown or len(clause) >= len(shown.strip(" .!?。！？")):
        return Quote(shown, "", "")
    return Quote(*shown.partition(clause))
