"""Learn spellings from codes: words that stand for a name, and near misses that are none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Indel

from samekind.codebooks.names.reading import NO_NAME, Mention, Reader
from samekind.codebooks.names.words import key_of
from samekind.coding import NO, YES, Codes, Marks

# Among several leftovers, one is a missed name's if it is this like the name, or was left over in
# this many texts that have the name.
LIKE, RECURRING = 0.5, 2
# Longer leftovers are prose, and no spelling.
LONGEST = 40


def taught_spellings(
    reader: Reader, names: Sequence[str], texts: Sequence[str], codes: Codes, several: bool
) -> dict[str, int]:
    """Return the theme, or NO_NAME, of each spelling that most of its coded texts agree on.

    With one theme to a text, a no is no evidence if the text has another theme, since it may
    mention both.
    """
    weights = np.ones(len(texts)) if codes.weights is None else codes.weights
    cases = []
    for text, marks in zip(texts, codes.marks, strict=True):
        found = reader.read(text)
        named = {own.theme for own in found if own.is_name}
        missed = [theme for theme in np.flatnonzero(marks == YES).tolist() if theme not in named]
        if several or missed or YES not in marks:
            cases.append((list(_unexplained(reader, text, found, marks)), missed))
        else:
            cases.append(([], []))
    together = Counter((key, t) for keys, missed in cases for key in set(keys) for t in missed)
    votes: dict[str, dict[int, float]] = {}
    for (keys, missed), marks, weight in zip(cases, codes.marks, weights, strict=True):
        paired = _paired(keys, missed, together, names)
        for key in keys:
            near = reader.spellings.nearest(key, True)
            is_refused = marks[near.theme] == NO if near else np.isin(marks, (YES, NO)).all()
            if key in paired or (is_refused and not missed):
                votes.setdefault(key, defaultdict(float))[paired.get(key, NO_NAME)] += float(weight)
    return {key: max(own, key=own.__getitem__) for key, own in sorted(votes.items())}


def _unexplained(reader: Reader, text: str, found: list[Mention], marks: Marks) -> Iterator[str]:
    """Yield the leftovers and the wrong matches. The given spellings always keep their themes."""
    for i, own in enumerate(found):
        is_wrong = own.is_name and marks[own.theme] == NO
        if is_wrong and own.key in reader.spellings.keys:
            # "Diet Pepsi" may be another name than "Pepsi".
            for other in found[max(i - 1, 0) : i + 2]:
                start, end = min(own.start, other.start), max(own.end, other.end)
                if not (other.is_name or own.is_alone or other.is_alone):
                    yield key_of(text[start:end])
        elif (is_wrong or not own.is_name) and len(own.key) <= LONGEST:
            beside = (other for other in found[max(i - 1, 0) : i + 2] if other.is_name)
            if is_wrong or own.is_alone or all(marks[other.theme] != NO for other in beside):
                yield own.key


def _paired(
    keys: list[str], missed: list[int], together: Counter[tuple[str, int]], names: Sequence[str]
) -> dict[str, int]:
    """Give each missed theme of a text the leftover that is likeliest to be its name."""
    pairs = [
        (together[key, theme], Indel.normalized_similarity(key, key_of(names[theme])), key, theme)
        for key in keys
        for theme in missed
    ]
    paired: dict[str, int] = {}
    for n_texts, likeness, key, theme in sorted(pairs, reverse=True):
        is_only = len(set(keys)) - len(paired) == len(missed) - len(paired) == 1
        is_free = key not in paired and theme not in paired.values()
        if is_free and (is_only or likeness >= LIKE or n_texts >= RECURRING):
            paired[key] = theme
    return paired
