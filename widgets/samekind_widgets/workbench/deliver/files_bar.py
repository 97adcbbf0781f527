"""Which findings are shown and on what base, and the buttons that download them."""

from functools import partial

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

    @queued
    def _rows(self, suffix: str) -> str:
        return self.bench.save_as(f"results.{suffix}", self.study.export)

    @queued
    def _report(self) -> str:
        positions = self.bench.map_layout.positions(self.study.distinct)
        return self.bench.save_as("report.html", partial(self.study.report, positions=positions))

    @queued
    def _study(self) -> str:
        return self.bench.save_as("copy.samekind", self.study.save_copy)
