"""The way from a paper's model into the workbench."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from IPython.display import HTML

from samekind.figures.tables import frame_html
from samekind_widgets.base.part import button, row
from samekind_widgets.base.status import StatusLine
from samekind_widgets.base.worker import Worker, unattended
from samekind_widgets.papers.still import StillBox
from samekind_widgets.workbench.workbench import Workbench

if TYPE_CHECKING:
    from samekind import Study
    from samekind.papers.common.lesson import MappedLesson


class LearntWorkbench(StillBox):
    """Opens the workbench on a lesson's learnt vectors: now if it is trained, else by a button.

    `more` is for `Study`. With `path="mine.samekind"`, the answers are saved there.
    """

    def __init__(self, lesson: "MappedLesson", **more: Any) -> None:
        self._lesson, self._more = lesson, more
        #: The study that is open, if one is.
        self.study: Study | None = None
        self.workbench: Workbench | None = None
        self.status = StatusLine()
        self._worker = Worker(self.status.fail, not unattended())
        self.open_button = button("Open the workbench", self.start, button_style="primary")
        self._bar = row(self.open_button, self.status)
        super().__init__([self._bar])
        self.add_class("samekind-learnt")
        if lesson.ready:
            self.start()

    def start(self) -> None:
        self._worker.submit(self._open)

    def wait(self) -> None:
        self._worker.wait()
        if self.workbench is not None:
            self.workbench.wait()

    def stills(self) -> Iterable[Any]:
        return [] if self.study is None else [HTML(frame_html(self.study.groups.head(30), False))]

    def _open(self) -> None:
        self.status.say("error")
        self.study = self._lesson.study(**self._more)
        if unattended():
            return
        if self.workbench is not None:
            self.workbench.close()
        self.workbench = Workbench(self.study, self._lesson.known_labels(), background=True)
        self.children = (self._bar, self.workbench)
        self.open_button.description = "Start again from the latest training"
        self.open_button.button_style = ""
