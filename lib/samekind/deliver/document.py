"""`Document`: what the report, the workbook and the slides all show, whatever their format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from samekind.deliver import quoting
from samekind.deliver.banner import LOW_BASE
from samekind.deliver.delivery import SECTIONS, Delivery
from samekind.deliver.findings import Findings
from samekind.deliver.masking import Mask
from samekind.deliver.quoting import Quote
from samekind.errors import and_list, count
from samekind.estimate.differences import FALSE_DISCOVERY_RATE

# This many of a codebook's largest themes are quoted, and any that has a starred quote.
N_QUOTED = 6
ALL_OPEN_ENDS = "All questions together"
ABOUT_SCORES = (
    "The intervals of a score and of a mean are for sampling error, as for a random sample. An "
    "effect comes from a linear regression of the score on the themes. Its interval allows for "
    "sampling error and for mistakes in the coding."
)
ABOUT_TESTS = (
    "A difference, a change or an effect is a finding only if it is too large to be put down to "
    "chance or, for coded themes, to mistakes in the coding. Many are tested at once, so the bar "
    f"is set such that about {FALSE_DISCOVERY_RATE:.0%} at most of those marked in a table are "
    f"false. A base under {LOW_BASE} is flagged and never tested. With weights, the effective base "
    "counts: the size of an unweighted sample that is as precise."
)


class Entry(NamedTuple):
    """A theme or a group, as a client sees it."""

    #: Its name in the tables of `Findings`.
    key: str
    #: Its masked name, and that without the parents that are listed above it.
    name: str
    short_name: str
    depth: int
    is_net: bool
    colour: str
    n: int
    share: float
    low: float
    high: float


class Quoted(NamedTuple):
    entry: Entry
    #: The starred ones come first.
    quotes: list[Quote]
    n_starred: int
    #: Where each is from, as `Corpus.index` gives it.
    places: list[Any]


@dataclass(frozen=True, eq=False)
class Chapter:
    """The findings of one codebook, or of the groups, for one open-end or for all together."""

    findings: Findings
    mask: Mask
    #: Replaces each name that would quote a text which must not be shown.
    stand_ins: Callable[[str], str]

    def name(self, key: Any) -> str:
        return self.mask(self.stand_ins(str(key))).replace(" > ", " › ")

    @property
    def title(self) -> str:
        return self.mask(self.findings.results.title)

    @property
    def codebook(self) -> tuple[str, str]:
        """Identifies the codebook, or the groups."""
        return self.findings.results.kind, self.findings.results.title

    @cached_property
    def question(self) -> str:
        """The open-end's wording or name; "" if the study has a single column of texts."""
        first, *others = self.findings.results.respondents.covered
        if not self.findings.results.respondents.corpus.open_ends[1:]:
            return self.mask(first.wording)
        return ALL_OPEN_ENDS if others else self.mask(first.wording or first.name)

    @property
    def short_question(self) -> str:
        """The open-end's name, such as "Q7"; "" if the study has a single one."""
        respondents = self.findings.results.respondents
        if not respondents.corpus.open_ends[1:]:
            return ""
        return "All questions" if self.is_summary else self.mask(respondents.covered[0].name)

    @property
    def heading(self) -> str:
        """The question, if there is one, and the codebook."""
        return f"{self.question} ({self.title})" if self.question else self.title

    @property
    def is_summary(self) -> bool:
        """Whether it joins open-ends that have chapters of their own."""
        return len(self.findings.results.respondents.covered) > 1

    @cached_property
    def entries(self) -> list[Entry]:
        """The categories, the largest first and each net before its themes."""
        results = self.findings.results
        columns = ["short", "depth", "colour", "rows", "share", "low", "high"]
        nets = set(results.names[results.is_parent])
        return [
            Entry(key, self.name(key), self.name(short), depth, key in nets, *figures)
            for key, short, depth, *figures in self.findings.outline[columns].itertuples()
        ]

    @cached_property
    def largest(self) -> list[Entry]:
        """The themes that anyone has, without the nets, the largest first."""
        themes = (own for own in self.entries if not own.is_net and own.share > 0)
        return sorted(themes, key=lambda own: -own.share)

    @cached_property
    def tone_colours(self) -> dict[str, str]:
        """The colour of each sentiment that any theme has."""
        tones, shares = self.findings.results.tones, self.findings.sentiment
        if tones is None or shares is None:
            return {}
        return {
            own.name: own.colour
            for own in tones().categories
            if own.name in shares and shares[own.name].any()
        }

    def tones_of(self, entry: Entry) -> list[tuple[str, float]]:
        """Return the colour and the share of each of a theme's sentiments."""
        shares: Any = self.findings.sentiment
        return [(colour, shares[name][entry.key]) for name, colour in self.tone_colours.items()]

    @property
    def definitions(self) -> list[tuple[str, str]]:
        """Each theme's description or, if texts may be shown, each group's keywords."""
        findings = self.findings
        if findings.results.kind == "group" and not findings.delivery.shows_any_text:
            return []
        abouts = findings.outline["about"]
        return [(own.name, self.mask(abouts[own.key])) for own in self.entries if abouts[own.key]]

    @property
    def frame(self) -> pd.DataFrame:
        """The code frame. Without texts it has no examples, which are often responses."""
        frame = self.findings.results.frame
        if self.findings.delivery.texts:
            return frame
        frame = frame.drop(columns="examples", errors="ignore")
        return frame.map(lambda cell: self.stand_ins(cell) if isinstance(cell, str) else cell)

    @cached_property
    def quoted(self) -> list[Quoted]:
        results, chosen = self.findings.results, self.findings.delivery
        if self.is_summary or not chosen.texts:
            return []
        largest = self.largest[: {"theme": N_QUOTED, "sentiment": 0}.get(results.kind)]
        found, used = [], set[Any]()
        for entry in sorted(self.entries, key=lambda own: -own.share):
            n = quoting.N_QUOTES * (entry in largest and chosen.shows_any_text)
            quotes = quoting.chosen(self.findings, entry.key, self.mask, n, used)
            used.update(quotes.index)
            n_starred = int(quotes["starred"].sum())
            found.append(Quoted(entry, quotes["quote"].tolist(), n_starred, quotes.index.tolist()))
        return [own for own in found if own.quotes]


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    #: In the order of the open-ends. Those of all open-ends together come last.
    chapters: list[Chapter]
    delivery: Delivery
    mask: Mask

    @property
    def sections(self) -> tuple[str, ...]:
        return self.delivery.sections or SECTIONS

    def has(self, section: str) -> bool:
        return section in self.sections

    @cached_property
    def by_question(self) -> dict[str, list[Chapter]]:
        found: dict[str, list[Chapter]] = {}
        for chapter in self.chapters:
            found.setdefault(chapter.question, []).append(chapter)
        return found

    @cached_property
    def whole(self) -> list[Chapter]:
        """For each codebook, the chapter that has all of its open-ends."""
        return list({own.codebook: own for own in self.chapters}.values())

    def quoted_under(self, chapter: Chapter, key: str) -> list[Quoted]:
        """Return a category's quotes. Those of all open-ends together are in their own chapters."""
        parts = [own for own in self.chapters if own.codebook == chapter.codebook]
        parts = (parts if chapter.is_summary else [chapter]) * self.has("quotes")
        return [own for part in parts for own in part.quoted if own.entry.key == key]

    @property
    def score(self) -> pd.DataFrame | None:
        return self.whole[0].findings.score

    @cached_property
    def subtitle(self) -> str:
        """The base, in one line."""
        base = self.whole[0].findings.base
        waves = dict.fromkeys(base.respondents.wave[base.selected].tolist())
        said = count(int(base.selected.sum()), "respondent")
        if len(waves) > 1:
            said += f" in {len(waves)} waves"
        return said + base.conditions

    @cached_property
    def method(self) -> dict[str, str]:
        """The method that all the chapters share, in sentences by heading."""
        scores = {} if self.score is None else {"Scores": ABOUT_SCORES}
        return {"Tests": ABOUT_TESTS, **scores, "Data": " ".join(self._tabulating())}

    def _tabulating(self) -> Iterator[str]:
        """Say how to get the figures from the data file."""
        chosen, base = self.delivery, self.whole[0].findings.base
        yield "Every share can be counted from the data file."
        if any(own.findings.results.kind != "group" for own in self.whole):
            then = (
                "count that as 0 if they were asked" if chosen.base == "all" else "leave those out"
            )
            yield f"A theme's or net's column is empty for anyone who gave no answer: {then}."
        if base.filter:
            yield f"Count only those where {base.filter}."
        if chosen.weight:
            yield f"Weight by “{chosen.weight}”."
        if len(base.respondents) < len(base.respondents.corpus.rows):
            yield "The file has a line for each response, so count each respondent once."

    @property
    def about_privacy(self) -> str:
        """What was hidden from the quotes; "" if nothing was."""
        return " ".join(self._privacy()) if self.mask or self.delivery.only_starred else ""

    def _privacy(self) -> Iterator[str]:
        if self.mask:
            hidden = ["e-mail addresses", "phone numbers", *["names"] * bool(self.delivery.words)]
            yield f"In quotes, […] replaces {and_list(hidden)}."
        if self.delivery.only_starred:
            yield "Only quotes that the analyst chose are shown."
        yield "This is no guarantee of anonymity: a text can identify its writer in other ways."
