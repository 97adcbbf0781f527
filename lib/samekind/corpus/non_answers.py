"""Recognise texts that say nothing, such as "n/a", "???" or "[No abstract available]"."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex

from samekind._util.arrays import Flags, Ints

LONGEST = 60
# A text is much repeated if it has this many rows, and this share of all rows.
MIN_COPIES = 10
MIN_SHARE = 0.02

# If a larger share of the texts look like non-answers, all are treated as answers.
MAX_SHARE = 0.5

# What people type, or a tool writes, in place of an answer. Case, spaces and punctuation are
# ignored. A plain "no" is not listed in any language: like "yes", it answers many questions.
_PHRASES = (
    "na|nan|nil|null|none|nothing|nothing at all|nothing really|nothing else|"
    "nothing to add|nothing to say|"
    "no comment|no comments|no answer|no response|no opinion|no idea|"
    "not applicable|not available|not answered|not sure|did not answer|didn't answer|"
    "don't know|i don't know|idk|dk|unknown|blank|empty|skip|skipped|see above|same as above|test|"
    "asdf|tbd|"
    "nichts|keine|keine angabe|k a|keine ahnung|kein kommentar|weiß nicht|"
    "rien|ras|néant|aucun|aucune|sans objet|sans avis|je ne sais pas|nsp|pas de commentaire|"
    "nada|ninguno|ninguna|no sé|no aplica|sin comentarios|ns nc|nenhum|não sei|sem comentários|"
    "niente|nulla|nessuno|non so|niets|geen|nvt|weet niet|inget|ingen|vet ej|ei mitään|"
    "nic|brak|nie wiem|yok|bilmiyorum|tidak ada|không có|"
    "ничего|не знаю|без комментариев|немає|لا يوجد|لا شيء|لا أعرف|אין|कुछ नहीं|ไม่มี|"
    "无|無|没有|沒有|暂无|不知道|不清楚|无意见|没意见|未填写|略|"
    "なし|特になし|特にない|特にありません|わからない|없음|없다|없습니다|없어요|모름"
)
# These count only in brackets. Any other text in brackets is an answer.
_TAGS = "deleted|removed|redacted|missing|refused|rf|inaudible|illegible|no text|图片|表情"
_SIGNS = regex.compile(r"[^\p{L}\p{M}]+")
_FILLER = regex.compile(
    r"""[\s.,?!*/\\_#~…。，、·？！\p{Pd}]+  # punctuation that is no emoticon
    | (?i:x+)\.* | (\p{Ll})\1{2,}
    | -[1789] | -[6-9]\d | 1234\d*  # a code for missing, or a run of keys
    | \W*(?i:no\s(?:comments?|answer|feedback|text|abstract|description)
        \s(?:provided|given|available))\W*
    """,
    regex.VERBOSE,
)
_BRACKETED = regex.compile(r"[\[<【{].*[\]>】}]")


def _key(text: str) -> str:
    return _SIGNS.sub("", unicodedata.normalize("NFKC", text).casefold())


_KEYS, _TAG_KEYS = (frozenset(map(_key, listed.split("|"))) for listed in (_PHRASES, _TAGS))


def say_nothing(texts: Sequence[str]) -> Flags:
    """Return the mask of the non-answers. "Nothing" is one, though it may be meant."""
    return np.array(
        [0 < len(text) <= LONGEST and _says_nothing(text) for text in texts], dtype=bool
    )


def are_exceptions(marked: Flags) -> bool:
    """Return whether the marked texts are few enough to be non-answers."""
    return bool(marked.mean() <= MAX_SHARE)


def much_repeated(copies: Ints) -> Flags:
    return copies >= max(MIN_COPIES, MIN_SHARE * copies.sum())


def _says_nothing(text: str) -> bool:
    key = _key(text)
    is_listed = key in _KEYS or (key in _TAG_KEYS and _BRACKETED.fullmatch(text))
    return bool(_FILLER.fullmatch(text) or (is_listed and not regex.search(r"\d", text)))
