"""Split texts in any script into words, and count them."""

import html
import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from samekind.features.clauses import Span

# Beyond this many words the rarest are dropped: they cost memory and join few texts.
MAX_WORDS = 50_000

_NOT_PROSE = regex.compile(r"https?://\S+|</?[a-z][a-z0-9]*(?:\s[^<>]{0,200}=[^<>]{0,200})?\s?/?>")
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}--[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー{_UNSPACED}]]"
_RUN = regex.compile(
    rf"(?P<spaced>{_LETTER}[{_LETTER}\p{{M}}\p{{Nd}}]*(?:'{_LETTER}+)?)"
    r"|(?P<han>\p{Han}+)"
    r"|(?P<katakana>[\p{Katakana}ー]+)"
    r"|(?P<hiragana>\p{Hiragana}+)"
    rf"|(?P<unspaced>[[{_UNSPACED}]&&[\p{{L}}\p{{M}}]]+)"
    r"|(?P<emoji>\p{Emoji_Presentation})",
    regex.VERSION1,
)
# Alone, a letter is no word. A Chinese character or an emoji is.
ONE_LETTER = regex.compile(r"(?!\p{Han}|\p{Hangul})\p{L}\p{M}*|\p{Hiragana}{2}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
# French and Italian articles and pronouns that lean on the next word, and the English possessive.
_CLITIC = regex.compile(r"^(?:[cdjlmnst]|qu|(?:[dn][ae]|a|su)ll|un)'|'s$", regex.IGNORECASE)


def words(text: str) -> list[str]:
    """Return the lower-case words of a text, without markup, addresses or bare numbers."""
    text = _NOT_PROSE.sub(" ", normalised(text).lower())
    return [text[start:end] for start, end in word_spans(text)]


def normalised(text: str) -> str:
    """Return a text with its entities decoded, and one form of each letter and of apostrophes."""
    return unicodedata.normalize("NFKC", html.unescape(text)).replace("’", "'")


def word_spans(text: str) -> list[Span]:
    """Return where each word of a normalised text starts and ends."""
    japanese = _KANA.search(text) is not None
    found: list[Span] = []
    for run in _RUN.finditer(text):
        letters, (start, end) = run.group(), run.span()
        match run.lastgroup:
            case "spaced" if "'" in letters and (clitic := _CLITIC.search(letters)):
                is_first = clitic.start() == 0
                found.append((start + clitic.end(), end) if is_first else (start, end - 2))
            case "han" if not japanese:
                import rjieba

                found += pairwise(accumulate(map(len, rjieba.cut(letters)), initial=start))
            case "han" if len(letters) > 3:
                # Japanese compounds are mostly built from words of two characters.
                found += pairwise([*range(start, end, 2), end])
            case "hiragana" if len(letters) > 4:
                found += _ngrams(letters, start)
            case "unspaced":
                found += _ngrams(letters, start)
            case _:
                found.append((start, end))
    return found


def _ngrams(letters: str, start: int, n: int = 3) -> Iterator[Span]:
    """Stand in for words where a script has no spaces. Marks stay on their letters."""
    ends = list(accumulate(map(len, regex.findall(r"\X", letters)), initial=start))
    return zip(ends, ends[n:] or ends[-1:], strict=False)


@dataclass(frozen=True)
class WordCounts:
    """How often each word of a vocabulary occurs in each text."""

    vocabulary: list[str]
    counts: sparse.csr_array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "WordCounts":
        if not any(words(text) for text in texts):
            return cls([], sparse.csr_array((len(texts), 0), dtype=np.float32))
        counter = CountVectorizer(analyzer=words, dtype=np.float32)
        counts = sparse.csr_array(counter.fit_transform(texts))
        # Not `max_features`, whose unstable sort breaks ties differently on other processors.
        n_texts = np.bincount(counts.indices, minlength=counts.shape[1])
        kept = np.sort(np.argsort(-n_texts, kind="stable")[:MAX_WORDS])
        return cls(counter.get_feature_names_out()[kept].tolist(), counts[:, kept])

    def count(self, texts: Sequence[str]) -> sparse.csr_array:
        """Count this vocabulary's words in other texts."""
        if not self.vocabulary:
            return sparse.csr_array((len(texts), 0), dtype=np.float32)
        counter = CountVectorizer(analyzer=words, vocabulary=self.vocabulary, dtype=np.float32)
        return sparse.csr_array(counter.transform(texts))

    def without(self, stop_words: Container[str]) -> "WordCounts":
        """Drop these words, and single letters."""
        kept = [
            i
            for i, word in enumerate(self.vocabulary)
            if word not in stop_words and not ONE_LETTER.fullmatch(word)
        ]
        return WordCounts([self.vocabulary[i] for i in kept], self.counts[:, kept])
