"""Draw the pairs that audit the groups, and estimate the share of rows in the right group."""

from dataclasses import dataclass, replace

import numpy as np

from samekind.errors import InputError, count
from samekind.estimate import audit
from samekind.groups.grouped import GroupedTexts

# A drawn text is compared with one of this many typical texts, so that no odd one decides an audit.
N_PARTNERS = 5


@dataclass(frozen=True)
class Estimate:
    """The share of rows in the right group when the audit was drawn, with a 90% interval."""

    share: float
    low: float
    high: float
    n_checked: int
    #: Answers and edits since the audit, which the estimate does not reflect.
    n_steps_since: int
    #: Texts that audits found in the wrong group, and that `Study.apply_audit` has yet to act on.
    n_corrections: int = 0
    #: The number of those checked that a program judged.
    n_by_program: int = 0

    @property
    def without_offer(self) -> "Estimate":
        """The estimate without the offer of corrections, for the report."""
        return replace(self, n_corrections=0)

    def __str__(self) -> str:
        since = f", {count(self.n_steps_since, 'step')} ago" if self.n_steps_since else ""
        since = f", {self.n_by_program} of them by a program" * bool(self.n_by_program) + since
        offer = f" The groups can learn from {count(self.n_corrections, 'correction')}."
        return (
            f"About {self.share:.0%} of the texts are in the right group (90% interval "
            f"{self.low:.0%} to {self.high:.0%}, from {self.n_checked} checked{since})."
        ) + (offer if self.n_corrections else "")


def draw(grouped: GroupedTexts, n: int, random: np.random.Generator) -> list[tuple[str, str]]:
    """Draw rows of the base, each with another, typical text of its group. Return their keys."""
    corpus, labels = grouped.embedded.corpus, grouped.grouping.labels
    ranked = {group.number: grouped.ranked(group) for group in grouped.groups}
    # A text that is alone in its group has none to be compared with.
    can_check = np.isin(labels, [number for number, texts in ranked.items() if len(texts) > 1])
    if n and not can_check.any():
        raise InputError("No group has two distinct texts to compare, so none can be audited.")
    pairs = []
    for text in audit.draw(corpus.copies * (can_check & grouped.answered), n, random):
        members = ranked[labels[text]]
        typical = members[: min(N_PARTNERS, 2 + len(members) // 10)]
        pairs.append((corpus.keys[text], corpus.keys[random.choice(typical[typical != text])]))
    return pairs
