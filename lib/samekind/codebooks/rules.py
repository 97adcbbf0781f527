"""Saved rules: searches that give a theme to every text that they find."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from samekind._util.arrays import Flags, Ints
from samekind._util.recent import Recent
from samekind.codebooks.tree import MAX_THEMES, ThemeTree
from samekind.coding import NO, UNSAID, YES, Marks
from samekind.corpus.texts import tidy
from samekind.errors import InputError
from samekind.groups.word_query import WordQuery

#: Who gave a text its theme, in tables.
RULE = "a rule"
MAX_CHARACTERS = 5_000


def checked_rule(rule: Any) -> str:
    """Return a rule with one search to a line, or refuse it. "" is no rule."""
    if not isinstance(rule, str) or len(rule) > MAX_CHARACTERS:
        raise InputError(
            f"A rule is a search of up to {MAX_CHARACTERS:,} characters, such as "
            f"'refund* OR “money back”', not {rule!r:.80}."
        )
    lines = dict.fromkeys(filter(None, map(tidy, rule.splitlines())))
    for line in lines:
        # A search shows its mistakes at once, but a rule would miss its texts for good.
        if sum(map(line.count, '"“”')) % 2:
            raise InputError(f"The rule {line!r:.80} has a quotation mark that is not closed.")
        if any(word[0] == "(" or word[-1] == ")" for word in WordQuery.terms_of(line)):
            raise InputError(
                f"The rule {line!r:.80} has brackets, which do not group. Give each alternative a "
                "line of its own, or put a word with a bracket in quotation marks."
            )
        WordQuery(line)
    return "\n".join(lines)


class Searches:
    """Finds the matches of rules among some tidy texts. A rule reads each text once."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts, self._found = texts, Recent[Marks](MAX_THEMES)

    def matches(self, rule: str, texts: Ints) -> Flags:
        found = self._found.get(rule, partial(np.full, len(self._texts), UNSAID, np.int8))
        if len(new := texts[found[texts] == UNSAID]):
            queries = [WordQuery(line) for line in rule.splitlines()]
            found[new] = [any(own.matches(self._texts[i]) for own in queries) for i in new]
        return found[texts] == YES


def rule_marks(
    tree: ThemeTree, several: bool, matches: Callable[[str], Flags], manual: Marks
) -> Marks:
    """Return what the rules say of texts (rows) and themes, where the `manual` marks say nothing.

    A match is a yes for the theme and its parents. With one theme to a text, the first rule that
    matches decides, and is a no for the others.
    """
    marks = np.full(manual.shape, UNSAID, np.int8)
    for column, theme in enumerate(tree):
        if theme.rule:
            rows = matches(theme.rule) & (manual[:, column] == UNSAID) & (marks[:, column] != NO)
            above = np.isin(tree.ids, tree.above(theme.id))
            marks[np.ix_(rows, above)] = YES
            if not several:
                marks[np.ix_(rows, ~above & ~np.isin(tree.ids, tree.below(theme.id)))] = NO
    return np.where(manual == UNSAID, marks, np.int8(UNSAID))
