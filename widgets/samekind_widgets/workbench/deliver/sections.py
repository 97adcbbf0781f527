"""The views that show sections of the report itself, under the choices that shape them."""

from functools import partial
from typing import Any

from samekind.deliver import report
from samekind.deliver.document import Document
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.deliver.deliver_part import DeliverPart


class _Sections(DeliverPart):
    def handlers(self) -> Handlers:
        return {"ask": self.screen.ask_for}

    def show_problem(self, message: str) -> None:
        """Keep the choices on show, since changing one may solve the problem."""
        self.state = self._choices() | {"problem": message}

    def _choices(self) -> dict[str, Any]:
        return {}


class Findings(_Sections):
    @property
    def applies(self) -> bool:
        """With nothing to compare, the only finding is which shares are the largest."""
        study, chosen = self.study, self.study.delivery
        return bool(chosen.by or chosen.rating or study.waves[1:] or study.open_ends[1:])

    def show(self, document: Document) -> None:
        self.state = {"label": "Findings", "html": report.fragment(document, "findings")}


class Tables(_Sections):
    """The banner, its trends by date, and the tables of sentiment, means and themes together."""

    @property
    def applies(self) -> bool:
        return bool(self.screen.columns.banner or self.study.codebooks or self.study.waves[1:])

    def handlers(self) -> Handlers:
        sentiment = partial(self.bench.take_step, self.study.add_sentiment)
        return {**super().handlers(), "sentiment": sentiment}

    def show(self, document: Document) -> None:
        choices, html = self._choices(), report.fragment(document, "tables")
        trends = report.fragment(document, "trends") if choices["banner"]["dated"] else ""
        self.state = choices | {"label": "Tables", "html": html + trends}

    def _choices(self) -> dict[str, Any]:
        study, chosen, columns = self.study, self.study.delivery, self.screen.columns
        kinds = {study.codebook(name).state.is_sentiment for name in study.codebooks}
        banner = {
            "columns": columns.banner,
            "by": list(chosen.by),
            "dated": bool(chosen.period or {*chosen.by} & {*columns.dates}),
            "period": chosen.period or "",
        }
        return {"banner": banner, "lacks_sentiment": kinds == {False}}


class Drivers(_Sections):
    @property
    def applies(self) -> bool:
        return bool(self.screen.columns.ratings)

    def show(self, document: Document) -> None:
        html, rating = (
            report.fragment(document, "score", "drivers"),
            document.whole[0].findings.rating,
        )
        nps = {"nps": rating.is_nps} if rating and rating.may_be_nps else {}
        self.state = self._choices() | nps | {"label": "Score and drivers", "html": html}

    def _choices(self) -> dict[str, Any]:
        chosen = self.study.delivery
        score = {"ratings": self.screen.columns.ratings, "rating": chosen.rating or ""}
        return {"score": score} | ({"nps": True} if chosen.nps else {})
