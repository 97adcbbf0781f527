"""`Results`, from which all tables and files are made, and the `Base` of their figures."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints
from samekind.deliver.delivery import Delivery
from samekind.deliver.respondents import Respondents
from samekind.errors import InputError, and_list, count
from samekind.estimate.calibration import Calibration, calibrate
from samekind.estimate.respondents import Coding, Sample
from samekind.estimate.shares import Tally, tally


class Category(NamedTuple):
    """A theme or a group."""

    #: The full name, such as "Staff > Manner".
    name: str
    colour: str
    #: A theme's description, or a group's keywords.
    about: str
    #: The positions of its parents in `Results.categories`, the outermost first.
    parents: tuple[int, ...] = ()
    #: Whether it is only a heading for the themes under it.
    is_heading: bool = False


@dataclass(frozen=True, eq=False)
class Errors:
    """The model's errors in some respondents, as estimated from one audit or from none.

    Its arrays may have one more column than there are categories, for no theme.
    """

    members: Ints
    calibration: Calibration
    #: The audited members, and what returns the themes that the model gives them unseen.
    audit: Sample
    decisions: Callable[[], Flags]
    #: Mask of the members who came after the audit was drawn.
    is_later: Flags
    #: Mask of the audited members whom a program coded.
    by_program: Flags
    #: The audited members whose correction is in the rows: not those checked after these were kept.
    n_applied: int = 0
    #: The members who were drawn too, but whom the auditor skipped.
    n_skipped: int = 0

    @classmethod
    def none(cls, holds: Flags) -> "Errors":
        """Return the errors of categories that are assumed to be exact, such as the groups."""
        n, marks = len(holds), holds.astype(np.int8)
        exact = Coding(holds.astype(np.float16), holds, marks)
        calibration = calibrate(sparse.eye_array(n, format="csr"), np.ones(n), exact, marks, None)
        nobody = Sample(np.zeros(0, np.intp), marks[:0])
        members, is_later = np.arange(n), np.zeros(n, bool)
        return cls(members, calibration, nobody, lambda: holds[:0], is_later, holds[:0, 0])

    def tally(self, holds: Flags, weights: Floats, groups: Any, rest: bool, level: float) -> Tally:
        """Tally the members. Those added after the audit may differ, so are tallied separately."""
        if self.calibration.marks.shape[1] > holds.shape[1]:
            holds = np.column_stack([holds, ~holds.any(axis=1)])
        skipped = self.n_skipped / max(self.n_skipped + len(self.audit.respondents), 1)
        parts = [weights * own for own in (~self.is_later, self.is_later)]
        counted = partial(tally, self.calibration, holds, rest=rest, level=level, skipped=skipped)
        tallies = (counted(own, groups) for own in parts if own.any() or own is parts[0])
        return reduce(operator.add, tallies)


class Map(NamedTuple):
    """The position and the category of each distinct text that has one."""

    points: Floats
    categories: Ints


@dataclass(frozen=True, eq=False)
class Results:
    """The groups or one codebook at one moment. Slow parts are functions, called when needed."""

    title: str
    kind: Literal["group", "theme", "sentiment"]
    respondents: Respondents
    #: Each parent comes before the categories under it.
    categories: list[Category]
    #: Respondents by categories.
    holds: Flags
    #: Mask of the respondents who answered.
    answered: Flags
    #: Mask of those with a text that the user set aside.
    set_aside: Flags
    #: Whether a text may be in several categories.
    several: bool
    #: How the categories were assigned, in sentences by heading.
    method: Mapping[str, str]
    #: Given a category's name and a number, returns its quotes by place: text, clause and starred.
    quotes: Callable[[str, int], pd.DataFrame]
    #: Returns the texts of the last wave that fit no category, by row.
    misfits: Callable[[], "pd.Series[str]"]
    #: Returns a stand-in for each automatic name that may be one text's own words.
    revealing_names: Callable[[], Mapping[str, str]]
    #: Returns the errors in the respondents of each audit. Each respondent is in one.
    errors: Callable[[], list[Errors]]
    #: Returns the sentiment of each respondent's themes, if the study codes sentiment.
    sentiments: Callable[[], pd.DataFrame] | None = None
    #: Returns the results of that codebook for sentiment.
    tones: Callable[[], "Results"] | None = None
    #: Given known positions or None, returns the map.
    map: Callable[[Any], Map] | None = None
    #: The code frame as a table.
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)

    @cached_property
    def names(self) -> pd.Index:
        noun = "group" if self.kind == "group" else "theme"
        return pd.Index([own.name for own in self.categories], name=noun)

    @cached_property
    def is_parent(self) -> Flags:
        parents = [parent for own in self.categories for parent in own.parents]
        return np.isin(np.arange(len(self.categories)), parents)


def last_wave(respondents: Respondents, select: Callable[[Ints], Ints]) -> "pd.Series[str]":
    """Return the distinct texts of the last wave that `select` keeps, by place."""
    corpus, holders = respondents.corpus, respondents.holders
    is_last = respondents.wave[holders.holders] == len(respondents.waves) - 1
    texts = select(np.unique(holders.texts[is_last]))
    return pd.Series(list(map(corpus.as_typed, texts)), corpus.index(texts), object).sort_index()


@dataclass(frozen=True, eq=False)
class Base:
    """The respondents that a figure counts, with their weights."""

    results: Results
    delivery: Delivery
    #: Mask of the respondents in the base.
    counted: Flags
    #: By respondent; 0 outside the base.
    weights: Floats
    #: Mask of the respondents who pass the filter, whether or not they answered.
    selected: Flags
    #: The filter as a clause; "" if there is none.
    filter: str

    @classmethod
    def checked(cls, results: Results, delivery: Delivery) -> "Base":
        weight, (selected, said) = delivery.weight, results.respondents.passing(delivery)
        selected = selected & results.respondents.were_asked
        counted = selected & (results.answered | (delivery.base == "all"))
        if said and not results.answered[counted].any():
            raise InputError(f"Nobody answered where {said}. Widen the filter.")
        weights = results.respondents.weights(weight, counted)
        if weight is not None and not weights[results.answered].any():
            raise InputError(f"Every weight in the column {weight!r} is 0. Name another.")
        return cls(results, delivery, counted, weights, selected, said)

    @property
    def respondents(self) -> Respondents:
        return self.results.respondents

    @property
    def answered(self) -> Flags:
        """Mask of the respondents in the base who answered."""
        return self.results.answered & self.selected

    @cached_property
    def errors(self) -> list[Errors]:
        """Those of the results' errors that concern anyone in the base."""
        return [own for own in self.results.errors() if self.counted[own.members].any()]

    @property
    def n_audited(self) -> int:
        """The number of audited respondents that the figures rest on."""
        return sum(len(own.audit.respondents) for own in self.errors)

    def tally(self, groups: sparse.csr_array | None = None, rest: bool = False) -> Tally:
        """Count the categories in the base, in groups of it, or in the `rest` beside each group.

        `groups` is groups by respondents.
        """
        parts = []
        for own in self.errors or self.results.errors():
            holds, weights = self.results.holds[own.members], self.weights[own.members]
            members = None if groups is None else groups[:, own.members]
            parts.append(own.tally(holds, weights, members, rest, self.delivery.level))
        return reduce(operator.add, parts).of_themes(len(self.results.categories))

    @property
    def about(self) -> str:
        """The base in a sentence."""
        return f"Base: {self.description}."

    @property
    def description(self) -> str:
        n_asked, n_answered = int(self.selected.sum()), int(self.answered.sum())
        n_empty = int(np.sum(self.respondents.holders.sizes[self.selected] == 0))
        n_aside = int(np.sum(self.results.set_aside & self.selected & ~self.answered))
        others = {
            "gave no response": n_empty,
            "gave no real answer": n_asked - n_answered - n_empty - n_aside,
            f"{'was' if n_aside == 1 else 'were'} excluded": n_aside,
        }
        rest = and_list(f"{n:,} {what}" for what, n in others.items() if n)
        asked = self.respondents.asked
        said = f"all {count(n_asked, 'respondent')}{asked and f' asked {asked}'}"
        said += f", of whom {rest}" if rest else ""
        if not self.counted[self.selected].all():
            did = f"answered {asked}".strip()
            said = f"the {count(n_answered, 'respondent')} who {did}, of {n_asked:,} ({rest})"
        return said + self.conditions

    @property
    def conditions(self) -> str:
        """The filter and the weight, as clauses that follow the respondents."""
        weighted = "" if self.delivery.weight is None else f", weighted by “{self.delivery.weight}”"
        return (self.filter and f", where {self.filter}") + weighted

    @property
    def errors_in_words(self) -> str:
        """The errors that a test allows for. The model's errors are not estimated for groups."""
        return "sampling error" + " and the model's errors" * (self.results.kind != "group")
