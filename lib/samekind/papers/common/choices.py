"""The settings that a lesson offers as widgets, and the values that its user has chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from sklearn.base import clone

from samekind.errors import InputError
from samekind.models.blocks.settings import check_settings


@dataclass(frozen=True)
class Setting:
    #: The model's name for it, unless it is the lesson's own.
    name: str
    label: str
    #: Numbers, for a slider; or values by their captions, for a menu.
    options: Sequence[float] | Mapping[str, Any]
    #: How a number is written.
    form: str = "{:g}"

    @property
    def is_numeric(self) -> bool:
        return not isinstance(self.options, Mapping)

    @property
    def values(self) -> list[Any]:
        return list(self.options.values() if isinstance(self.options, Mapping) else self.options)

    def caption(self, value: Any) -> str:
        if isinstance(self.options, Mapping):
            plain = ", ".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
            return next((text for text, own in self.options.items() if own == value), plain)
        return self.form.format(value) if isinstance(value, int | float) else str(value)


SEED = Setting("random_state", "Seed", range(10))


def share_setting(name: str, label: str, most: float) -> Setting:
    return Setting(name, label, [step / 20 for step in range(round(20 * most) + 1)], "{:.0%}")


@dataclass(frozen=True)
class OwnSettings:
    """Settings that belong to a lesson and not to its model. Declared like a model's."""


class Choices:
    """The user's settings. They apply only at the next training, not to the trained model."""

    def __init__(self, offered: Sequence[Setting], own: OwnSettings, model: Any = None) -> None:
        self._offered, self._own = offered, own
        self._defaults = ({} if model is None else model.get_params()) | asdict(own)
        self.chosen: dict[str, Any] = {}

    def choose(self, model: Any, values: Mapping[str, Any]) -> None:
        own = asdict(self._own)
        if unknown := values.keys() - (known := own | model.get_params()).keys():
            listed = ", ".join(known)
            raise InputError(f"There is no setting {min(unknown)!r}. Choose from: {listed}.")
        check_settings(replace(self._own, **{n: x for n, x in values.items() if n in own}))
        check_settings(_with(clone(model), values))
        self.chosen = self.chosen | dict(values)

    def apply(self, model: Any) -> Any:
        return _with(model, self.chosen)

    def values(self, model: Any) -> dict[str, Any]:
        """Return what the next training would use: the offered settings, and any others chosen."""
        found = model.get_params() | asdict(self._own) | self.chosen
        names = [*(setting.name for setting in self._offered), *self.chosen]
        return {name: found[name] for name in names if name in found}

    def changes(self, now: Mapping[str, Any], before: Mapping[str, Any] | None = None) -> list[str]:
        """Return each setting that differs from `before` or its default, in its widget's words."""
        offered = {setting.name: setting for setting in self._offered}
        known = self._defaults | dict(before or {})
        changed = (
            offered.get(name, Setting(name, name, {})) for name in now if now[name] != known[name]
        )
        return [f"{one.label}: {one.caption(now[one.name])}" for one in changed]


def _with(model: Any, values: Mapping[str, Any]) -> Any:
    takes = model.get_params()
    return model.set_params(**{name: value for name, value in values.items() if name in takes})
