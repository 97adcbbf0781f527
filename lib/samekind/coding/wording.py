"""Parse the wording of a code frame: catch-alls, exclusive codes and exclusions."""

from enum import Enum, auto

import regex

from samekind.coding.inputs import Theme
from samekind.corpus.non_answers import say_nothing
from samekind.corpus.variables.missing import says_dont_know


class Role(Enum):
    PLAIN = auto()
    #: Its subject as a whole, as in "Staff > General".
    GENERAL = auto()
    #: What its siblings leave, as in "Other" and "Health (all other)".
    OTHER = auto()
    #: No answer, as in "Don't know". A text with it has no other theme.
    EXCLUSIVE = auto()


_MARKERS = {
    Role.GENERAL: (
        r"(?:in )?general(?:ly)?(?: (?:comments?|mentions?))?|overall|unspecified|non-?specific|"
        r"nfs|allgemein(?:es)?|insgesamt|(?:en )?général|généralités|en general|(?:em )?geral|"
        r"(?:in )?generale|algemeen|allmänt|generelt|yleinen|ogólnie|ogólne|genel|umum|chung|"
        r"общее|в целом|عام|כללי|सामान्य|ทั่วไป|总体|總體|整体|整體|综合|全般|全体|전반|일반"
    ),
    Role.OTHER: (
        r"(?:all |any )?others?(?: (?:answers?|comments?|mentions?|reasons?|responses?))?|"
        r"misc(?:ellaneous)?\.?|n\.?e\.?c\.?|something else|sonstiges?|anderes?|autres?|divers|"
        r"otr[oa]s?|varios|outr[oa]s?|altro|altri|overige?|anders|övrigt|annat|andet|annet|muut?|"
        r"inne|jiné|ostatní|egyéb|diğer|lainnya|lain-lain|khác|άλλο|другое|прочее|інше|أخرى|אחר|"
        r"अन्य|อื่น ?ๆ|其他|其它|その他|기타"
    ),
    Role.EXCLUSIVE: r"(?<=[(\[（])exclusive|none of (?:these|the above)",
}
# These stand for no answer in a cell, but may be what a text is about.
_ALSO_SUBJECTS = regex.compile(r"(?i)missing|declined|empty|skip(?:ped)?|test|\P{L}*|(.)\1*")
# A marker is the whole name, or is set off from the subject by brackets or a sign.
_SIGN = r"(?:\s*[:,/：，]\s*|\s+\p{Pd}\s+)"
_PATTERNS = {
    role: regex.compile(
        rf"(?:{marker})(?:{_SIGN}(?P<subject>.+))?"
        rf"|(?P<subject>.+?)(?:\s*[(\[（](?:{marker})[)\]）]|{_SIGN}(?:{marker}))",
        regex.IGNORECASE,
    )
    for role, marker in _MARKERS.items()
}
# From such words to the end of its sentence, a definition tells what the theme is not.
_EXCLUSION = regex.compile(
    r"[\s,，(（]*(?:\b(?:except|excl(?:\.|ud(?:es?|ing))|other than|but not|not including|"
    r"(?:(?:that|than|which) )?(?:do(?:es)? not|doesn't) (?:match|fit)(?=[^.;]*\bcodes?\b)|"
    r"(?<=(?:^|[.;(])\s*)(?:do(?:es)? not|don't) (?:include|use|code|assign)|"
    r"außer|ausgenommen|aber nicht|sauf|hormis|mais pas|excepto|pero no|exceto|tranne|eccetto|"
    r"behalve|ngoại trừ|không bao gồm|кроме|باستثناء)(?!\w)|不包括)[^.;。；)）\n]*[)）]?"
    r"|\s*\b(?-i:NOTE):.*",
    regex.IGNORECASE,
)


def role(theme: Theme) -> Role:
    return _read(theme.name)[0]


def subject(theme: Theme) -> str:
    """Return a theme's name without the words that mark its role. A bare catch-all has none."""
    return _read(theme.name)[1]


def _read(name: str) -> tuple[Role, str]:
    name = name.replace("_", " ").strip()
    for own, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(name):
            return own, found["subject"] or ""
    parts = regex.split(r"[/,;]| or ", name)
    is_exclusive = _is_no_answer(name.replace("/", "")) or all(map(_is_no_answer, parts))
    return Role.EXCLUSIVE if is_exclusive else Role.PLAIN, name


def _is_no_answer(label: str) -> bool:
    label = regex.sub(r"[,;(]| or | - ", " ", label).strip()
    is_listed = says_dont_know(label) or say_nothing([label])[0]
    return bool(is_listed) and not _ALSO_SUBJECTS.fullmatch(label)


def included(description: str) -> str:
    """Return a definition without its exclusions, which an encoder would take for its subject."""
    return _EXCLUSION.sub("", description).strip(" .;")
