"""Which languages a corpus is in, and which of their words say nothing about a topic."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import regex
import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from samekind._util.arrays import Floats
from samekind.features.words import words

SAMPLE_SIZE = 400
SAMPLE_CHARACTERS = 300
MIN_CONFIDENCE = 0.5
# A language counts when this share of the recognised texts is in it. On English sets of short,
# stripped texts, false detections stay near 1%.
MIN_SHARE = 0.08
# In a language with no stop list, a short word that this share and this number of texts use is
# taken for a function word.
SHORT_WORD = 3
COMMON_SHARE = 0.02
COMMON_TEXTS = 5

# The detector often names a close relative of the language for a short text.
_RELATIVES = {"pcm": "en", "wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar"}
# Languages with no stop list of their own, and a neighbour's that serves.
_LIKE = {"sr": "hr", "bs": "hr", "nb": "no", "nn": "no"}
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}]", regex.VERSION1)

# scikit-learn's English list is used because the ISO one holds "computer", "problem" and
# hundreds of other topic words. It lacks the auxiliaries and contractions.
_MORE_ENGLISH = (
    "did does doing having just said says im ive dont doesnt didnt cant wont isnt i'm i've i'd "
    "i'll you're you've you'd you'll we're we've we'd we'll they're they've they'd they'll he'd "
    "she'd can't won't don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't "
    "couldn't wouldn't shouldn't let mr mrs ms really got"
)
# Words on the stop lists that can also be what a text is about.
_TOPIC_WORDS = (
    "amount bill bottom call computer cry detail empty fire front interest mill move name "
    "side system thick thin top "
    "début droite état été force parole personne personnes pièce valeur voie "
    "mensch menschen recht zeit uhr "
    "estado empleo tiempo trabajo valor "
    "casa città governo lavoro ministro paese tempo vita "
    "dinheiro sistema trabalho"
)
#: Stop words that can be all that an answer says.
ANSWER_WORDS = frozenset(["nothing", "none", "nichts", "rien", "nada", "niente", "niets", "ничего"])


@cache
def _detector() -> Any:
    """Load the language detector, once per process."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def languages(texts: Sequence[str], read: Callable[[Sequence[str]], list[str]] = list) -> list[str]:
    """Return the ISO codes of the corpus's main languages; "und" is one that has no name here."""
    sample = [
        text[:SAMPLE_CHARACTERS] for text in read(texts[:: max(1, len(texts) // SAMPLE_SIZE)])
    ]
    votes: Counter[str] = Counter()
    # Very short texts are recognised only together, so the whole sample gets a vote too.
    for text in [*sample, " ".join(sample)]:
        if language := language_of(text):
            votes[language] += 1
    # Where most texts in other scripts are recognised, the rest are short ones in their language.
    if 2 * votes["und"] < sum(map(_is_in_other_script, sample)):
        del votes["und"]
    found = [language for language, n in votes.items() if n >= MIN_SHARE * votes.total()]
    return sorted(found) if votes and found else ["und" if votes else "en"]


def language_of(text: str) -> str | None:
    """Return the ISO code of a text's language; None if it cannot be told."""
    language, confidence = _detector().classify(text)
    if confidence > MIN_CONFIDENCE and language != "zxx":  # ISO 639 for "no language"
        return _RELATIVES.get(language, language)
    return "und" if _is_in_other_script(text) else None


def _is_in_other_script(text: str) -> bool:
    return 2 * len(_NOT_LATIN.findall(text)) > len(text)


def profiles(texts: Sequence[str]) -> Floats:
    """Return a unit vector for each text: the root of its probability of each language."""
    ranks = (sorted(_detector().rank(text[:SAMPLE_CHARACTERS])) for text in texts)
    return np.sqrt(np.array([[chance for _, chance in rank] for rank in ranks], dtype=np.float32))


def stop_words(codes: Iterable[str]) -> frozenset[str]:
    """Return the stop words of these languages.

    English ones are always among them, since they turn up in texts of every language, and so
    are the Chinese and Japanese, which can be mistaken for no other language's words.
    """
    wanted = {"zh", "ja", *(_LIKE.get(code, code) for code in codes)}
    listed = stopwordsiso.stopwords(sorted(wanted - {"en"}))
    everything = {*listed, *ENGLISH_STOP_WORDS, *_MORE_ENGLISH.split()}
    return frozenset(everything.difference(_TOPIC_WORDS.split()))


def unlisted_stop_words(texts: Sequence[str], codes: Iterable[str]) -> frozenset[str]:
    """Return the short, common words of the texts in those of the languages that have no list."""
    if not (unlisted := {code for code in codes if not stopwordsiso.has_lang(code)}):
        return frozenset()
    heads = (text[:SAMPLE_CHARACTERS] for text in texts[:SAMPLE_SIZE])
    own = [text for text in heads if language_of(text) in {None, *unlisted}]
    n_texts = Counter(word for text in own for word in set(words(text)) if len(word) <= SHORT_WORD)
    least = max(COMMON_TEXTS, COMMON_SHARE * len(own))
    return frozenset(word for word, n in n_texts.items() if n >= least)
