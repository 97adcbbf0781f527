"""Hide e-mail addresses, phone numbers and given words. It is no guarantee of anonymity."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import regex

from samekind.corpus import tidy
from samekind.errors import InputError
from samekind.features.words import words

HIDDEN = "[…]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_IN_WORD = rf"[\w--{_UNSPACED}]"
_EMAIL = rf"(?<![{_IN_WORD}.+'-])[{_IN_WORD}.+'-]+[@＠][{_IN_WORD}-]+(?:[.．][{_IN_WORD}-]+)+"
_DATE = r"(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{4})(?![-./]?\d)"
# Years or round amounts, as in 2019-2020 and 25000-49999.
_RANGE = r"(?:(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d|[1-9]\d*0[01] ?[-–] ?\d+(?:000|999))(?![-./ ]?\d)"
# Seven digits or more, with what people put between them.
_BETWEEN = r"(?:[\p{Pd} ./)）]|[(（](?=\d+[)）]))"
_PHONE = rf"(?:{_DATE}|{_RANGE})(*SKIP)(*FAIL)|[+＋]?[(（]?\d(?:{_BETWEEN}{{0,3}}\d){{6,}}"
_CODE = regex.compile(r"[A-Za-z0-9_-]*")
# Parts of a name that identify nobody, and so are not hidden alone.
_TITLES = {"dr", "mr", "mrs", "ms", "miss", "prof", "st", "the", "of", "and", "de", "van", "von"}


class Mask:
    """Replaces addresses, long numbers, and the given words and their parts with "[…]"."""

    def __init__(self, words: Iterable[str] | None = None, numbers: bool = True) -> None:
        """With `words` None, it hides nothing."""
        self._words = None if words is None else list(words)
        parts = (part for word in self._words or () for part in _parts(word))
        patterns = [_EMAIL, *_whole_words(parts), *[_PHONE] * numbers]
        self._pattern = _compiled([] if words is None else patterns)

    @classmethod
    def checked(cls, mask: Any) -> "Mask":
        """Return the mask for False, for True (addresses and numbers), or for words as well."""
        if isinstance(mask, bool | None):
            return cls(None if mask is False else ())
        return cls(checked_words(mask))

    def __bool__(self) -> bool:
        return self._words is not None

    def __call__(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, unicodedata.normalize("NFC", text)) if self else text

    def with_fragments(self, texts: Sequence[str]) -> "Mask":
        """Return a mask that also hides the words that these texts have only in hidden spans.

        Keywords are single words, in which an address or a name is no longer recognised.
        """
        spans = {match[0] for text in texts for match in self._pattern.finditer(text)}
        if not (fragments := {word for span in spans for word in words(span) if word[1:]}):
            return self
        anywhere = _compiled(_whole_words(fragments))
        seen = {word.lower() for text in texts for word in anywhere.findall(self(text))}
        return Mask([*(self._words or ()), *(fragments - seen)])

    def value(self, value: Any) -> Any:
        """Mask the strings in any value, such as a cell that holds a list."""
        if isinstance(value, dict):
            return {self.value(key): self.value(own) for key, own in value.items()}
        if isinstance(value, list | tuple | np.ndarray):
            return tuple(map(self.value, value))
        return self(value) if isinstance(value, str) else value

    def table(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Mask cells, header and labels. A column of codes, such as ids, keeps its numbers."""
        if not self:
            return frame
        masked, for_codes = frame.copy(), Mask(self._words, numbers=False)
        for i, (_, column) in enumerate(frame.items()):
            if column.dtype.kind == "O":
                cells = column.astype(object)
                are_codes = all(isinstance(c, str) and _CODE.fullmatch(c) for c in cells.dropna())
                masked.isetitem(i, cells.map((for_codes if are_codes else self).value).array)
        masked.columns, masked.attrs = frame.columns.map(self.value), self.value(frame.attrs)
        return masked

    def pieces(self, text: str, clause: str) -> Iterator[str]:
        """Yield the masked text before a clause, in it and after it."""
        start = max(0, text.find(clause))
        end = start + len(clause)
        for match in self._pattern.finditer(text):  # what is hidden is never cut in two
            start = match.start() if match.start() < start < match.end() else start
            end = match.end() if match.start() < end < match.end() else end
        yield from map(self, [text[:start], text[start:end], text[end:]])


def checked_words(mask: Any) -> tuple[str, ...]:
    if not isinstance(mask, Iterable):
        raise InputError(f"mask is {mask!r:.80}. Give True, False, or a list of words to hide.")
    return tuple(filter(None, map(tidy, [mask] if isinstance(mask, str) else mask)))


def _parts(name: str) -> list[str]:
    """Return a name and each part of it: "Thanks Priya" gives "Dr Priya Patel" away too."""
    parts = (regex.sub(r"['’]s$|[.,]$", "", part) for part in regex.split(r"[\s\p{Pd}]+", name))
    return [name, *(part for part in parts if part[1:] and part.casefold() not in _TITLES)]


def _compiled(patterns: list[str]) -> regex.Pattern[str]:
    return regex.compile("|".join(patterns) or "(*FAIL)", regex.IGNORECASE | regex.VERSION1)


def _whole_words(given: Iterable[str]) -> list[str]:
    """Return a pattern for each, the longest first, so that "Ann Lee" goes before "Ann"."""
    patterns = []
    for word in sorted(set(given) - {""}, key=lambda word: (-len(word), word)):
        literal = regex.sub("['’]", "['’]", regex.escape(word, literal_spaces=True))
        literal += "s?" * (len(word) > 3)  # as in "Priyas", with its apostrophe left out
        starts, ends = (regex.match(_IN_WORD, end, regex.VERSION1) for end in (word[0], word[-1]))
        patterns.append(
            f"(?<!{_IN_WORD})" * bool(starts) + literal + f"(?!{_IN_WORD})" * bool(ends)
        )
    return patterns
