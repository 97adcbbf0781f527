"""Which findings are shown and on what base, and the buttons that download them."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

from samekind_widgets.base.part import Handlers, script, styles
from samekind_widgets.workbench.deliver import overview
from samekind_widgets.workbench.deliver.findings_part import FindingsPart
from samekind_widgets.workbench.screen import queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.deliver.screen import DeliverScreen


class FilesBar(FindingsPart):
    _esm = script(__file__)
    _css = styles(__file__)

    def __init__(self, screen: "DeliverScreen") -> None:
        files: Handlers = {"rows": self._rows, "report": self._report, "study": self._study}
        super().__init__(screen, {**files, "choose": screen.choose, "ask": screen.ask_for})

    def show(self, subjects: list[str | None]) -> None:
        request = self.screen.request
        self.state = {
            "subjects": subjects,
            "subject": self.screen.subject,
            "base": request.base,
            "weights": list(map(str, overview.number_columns(self.study.corpus))),
            "weight": "" if request.weight is None else str(request.weight),
        }

    @queued
    def _rows(self, suffix: str) -> str:
        # Only a workbook has tables beside the rows.
        request = asdict(self.screen.request) if suffix == "xlsx" else {}
        return self.bench.save_as(f"results.{suffix}", partial(self.study.export, **request))

    @queued
    def _report(self, title: str, mask: bool, words: list[str], only_starred: bool) -> str:
        write = partial(
            self.study.report,
            **asdict(self.screen.request),
            positions=self.bench.map_layout.positions(self.study.distinct),
            title=title.strip() or None,
            mask=(words or True) if mask else False,
            only_starred=only_starred,
        )
        return self.bench.save_as("report.html", write)

    @queued
    def _study(self) -> str:
        return self.bench.save_as("copy.samekind", self.study.save_copy)
