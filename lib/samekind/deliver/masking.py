"""Hide e-mail addresses, phone numbers and given words. It is no guarantee of anonymity."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
import regex

from samekind.corpus import tidy
from samekind.corpus.dictionary import described, descriptions
from samekind.errors import InputError
from samekind.features.words import words

HIDDEN = "[…]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_IN_WORD, _LETTER = rf"[\w--{_UNSPACED}]", rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
_EMAIL = rf"(?<![{_IN_WORD}.+'-])[{_IN_WORD}.+'-]+@[{_IN_WORD}-]+(?:\.[{_IN_WORD}-]+)+"
_FIGURES = [
    r"\d{4}[-./] ?\d\d?[-./] ?\d\d?|\d\d?[-./]\d\d?[-./](?:\d{4}|\d\d(?= \d\d?:))",  # dates
    r"\d\d?:\d\d:\d\d\.\d+|\d+\.\d\d?(?! \d)",  # times and amounts
    r"(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d|[1-9]\d*0[01] ?- ?\d+(?:000|999)(?! \d)",  # ranges
]
# Seven digits or more, with what people put between them, unless they are one of those figures.
_BETWEEN = r"(?:[-ー ./)]|\((?=\d+\)))"
_PHONE = (
    rf"(?:{'|'.join(_FIGURES)})(?![-./]?\d)(*SKIP)(*FAIL)|\+?\(?\d(?:{_BETWEEN}{{0,3}}\d){{6,}}"
)
# A column has prose if a cell has a letter, and also a space or a character beyond ASCII.
_PROSE = regex.compile(r"(?s)(?=.*\p{L}).*[^!-~]")
# Parts of a name that identify nobody, and so are not hidden alone.
_TITLES = {"dr", "mr", "mrs", "ms", "miss", "prof", "st", "the", "of", "and", "de", "van", "von"}


class Mask:
    """Replaces addresses, long numbers, and the given words and their parts with "[…]"."""

    def __init__(self, words: Iterable[str] | None = None, numbers: bool = True) -> None:
        """With `words` None, it hides nothing."""
        self._words = None if words is None else list(words)
        parts = (part for word in self._words or () for part in _parts(word))
        patterns = [_EMAIL, *_whole_words(map(_folded, parts)), *[_PHONE] * numbers]
        self._pattern = regex.compile("|".join(patterns), regex.IGNORECASE | regex.VERSION1)

    @classmethod
    def checked(cls, mask: Any) -> "Mask":
        """Return the mask for False, for True (addresses and numbers), or for words as well."""
        if isinstance(mask, bool | None):
            return cls(None if mask is False else ())
        return cls(checked_words(mask))

    def __bool__(self) -> bool:
        return self._words is not None

    def __call__(self, text: str) -> str:
        plain = unicodedata.normalize("NFC", text)
        spans = self._spans(plain)
        for start, end in reversed(spans):
            plain = plain[:start] + HIDDEN + plain[end:]
        return plain if spans else text

    def for_labels(self) -> "Mask":
        """Return the mask for values such as ids, bands and dates, which keep their numbers."""
        return Mask(self._words, numbers=False)

    def _spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self._pattern.finditer(_folded(text))] if self else []

    def value(self, value: Any) -> Any:
        """Mask the strings in any value, such as a cell that holds a list."""
        if isinstance(value, dict):
            return {self.value(key): self.value(own) for key, own in value.items()}
        if isinstance(value, list | tuple | np.ndarray):
            return tuple(map(self.value, value))
        return self(value) if isinstance(value, str) else value

    def table(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Mask cells, header and labels. Only columns of prose lose their long numbers."""
        if not self:
            return frame
        masked, for_labels = frame.copy(), self.for_labels()
        for i, (_, column) in enumerate(frame.items()):
            if column.dtype.kind == "O":
                mask = self if has_prose(column) else for_labels
                masked.isetitem(i, column.astype(object).map(mask.value).array)
        masked.columns, masked.attrs = frame.columns.map(self.value), for_labels.value(frame.attrs)
        # As JSON, the labels have escapes, in which the mask would not find "José".
        return described(masked, for_labels.value(descriptions(frame)))

    def pieces(self, text: str, clause: str) -> Iterator[str]:
        """Yield the masked text before a clause, in it and after it."""
        start = max(0, text.find(clause))
        end = start + len(clause)
        for first, last in self._spans(text):  # what is hidden is never cut in two
            start = first if first < start < last else start
            end = last if first < end < last else end
        yield from map(self, [text[:start], text[start:end], text[end:]])


def has_prose(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind == "O" and any(_PROSE.match(str(cell)) for cell in column)


def replacing(stand_ins: Mapping[str, str]) -> Callable[[str], str]:
    """Return a function that replaces these names, alone or in a path or a list of names."""
    names = "|".join(map(regex.escape, sorted(stand_ins, key=len, reverse=True))) or "(*FAIL)"
    pattern = regex.compile(rf"(?<=^| > |[;:] )(?:{names})(?=$| > |; )")
    return partial(pattern.sub, lambda found: stand_ins[found[0]])


def checked_words(mask: Any) -> tuple[str, ...]:
    if not isinstance(mask, Iterable):
        raise InputError(f"mask is {mask!r:.80}. Give True, False, or a list of words to hide.")
    return tuple(filter(None, map(tidy, [mask] if isinstance(mask, str) else mask)))


def _parts(name: str) -> list[str]:
    """Return a name and each part of it: "Thanks Priya" gives "Dr Priya Patel" away too."""
    parts = [] if "@" in name else words(name)
    # A Chinese or Korean name has no space before the given name.
    parts += [name[1:]] * bool(regex.fullmatch(r"[\p{Han}\p{Hangul}]{3}", name))
    return [name, *(part for part in parts if part[1:] and part not in _TITLES)]


def _folded(text: str) -> str:
    """Return a text of the same length without accents, wide forms, or odd spaces and dashes."""
    return text if text.isascii() else "".join(map(_plain, text))


@cache
def _plain(character: str) -> str:
    if unicodedata.category(character) == "Pd" or character == "−":
        return "-"
    first = unicodedata.normalize("NFKD", character.replace("’", "'"))[0]
    return first if first.isascii() else character


def _whole_words(given: Iterable[str]) -> Iterator[str]:
    """Yield a pattern for each, the longest first, so that "Ann Lee" goes before "Ann"."""
    for word in sorted(set(given), key=lambda word: (-len(word), word)):
        # It may hold a soft hyphen, and end as in "Priyas", with its apostrophe left out.
        literal = r"\p{Cf}*".join(map(regex.escape, word)) + "s?" * (len(word) > 3)
        before, after = (r"\d" if end.isdigit() else _LETTER for end in (word[0], word[-1]))
        starts, ends = (regex.match(_IN_WORD, end, regex.VERSION1) for end in (word[0], word[-1]))
        yield f"(?<!{before})" * bool(starts) + literal + f"(?!{after})" * bool(ends)
