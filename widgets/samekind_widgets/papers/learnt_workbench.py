"""Opens a lesson's clusters in the workbench."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython.display import HTML

from samekind import InputError, Study
from samekind.figures.tables import frame_html
from samekind_widgets.base.part import button, row, set_shown
from samekind_widgets.base.worker import unattended
from samekind_widgets.papers.still import StillBox
from samekind_widgets.workbench.workbench import Workbench

if TYPE_CHECKING:
    from samekind.papers.common.lesson import BaseLesson
    from samekind.papers.common.runs import Run

OPEN = "Open the workbench"
UNDECIDED = (
    "The model has new clusters, and your corrections were made on the earlier ones. Choose, "
    "under the workbench's heading, which to go on with."
)


class LearntWorkbench(StillBox):
    """Opens the workbench on a lesson's clusters: now if it is trained, else by a button.

    It follows the lesson to new clusters, and asks first if there are corrections to take along.
    `more` is for `Study`. Without a `path`, the steps are saved in the working folder.
    """

    def __init__(self, lesson: "BaseLesson", **more: Any) -> None:
        self._lesson, self._more = lesson, more
        self._study: Study | None = None
        # The data of the study, and the lesson's run when the user last chose to go on with it.
        self._data: Any = None
        self._run: Run | None = None
        self.workbench: Workbench | None = None
        self.open_button = button(OPEN, self.start, button_style="primary")
        self.keep_button = button("Keep the earlier clusters", partial(self._act, self._keep))
        self._holder = ipywidgets.VBox()
        super().__init__([self.status, row(self.open_button, self.keep_button), self._holder])
        self.add_class("samekind-learnt")
        self._offer(OPEN)
        self._after_changes(lesson, self._follow)
        if lesson.ready:
            self.start()

    @property
    def study(self) -> Study | None:
        """The open study, if it is of the present clusters or the user has chosen to keep it."""
        study, lesson = self._study, self._lesson
        if study is None or lesson.data is not self._data:
            return None
        if lesson.run is not self._run and lesson.ready and study.can_undo:
            raise InputError(UNDECIDED)
        return study if lesson.run is self._run else None

    def start(self) -> None:
        self._act(self._open)

    def wait(self) -> None:
        self._worker.wait()
        if self.workbench is not None:
            self.workbench.wait()

    def stills(self) -> Iterable[Any]:
        if self._run is None:
            return []
        groups = self._run.picture.frame().groupby(["group", "group_name"]).size()
        return [HTML(frame_html(groups.nlargest(30).to_frame("size")))]

    def _follow(self) -> None:
        study, lesson = self._study, self._lesson
        if lesson.ready:
            self.status.say("error")
        if study is None:
            return
        if lesson.data is not self._data:
            self._show(None)
            saved = f" Your steps on {self._data.name} are saved in {study.path}."
            self._offer(OPEN, "Other data are open." + saved * bool(study.can_undo and study.path))
        elif lesson.ready and (run := lesson.run) and run is not self._run:
            if not study.can_undo:
                self._open()
                return
            set_shown(self._holder, False)
            asking = f"{run.name} has new clusters. Your corrections are saved. Take them along?"
            self._offer(f"Apply my corrections to {run.name}", asking, can_keep=True)

    def _open(self) -> None:
        lesson = self._lesson
        data, run = getattr(lesson, "data", None), lesson.run
        if unattended() or self._more.get("path"):
            study = lesson.study(**self._more)
        else:
            study = lesson.study_in(Path.cwd(), **self._more)
        self._data, self._run = data, run
        self._show(study)
        steps = ", and your saved steps were applied to them" * study.can_undo
        self._offer(None, f"It began with the clusters of {run.title}{steps}." if run else "")

    def _keep(self) -> None:
        self._run = self._lesson.run
        set_shown(self._holder, True)
        note = "These are the earlier clusters, with your corrections. An export has them too."
        self._offer(self.open_button.description, note)

    def _show(self, study: Study | None) -> None:
        if self.workbench is not None:
            self.workbench.close()
        self._study, self.workbench = study, None
        if study is not None and not unattended():
            self.workbench = Workbench(study, self._lesson.known_labels(), background=True)
        self._holder.children = () if self.workbench is None else (self.workbench,)
        set_shown(self._holder, True)

    def _offer(self, opening: str | None, note: str = "", can_keep: bool = False) -> None:
        self.open_button.description = opening or OPEN
        set_shown(self.open_button, opening is not None)
        set_shown(self.keep_button, can_keep)
        self.status.say("done", note)
