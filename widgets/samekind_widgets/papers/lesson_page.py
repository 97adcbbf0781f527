"""The page set-up of a lesson, for projection."""

from pathlib import Path
from typing import TYPE_CHECKING

from samekind_widgets.base.part import Part
from samekind_widgets.base.worker import unattended
from samekind_widgets.papers.still import StillBox

if TYPE_CHECKING:
    from samekind.papers.common.lesson import BaseLesson


class LessonPage(StillBox):
    """Enlarges the type, scrolls to the top after Run All, and turns on the saving of runs.

    Make it before any data are opened. The runs go in the working folder, but not under papermill.
    """

    def __init__(self, lesson: "BaseLesson") -> None:
        from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

        # A model's download would write its bars under whichever cell ran last.
        disable_progress_bars()
        if not unattended():
            lesson.save_runs_in(Path.cwd())
        super().__init__([_Page()])


class _Page(Part):
    """It draws nothing. Its style sheet applies to the notebook that holds it."""
