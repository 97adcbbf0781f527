"""Hide e-mail addresses, phone numbers and given words. It is no guarantee of anonymity."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

import regex

from samekind.corpus import tidy
from samekind.errors import InputError
from samekind.features.words import words

HIDDEN = "[…]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_IN_WORD = rf"[\w--{_UNSPACED}]"
_EMAIL = rf"(?<![{_IN_WORD}.+'-])[{_IN_WORD}.+'-]+[@＠][{_IN_WORD}-]+(?:[.．][{_IN_WORD}-]+)+"
_DATE = r"(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{4})(?![-./]?\d)"
# Seven digits or more, with what people put between them.
_PHONE = rf"{_DATE}(*SKIP)(*FAIL)|[+＋]?[(（]?\d(?:[\p{{Pd}} ./()（）]{{0,3}}\d){{6,}}"


class Mask:
    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self._patterns = list(patterns)
        flags = regex.IGNORECASE | regex.VERSION1
        self._pattern = regex.compile("|".join(self._patterns) or "(*FAIL)", flags)

    @classmethod
    def checked(cls, mask: Any) -> "Mask":
        """Return the mask for False, for True (addresses and numbers), or for words as well."""
        if mask is None or mask is False:
            return cls()
        own = [] if mask is True else [mask] if isinstance(mask, str) else mask
        if not isinstance(own, Iterable):
            raise InputError(
                f"mask is {mask!r:.80}. Give True, or a list of words to hide as well."
            )
        return cls([_EMAIL, *_whole_words(map(tidy, own)), _PHONE])

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def __call__(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, unicodedata.normalize("NFC", text))

    def for_keywords(self, texts: Iterable[str]) -> "Mask":
        """Return a mask that also hides each word of what this one hides in the texts.

        Keywords are single words, in which an address or a full name is no longer recognised.
        """
        hidden = (
            match[0] for text in (texts if self else ()) for match in self._pattern.finditer(text)
        )
        parts = {word for span in set(hidden) for word in words(span)}
        return Mask([*self._patterns, *_whole_words(parts)])

    def pieces(self, text: str, clause: str) -> Iterator[str]:
        """Yield the masked text before a clause, in it and after it."""
        start = max(0, text.find(clause))
        end = start + len(clause)
        for match in self._pattern.finditer(text):  # what is hidden is never cut in two
            start = match.start() if match.start() < start < match.end() else start
            end = match.end() if match.start() < end < match.end() else end
        yield from map(self, [text[:start], text[start:end], text[end:]])


def _whole_words(given: Iterable[str]) -> list[str]:
    """Return a pattern for each, the longest first, so that "Ann Lee" goes before "Ann"."""
    patterns = []
    for word in sorted(set(given) - {""}, key=lambda word: (-len(word), word)):
        literal = regex.sub("['’]", "['’]", regex.escape(word, literal_spaces=True))
        starts, ends = (regex.match(_IN_WORD, end, regex.VERSION1) for end in (word[0], word[-1]))
        patterns.append(
            f"(?<!{_IN_WORD})" * bool(starts) + literal + f"(?!{_IN_WORD})" * bool(ends)
        )
    return patterns
