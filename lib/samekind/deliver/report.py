"""A report in one HTML file, which has no script and loads nothing from anywhere."""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2
import numpy as np
import pandas as pd

from samekind.active import ASIDE
from samekind.codebooks.found_themes import GENERAL
from samekind.codebooks.quotes import quotes
from samekind.codebooks.state import GROUPS, BookState
from samekind.codebooks.tree import JOINT, path_of
from samekind.deliver.findings import Findings
from samekind.deliver.masking import Mask
from samekind.figures.style import colour, cut
from samekind.groups import layout2d
from samekind.groups.grouping import Group, examples
from samekind.study.events.codebooks import AddCodebook
from samekind.study.session import Session

# A theme has so many quotes, of so many that are offered, with each sentiment of this share.
N_QUOTES, N_OFFERED, COMMON = 3, 20, 0.2
N_EXAMPLES = 5
# The keywords of fewer texts than this are as good as a quote.
MIN_TEXTS = 5
QUOTE_CHARACTERS = 400
# The map shows so many texts at most, a random sample, and names so many groups.
N_POINTS = 4_000
N_LABELS = 12
HOVER_CHARACTERS = 160
MAP_SIZE = (900, 560)


class Entry(NamedTuple):
    """A theme or a group, as the report tells of it."""

    anchor: str
    name: str
    #: Without its parents.
    short_name: str
    depth: int
    #: Its row of `Findings.shares`.
    figures: "pd.Series[Any]"
    colour: str | None
    #: Its description or its keywords.
    about: str
    #: Each as pieces of text, and whether each carries the theme.
    quotes: list[list[tuple[str, bool]]]


@dataclass(frozen=True, eq=False)
class Report:
    session: Session
    findings: list[Findings]
    title: str
    mask: Mask
    #: Whether no text is shown but the quotes that she starred.
    only_starred: bool
    #: Of the map, if they are known already.
    positions: Any

    def html(self) -> str:
        source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
        environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        environment.filters |= {
            "masked": self._masked_name,
            "percent": _percent,
            "number": "{:,.0f}".format,
        }
        sections = [(own, self._entries(own, n)) for n, own in enumerate(self.findings)]
        has_groups = any(own.book is None for own in self.findings)
        return environment.from_string(source).render(
            report=self, sections=sections, map=self._map() if has_groups else None
        )

    def _entries(self, findings: Findings, section: int) -> list[Entry]:
        entries = []
        quoted = set(self.session.embedded.corpus.first_row[list(self._vetoed)].tolist())
        for n, (name, figures) in enumerate(findings.shares.iterrows()):
            masked = self._masked_name(name)
            entry = Entry(f"s{section}-{n}", masked, masked, 0, figures, None, "", [])
            if findings.book is None:
                entries.append(self._of_group(entry, self.session.grouping.find(name)))
            elif name not in findings.only_parents:
                entries.append(self._of_theme(entry, findings, findings.book, quoted))
        return entries

    def _of_theme(
        self, entry: Entry, findings: Findings, book: BookState, quoted: set[int]
    ) -> Entry:
        """Fill in a theme's entry. `quoted` has the rows that others quote, and gains its own."""
        tree, id = book.tree, book.tree.find(entry.figures.name)
        parents = [tree.full_names[upper] for upper in tree.above(id)[1:]]
        listed = [name for name in parents if name not in findings.only_parents]
        short_name = tree.full_names[id].removeprefix(listed[0] + JOINT if listed else "")
        # A parent's texts are quoted under its themes, and sentiment is shown with each theme.
        is_quoted = not (self.only_starred or tree.children(id) or book.is_sentiment)
        found = quotes(self.session.coded(book), id, N_OFFERED if is_quoted else 0)
        found = self._to_show(found[found["starred"] | ~found.index.isin(quoted)], findings, entry)
        quoted.update(found.index)
        return entry._replace(
            short_name=self._masked_name(short_name),
            depth=len(listed),
            about=self.mask(tree[id].description),
            quotes=[self._quoted(*quote) for quote in found[["text", "clause"]].to_numpy()],
        )

    def _to_show(self, found: pd.DataFrame, findings: Findings, entry: Entry) -> pd.DataFrame:
        """Keep the starred quotes, then one for each sentiment that is common, then the best."""
        wanted, name = np.zeros(len(found), dtype=bool), str(entry.figures.name)
        if findings.sentiment is not None and name in findings.sentiment.index:
            assert findings.tables.tones is not None
            texts = self.session.embedded.corpus.text_of_row[found.index]
            tones = findings.tables.tones()[name]
            shares, own = findings.sentiment.T[name], tones.iloc[texts]
            common = shares.index[shares >= COMMON * shares.sum()]
            wanted = (~own.duplicated() & own.isin(common)).to_numpy()
        first = np.lexsort([~wanted, ~found["starred"].to_numpy()])
        return found.iloc[first[: max(N_QUOTES, found["starred"].sum())]]

    def _of_group(self, entry: Entry, group: Group) -> Entry:
        entry, embedded = entry._replace(colour=colour(group.number)), self.session.embedded
        if self.only_starred:
            return entry
        texts = examples(embedded, self.session.grouping, group, N_EXAMPLES)
        quoted = [
            self._quoted(embedded.read_texts[text], "")
            for text in texts
            if text not in self._vetoed
        ]
        return entry._replace(about=self._keyword_mask(", ".join(group.keywords)), quotes=quoted)

    def _quoted(self, text: str, clause: str) -> list[tuple[str, bool]]:
        """Return a masked text, cut around its clause. A clause that is all of it is not marked."""
        if len(clause.strip(" .!?。！？")) >= len(text.strip(" .!?。！？")):
            clause = ""
        before, inside, after = self.mask.pieces(text, clause)
        inside = cut(inside, QUOTE_CHARACTERS)
        room = max(40, QUOTE_CHARACTERS - len(inside))
        before = cut(before[::-1], max(room // 2, room - len(after)))[::-1]
        return [(before, False), (inside, True), (cut(after, max(20, room - len(before))), False)]

    def _masked_name(self, name: Any) -> str:
        """Mask a name. One that she did not write is made of the texts' words, and is masked so."""
        if (plain := self._automatic.get(name)) is None:
            if not self._automatic.keys().isdisjoint(path := str(name).split(JOINT)):
                return JOINT.join(map(self._masked_name, path))
            return self.mask(str(name))
        return (
            plain if plain and (self.only_starred or self.mask) else self._keyword_mask(str(name))
        )

    @cached_property
    def _automatic(self) -> dict[str, str]:
        """The names taken from texts, each with a plain one if it would give a text away."""
        grouping, keywords, found = self.session.grouping, self.session.embedded.keywords, {}
        for group in grouping.groups:
            if group.number not in grouping.identities.name_by_number:
                is_safe = (
                    keywords.are_all_of(group.name) and len(grouping.members(group)) >= MIN_TEXTS
                )
                found[group.name] = "" if is_safe else f"Group {group.number}"
        for own in self.findings:
            if own.book and GROUPS in own.book.codes:
                found |= self._automatic_themes(own.book, own.shares["rows"])
        return found

    def _automatic_themes(self, book: BookState, n_rows: "pd.Series[Any]") -> dict[str, str]:
        """Return a stand-in for each automatically named theme, or "" if its name is safe."""
        embedded, found = self.session.embedded, {}
        began = (entry.event for entry in self.session.log.of_kind(AddCodebook))
        first = {t.id: t.name for event in began if event.book == book.id for t in event.themes}
        hers = self.session.grouping.identities.name_by_number.values()
        her_parts = {part for name in hers for part in path_of(name)}
        for n, theme in enumerate(book.tree):
            if theme.name == first.get(theme.id) and theme.name not in her_parts:
                is_safe = (
                    embedded.keywords.are_all_of(theme.name.replace(GENERAL, ""))
                    and n_rows.get(book.tree.full_names[theme.id], 0) >= MIN_TEXTS
                )
                found[theme.name] = "" if is_safe else f"Theme {n + 1}"
        return found

    @cached_property
    def _vetoed(self) -> set[int]:
        books = self.session.replay.books.values()
        return {text for book in books for (_, text), starred in book.quotes.items() if not starred}

    @cached_property
    def _keyword_mask(self) -> Mask:
        embedded = self.session.embedded
        return self.mask.for_keywords(embedded.corpus.texts[: embedded.n_sample])

    def _map(self) -> dict[str, Any]:
        """Return the points and the labels of the map, in the picture's units."""
        embedded, grouping = self.session.embedded, self.session.grouping
        if self.positions is None:
            places = layout2d.positions(embedded, "tsne", None, None)
        else:
            places = layout2d.extended(embedded, self.positions)
        texts = np.flatnonzero(grouping.labels != ASIDE)
        n_texts, texts = len(texts), texts[:: -(-len(texts) // N_POINTS)]
        places = places[texts] - places[texts].min(axis=0)
        places = (0.04 + 0.92 * places / np.maximum(places.max(axis=0), 1e-9)) * MAP_SIZE
        labels, names = (
            grouping.labels[texts],
            {g.number: self._masked_name(g.name) for g in grouping.groups},
        )
        points = [
            (x, y, colour(label), names[label] + self._hover(int(text)))
            for (x, y), label, text in zip(
                places.round().astype(int).tolist(), labels.tolist(), texts, strict=True
            )
        ]
        shown: list[tuple[float, float, str]] = []
        for label in pd.Series(labels).value_counts().index[:N_LABELS]:
            x, y = np.median(places[labels == label], axis=0).clip(
                (110, 12), (MAP_SIZE[0] - 110, MAP_SIZE[1])
            )
            if all(abs(x - other[0]) > 190 or abs(y - other[1]) > 18 for other in shown):
                shown.append((round(x), round(y), cut(names[label], 30)))
        return {"size": MAP_SIZE, "points": points, "labels": shown, "n_texts": n_texts}

    def _hover(self, text: int) -> str:
        if self.only_starred or text in self._vetoed:
            return ""
        return ": " + cut(self.mask(self.session.embedded.read_texts[text]), HOVER_CHARACTERS)


def _percent(share: float, digits: int = 1) -> str:
    return "–" if np.isnan(share) else f"{share:.{digits}%}"
