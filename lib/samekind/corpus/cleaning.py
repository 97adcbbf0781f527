"""Detect markup, boilerplate and quoted replies, which vectors and names then ignore."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import regex

from samekind.corpus.corpus import Corpus
from samekind.corpus.texts import tidy
from samekind.errors import Message, count, some

# The number of texts examined (their order is random), and of characters at each end of one.
SAMPLE = 1_000
END_CHARACTERS = 1_000
# Markup or a passage is removed if this share of the texts have it. A rarer phrase would form no
# group, and is more often the texts' subject.
MIN_SHARE = 0.05
MIN_TEXTS = 5
# A shared passage is whole lines, or else has this many words. Two Chinese characters count as one.
MIN_WORDS = 8
# A passage ends where fewer than this share of the texts that have it continue in the same way.
CONTINUED = 0.6
# It is boilerplate only if most of its texts have this many words of their own.
MIN_OWN_WORDS = 3
MAX_PASSAGES = 200
# What follows a passage is a field, such as a name after "Kind regards,", if this share of the
# texts have no more than this many words there.
FIELD_SHARE = 0.9
FIELD_WORDS = 3

_TOKEN = regex.compile(r"\p{Han}|\p{Hiragana}|\p{Katakana}|\p{Thai}|[\w'’]+")
_UNSPACED = regex.compile(r"\p{Han}|\p{Hiragana}|\p{Katakana}|\p{Thai}")
_ADDRESS = regex.compile(
    r"(?:https?://|\bwww\.)[!-~]+|(?a:(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
)
_ENTITY = regex.compile(r"&(?:[a-z]{2,8}|#\d{2,6}|#x[0-9a-f]{2,5});", regex.IGNORECASE)
# A lone <div> is more often what a text is about.
_HTML = regex.compile(r"</[a-z][a-z0-9]*>|<br\s*/?>|<!--", regex.IGNORECASE)
# A line of one word that has one of these is a heading or a greeting.
_HEADING = regex.compile(r"^#|^\*\*|[:,：，]$")
# What mail programs put above the message that is replied to.
_REPLY = regex.compile(
    r"""
    \b(On|Am|Le|El|Il|Op|Em) \s (?=.{0,40}\d) (?:(?!\b\1\s).){5,150}? \s
        (?:wrote|a\sécrit|escribió|ha\sscritto|escreveu|(?:schrieb|schreef)[^:]{0,80}) \s?:
    | -{2,10} \s? Original\sMessage \s? --
    | \bFrom (?<!orwarded\smessage[\s:-]{0,30}From) : \s .{1,150}? \s (?:Sent|Date): \s
    """,
    regex.VERBOSE | regex.DOTALL,
)


@dataclass(frozen=True)
class Cleaning:
    """What is left out when a study's texts are read. The texts themselves never change."""

    #: Whether tags, links and e-mail addresses are left out, and entities such as &amp; decoded.
    markup: bool = False
    #: Shared passages in their tidy form, the longest first.
    passages: tuple[str, ...] = ()
    #: Those of the passages that a short field follows, which is left out with them.
    fields: tuple[str, ...] = ()
    #: Whether the message that a mail quotes below its own words is left out.
    replies: bool = False

    @classmethod
    def of(cls, corpus: Corpus) -> "Cleaning":
        texts = corpus.texts[:SAMPLE]
        least = max(MIN_TEXTS, MIN_SHARE * len(texts))
        markup = sum(map(_has_markup, texts)) >= least
        typed = [_ends(corpus.as_typed(text)) for text in range(len(texts))]
        plain = [without_markup(text) if markup else text for text in typed]
        if replies := _end_in_quotes(plain, least):
            plain = list(map(_above_quote, plain))
        tidied = list(map(tidy, plain))
        found = _shared_lines(plain, least) + _shared_words(tidied, least)
        passages = _wrappers([passage for passage, _ in found.most_common(MAX_PASSAGES)], tidied)
        return cls(markup, passages, _before_fields(passages, tidied), replies)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        """Return the cleaned texts. A text that would become empty is left unchanged."""
        if not (self.markup or self.passages or self.replies):
            return texts if isinstance(texts, list) else list(texts)
        return [self._cleaned(text) for text in texts]

    def note(self) -> str | None:
        """Return a note on what is ignored, or None if nothing is."""
        parts = ["markup, links and e-mail addresses"] * self.markup
        parts += ["the messages that replies quote"] * self.replies
        if self.passages:
            starts = (f"“{passage[:60]}{'…' * (len(passage) > 60)}”" for passage in self.passages)
            fields = ", with the short fields after some" * bool(self.fields)
            parts.append(
                f"{count(len(self.passages), 'passage')} that many share{fields}: {some(starts, 3)}"
            )
        if not parts:
            return None
        return Message(
            f"In reading the texts, these were ignored: {'; and '.join(parts)}. The texts are kept "
            "as they are.",
            "cleaned",
            way_out="clean=False (--no-clean) reads everything.",
        )

    def _cleaned(self, text: str) -> str:
        plain = tidy(without_markup(text)) if self.markup else text
        plain = _above_quote(plain) if self.replies else plain
        pieces = _pieces(self._pattern, plain) if self.passages else [("", plain)]
        own = [piece for after, piece in pieces if not (after in self.fields and _is_short(piece))]
        choices = (" ".join(own), " ".join(piece for _, piece in pieces), plain)
        return next((tidy(left) for left in choices if _TOKEN.search(left)), text)

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return _any_of(self.passages)


def _any_of(passages: Sequence[str]) -> regex.Pattern[str]:
    """Match any of the passages, but not within a word of a script that has spaces."""
    inside = r"(?<=\p{Latin}|\p{Cyrillic}|\p{Greek})(?=\p{L})"
    return regex.compile(rf"(?!{inside})(\L<passages>)(?!{inside})", passages=passages)


def _pieces(pattern: regex.Pattern[str], text: str) -> list[tuple[str, str]]:
    """Cut a text at the passages, and return each piece with the passage before it."""
    parts = ["", *pattern.split(text)]
    return list(zip(parts[::2], parts[1::2], strict=True))


def _ends(text: str) -> str:
    if len(text) <= 2 * END_CHARACTERS:
        return text
    return f"{text[:END_CHARACTERS]}\n{text[-END_CHARACTERS:]}"


def _has_markup(text: str) -> bool:
    return any(pattern.search(text) for pattern in (_ADDRESS, _ENTITY, _HTML))


def without_markup(text: str) -> str:
    if _HTML.search(text):
        from selectolax.lexbor import LexborHTMLParser

        page = LexborHTMLParser(text)
        page.strip_tags(["script", "style"])
        text = page.text(separator="\n")
    return _ADDRESS.sub(" ", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def _above_quote(text: str) -> str:
    """Return what a reply says above the message that it quotes, if it says anything there."""
    header = _REPLY.search(text)
    own = text[: header.start()] if header else text
    return own if _TOKEN.search(own) else text


def _end_in_quotes(texts: list[str], least: float) -> bool:
    """Return whether many texts are replies that end with the message they quote."""
    quotes = [text[len(_above_quote(text)) :].strip() for text in texts]
    marks = [[line.startswith(">") for line in quote.splitlines()] for quote in quotes if quote]
    return len(marks) >= least and 2 * sum(own[-1] or not any(own) for own in marks) > len(marks)


def _length(text: str) -> float:
    return len(_TOKEN.findall(text)) - len(_UNSPACED.findall(text)) / 2


def _shared_lines(texts: list[str], least: float) -> Counter[str]:
    """Count the lines that many texts share, alone and in runs, as headings and signatures are."""
    by_text = [list(filter(None, map(tidy, text.splitlines()))) for text in texts]
    by_text = [lines for lines in by_text if lines[1:]]
    n_texts = Counter(line for lines in by_text for line in set(lines))
    found = Counter({line: n for line, n in n_texts.items() if n >= least})
    for lines in by_text:
        runs = groupby(lines, lambda line: n_texts[line] >= least)
        found.update({" ".join(run) for is_shared, run in runs if is_shared})
    # One word, such as the answer "Yes", would also be taken from the writers' own sentences.
    kept = (run for run in found if _length(run) >= 2 or (_length(run) and _HEADING.search(run)))
    return Counter({run: found[run] for run in kept if found[run] >= least})


def _shared_words(texts: list[str], least: float) -> Counter[str]:
    """Count the long runs of words that many texts share, wherever their lines break."""
    tokens = [list(_TOKEN.finditer(text)) for text in texts]
    shingles = [
        [hash(text[a.start() : b.end()]) for a, b in zip(own, own[MIN_WORDS - 1 :], strict=False)]
        for text, own in zip(texts, tokens, strict=True)
    ]
    n_texts = Counter(shingle for own in shingles for shingle in set(own))
    found: Counter[str] = Counter()
    for text, words, own in zip(texts, tokens, shingles, strict=True):
        spans = _runs([n_texts[shingle] for shingle in own], least)
        for start, end in ((words[a].start(), words[b + MIN_WORDS - 1].end()) for a, b in spans):
            found.update({text[start:end], _with_punctuation(text, start, end)})
    return Counter({run: n for run, n in found.items() if n >= least and _length(run) >= MIN_WORDS})


def _with_punctuation(text: str, start: int, end: int) -> str:
    """Return a span with the brackets and the full stop that touch it."""
    before = regex.search(r"[\p{Ps}\p{Pi}]*$", text[max(0, start - 3) : start])
    after = regex.match(r"[.!?。\p{Pe}\p{Pf}]*", text[end : end + 3])
    return f"{before[0] if before else ''}{text[start:end]}{after[0] if after else ''}"


def _runs(counts: list[int], least: float) -> Iterator[tuple[int, int]]:
    """Yield the first and last of each run of common shingles, less any ends that fewer share."""
    for is_common, run in groupby(range(len(counts)), lambda i: counts[i] >= least):
        if is_common:
            places = list(run)
            usual = sorted(counts[i] for i in places)[len(places) // 2]
            kept = [i for i in places if counts[i] >= CONTINUED * usual]
            yield kept[0], kept[-1]


def _wrappers(passages: list[str], texts: list[str]) -> tuple[str, ...]:
    """Keep the passages that are boilerplate: most texts that have one also have other words."""
    if not passages:
        return ()
    pattern, balance = _any_of(passages), Counter[str]()
    for text in texts:
        has_own = _length(pattern.sub(" ", text)) >= MIN_OWN_WORDS
        balance.update(dict.fromkeys(pattern.findall(text), 1 if has_own else -1))
    return tuple(sorted((p for p in passages if balance[p] > 0), key=lambda p: (-len(p), p)))


def _before_fields(passages: tuple[str, ...], texts: list[str]) -> tuple[str, ...]:
    """Return the passages after which texts have a name, a number or a choice, and little more."""
    if not passages:
        return ()
    pattern, n_filled, n_short = _any_of(passages), Counter[str](), Counter[str]()
    for passage, piece in (pair for text in texts for pair in _pieces(pattern, text)):
        if _TOKEN.search(piece):
            n_filled[passage] += 1
            n_short[passage] += _is_short(piece)
    return tuple(p for p in passages if n_short[p] >= max(MIN_TEXTS, FIELD_SHARE * n_filled[p]))


def _is_short(piece: str) -> bool:
    return _length(regex.sub(r"\d", "", piece)) <= FIELD_WORDS
