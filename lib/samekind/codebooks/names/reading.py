"""Find the names that a text mentions, and the words that are left over."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Set
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from samekind.codebooks.names.spellings import CERTAIN, Match, Spellings
from samekind.codebooks.names.words import JOINERS, Word, is_unspaced, items, joined, key_of, words

#: In place of a theme, for words that are no name of the list.
NO_NAME = -1
#: The chance above which a text has a name.
LIKELY = 0.5
# Each match costs this much, so that "Pepsi Max" is one name even if "Max" is another.
MATCH_COST = 0.1
# Longer words are not searched for names that were run together.
LONGEST_WORD = 60


class Mention(NamedTuple):
    """A run of words: a name, a near miss of one, or words that are neither."""

    key: str
    start: int
    end: int
    theme: int = NO_NAME
    chance: float = 0.0
    #: Whether only separators, joining words or filler stand beside it.
    is_alone: bool = False

    @property
    def is_name(self) -> bool:
        return self.chance > LIKELY and self.theme != NO_NAME


_Chain = tuple[Mention, "_Chain"] | None


class Reader:
    """Reads texts by one list of spellings.

    Args:
        spellings: The names and examples.
        filler: Stop words. They are no misspelling of a name, and are not left over.
    """

    def __init__(self, spellings: Spellings, filler: Set[str]) -> None:
        self.spellings, self.filler = spellings, filler
        self._longest = spellings.longest
        # Lists repeat their items far more often than whole texts repeat.
        self.of_item = lru_cache(maxsize=2**16)(self._read_item)

    def read(self, text: str) -> list[Mention]:
        """Return a text's names and leftovers, in its order."""
        return [
            own._replace(start=start + own.start, end=start + own.end)
            for start, item in items(text)
            for own in self.of_item(item)
        ]

    def is_filler(self, word: Word) -> bool:
        # One character of a script without spaces is too often part of a name.
        return word.letters in JOINERS or (
            word.letters in self.filler and not is_unspaced(word.letters)
        )

    def _read_item(self, item: str) -> list[Mention]:
        whole = words(item)
        names = self._best_names([piece for word in whole for piece in self._pieces(word)], whole)
        taken = {place for name in names for place in range(name.start, name.end)}
        runs = groupby(whole, lambda word: word.start in taken or word.letters in JOINERS)
        left = [self._trimmed(list(run)) for is_taken, run in runs if not is_taken]
        found = names + [self._leftover(run, whole) for run in left if run]
        return sorted(found, key=lambda own: own.start)

    def _best_names(self, pieces: list[Word], whole: list[Word]) -> list[Mention]:
        """Choose the matches that explain most letters, by dynamic programming over the pieces.

        A word is either left out whole or all made of names, so "pineapple" has no "Apple".
        """
        starts, ends = {word.start for word in whole}, {word.end for word in whole}
        # For the first n pieces: the best gain, and its last mention linked to the earlier ones.
        best: dict[int, tuple[float, _Chain]] = {0: (0.0, None)}

        def offer(n: int, gain: float, chain: _Chain) -> None:
            if n not in best or gain > best[n][0]:
                best[n] = (gain, chain)

        for i, first in enumerate(pieces):
            if i not in best:
                continue
            gain, chain = best[i]
            if first.start in starts:
                n = next(n for n in range(i, len(pieces)) if pieces[n].end in ends)
                offer(n + 1, gain, chain)
            elif first.letters == "and":
                offer(i + 1, gain, chain)
            for n, mention, own in self._matches_from(i, pieces):
                offer(n, gain + own - MATCH_COST, (mention, chain))
        found, chain = [], best[len(pieces)][1]
        while chain is not None:
            found.append(chain[0])
            chain = chain[1]
        return found

    def _matches_from(self, i: int, pieces: list[Word]) -> Iterator[tuple[int, Mention, float]]:
        """Yield the end, the mention and the gain of each likely match that begins at a piece."""
        for n in range(i + 1, len(pieces) + 1):
            if len(key := joined(run := pieces[i:n])) > self._longest:
                return
            beside = pieces[max(i - 1, 0) : i] + pieces[n : n + 1]
            is_alone = all(map(self.is_filler, beside))
            if (match := self._match(key, run, is_alone)) and match.chance > LIKELY:
                mention = Mention(key, run[0].start, run[-1].end, *match[:2], is_alone)
                yield n, mention, match.gain

    def _match(self, key: str, run: list[Word], is_alone: bool) -> Match | None:
        if key not in self.spellings.keys and all(map(self.is_filler, run)):
            return None
        return self.spellings.nearest(key, is_alone)

    def _pieces(self, word: Word) -> list[Word]:
        """Cut a word round each name in it, as in "cokepepsi"."""
        letters, cuts = word.letters, {0, len(word.letters)}
        if letters in self.spellings.keys or len(letters) > LONGEST_WORD:
            return [word]
        for key in self.spellings.keys:
            if len(key) > 1 and (start := letters.find(key)) >= 0:
                cuts |= {start, start + len(key)}
        # Folding may have lengthened the word, so places count from its start and stop at its end.
        places = [min(word.start + cut, word.end - 1) for cut in sorted(cuts)[:-1]] + [word.end]
        return [
            Word(letters[a:b], *span)
            for (a, b), span in zip(pairwise(sorted(cuts)), pairwise(places), strict=False)
        ]

    def _trimmed(self, run: list[Word]) -> list[Word]:
        kept = [i for i, word in enumerate(run) if not self.is_filler(word)]
        return run[kept[0] : kept[-1] + 1] if kept else []

    def _leftover(self, run: list[Word], whole: list[Word]) -> Mention:
        first = bisect_left(whole, run[0].start, key=lambda word: word.start)
        beside = whole[max(first - 1, 0) : first] + whole[first + len(run) : first + len(run) + 1]
        key, is_alone = joined(run), all(map(self.is_filler, beside))
        near = self.spellings.nearest(key, is_alone) if len(key) <= self._longest else None
        theme, chance = (near.theme, min(near.chance, LIKELY)) if near else (NO_NAME, 0.0)
        return Mention(key, run[0].start, run[-1].end, theme, chance, is_alone)


class TaughtReader(Reader):
    """A reader that also knows the theme, or NO_NAME, of spellings that were learnt from codes."""

    def __init__(self, untaught: Reader, taught: Mapping[str, int]) -> None:
        super().__init__(untaught.spellings, untaught.filler)
        self._untaught, self._taught = untaught, taught
        self._longest = max([self._longest, *map(len, taught)])

    def _read_item(self, item: str) -> list[Mention]:
        # Most items have no such spelling, and need not be read again after each code.
        if any(map(key_of(item).__contains__, self._taught)):
            return super()._read_item(item)
        return self._untaught.of_item(item)

    def _match(self, key: str, run: list[Word], is_alone: bool) -> Match | None:
        if key in self._taught:
            return Match(self._taught[key], CERTAIN, len(key))
        return super()._match(key, run, is_alone)
