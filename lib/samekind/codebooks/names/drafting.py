"""Draft a list of names, with their spellings, from the answers alone."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from itertools import groupby

import pandas as pd

from samekind import tasks
from samekind.codebooks.names.reading import Reader
from samekind.codebooks.names.spellings import Spellings
from samekind.codebooks.names.words import JOINERS, items, key_of, sound_of, words
from samekind.codebooks.tree import one_level
from samekind.coding import Theme
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.features.language import stop_words

# A name needs this many rows, and this share of them.
MIN_ROWS, MIN_SHARE = 2, 0.004
# Bounds on the time: the texts that are read, and the names that are drafted.
N_TEXTS, MAX_NAMES = 5_000, 200
# Longer items are prose.
LONGEST = 30
# A spelling near a name is a name too, as "Audi" is beside "Aldi", if it has this share of that
# name's rows and at least this many.
RIVAL_SHARE, RIVAL_ROWS = 0.5, 8
# A name with another word is a name too, as "Pepsi Max" is, if it has this share of that word's
# uses. A word such as "definitely" goes with many names.
OWN_WORD = 0.3
# Names come in any order. Words that only ever open a list or only close it are taken for filler,
# from this many rows on, unless they are in this share of the rows, as a market's leader may be.
FILLER_ROWS, LEADER_SHARE = 5, 0.25
# At most this many other spellings are listed for a name.
N_SPELLINGS = 10


def draft(embedded: EmbeddedCorpus, texts: list[int]) -> pd.DataFrame:
    """Return the names in some texts, the commonest first, with their other spellings."""
    rows = Counter[str]()
    for text in texts[:N_TEXTS]:
        rows[embedded.read_texts[text]] += int(embedded.corpus.copies[text])
    found = _Draft(rows, stop_words(embedded.settings.languages)).spellings()
    names = list(map(one_level, found))
    table = {"name": names, "examples": [own[:N_SPELLINGS] for own in found.values()]}
    return pd.DataFrame(table, pd.Index(names, name="theme", dtype=str))


class _Draft:
    """Takes the commonest spellings first. Each is a new name unless earlier ones explain it."""

    def __init__(self, rows: Mapping[str, int], filler: Set[str]) -> None:
        self._rows, self._filler = rows, filler
        self._least = max(MIN_ROWS, MIN_SHARE * sum(rows.values()))
        self._uses = Counter[str]()
        for text, n in rows.items():
            self._uses.update({word.letters: n for word in words(text)})
        #: The rows of each name.
        self._names: dict[str, int] = {}

    def spellings(self) -> dict[str, list[str]]:
        tasks.announce("Drafting the names")
        self._take([(part, n) for text, n in self._rows.items() for part in _parts(text)])
        # Names that never stand between commas are left over once the others are known.
        self._take([(typed, n) for typed, n, theme in self._mentions() if theme is None])
        # "Coke Pepsi" may have been taken before "Pepsi" was known.
        for name in sorted(self._names, key=len, reverse=True):
            n = self._names.pop(name)
            if len(words(name)) == 1 or self._is_new(name, n, self._reader()):
                self._names[name] = n
        self._names = dict(Counter(self._names).most_common())
        self._drop_filler()
        by_name: dict[str, list[tuple[str, int]]] = {name: [] for name in self._names}
        for typed, n, theme in self._mentions():
            if theme is not None:
                by_name[theme].append((typed, n))
        return {
            name: [typed for typed, _ in _counted(own) if key_of(typed) != key_of(name)]
            for name, own in sorted(by_name.items(), key=lambda own: -sum(n for _, n in own[1]))
            if own
        }

    def _take(self, candidates: list[tuple[str, int]]) -> None:
        reader = self._reader()
        for typed, n in _counted(candidates):
            if n < self._least or len(self._names) == MAX_NAMES:
                break
            if len(typed) <= LONGEST and self._is_new(typed, n, reader):
                self._names[typed] = n
                reader = self._reader()

    def _is_new(self, typed: str, n: int, reader: Reader) -> bool:
        found = reader.read(typed)
        if len(found) == 1 and found[0].is_name:
            name, n_rows = list(self._names.items())[found[0].theme]
            is_alike = sound_of(found[0].key) == sound_of(key_of(name))
            return not is_alike and n >= max(RIVAL_ROWS, RIVAL_SHARE * n_rows)
        if not any(own.is_name for own in found):
            return bool(found)
        left = (words(typed[own.start : own.end]) for own in found if not own.is_name)
        uses = [self._uses[word.letters] for run in left for word in run]
        return bool(uses) and n >= OWN_WORD * min(uses)

    def _drop_filler(self) -> None:
        """Drop "thanks" and "I like", which never have a name on both sides and are never alone."""
        reader, rows = self._reader(), Counter[int]()
        after, before, alone = set[int](), set[int](), set[int]()
        for text, n in self._rows.items():
            listed = [own.theme for own in reader.read(text) if own.is_name]
            rows.update(dict.fromkeys(listed, n))
            # Filler may come in pairs, so only the commoner names count as neighbours.
            for i, own in enumerate(listed):
                after |= {own} if min(listed[:i], default=own) < own else set()
                before |= {own} if min(listed[i + 1 :], default=own) < own else set()
            alone.update(listed * (len(listed) == 1 and key_of(text) in reader.spellings.keys))
        most = LEADER_SHARE * sum(self._rows.values())
        for i, name in enumerate(list(self._names)):
            if FILLER_ROWS <= rows[i] < most and i not in alone and (i in after) != (i in before):
                del self._names[name]

    def _reader(self) -> Reader:
        return Reader(Spellings([Theme(name) for name in self._names]), self._filler)

    def _mentions(self) -> Iterator[tuple[str, int, str | None]]:
        """Yield each mention as it was typed, with its rows and its name, if it has one."""
        reader, names = self._reader(), list(self._names)
        for text, n in self._rows.items():
            for own in reader.read(text):
                yield text[own.start : own.end], n, names[own.theme] if own.is_name else None


def _parts(text: str) -> Iterator[str]:
    """Yield a text's items, and their parts between joining words: "and" may be in a name."""
    for _, item in items(text):
        runs = groupby(words(item), lambda word: word.letters in JOINERS)
        parts = [list(run) for is_joiner, run in runs if not is_joiner]
        for first, part in enumerate(parts):
            for last in parts[first : first + 2]:
                yield item[part[0].start : last[-1].end]


def _counted(typed: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Return each spelling's best form with its rows: the commonest first, then the longest.

    So "Marks and Spencer" comes before "Marks" and "Spencer", if they occur nowhere else.
    """
    forms: dict[str, Counter[str]] = {}
    for form, n in typed:
        forms.setdefault(key_of(form), Counter())[form] += n
    found = [(_best_form(own), own.total()) for own in forms.values()]
    return sorted(found, key=lambda own: (-own[1], -len(own[0]), own[0]))


def _best_form(forms: Counter[str]) -> str:
    """Return the commonest form that has capitals and small letters, or else the commonest."""
    return max(forms, key=lambda form: (form not in (form.lower(), form.upper()), forms[form]))
