"""A simulated search log over real images of digits. Nobody typed or clicked any of it.

People look for a digit, in any hand or in one style of writing. Each such wish is a true group
of queries, which differ by synonyms and misspellings. A few queries are typed far more than the
rest, and the noisy ones are followed by clicks at random.
"""

import string
from itertools import product

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats, Ints
from samekind.corpus.clicks import ClickLog
from samekind.corpus.texts import tidy

NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
FORMS = ("{name}", "{digit}", "number {name}", "digit {digit}", "handwritten {name}")
#: Synonyms for each style: what is measured of an image, and whether high or low.
STYLES = {
    ("slant", 1): ("slanted", "italic", "leaning"),
    ("slant", -1): ("backhand", "backslanted", "left-leaning"),
    ("ink", 1): ("bold", "thick", "heavy"),
    ("ink", -1): ("thin", "light", "fine"),
}
JUNK = ("free", "download", "hd", "new", "best", "clipart", "wallpaper", "funny", "online", "png")
# Of its digit's images, a style has the share that show it most.
STYLE_SHARE = 0.25
MISSPELT_SHARE = 0.6
NOISY_SHARE = 0.15
# The share of a clean query's clicks that go to any image at all.
STRAY_SHARE = 0.1
# Total clicks follow Pareto's law from this least number. Junk has the lighter tail.
LEAST_CLICKS, MOST_CLICKS = 5, 3000
CLEAN_TAIL, NOISY_TAIL = 1.0, 1.5
# The last digit keeps this share of its images, so that there are small classes to augment.
SMALLEST_SHARE = 0.3


def simulate(images: Floats, digits: Ints, n_queries: int, name: str) -> ClickLog:
    """Return a log that knows its queries' true groups; -1 marks a noisy query."""
    random = np.random.default_rng(0)
    kept = random.random(len(digits)) < np.linspace(1, SMALLEST_SHARE, len(NAMES))[digits]
    images, digits = images[kept], digits[kept]
    wishes = _wishes(images, digits)
    appeal = random.lognormal(0, 0.5, len(images))
    groups: dict[str, int] = {}
    rows = []
    while len(groups) < n_queries:
        group = -1 if random.random() < NOISY_SHARE else int(random.integers(len(wishes)))
        while (query := _query(wishes[group][0] if group >= 0 else [], random)) in groups:
            pass
        groups[query] = group
        chances = appeal / appeal.sum()
        if group >= 0:
            wanted = appeal * wishes[group][1]
            chances = STRAY_SHARE * chances + (1 - STRAY_SHARE) * wanted / wanted.sum()
        total = LEAST_CLICKS * (1 + random.pareto(CLEAN_TAIL if group >= 0 else NOISY_TAIL))
        clicks = random.multinomial(int(min(total, MOST_CLICKS)), chances)
        rows += [(item, query, clicks[item]) for item in np.flatnonzero(clicks)]
    log = pd.DataFrame(rows, columns=["item", "query", "clicks"])
    items = pd.DataFrame({"item": range(len(images)), "class": digits})
    pixels = np.round(255 * images / images.max()).astype(np.uint8)
    return ClickLog.read(log, items, images=pixels, name=name).with_groups(groups)


def _wishes(images: Floats, digits: Ints) -> list[tuple[list[str], Floats]]:
    """Return each true group's wordings, and which images it is after."""
    ink = images.sum(axis=(1, 2), dtype=np.float64)
    y, x = np.indices(images.shape[1:])
    mean_x, mean_y, mean_xy = ((images * at).sum(axis=(1, 2)) / ink for at in (x, y, x * y))
    measured = {"ink": ink, "slant": mean_x * mean_y - mean_xy}
    wishes = []
    for digit, name in enumerate(NAMES):
        own, forms = digits == digit, [form.format(name=name, digit=digit) for form in FORMS]
        wishes.append((forms, own))
        for (measure, sign), synonyms in STYLES.items():
            shown = sign * measured[measure]
            most = own & (shown >= np.quantile(shown[own], 1 - STYLE_SHARE))
            wishes.append(([" ".join(pair) for pair in product(synonyms, forms)], most))
    return wishes


def _query(wordings: list[str], random: np.random.Generator) -> str:
    if not wordings:
        return " ".join(random.choice([*JUNK, *NAMES], 3, replace=False))
    text = str(random.choice(wordings))
    if random.random() >= MISSPELT_SHARE or len(text) < 4:
        return text
    at, letter = random.integers(len(text) - 2), random.choice(list(string.ascii_lowercase))
    slips = ("", letter, text[at] + letter, 2 * text[at])  # dropped, mistyped, added, doubled
    return tidy(text[:at] + slips[random.integers(len(slips))] + text[at + 1 :])
