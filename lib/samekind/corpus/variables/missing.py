"""Recognise the values that stand for no answer: by their label, or by their code."""

import unicodedata
from collections.abc import Iterable

import regex

#: A scale has no point beyond this.
LONGEST_SCALE = 11
# A longer cell is not a label for "don't know".
LONGEST_LABEL = 80

# Case, accents, digits and punctuation are ignored. "None" and "No" are answers.
_LABELS = (
    "don't know|do not know|i don't know|i do not know|dk|dkna|unknown|not sure|unsure|can't say|"
    "cannot say|hard to say|can't choose|can't remember|don't recall|no opinion|no answer|"
    "not answered|no response|refused|refusal|declined|decline to answer|prefer not to say|"
    "prefer not to answer|i prefer not to say|rather not say|i'd rather not say|not applicable|"
    "does not apply|doesn't apply|inapplicable|na|nan|null|not asked|not stated|skipped|missing|"
    "weiß nicht|weiß ich nicht|ich weiß es nicht|keine angabe|k a|keine antwort|keine meinung|"
    "verweigert|nicht zutreffend|kann ich nicht beurteilen|"
    "ne sait pas|je ne sais pas|nsp|nspp|ne se prononce pas|sans opinion|sans avis|sans objet|"
    "sans réponse|refus|non concerné|"
    "no sabe|no sé|no lo sé|no contesta|no responde|ns nc|ns nr|no aplica|prefiero no responder|"
    "não sabe|não sei|não respondeu|não se aplica|prefiro não responder|"
    "non so|non sa|non saprei|non risponde|non applicabile|nu știu|"
    "weet niet|weet ik niet|geen mening|geen antwoord|nvt|niet van toepassing|"
    "vet ej|vet inte|vet ikke|ved ikke|en osaa sanoa|eos|en tiedä|"
    "nie wiem|trudno powiedzieć|nie dotyczy|odmowa odpowiedzi|nevím|neviem|nem tudom|ne znam|"
    "bilmiyorum|fikrim yok|tidak tahu|không biết|δεν ξέρω|δεν γνωρίζω|δεν απαντώ|"
    "не знаю|затрудняюсь ответить|нет ответа|отказ от ответа|важко сказати|"
    "لا أعرف|لا أعلم|لا ينطبق|לא יודע|نمی‌دانم|पता नहीं|कह नहीं सकते|ไม่ทราบ|ไม่รู้|"
    "不知道|不清楚|不适用|不適用|说不清|拒答|拒绝回答|"
    "わからない|分からない|わかりません|無回答|該当なし|모름|모르겠다|잘 모르겠다|무응답|해당 없음"
)
_LETTER = regex.compile(r"\p{L}")
_SIGNS = regex.compile(r"\P{L}+")
_PARTS = regex.compile(r"[/,;(]| - | or ")
# The codes that survey tools and archives use beside a short scale, with either sign.
_CODE = regex.compile(r"-?(?:66|77|88|555|666|777|888|9+[6-9])")


def _key(label: str) -> str:
    return _SIGNS.sub("", unicodedata.normalize("NFKD", label.casefold()))


_KEYS = frozenset(map(_key, _LABELS.split("|")))


def says_dont_know(label: str) -> bool:
    """Whether a label means "don't know", "refused" or the like, or lists such meanings."""
    if len(label) > LONGEST_LABEL or not _LETTER.search(label):
        return False
    first = next(filter(None, map(_key, _PARTS.split(label))), "")
    return _key(label) in _KEYS or first in _KEYS


def lying_apart(numbers: Iterable[float]) -> set[float]:
    """Return those of a variable's distinct numbers that look like codes for no answer."""
    numbers = set(numbers)
    codes = {n for n in numbers if n % 1 == 0 and _CODE.fullmatch(str(int(n)))}
    rest = numbers - codes
    if not rest or max(rest) <= 0:
        return set()
    negative = {n for n in rest if n < 0}
    if max(rest) <= LONGEST_SCALE and min(rest) >= -LONGEST_SCALE:
        if any(n % 1 for n in negative):
            return codes
        high = _past_the_end(rest - negative)
        return codes | high | _before_the_start(rest - high)
    # Beside ages or amounts, a code is far above the rest, or one of very few below zero.
    high = {n for n in codes if n > 900 and n > 5 * max(rest)}
    are_codes = len(negative) <= 3 and negative <= set(range(-9, 0)) and not {-2, -1, 0} <= rest
    return high | (negative | {n for n in codes if n < 0} if are_codes else set())


def _past_the_end(points: set[float]) -> set[float]:
    """Return the codes 7, 8 and 9 where they stand apart from a shorter scale."""
    low = {n for n in points if n < 7}
    high = points - low
    if len(low) < 3 or any(n % 1 for n in points):
        return set()
    # With a 0 or a gap before 8 and 9, it may be a scale up to 10 that few have answered.
    is_whole_scale = low == set(range(1, len(low) + 1))
    if max(low) <= 5 and (high == {9} or (is_whole_scale and high <= {7, 8, 9} and high != {7})):
        return high
    return {9} if points - {7} == {1, 2, 3, 4, 5, 6, 9} else set()


def _before_the_start(points: set[float]) -> set[float]:
    """Return the negative numbers, except those of a scale such as -2 to 2."""
    top, negative = max(points), {n for n in points if n < 0}
    is_mirrored = -top in points and (top < 2 or 1 - top in points)
    is_centred = 0 in points and (top <= 3 or (top <= 5 and {-2, -1} <= points))
    return {n for n in negative if n < -max(top, 3)} if is_mirrored or is_centred else negative
