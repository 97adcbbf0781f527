"""What every paper's plan of experiments has: presets, changes to them, and their checks."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, ClassVar, Self, TypeVar

from samekind.errors import InputError, some
from samekind.models.blocks.settings import is_whole

Data = TypeVar("Data")
Settings = dict[str, dict[str, Any]]
#: SDCN's authors give these sets a lower learning rate.
SDCN_SLOW_SETS = ("citeseer", "reuters_r4", "reuters_r4_test", "rcv1_10k")


@dataclass(frozen=True)
class BasePlan:
    """Which of a paper's experiments to run, and with which settings."""

    #: Empty for "the data that the notebook has open".
    data_sets: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    n_seeds: int = 1
    #: Settings by method name; those under "all" go to every method that has them.
    settings: Settings = field(default_factory=dict)

    #: The paper's plans by name.
    presets: ClassVar[Mapping[str, Any]]

    @classmethod
    def of(cls, preset: str, **changes: Any) -> Self:
        """Return a preset, with those of the changes that are not None."""
        if (plan := cls.presets.get(preset)) is None:
            raise InputError(f"There is no preset {preset!r}. Choose one of: {some(cls.presets)}.")
        lists = {name: own for name, own in asdict(plan).items() if isinstance(own, tuple)}
        given = {
            name: _listed(value, lists[name]) if name in lists else value
            for name, value in changes.items()
            if value is not None
        }
        settings = given.pop("settings", {})
        if not isinstance(settings, dict) or not all(type(s) is dict for s in settings.values()):
            raise InputError(
                f"settings is {settings!r}. Give settings by method, such as "
                '{"SDCN": {"epochs": 50}}.'
            )
        merged = {name: plan.settings.get(name, {}) | values for name, values in settings.items()}
        return replace(plan, settings=plan.settings | merged, **given)

    def with_settings(self, method: str, **values: Any) -> Self:
        """Return the plan with those of these settings of a method that are not None."""
        given = {name: value for name, value in values.items() if value is not None}
        settings = self.settings | {method: self.settings.get(method, {}) | given}
        return replace(self, settings=settings)

    def labelled(self, data: Data | None, load: Callable[[str], Data]) -> list[Data]:
        """Return the plan's data sets or, if it names none, `data`. All must have labels."""
        found: list[Any] = [load(name) for name in self.data_sets] or [data]
        if found[0] is None:
            raise InputError("No data are open. Open some, or name data_sets.")
        for one in found:
            if one.labels is None:
                raise InputError(
                    f"{one.name} has no labels to score by, or to simulate answers from. Name a "
                    "label column."
                )
        return found

    def _check(
        self, methods: Iterable[str], kinds: Iterable[Any], more_settings: Iterable[str] = ()
    ) -> None:
        """`kinds` are the classes of the methods' estimators."""
        known = dict.fromkeys(methods)
        for name in [*self.methods, *(self.settings.keys() - {"all", *more_settings})]:
            if name not in known:
                raise InputError(f"There is no method {name!r}. Choose from: {', '.join(known)}.")
        settable = {name for kind in kinds for name in kind().get_params()}
        if unknown := self.settings.get("all", {}).keys() - settable:
            raise InputError(
                f"No method has the setting {some(sorted(unknown))}. See docs/models.md."
            )
        if not self.methods:
            raise InputError(f"methods is empty. Choose from: {', '.join(known)}.")
        if not is_whole(self.n_seeds, 1):
            raise InputError(f"n_seeds is {self.n_seeds!r}. Give a whole number from 1 up.")

    def _configured(
        self, model: Any, method: str, family: str = "", variant: Mapping[str, Any] | None = None
    ) -> Any:
        """Apply the settings for all, for the family, of the variant, and for the method."""
        takes = model.get_params()
        own = self.settings.get(family, {}) | dict(variant or {}) | self.settings.get(method, {})
        if unknown := own.keys() - takes.keys():
            raise InputError(
                f"{method} has no setting {some(sorted(unknown))}. It has: {', '.join(takes)}."
            )
        common = {name: x for name, x in self.settings.get("all", {}).items() if name in takes}
        return model.set_params(**common | own)


def _listed(value: Any, known: Iterable[Any]) -> tuple[Any, ...]:
    """Part a string at commas and spaces, but keep a known name such as "gap statistic" whole."""
    if isinstance(value, str):
        whole = (re.escape(name) for name in map(str, known) if " " in name)
        words = re.findall("|".join([*whole, r"[^,\s]+"]), value)
        return tuple(int(w) if w.isdecimal() else w for w in words)
    return tuple(value) if isinstance(value, Sequence) else (value,)
