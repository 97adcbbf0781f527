"""Find the phrases of a text that could stand as a name: "waiting for a refund", not "for a"."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from samekind.corpus.cleaning import without_markup
from samekind.features import language
from samekind.features.words import ONE_LETTER, normalised, word_spans

MAX_WORDS = 5
MAX_CONTENT_WORDS = 3
# Phrases are sought in this many characters of a text.
MAX_CHARACTERS = 500
# A group is named in one of the corpus's main languages if that has this share of the texts that
# the group's commonest language has.
NEARLY_MAIN = 0.5

# Function words that a phrase may begin with, or end with: "not working", "top up".
_OPENERS = frozenset(["no", "not", "can't", "cannot", "never", "too", "nicht", "kein", "keine"])
PARTICLES = frozenset(["up", "out", "off", "back", "down"])
# A phrase does not run across these.
_PRONOUNS = ("i", "i'm", "i've", "it", "you", "we", "they", "that", "which")
_BREAKS = frozenset([*_PRONOUNS, "but", "so", "do", "does", "did", "will", "would", "should"])
# What may stand between two words of a phrase.
_JOINT = regex.compile(r"(?:'s)? ?|[-./]| & | \p{L}{1,4}'")


class Phrase(NamedTuple):
    #: In lower case.
    words: tuple[str, ...]
    #: Those that are no function words.
    content: tuple[str, ...]
    #: As the text has it.
    written: str
    #: Whether it begins a sentence, so that its capital tells nothing.
    is_first: bool
    #: The words before and after it; "" at the end of a clause.
    before: str
    after: str


class PhraseFinder:
    """Reads the phrases of a corpus's texts."""

    def __init__(self, stop_words: frozenset[str], languages: Sequence[str]) -> None:
        self._stop_words = stop_words
        self._languages = languages
        self._language_of = cache(language.language_of)
        self._stop_words_of = cache(
            lambda code: stop_words | language.stop_words([code]) - language.ANSWER_WORDS
        )

    def phrases(self, texts: Sequence[str]) -> list[list[Phrase]]:
        """Return each text's phrases; none for a text that is not in their main language."""
        heads = [normalised(without_markup(text[:MAX_CHARACTERS])) for text in texts]
        if list(self._languages) == ["en"]:
            return [list(_phrases(head, self._stop_words)) for head in heads]
        codes = list(map(self._language_of, heads))
        main = self._main(Counter(filter(None, codes)))
        stop_words = self._stop_words_of(main)
        kept = {main} if len(self._languages) > 1 and main in codes else set(codes)
        return [
            list(_phrases(head, stop_words)) if code in kept else []
            for head, code in zip(heads, codes, strict=True)
        ]

    def _main(self, n_texts: Counter[str]) -> str:
        """Among languages that are about as common, English is the one that most can read."""
        least = NEARLY_MAIN * max(n_texts.values(), default=0)
        common = [code for code, n in n_texts.most_common() if n >= least]
        return min(common, key=lambda c: (c not in self._languages, c != "en"), default="en")


def _phrases(text: str, stop_words: frozenset[str]) -> Iterator[Phrase]:
    for spans in _clauses(text):
        words = [text[start:end].lower() for start, end in spans]
        is_content = [not (w in stop_words or ONE_LETTER.fullmatch(w)) for w in words]
        around = ["", *words, ""]
        for first, (start, _) in enumerate(spans):
            if not (is_content[first] or words[first] in _OPENERS):
                continue
            content: tuple[str, ...] = ()
            is_first = not text[:start].rstrip()[-1:].isalnum()
            for last in range(first, min(first + MAX_WORDS, len(words))):
                content += (words[last],) * is_content[last]
                if words[last] in _BREAKS or len(content) > MAX_CONTENT_WORDS:
                    break
                is_particle = words[last] in PARTICLES and last > first and is_content[last - 1]
                if is_content[last] or is_particle:
                    own, written = tuple(words[first : last + 1]), text[start : spans[last][1]]
                    yield Phrase(own, content, written, is_first, around[first], around[last + 2])


def _clauses(text: str) -> Iterator[list[tuple[int, int]]]:
    """Yield the runs of words that no punctuation or number interrupts."""
    run: list[tuple[int, int]] = []
    for span in word_spans(text):
        if run and not _JOINT.fullmatch(text[run[-1][1] : span[0]]):
            yield run
            run = []
        run.append(span)
    yield run
