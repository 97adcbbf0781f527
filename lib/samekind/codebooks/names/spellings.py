"""The spellings of a list's names, and the name that is nearest to a run of words."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq
from scipy.special import expit

from samekind.codebooks.names.words import JOINERS, is_unspaced, items, joined, sound_of, words
from samekind.coding import Theme

#: The chance of a name that is spelt as it was given, and of a short form of it.
CERTAIN, SHORT_FORM = 0.99, 0.65
#: Less likely names are not even doubts.
LEAST_CHANCE = 0.1
# The constants below were set on the tuning lists of benchmarks/brand_lists.py.
# A match has even odds at this cost per letter of the name, counting up to MOST_LETTERS.
COST_PER_LETTER, MOST_LETTERS = 0.28, 12
# A wrong letter costs 1. These are the costs of a spelling that sounds the same, of a letter that
# is left out or out of place, and the extra cost of a wrong first letter.
BY_EAR, SLIP, FIRST_LETTER = 0.4, 0.75, 0.3
# What a run gains by standing alone between commas, and how fast its chance falls with its cost.
ALONE, STEEPNESS = 0.25, 4
MOST_EDITS, N_CANDIDATES = 4, 3
# Shorter names must be spelt as they were given, and shorter beginnings stand for no name.
SHORTEST_MISSPELT, SHORTEST_BEGINNING = 3, 4

_CATCH_ALL = regex.compile(
    r"(?i)((all|any) )?others?( (brand|name|shop|store|product|mention|answer)s?)?|andere"
    r"|sonstiges?|autres?|otr[oa]s?|outr[oa]s?|altr[oi]|overige?|другое|其他|其它|その他|기타"
)
_ASIDE = regex.compile(r"\s*[(（].*?[)）]")


class Match(NamedTuple):
    theme: int
    chance: float
    #: The number of letters that it explains, less its mistakes. Overlapping matches compete by it.
    gain: float


class Spellings:
    """Finds a theme by its name or by one of its examples, however they are misspelt."""

    def __init__(self, themes: Sequence[Theme]) -> None:
        #: The theme that takes the names which are not in the list, if there is one.
        self.catch_all = next((i for i, own in enumerate(themes) if _is_catch_all(own)), None)
        named = [(i, own) for i, own in enumerate(themes) if not _is_catch_all(own)]
        given = [(text, i) for i, own in named for text in _given(own)]
        #: The theme of each spelling.
        self.keys = _unambiguous((key, i) for text, i in given for key in _variants(text))
        self.keys |= _unambiguous((joined(words(text)), i) for text, i in given)
        self.keys |= _unambiguous((joined(words(own.name)), i) for i, own in named)
        self._short = _unambiguous((key, i) for text, i in given for key in _short_forms(text))
        self._listed = list(self.keys)
        # Misspelt as well, these would match too much.
        exchanged = _unambiguous((key, i) for text, i in given for key in _exchanged(text))
        self.keys = exchanged | self.keys
        self._sounds = [sound_of(key) for key in self._listed]
        #: No longer run of letters can match.
        self.longest = max(map(len, self.keys), default=0) + MOST_EDITS
        self.nearest = lru_cache(maxsize=2**17)(self._nearest)

    def _nearest(self, key: str, is_alone: bool) -> Match | None:
        """Return the likeliest theme of a run of words, which may stand alone between commas."""
        if key in self.keys:
            return Match(self.keys[key], CERTAIN, len(key))
        found = [self._misspelt(key, own, is_alone) for own in self._candidates(key)]
        if is_alone and key in self._short:
            found.append(Match(self._short[key], SHORT_FORM, len(key) / 2))
        best = max(found, key=lambda match: match.chance, default=None)
        return best if best and best.chance >= LEAST_CHANCE else None

    def _candidates(self, key: str) -> list[str]:
        if len(key) < SHORTEST_MISSPELT:
            return []
        most = min(MOST_EDITS, len(key) // 2)
        places = {
            place
            for query, choices in [(key, self._listed), (sound_of(key), self._sounds)]
            for *_, place in process.extract(
                query, choices, scorer=OSA.distance, score_cutoff=most, limit=N_CANDIDATES
            )
        }
        return [own for i in sorted(places) if len(own := self._listed[i]) >= SHORTEST_MISSPELT]

    def _misspelt(self, key: str, spelling: str, is_alone: bool) -> Match:
        cost = _cost(key, spelling)
        allowed = COST_PER_LETTER * min(len(spelling), MOST_LETTERS) + ALONE * is_alone
        chance = min(float(expit(STEEPNESS * (allowed - cost))), CERTAIN - cost / 50)
        return Match(self.keys[spelling], chance, min(len(key), len(spelling)) - 1.5 * cost)


def _cost(key: str, spelling: str) -> float:
    """Return the weighted number of mistakes that turn a spelling into `key`."""
    if regex.sub(r"\D", "", key) != regex.sub(r"\D", "", spelling) and any(
        map(str.isdigit, spelling)
    ):
        return MOST_EDITS  # "PS4" is no misspelling of "PS5"
    cost: float = OSA.distance(key, spelling)
    if LCSseq.similarity(key, spelling) == len(key) or sorted(key) == sorted(spelling):
        cost *= SLIP
    heard, meant = sound_of(key), sound_of(spelling)
    cost = min(cost, BY_EAR + OSA.distance(heard, meant))
    return cost + FIRST_LETTER * (heard[0] != meant[0] and key[0] not in spelling[:2])


def _is_catch_all(theme: Theme) -> bool:
    return bool(_CATCH_ALL.fullmatch(_ASIDE.sub("", theme.name)))


def _given(theme: Theme) -> Iterator[str]:
    """Yield a theme's spellings. "Twitter/X (any)" has "Twitter" and "X"."""
    yield from (theme.name, *theme.examples)
    yield from (item for _, item in items(_ASIDE.sub("", theme.name)))
    if theme.parent and joined(words(theme.parent)) not in joined(words(theme.name)):
        yield f"{theme.parent} {theme.name}"


def _variants(text: str) -> Iterator[str]:
    """Yield the other ways to write a name: "and" for "&", and no "The"."""
    parts = [word.letters for word in words(text.rstrip("+"))]
    parts = parts[1:] if parts[1:] and parts[0] == "the" else parts
    for joiner in ("", "and", "n"):
        yield "".join(joiner if part in ("&", "and") else part for part in parts)


def _exchanged(text: str) -> Iterator[str]:
    """Yield "Coke Diet" for "Diet Coke"."""
    if len(parts := [word.letters for word in words(text)]) == 2 and min(map(len, parts)) > 2:
        yield parts[1] + parts[0]


def _short_forms(text: str) -> Iterator[str]:
    """Yield a name's beginnings and its initials, which count only where they stand alone."""
    found = words(text)
    if not (key := joined(found)):
        return
    shortest = 2 if is_unspaced(key) else SHORTEST_BEGINNING
    yield from (key[:n] for n in range(max(shortest, len(key) // 2), len(key)))
    if len(found[0].letters) >= shortest:
        yield found[0].letters
    if found[2:] and not is_unspaced(key):
        yield "".join(word.letters[0] for word in found if word.letters not in JOINERS)


def _unambiguous(pairs: Iterator[tuple[str, int]]) -> dict[str, int]:
    """Return the theme of each key that only one theme has."""
    themes: dict[str, set[int]] = {}
    for key, theme in pairs:
        themes.setdefault(key, set()).add(theme)
    return {key: min(own) for key, own in themes.items() if key and len(own) == 1}
