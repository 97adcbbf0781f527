"""Input widgets that are kept in sync with a lesson's values."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind_widgets.base.part import FITTED, row
from samekind_widgets.papers.still import StillBox, Subject

SLIDER = {"style": {"description_width": "initial"}, "layout": {"width": "340px"}}


class Controls(StillBox):
    """A change of an input calls `apply(name=value)`. The inputs show what `read()` has for them.

    For example: `Controls(lesson, lesson.set, lesson.values, k=IntSlider(description="k"))`.
    """

    def __init__(
        self,
        subject: Subject,
        apply: Callable[..., object],
        read: Callable[[], Mapping[str, Any]],
        **inputs: ipywidgets.Widget,
    ) -> None:
        self._apply, self._read, self.inputs = apply, read, inputs
        # The subject's values as last read, and the inputs' as last set or passed on.
        self._shown: Mapping[str, Any] = {}
        self._known: dict[str, Any] = {}
        # The thread that is putting values in, whose changes are not the user's.
        self._follower: int | None = None
        super().__init__([row(*inputs.values()), self.status])
        self.add_class("samekind-controls")
        for name, widget in inputs.items():
            widget.style.description_width = "initial"
            if widget.has_trait("continuous_update"):
                widget.continuous_update = False
            widget.observe(partial(self._on_change, name), "value")
        self._after_changes(subject, self._follow)
        self._follow()

    def stills(self) -> Iterable[Any]:
        return ["; ".join(f"{one.description}: {one.value}" for one in self.inputs.values())]

    def _on_change(self, name: str, change: dict[str, Any]) -> None:
        if change["new"] != self._known.get(name) and self._follower != threading.get_ident():
            self._known[name] = change["new"]
            self._act(self._set, name, change["new"])

    def _set(self, name: str, value: Any) -> None:
        try:
            self._apply(**{name: value})
        finally:
            self._shown = {}  # so that a value that was refused is put back
            self._worker.submit(self._follow)

    def _options(self) -> Mapping[str, Sequence[Any]]:
        """Return the options of any inputs whose options change."""
        return {}

    def _follow(self) -> None:
        """Update only the inputs that changed, since the user may be dragging another."""
        values = {name: value for name, value in self._read().items() if name in self.inputs}
        options, self._follower = self._options(), threading.get_ident()
        try:
            for name, value in values.items():
                widget = self.inputs[name]
                if has_others := name in options and list(widget.options) != options[name]:
                    widget.options = options[name]
                if has_others or name not in self._shown or value != self._shown[name]:
                    if widget.has_trait("max"):
                        widget.min, widget.max = min(widget.min, value), max(widget.max, value)
                    self._known[name] = widget.value = value
        finally:
            self._shown, self._follower = values, None


if TYPE_CHECKING:
    from samekind.papers.common.lesson import BaseLesson


class SettingsPanel(Controls):
    """Sets the lesson's settings of these names or, with none, all that it offers."""

    def __init__(self, lesson: "BaseLesson", *names: str) -> None:
        self._lesson = lesson
        self._settings = {s.name: s for s in lesson.offered if s.name in (names or [s.name])}
        # The inputs hold captions, since a menu takes a value of None for no choice.
        self._values = {
            name: {setting.caption(value): value for value in setting.values}
            for name, setting in self._settings.items()
        }
        inputs = {
            name: (ipywidgets.SelectionSlider if setting.is_numeric else ipywidgets.Dropdown)(
                options=list(self._values[name]),
                description=setting.label,
                tooltip=name,
                **(SLIDER if setting.is_numeric else FITTED),
            )
            for name, setting in self._settings.items()
        }
        super().__init__(lesson, self._configure, self._captions, **inputs)

    def _configure(self, **captions: str) -> None:
        self._lesson.configure(**{name: self._values[name][c] for name, c in captions.items()})

    def _captions(self) -> dict[str, str]:
        """Return each setting's caption, adding an option for any value that has none."""
        captions = {}
        for name, value in self._lesson.settings().items():
            if setting := self._settings.get(name):
                captions[name] = setting.caption(value)
                self._values[name].setdefault(captions[name], value)
        return captions

    def _options(self) -> dict[str, list[Any]]:
        return {
            name: sorted(values, key=values.__getitem__)
            if self._settings[name].is_numeric and None not in values.values()
            else list(values)
            for name, values in self._values.items()
        }
