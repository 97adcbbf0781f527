"""Cut a list of names into items and words, and reduce a spelling to what is compared."""

from functools import lru_cache
from typing import NamedTuple

import regex

from samekind.groups.word_query import LETTER, UNSPACED, folded

_JOINERS = "and & n or und oder et ou y e o en og och ve и 和 与 及 跟 或 と"
#: Words that join the names of a list, and may also be part of a name.
JOINERS = frozenset(_JOINERS.split())

_ITEM = regex.compile(r"[^,;/|、，；。!?！？]+")
# Where a script has no spaces, each character is a word. The signs of "C++" and "C#" count.
_WORD = regex.compile(
    rf"{LETTER}+(?:['’`´]{LETTER}+)*(?:[+#]+(?!\w))?|[{UNSPACED}]\p{{M}}*|&", regex.V1
)
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_SIGNS = str.maketrans({"+": "plus", "#": "sharp", **dict.fromkeys("'`´ \u0301")})
# Letters that people exchange when they write by ear, in the order in which they are replaced.
_SOUNDS = [
    (regex.compile(pattern), sound)
    for pattern, sound in [
        ("ph", "f"),
        ("x", "ks"),
        ("c(?=[eiy])|z", "s"),
        ("c(?!h)|q", "k"),
        ("e[eay]|ie|y", "i"),
        ("o[ou]", "u"),
        (r"(\p{L})\1+", r"\1"),
    ]
]


class Word(NamedTuple):
    #: Without case, accents and apostrophes.
    letters: str
    #: Its place in the string that it is from.
    start: int
    end: int


def items(text: str) -> list[tuple[int, str]]:
    """Return the parts between commas and the like, each with its start."""
    return [
        (match.end() - len(match[0].lstrip()), item)
        for match in _ITEM.finditer(text)
        if (item := match[0].strip())
    ]


def words(text: str) -> list[Word]:
    return [Word(folded(own[0]).translate(_SIGNS), *own.span()) for own in _WORD.finditer(text)]


@lru_cache(maxsize=2**16)
def key_of(text: str) -> str:
    """Return a spelling without case, accents, spaces and punctuation."""
    return joined(words(text))


def joined(run: list[Word]) -> str:
    return "".join(word.letters for word in run).replace("&", "")


@lru_cache(maxsize=2**16)
def sound_of(key: str) -> str:
    """Return what spellings such as "pepsi" and "peppsy" have in common."""
    for pattern, sound in _SOUNDS:
        key = pattern.sub(sound, key)
    return key


def is_unspaced(letters: str) -> bool:
    return not letters.isascii() and bool(_UNSPACED.match(letters))
