"""Recognise texts that say nothing, such as "n/a", "???" or "[No abstract available]"."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex

from samekind._util.arrays import Flags, Ints

LONGEST = 60
# A text is much repeated from so many rows on, if they are also this share of all.
MIN_COPIES = 10
MIN_SHARE = 0.02

# What people type, or a tool writes, in place of an answer. Without case, spaces or punctuation.
_PHRASES = (
    "na|nan|nil|null|none|no|nope|nothing|nothing at all|nothing really|nothing else|"
    "nothing to add|nothing to say|"
    "no comment|no comments|no answer|no response|no reply|no opinion|no idea|"
    "no thanks|not applicable|not available|not answered|not sure|did not answer|didn't answer|"
    "don't know|i don't know|idk|dk|unknown|blank|empty|skip|skipped|see above|same as above|test|"
    "asdf|tbd|"
    "nichts|nein|keine|keine angabe|k a|keine ahnung|kein kommentar|weiß nicht|"
    "rien|non|ras|néant|aucun|aucune|sans objet|sans avis|je ne sais pas|nsp|pas de commentaire|"
    "nada|ninguno|ninguna|no sé|no aplica|sin comentarios|ns nc|não|nenhum|não sei|sem comentários|"
    "niente|nulla|nessuno|non so|niets|nee|geen|nvt|weet niet|inget|nej|ingen|vet ej|ei mitään|"
    "nic|brak|nie|nie wiem|yok|hayır|bilmiyorum|tidak ada|không|không có|"
    "нет|ничего|не знаю|без комментариев|ні|немає|لا|لا يوجد|لا شيء|لا أعرف|אין|नहीं|कुछ नहीं|ไม่มี|"
    "无|無|没有|沒有|暂无|没|不知道|不清楚|无意见|没意见|未填写|略|"
    "なし|特になし|特にない|特にありません|ない|わからない|없음|없다|없습니다|없어요|모름"
)
_SIGNS = regex.compile(r"[^\p{L}\p{M}]+")
# An emoji is an answer.
_CONTENT = regex.compile(r"[\p{L}\p{Extended_Pictographic}]")
# All of it in brackets, as a tool's placeholder is in any language; or one letter over and over.
_PLACEHOLDER = regex.compile(r"[\[<【{][^\[\]<>【】{}]*[\]>】}]|(\p{Latin})\1*\W*")


def _key(text: str) -> str:
    return _SIGNS.sub("", unicodedata.normalize("NFKC", text).casefold())


_KEYS = frozenset(map(_key, _PHRASES.split("|")))


def say_nothing(texts: Sequence[str]) -> Flags:
    """Mark the tidy texts that are non-answers. "Nothing" is one, though it may be meant."""
    return np.array(
        [0 < len(text) <= LONGEST and _says_nothing(text) for text in texts], dtype=bool
    )


def much_repeated(copies: Ints) -> Flags:
    return copies >= max(MIN_COPIES, MIN_SHARE * copies.sum())


def _says_nothing(text: str) -> bool:
    if not _CONTENT.search(text) or _PLACEHOLDER.fullmatch(text):
        return True
    return _key(text) in _KEYS and not regex.search(r"\d", text)
