"""Find the phrases of a text that could stand as a name: "waiting for a refund", not "for a"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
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
# A phrase is a noun phrase if this share of its uses look like one.
NOMINAL_SHARE = 0.2
# Texts whose phrases are cached, since a group that changes is named again from many of the same.
N_CACHED = 2_000

# Function words that a phrase may begin with, or end with: "not working", "top up".
_OPENERS = frozenset(["no", "not", "can't", "cannot", "never", "too", "nicht", "kein", "keine"])
PARTICLES = frozenset(["up", "out", "off", "back", "down"])
# A phrase does not run across these, where they are function words.
_PRONOUNS = ("i", "i'm", "i've", "it", "you", "we", "they", "that", "which")
_VERBS = (
    "is are was were do does did will would should ist sind war waren est sont était es son está "
    "era estaba fue è sono é foi"
)
_BREAKS = frozenset([*_PRONOUNS, *_VERBS.split(), "but", "so"])
# Articles, possessives and prepositions, which a noun phrase tends to follow.
_BEFORE_NOUNS = {
    "en": "the a an my our your their his her this these no of in on for with about from by at",
    "de": "der die das den dem des ein eine einen einem mein meine unser unsere kein keine im vom "
    "zum zur mit von für",
    "fr": "le la les l un une du des de d mon ma mes notre nos au aux ce cette en avec pour",
    "es": "el la los las un una mi mis nuestro nuestra su sus del al de en con sin",
    "it": "il lo la i gli le l un una mio mia del della dei delle di nel nella al alla con",
    "pt": "o a os as um uma meu minha do da dos das de no na em com",
    "nl": "de het een mijn onze geen van in met voor",
}
# What may stand between two words of a phrase.
_JOINT = regex.compile(r"(?:'s)? ?|[-./]| & | \p{L}{1,4}'")


class Phrase(NamedTuple):
    #: In lower case.
    words: tuple[str, ...]
    #: Those that are no function words.
    content: tuple[str, ...]
    #: As the text has it.
    written: str
    #: Whether it begins a sentence, so that its capital is no sign of a name.
    is_first: bool
    #: The words before and after it; "" at the end of a clause.
    before: str
    after: str
    #: Whether it seems to be a noun phrase here. True in a language that gives no sign of that.
    is_nominal: bool


class PhraseFinder:
    """Reads the phrases of a corpus's texts."""

    def __init__(self, stop_words: frozenset[str], languages: Sequence[str]) -> None:
        self._stop_words = stop_words
        self._languages = languages
        self._language_of = cache(language.language_of)
        self._stop_words_of = cache(
            lambda code: stop_words | language.stop_words([code]) - language.ANSWER_WORDS
        )
        self._of_text = lru_cache(N_CACHED)(lambda *arguments: list(_phrases(*arguments)))

    def phrases(self, texts: Sequence[str]) -> list[list[Phrase]]:
        """Return each text's phrases; none for a text that is not in their main language."""
        heads = [normalised(without_markup(text[:MAX_CHARACTERS])) for text in texts]
        if list(self._languages) == ["en"]:
            return [self._of_text(head, self._stop_words, "en") for head in heads]
        codes = list(map(self._language_of, heads))
        main = self._main(Counter(filter(None, codes)))
        stop_words = self._stop_words_of(main)
        kept = {main} if len(self._languages) > 1 and main in codes else set(codes)
        return [
            self._of_text(head, stop_words, main) if code in kept else []
            for head, code in zip(heads, codes, strict=True)
        ]

    def _main(self, n_texts: Counter[str]) -> str:
        """Among languages that are about as common, English is the one that most can read."""
        least = NEARLY_MAIN * max(n_texts.values(), default=0)
        common = [code for code, n in n_texts.most_common() if n >= least]
        return min(common, key=lambda c: (c not in self._languages, c != "en"), default="en")


def _phrases(text: str, stop_words: frozenset[str], code: str) -> Iterator[Phrase]:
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
                is_break = words[last] in _BREAKS and not is_content[last]
                if is_break or len(content) > MAX_CONTENT_WORDS:
                    break
                is_particle = words[last] in PARTICLES and last > first and is_content[last - 1]
                if is_content[last] or is_particle:
                    own, written = tuple(words[first : last + 1]), text[start : spans[last][1]]
                    before, after = around[first], around[last + 2]
                    is_nominal = _is_nominal(before, words[last], after, stop_words, code)
                    yield Phrase(own, content, written, is_first, before, after, is_nominal)


def _is_nominal(before: str, last: str, after: str, stop_words: frozenset[str], code: str) -> bool:
    """Guess whether this is a noun phrase, by the words beside it or, in Chinese, its last word."""
    if code == "zh":
        return _is_chinese_noun(last)
    if code not in _BEFORE_NOUNS:
        return True
    if not before:
        return not after
    return before in _before_nouns(code) and (not after or after in stop_words)


@cache
def _before_nouns(code: str) -> frozenset[str]:
    return frozenset(_BEFORE_NOUNS[code].split())


@lru_cache(maxsize=2**16)
def _is_chinese_noun(word: str) -> bool:
    import rjieba

    return bool(rjieba.tag(word)[-1][1].startswith(("n", "vn", "eng")))


def nominal(uses: Sequence[Phrase]) -> float:
    """Return how surely a phrase is a noun phrase, from 0 to 1."""
    return min(1.0, sum(use.is_nominal for use in uses) / (NOMINAL_SHARE * len(uses)))


def spelling(uses: Sequence[Phrase]) -> str:
    """Return the commonest spelling, without a capital that only begins a sentence."""
    if inside := [use.written for use in uses if not use.is_first]:
        return max(Counter(inside).items(), key=lambda pair: (pair[1], pair[0].islower()))[0]
    written = Counter(use.written for use in uses).most_common(1)[0][0]
    return written.lower() if written[1:].islower() else written


def shared(phrases: Sequence[Sequence[Phrase]], least: int) -> list[dict[int, Phrase]]:
    """Return the phrases that at least this many texts have, each as its first use in each text."""
    uses: dict[tuple[str, ...], dict[int, Phrase]] = defaultdict(dict)
    for text, own in enumerate(phrases):
        for phrase in own:
            uses[phrase.words].setdefault(text, phrase)
    return [own for own in uses.values() if len(own) >= least]


def _clauses(text: str) -> Iterator[list[tuple[int, int]]]:
    """Yield the runs of words that no punctuation or number interrupts."""
    run: list[tuple[int, int]] = []
    for span in word_spans(text):
        if run and not _JOINT.fullmatch(text[run[-1][1] : span[0]]):
            yield run
            run = []
        run.append(span)
    yield run
