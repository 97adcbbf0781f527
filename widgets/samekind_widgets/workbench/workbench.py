"""The workbench: the frame around a study's three steps, and what their screens share."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets

from samekind import Codebook, Study, tasks
from samekind._util.behind import Behind, is_exiting
from samekind.errors import count
from samekind.evaluation import Progress
from samekind.lab.studies import uploads_folder
from samekind_widgets.base.dialog import Dialog
from samekind_widgets.base.download import Download
from samekind_widgets.base.file_picker import FilePicker
from samekind_widgets.base.part import close_all, row, show_only, style_sheet
from samekind_widgets.base.status import StatusLine, TaskBar
from samekind_widgets.base.worker import Worker, unattended
from samekind_widgets.workbench.code.grid import Query
from samekind_widgets.workbench.code.screen import CodeScreen
from samekind_widgets.workbench.connection import Connection
from samekind_widgets.workbench.deliver.screen import DeliverScreen
from samekind_widgets.workbench.drawer import Drawer
from samekind_widgets.workbench.find.screen import FindScreen
from samekind_widgets.workbench.find.text_list import Selection
from samekind_widgets.workbench.header import Header
from samekind_widgets.workbench.history_list import HistoryPanel
from samekind_widgets.workbench.map_layout import MapLayout
from samekind_widgets.workbench.model_server import ModelServer
from samekind_widgets.workbench.screen import Screen

#: The steps, in order, each with what builds its screen.
SCREENS: dict[str, Callable[["Workbench"], Screen]] = {
    "Find": FindScreen,
    "Code": CodeScreen,
    "Deliver": DeliverScreen,
}
# Seconds before a redraw, in which the next card reaches the page and quick answers collect.
REDRAW_DELAY = 0.1

Action = Callable[[], str | None]


class Workbench(ipywidgets.VBox):  # type: ignore[misc]
    """Shows a study in three steps: Find, Code and Deliver. It also follows changes made from code.

    Args:
        study: The study.
        labels: Known labels, one per input row, or the name of the column that has them. They
            are used only to chart scores.
        background: Whether slow work runs on threads, with errors shown in the status line.
            Left out, it does unless a program such as papermill is running the notebook.
        on_leave: What a button in the header calls, to go back to the list of studies.
        choices: The `choices` of an earlier workbench, to resume where it was.
    """

    #: The step on show, as "step", and what the screens `remember`.
    choices = traitlets.Dict()

    def __init__(
        self,
        study: Study,
        labels: str | Iterable[Any] | None = None,
        *,
        background: bool | None = None,
        on_leave: Callable[[], None] | None = None,
        choices: Mapping[str, str] | None = None,
    ) -> None:
        self.study = study
        #: The known labels, as they were given.
        self.labels = labels if labels is None or isinstance(labels, str) else list(labels)
        self.progress = Progress(study, self.labels)
        self.status, self.task = StatusLine(), TaskBar()
        self.dialog, self._download = Dialog(), Download()
        # Four threads, so that the card never waits for a redraw, t-SNE or an encoder.
        background = not unattended() if background is None else background
        self._acting = Worker(self.status.fail, background)
        self._drawing = Worker(self.status.fail, background, REDRAW_DELAY)
        self._mapping = Worker(self.status.fail, background)
        self._reading = Worker(self.status.fail, background)
        #: Where the texts lie, for each screen's `MapPanel`.
        self.map_layout = MapLayout(study, self._mapping, self.redraw)
        #: One for all the steps, so that the user gives its address once.
        self.model_server = ModelServer(self, background)
        #: The screens that have been opened, by step.
        self.screens: dict[str, Screen] = {}
        self.step = step if (step := (choices or {}).get("step", "")) in SCREENS else "Find"
        self._input_version = study.input_version
        self.drawer = Drawer(self._on_drawer)
        self._history = HistoryPanel(self)
        self.header = self._made_header(on_leave)
        self._stage = ipywidgets.VBox([self.drawer]).add_class("samekind-stage")
        footer = row(self.status, self.task, self.map_layout.task, self.model_server.bar)
        footer.add_class("samekind-footer")
        unseen = [style_sheet(__file__), self.dialog, self._download]
        super().__init__([self.header, Connection(), self._stage, footer, *unseen])
        self.add_class("samekind-frame").add_class("samekind-workbench")

        self.choices = {**(choices or {}), "step": self.step}
        self.status.say("notes", *study.notes)
        self._unsubscribe = study.subscribe(self._refresh)
        self._acting.submit(partial(self._turn_to, self.step))
        # The map holds a reopened study for seconds, so the saved question is shown first.
        self._acting.submit(self._show_card)
        self._acting.submit(self.map_layout.lay_out)

    def wait(self) -> None:
        """Block until the work under way is done and shown."""
        for worker in (self.model_server.worker, self._acting, self._mapping, self._drawing):
            worker.wait()

    def wait_for_card(self) -> None:
        """Block until the queued steps are done and the card shows them. The map may be later."""
        self._acting.wait()

    def close(self) -> None:
        if hasattr(self, "_unsubscribe"):
            self._unsubscribe()
            self.map_layout.task.stop()
            self.screens.clear()
            close_all([*self.children, self._history, self.model_server])
        super().close()

    def submit(self, action: Action) -> None:
        """Queue an action of the user's. What it returns, or its error, goes to the status line.

        The screen is refreshed even if the action fails.
        """

        def act() -> None:
            n_notes, revision, outcome = len(self.study.notes), self.study.revision, None
            for topic in ("notes", "error", "done"):
                self.status.say(topic)
            try:
                with self.task.watching():
                    outcome = action() or ""
                if outcome is None and self.study.revision != revision:
                    outcome = f"{self.study.last_step} The rest was cancelled."
                elif outcome is None:
                    outcome = "Cancelled."
                self.status.say("done", outcome, *self.study.notes[n_notes:])
            finally:
                self._refresh()

        self._acting.submit(act)

    def take_step(self, method: Callable[..., object], *arguments: Any, **more: Any) -> None:
        """Queue a call that changes the study, and report the step in the status line."""

        def step() -> str:
            method(*arguments, **more)
            return self.study.last_step

        self.submit(step)

    def undo(self) -> None:
        """Queue undoing the last step."""

        def undo() -> str:
            return self.study.last_step if self.study.undo() else "There is nothing to undo."

        self.submit(undo)

    def confirm(self, title: str, text: str, verb: str, action: Action) -> None:
        """Ask first, and `submit` the action if the user presses the button that says `verb`."""
        self.dialog.ask(title, text, {verb: partial(self.submit, action)})

    def confirm_step(self, title: str, text: str, verb: str, step: Callable[[], object]) -> None:
        """Like `confirm`, for a call that `take_step` takes."""
        self.dialog.ask(title, text, {verb: partial(self.take_step, step)})

    def download(self, file: Path) -> None:
        """Have the browser save a file. It is read at once, so it may be a temporary one."""
        self._download.send_file(file)

    def save_as(self, ending: str, write: Callable[[Path], Path]) -> str:
        """Download what `write(path)` writes, named after the study. Return a status line."""
        name = f"{'samekind' if self.study.path is None else self.study.path.stem}_{ending}"
        with tempfile.TemporaryDirectory() as folder:
            self.download(write(Path(folder) / name))
        return f"Your browser is saving “{name}”."

    def file_picker(self, on_choice: Callable[[Path], None]) -> FilePicker:
        """Return a picker whose uploads are kept beside the study, and are deleted with it."""
        uploads = None if self.study.path is None else uploads_folder(self.study.path.resolve())
        return FilePicker(Path.cwd(), on_choice, self.status.fail, uploads=uploads)

    def turn_to(self, step: str) -> None:
        """Show the screen of "Find", "Code" or "Deliver"."""
        self._acting.submit(partial(self._turn_to, step))

    def redraw(self) -> None:
        """Have the screen's `draw` called soon, as after a step."""
        self._drawing.submit(self._draw)

    def select(self, selection: Selection) -> None:
        """List these texts in Find, and light them up on its map."""

        def select() -> None:
            self._turn_to("Find")
            self.screens["Find"].select(selection)

        self.submit(select)

    def list_responses(self, book: Codebook, query: Query) -> None:
        """Queue showing these responses in the grid of Code."""

        def show() -> None:
            self._turn_to("Code")
            self.screens["Code"].list_texts(book, query)

        self.submit(show)

    def _made_header(self, on_leave: Callable[[], None] | None) -> Header:
        study = self.study
        handlers: dict[str, Callable[..., object]] = {
            "turn": self.turn_to,
            "undo": self.undo,
            "redo": partial(self.take_step, study.redo),
            "history": partial(self.drawer.toggle, "History", self._history),
            "dismiss": self.drawer.shut,
        }
        return Header(
            handlers | ({"leave": on_leave} if on_leave else {}),
            name="Untitled study" if study.path is None else study.path.stem,
            steps=list(SCREENS),
            step=self.step,
            history=False,
            leave=on_leave is not None,
        )

    def _on_drawer(self) -> None:
        self.header.show(history=self.drawer.panel is self._history)
        self.redraw()

    def _turn_to(self, step: str) -> None:
        if step in SCREENS and step not in self.screens:
            with self.task.watching():
                self.screens[step] = SCREENS[step](self)
                self._stage.children = [*self._stage.children, self.screens[step]]
        if step in self.screens:
            self.step, self.choices = step, self.choices | {"step": step}
            show_only(self.screens[step], self.screens.values())
            self.header.show(step=step)
            self._refresh()

    def _refresh(self) -> None:
        self._acting.submit(self._show_card)

    def _show_card(self) -> None:
        study = self.study
        if self._input_version != study.input_version:
            self._input_version = study.input_version
            self._renew_screens()
        with self.task.watching(), study.held():
            if screen := self.screens.get(self.step):
                screen.show_card()
            saved = "not saved: it has no file" if study.path is None else "every step is saved"
            about = f"{count(study.n_rows, 'row')} · {saved}"
            self.header.show(about=about, undo=study.can_undo, redo=study.can_redo)
        self._acting.submit(self._work_ahead)

    def _renew_screens(self) -> None:
        """Build the later steps' screens again, since the rows that they hold may have moved."""
        stale = [self.screens.pop(step) for step in list(self.screens) if step != "Find"]
        self._stage.children = [own for own in self._stage.children if own not in stale]
        if self.drawer.panel is not self._history:
            self.drawer.shut()
        close_all(stale)
        self._turn_to(self.step)

    def _work_ahead(self) -> None:
        try:
            if (screen := self.screens.get(self.step)) and self._is_ready(screen):
                with self.task.watching():
                    screen.work_ahead()
        finally:
            self.redraw()

    def redraw_after(self, job: Behind[Any]) -> None:
        """Redraw once a background job of the study has ended."""

        def watch(what: str, share: float | None) -> None:
            """Hide the job's progress, and stop waiting once the workbench is closed."""
            if not self.screens or is_exiting():
                raise tasks.Cancelled

        def wait() -> None:
            with suppress(tasks.Cancelled), tasks.watched(watch):
                job.result()
                self.redraw()

        self._reading.submit(wait)

    def _draw(self) -> None:
        for screen in (self.drawer.panel, self.screens.get(self.step)):
            if screen is not None and self._is_ready(screen):
                screen.draw()

    def _is_ready(self, screen: Screen) -> bool:
        return not (screen.needs_all_texts and self.study.is_reading)
