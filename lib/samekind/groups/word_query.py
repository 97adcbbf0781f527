"""A search by words: whole words and phrases, with OR, NOT and wildcards."""

import unicodedata

import regex

from samekind.errors import InputError

#: These scripts put no space between words, or none before an ending, so a word may be anywhere.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
#: A letter, mark or digit of any other script. It needs the flag V1.
LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
# Arabic joins "and", prepositions and the article to the word that follows.
_ARABIC_PREFIXES = "[وف]?(?:[بك]?ال|لل|[بكل])?"
# The accents of Latin, Greek and Cyrillic, and the points of Hebrew and Arabic. The marks of
# Indic scripts are vowels, and stay.
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0640]")
_QUOTES = str.maketrans("’“”", '\'""')
# Letters that Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans("øłđıى", "oldiي")
_TERM = regex.compile(r'"[^"]+"|\S+')


class WordQuery:
    """Every term must match. `a OR b` is one term, and so is `NOT a`.

    So `late food OR meal NOT cold` finds the texts with "late", with either of "food" and "meal",
    and without "cold". `*` stands for any letters of one word.
    """

    def __init__(self, query: str) -> None:
        #: Each holds if any of its patterns is found, or is absent where it is not wanted.
        self._terms: list[list[tuple[regex.Pattern[str], bool]]] = []
        words = self.terms_of(query)
        is_alternative, is_wanted = False, True
        for n, word in enumerate(words, start=1):
            if word in ("AND", "OR", "NOT") and len(words) > 1:
                if n == len(words) or (word != "NOT" and not self._terms):
                    raise InputError(
                        f"{word} lacks a word to go with, as in “food OR meal” or “late NOT "
                        "driver”. To find the word itself, write it in small letters."
                    )
                is_alternative |= word == "OR"
                is_wanted &= word != "NOT"
                continue
            if not is_alternative:
                self._terms.append([])
            self._terms[-1].append((_pattern(word), is_wanted))
            is_alternative, is_wanted = False, True

    @staticmethod
    def terms_of(query: str) -> list[str]:
        """Return a query's words, operators and quoted phrases."""
        return _TERM.findall(query.translate(_QUOTES))

    def matches(self, text: str) -> bool:
        text = folded(text)
        return all(
            any(bool(pattern.search(text)) == is_wanted for pattern, is_wanted in term)
            for term in self._terms
        )


def _pattern(word: str) -> "regex.Pattern[str]":
    word = folded(word[1:-1] if len(word) > 2 and word[0] == word[-1] == '"' else word)
    # Stars alone, as in a rating, are no wildcard.
    pieces = regex.split(r"\*+", word) if word.strip("*") else [word]
    start = f"(?<!{LETTER})" if regex.match(f"(?V1){LETTER}", word) else ""
    start += _ARABIC_PREFIXES if regex.match(r"\p{Arabic}", word) else ""
    end = f"(?!{LETTER})" if regex.search(f"(?V1){LETTER}$", word) else ""
    return regex.compile(start + r"\w*".join(map(regex.escape, pieces)) + end, regex.V1)


def folded(text: str) -> str:
    """Return a text without case and accents."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).translate(_QUOTES).translate(_PLAIN_LETTERS)
