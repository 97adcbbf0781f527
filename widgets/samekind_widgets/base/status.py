"""The status line and the progress bar."""

import html
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import ipywidgets

from samekind import InputError, tasks
from samekind._util.behind import is_exiting
from samekind_widgets.base.part import button, set_shown
from samekind_widgets.base.wording import in_screen_words


class StatusLine(ipywidgets.HTML):  # type: ignore[misc]
    """Holds one message per topic. Not a `Label`, which would typeset text between dollar signs."""

    def __init__(self, on_start_page: bool = False) -> None:
        super().__init__()
        self.add_class("samekind-status")
        self._on_start_page = on_start_page
        self._messages: dict[str, str] = {}
        self._saying = threading.Lock()

    def say(self, topic: str, *messages: str) -> None:
        """Set the messages on a topic, or clear it. Joining them first would lose their codes."""
        worded = (in_screen_words(message, self._on_start_page) for message in messages if message)
        with self._saying:
            self._messages[topic] = " ".join(worded)
            self.value = "".join(
                f'<div class="samekind-{topic}">{_as_html(text)}</div>'
                for topic, text in self._messages.items()
                if text
            )

    def fail(self, error: Exception) -> None:
        self.say("error", str(error) if isinstance(error, InputError) else f"Failed: {error!r}")


def _as_html(text: str) -> str:
    """Quoted names are isolated, or one written from right to left would reorder the sentence."""
    return re.sub("“([^“”]*)”", r"“<bdi>\1</bdi>”", html.escape(text))


# Seconds between two updates of the page.
INTERVAL = 0.2


class TaskBar(ipywidgets.HBox):  # type: ignore[misc]
    """It is hidden while nothing slow runs, and serves one thread."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self._last = ("", 0.0)
        self.label = StatusLine()
        self.bar = ipywidgets.FloatProgress(max=1, layout={"width": "140px"})
        self.cancel = button("Cancel", self._on_cancel)
        super().__init__([self.label, self.bar, self.cancel], layout={"display": "none"})
        self.add_class("samekind-row").add_class("samekind-task")

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Show the slow steps of the block. Cancelling leaves it, with no error."""
        self._cancelled.clear()
        self._last = ("", 0.0)
        try:
            with suppress(tasks.Cancelled), tasks.watched(self._report):
                yield
        finally:
            set_shown(self, False)

    def stop(self) -> None:
        """Cancel the step under way, at its next report."""
        self._cancelled.set()

    def _on_cancel(self) -> None:
        self.stop()
        self.label.say("step", "Cancelling…")

    def _report(self, what: str, share: float | None) -> None:
        if self._cancelled.is_set() or is_exiting():
            raise tasks.Cancelled
        if what != self._last[0] or time.monotonic() > self._last[1] + INTERVAL:
            self._last = (what, time.monotonic())
            self.label.say("step", f"{what}…")
            self.bar.value = share or 0
            set_shown(self.bar, share is not None)
            set_shown(self, True)
