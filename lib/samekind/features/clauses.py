"""Cut a text in any script into clauses, each of which tends to be about one thing."""

from itertools import pairwise

import regex

Span = tuple[int, int]

# A longer text has its shortest clauses joined to their neighbours, down to this many.
MAX_CLAUSES = 12
# Clauses are sought in this many characters, about a page.
MAX_CHARACTERS = 2_000
# "And" separates two clauses only with this many words on either side: not in "fish and chips".
# "And then" goes on with the same matter.
WORDS_ROUND_AND = 2

# A Latin mark ends a clause only before a space, which spares "3.5" and "a.com", or in Chinese.
# A comma does so before any letter.
_MARK = regex.compile(
    r"[.!?;:,…]+[\"'”’)]*(?=\s|\p{Han})|\.{2,}|(?<=\p{Han})[,;!?]+|[。！？；，،؛؟।]+[”」』）]*"
    r"|\n|\s[-–]+\s|—|(?<=\p{Han})\s+(?=\p{Han})|[,;!]+(?=\p{L})"
)
#: Words that begin a contrast. In Japanese and Korean it ends the clause before, with a comma.
CONTRAST = regex.compile(
    r"\b(?:but|however|although|though|whereas|while|except|aber|jedoch|allerdings|obwohl"
    r"|mais|cependant|pero|aunque|sin embargo|però|tuttavia|porém|maar|но|однако|хотя"
    r"|ama|ancak|fakat|tapi|tetapi|namun|nhưng|tuy nhiên|mặc dù|و?لكن\w{0,2}|लेकिन|하지만|그러나)\b"
    r"|(?<!不)但是?|可是|不过|不過|然而|只是|虽然|雖然|しかし|แต่(?![งล])",
    regex.IGNORECASE,
)
_TURN = regex.compile(CONTRAST.pattern + "|而且", regex.IGNORECASE)
_AND = regex.compile(
    r"(?<=\s)(?:and|&|und|et|y|ve|và|и)(?=\s)(?!\s+(?:then|so|dann)\b)", regex.IGNORECASE
)
_CORE = regex.compile(r"[^\s,;:，；\-–—](?:.*[^\s,;:，；\-–—])?", regex.DOTALL)
_LONE_WORD = regex.compile(r"[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+")
_CONTENT = regex.compile(r"[\p{L}\p{Emoji_Presentation}]")


def clauses(text: str) -> list[Span]:
    """Return the start and end of each clause, in order. Every text has at least one."""
    head = text[:MAX_CHARACTERS]
    cuts = {0, len(head)}
    cuts.update(mark.end() for mark in _MARK.finditer(head))
    cuts.update(turn.start() for turn in _TURN.finditer(head))
    ordered = sorted(cuts)
    spans = []
    for start, end in pairwise(ordered):
        for part in _split_at_and(head, start, end):
            core = _CORE.search(head, *part)
            if core and _CONTENT.search(core.group()) and not _TURN.fullmatch(core.group()):
                spans.append(core.span())
    while len(spans) > MAX_CLAUSES:
        i = min(range(len(spans) - 1), key=lambda i: spans[i + 1][1] - spans[i][0])
        spans[i : i + 2] = [(spans[i][0], spans[i + 1][1])]
    return spans if len(spans) > 1 else [(0, len(text))]


def passages(text: str) -> list[Span]:
    """Return the clauses of a text of any length. A lone word goes with the clause after it."""
    spans: list[Span] = []
    start = 0
    while start < len(text):
        page = text[start : start + MAX_CHARACTERS]
        if start + MAX_CHARACTERS < len(text):
            page = page[: max((mark.end() for mark in _MARK.finditer(page)), default=None)]
        spans += [(start + left, start + right) for left, right in clauses(page)]
        start += len(page)
    joined = spans[:1]
    for span in spans[1:]:
        if _LONE_WORD.fullmatch(text, *joined[-1]):
            span = (joined.pop()[0], span[1])
        joined.append(span)
    return joined


def _split_at_and(text: str, start: int, end: int) -> list[Span]:
    parts = []
    for word in _AND.finditer(text, start, end):
        before, after = text[start : word.start()], text[word.end() : end]
        if min(len(before.split()), len(after.split())) >= WORDS_ROUND_AND:
            parts.append((start, word.start()))
            start = word.end()
    return [*parts, (start, end)]
