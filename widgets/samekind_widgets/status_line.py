"""Lines of plain text that say what is going on."""

import html
import threading

import ipywidgets

from samekind import InputError


class StatusLine(ipywidgets.HTML):  # type: ignore[misc]
    """Holds one message per topic. Not a `Label`, which would typeset text between dollar signs."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("samekind-status")
        self._messages: dict[str, str] = {}
        self._saying = threading.Lock()

    def say(self, topic: str, message: str = "") -> None:
        """Set the message on a topic, or clear it."""
        with self._saying:
            self._messages[topic] = message
            self.value = "".join(
                f'<div class="samekind-{topic}">{html.escape(text)}</div>'
                for topic, text in self._messages.items()
                if text
            )

    def fail(self, error: Exception) -> None:
        self.say("error", str(error) if isinstance(error, InputError) else f"Failed: {error!r}")
