"""A slider or a menu for each setting that a lesson offers."""

from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind_widgets.base.part import FITTED
from samekind_widgets.papers.controls import Controls

if TYPE_CHECKING:
    from samekind.papers.common.lesson import BaseLesson

SLIDER = {"style": {"description_width": "initial"}, "layout": {"width": "290px"}}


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
        """A value from the preset or from code is added to those that are offered."""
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
