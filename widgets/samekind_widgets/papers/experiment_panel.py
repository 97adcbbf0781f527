"""Run a paper's experiments, and show their figure and tables."""

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython.display import HTML

from samekind import tasks
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import button, row, set_shown
from samekind_widgets.base.status import TaskBar
from samekind_widgets.base.worker import unattended
from samekind_widgets.papers.still import StillBox

if TYPE_CHECKING:
    from samekind.papers.common.findings import Findings


class ExperimentPanel(StillBox):
    """Calls `run()` on a thread, so that the page's other widgets go on working."""

    def __init__(self, run: Callable[[], "Findings"]) -> None:
        self._run_experiments = run
        #: What the latest run returned.
        self.findings: Findings | None = None
        self.task = TaskBar()
        self.plot, self.tables = LiveFigure(), ipywidgets.HTML()
        self.start_button = button("Run the experiments", self.start, button_style="primary")
        super().__init__([row(self.start_button, self.task, self.status), self.plot, self.tables])
        self.add_class("samekind-experiments")
        set_shown(self.plot, False)

    @classmethod
    def of(cls, lesson: Any, scheduler: Any = None, output: str | None = None) -> "ExperimentPanel":
        """Run a lesson's experiments, and write them to `output`. Under papermill, start now."""

        def run() -> "Findings":
            findings: Findings = lesson.experiment(scheduler)
            if output is not None:
                findings.write(output)
            return findings

        panel = cls(run)
        if unattended():
            panel.start()
        return panel

    def start(self) -> None:
        self.start_button.disabled = True
        self._act(self._run)

    def stills(self) -> Iterable[Any]:
        if (found := self.findings) is None:
            return []
        return [*([] if found.figure is None else [found.figure]), HTML(found.as_html())]

    def _run(self) -> None:
        try:
            with tasks.watched(_print_step) if unattended() else self.task.watching():
                self.findings = found = self._run_experiments()
                self.tables.value = found.as_html()
                set_shown(self.plot, found.figure is not None)
                if found.figure is not None:
                    self.plot.show(found.figure)
        finally:
            self.start_button.disabled = False
            if unattended():
                _print_step("", None)


def _print_step(what: str, _share: float | None) -> None:
    """Overwrite one progress line, which `samekind reproduce` forwards to the terminal."""
    print(f"\r{what:<78}", end="\r", file=sys.stderr, flush=True)
