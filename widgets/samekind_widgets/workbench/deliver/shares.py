"""The shares of each chapter of the files, and the quotes of the one that is chosen."""

from typing import Any

import numpy as np

from samekind.deliver import grids, quoting
from samekind.deliver.document import Chapter, Document, Entry
from samekind.deliver.quoting import Quote
from samekind.deliver.shares import UNCORRECTED
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.deliver.deliver_part import DeliverPart
from samekind_widgets.workbench.places import from_page
from samekind_widgets.workbench.screen import queued

# This many quotes at first, and this many more each time that the user asks.
N_QUOTES = 6


class Shares(DeliverPart):
    _chosen, _n_quotes = "", N_QUOTES

    def handlers(self) -> Handlers:
        return {"open": self._open, "more": self._more, "star": self._star, "veto": self._veto}

    def show(self, document: Document) -> None:
        chapters = document.chapters
        entries = {
            _id(chapter, own): (chapter, own) for chapter in chapters for own in chapter.entries
        }
        if self._chosen not in entries:
            first = _id(chapters[0], (chapters[0].largest or chapters[0].entries)[0])
            self._chosen, self._n_quotes = first, N_QUOTES
        chapter, entry = entries[self._chosen]
        results = chapter.findings.results
        self.state = {
            "chapters": [_figures(own, own.heading if chapters[1:] else "") for own in chapters],
            "chosen": {
                "id": self._chosen,
                "name": entry.name,
                "question": chapter.question,
                "codebook": None if results.kind == "group" else results.title,
                "theme": entry.key,
            },
            "quotes": (quotes := _quotes(document, chapter, entry, self._n_quotes)),
            "more": len(quotes) >= self._n_quotes,
        }

    @queued
    def _open(self, id: str) -> None:
        self._chosen, self._n_quotes = id, N_QUOTES

    @queued
    def _more(self) -> None:
        self._n_quotes = len(self.state.get("quotes", ())) + N_QUOTES

    @queued
    def _star(self, codebook: str, theme: str, place: Any, starred: bool) -> str:
        self.study.codebook(codebook).star(theme, from_page(place), starred)
        return self.study.last_step

    @queued
    def _veto(self, codebook: str, theme: str, place: Any) -> str:
        self.study.codebook(codebook).veto(theme, from_page(place))
        return "That text will not be quoted. Undo brings it back."


def _id(chapter: Chapter, entry: Entry) -> str:
    return repr((*chapter.codebook, chapter.short_question, entry.key))


def _figures(chapter: Chapter, heading: str) -> dict[str, Any]:
    """Return a chapter's rows, with each figure in the report's own format."""
    findings = chapter.findings
    has_ends = findings.shares["low"].notna().any()
    most = max(1e-9, np.nanmax([0, *findings.shares["high"], *findings.shares["share"]]))
    rows = [
        {
            "id": _id(chapter, own),
            "name": own.name,
            "short": own.short_name,
            "depth": own.depth,
            "is_net": own.is_net,
            "colour": own.colour,
            "bar": (np.nan_to_num([own.share, own.low, own.high]) / most).tolist(),
            "share": grids.FINE_PERCENT(own.share),
            "interval": grids.span(own.low, own.high, grids.FINE_PERCENT) if has_ends else "",
            "n": grids.COUNT(own.n),
        }
        for own in chapter.entries
    ]
    # The list of what is still to do says that the shares are uncorrected.
    about = findings.shares.attrs["about"].replace(UNCORRECTED, "").strip()
    return {
        "heading": heading,
        "columns": [
            findings.results.kind.capitalize(),
            "Share",
            findings.interval if has_ends else "",
        ],
        "rows": rows,
        "about": "Low base: read these figures with caution. " * findings.is_low + about,
    }


def _quotes(document: Document, chapter: Chapter, entry: Entry, n: int) -> list[dict[str, Any]]:
    """Return the quotes that the report has, and then others up to `n`."""

    def line(place: Any, quote: Quote, is_starred: bool, is_quoted: bool) -> dict[str, Any]:
        return {"place": place, "pieces": quote, "starred": is_starred, "quoted": is_quoted}

    found = [
        line(place, quote, i < own.n_starred, True)
        for own in document.quoted_under(chapter, entry.key)
        for i, (place, quote) in enumerate(zip(own.places, own.quotes, strict=True))
    ]
    used = [own["place"] for own in found]
    others = quoting.others(chapter.findings, entry.key, chapter.mask, max(0, n - len(used)), used)
    rows = others[["quote", "starred"]].itertuples(name=None)
    return found + [line(place, quote, is_starred, False) for place, quote, is_starred in rows]
