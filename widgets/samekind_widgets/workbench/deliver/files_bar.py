"""Which findings are shown and on what base, and the buttons that download them."""

from functools import partial
from typing import Any

from samekind.codebooks.state import GROUPS
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.deliver import overview
from samekind_widgets.workbench.deliver.findings_part import FindingsPart
from samekind_widgets.workbench.screen import queued


class FilesBar(FindingsPart):
    def handlers(self) -> Handlers:
        files: Handlers = {"rows": self._rows, "report": self._report, "study": self._study}
        return {**files, "choose": self.screen.choose, "ask": self.screen.ask_for}

    def show(self, subjects: list[str | None]) -> None:
        chosen, weights = self.study.delivery, overview.number_columns(self.study)
        self.state = {
            "subjects": subjects,
            "subject": self.screen.subject,
            "base": chosen.base,
            "weights": list(filter(None, dict.fromkeys([*weights, chosen.weight]))),
            "weight": chosen.weight or "",
            "title": chosen.title or "",
            "mask": None if chosen.mask is None else bool(chosen.mask),
            "words": list(chosen.words),
            "only_starred": chosen.only_starred,
        }

    @property
    def _subject(self) -> dict[str, Any]:
        """With the groups on show, the files are of those and of no codebook."""
        return {"report_on": GROUPS} if self.screen.subject is None and self.study.codebooks else {}

    @queued
    def _rows(self, suffix: str) -> str:
        return self.bench.save_as(f"results.{suffix}", partial(self.study.export, **self._subject))

    @queued
    def _report(self) -> str:
        positions = self.bench.map_layout.positions(self.study.distinct)
        return self.bench.save_as(
            "report.html", partial(self.study.report, positions=positions, **self._subject)
        )

    @queued
    def _study(self) -> str:
        return self.bench.save_as("copy.samekind", self.study.save_copy)
