"""The ready codebook for sentiment."""

from collections.abc import Sequence

from samekind.coding.inputs import Theme

POSITIVE, NEGATIVE, NEUTRAL, MIXED = "positive", "negative", "neutral", "mixed"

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
_NAME_OF = {text: name for own in _EXAMPLES.values() for name in own for text in own[name]}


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


def ready_name(theme: Theme) -> str | None:
    """Return the ready theme that this one began as, if any.

    It is recognised by its examples, since the user may rename it.
    """
    return next((_NAME_OF[text] for text in theme.examples if text in _NAME_OF), None)


def are_tones(themes: Sequence[Theme]) -> bool:
    """Return whether the themes include the ready neutral or mixed one.

    Such texts do not cluster, as those on one subject do, so the prior treats them differently.
    """
    return any(ready_name(theme) in (NEUTRAL, MIXED) for theme in themes)
