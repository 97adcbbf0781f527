"""A ready codebook for sentiment, and the sentiment of each theme of a text."""

from collections.abc import Sequence

import numpy as np

from samekind._util.arrays import Flags, Ints
from samekind.coding.inputs import MIXED, NEGATIVE, NEUTRAL, POSITIVE, Texts, Theme
from samekind.coding.learner import Fit
from samekind.coding.passages import Passages

#: In place of a sentiment's number, where a text does not have the theme.
ABSENT = -1

# How much the clause counts, beside the whole text.
CLAUSE_SHARE = 0.5

# Model-written, and about no trade in particular.
_EXAMPLES = {
    "en": {
        POSITIVE: (
            "Excellent, I love it.",
            "Very good, I am happy with it.",
            "Great experience, highly recommended.",
            "It was wonderful and the people were friendly and helpful.",
            "Easy, quick and reliable. Thank you!",
            "The best I have had, perfect every time.",
        ),
        NEGATIVE: (
            "Terrible, I hate it.",
            "Very bad, I am disappointed with it.",
            "Awful experience, never again.",
            "It was poor and the people were rude and unhelpful.",
            "Difficult, slow and broken. It does not work!",
            "The worst I have had, a waste of time and money.",
        ),
        NEUTRAL: (
            "I went there on Tuesday.",
            "I have used it a few times.",
            "It is okay, about average.",
            "How do I find out more about it?",
            "We were a group of four.",
            "No opinion either way.",
        ),
        MIXED: (
            "It is good, but there are some problems.",
            "I liked some of it, but the rest was disappointing.",
            "Nice, although too expensive.",
            "It was slow at first, but in the end it was great.",
        ),
    },
    "zh": {
        POSITIVE: ("非常好，我很喜欢。", "很满意，值得推荐。", "又快又方便，态度热情，太棒了！"),
        NEGATIVE: (
            "太差了，我很讨厌。",
            "很失望，再也不会来了。",
            "又慢又麻烦，态度恶劣，真糟糕！",
        ),
        NEUTRAL: ("我是星期二去的。", "一般，没什么感觉。", "请问在哪里可以了解？"),
        MIXED: ("总体不错，但是有一些问题。", "东西很好，不过太贵了。"),
    },
}


def sentiment_themes(languages: Sequence[str]) -> list[Theme]:
    """Return the themes of the ready codebook, which has one theme to a text.

    Other languages get the English examples, which a multilingual encoder reads as well.
    """
    spoken = sorted({language if language in _EXAMPLES else "en" for language in languages})
    return [
        Theme(
            name, examples=tuple(one for code in spoken or ["en"] for one in _EXAMPLES[code][name])
        )
        for name in (POSITIVE, NEGATIVE, NEUTRAL, MIXED)
    ]


def theme_sentiments(topics: Fit, sentiment: Fit, texts: Texts, held: Flags) -> Ints:
    """Return, texts by themes, the number of a theme of `sentiment`, or ABSENT where not `held`.

    A text's only theme has the text's sentiment. One of several is judged on its clause and the
    whole text together, and is never mixed: such a text is mixed because its themes differ.
    """
    found = np.full(held.shape, ABSENT)
    rows, themes = held.nonzero()
    if not len(rows) or not sentiment.learner.themes:
        return found
    features = sentiment.learner.features
    spans = Passages(topics).spans(texts)[rows, themes]
    distinct, which = np.unique(np.column_stack([rows, spans]), axis=0, return_inverse=True)
    strings = [texts.texts[row][start:end] for row, start, end in distinct]
    clauses = sentiment.predict(Texts(strings, texts.points[distinct[:, 0]])).probabilities[which]
    numbers = np.array([features.positions.get(text, -1) for text in texts.texts])
    whole = sentiment.predict(texts).probabilities
    whole[numbers >= 0] = sentiment.of(numbers[numbers >= 0]).probabilities
    chances = CLAUSE_SHARE * clauses + (1 - CLAUSE_SHARE) * whole[rows]
    chances[:, [theme.name.casefold() == MIXED for theme in sentiment.learner.themes]] = 0
    alone = held.sum(axis=1)[rows, None] == 1
    found[rows, themes] = np.where(alone, whole[rows], chances).argmax(axis=1)
    return found
