"""`VariableEdit`: the user's corrections to a variable, and how they are checked and applied."""

from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

import msgspec
import numpy as np
import pandas as pd

from samekind._util.saved import Saved
from samekind.corpus.columns import plain
from samekind.corpus.variables.variable import Type, Variable, spelt
from samekind.errors import InputError, some

#: The arguments that say how a column's cells are read. A derived variable has none.
READING = ("type", "separator", "decimal", "date_order")
_EXAMPLES = {
    "type": 'one of "single choice", "ordered choice", "multiple choice", "scale", "number", '
    '"date" and "text"',
    "separator": 'a string, such as ";"',
    "decimal": '"." or ","',
    "date_order": '"DMY", "MDY" or "YMD"',
    "bands": 'the lowest number of each band, as [18, 35] or {"Young": 18, "Older": 35}',
    "merge": 'each new value with those that it replaces, as {"North": ["N", "North-East"]}',
}


class VariableEdit(Saved, frozen=True):
    """The arguments of `Study.set_variable`. A value is named by its label, code or number.

    Attributes:
        source: The variable that a new one is derived from. Exports have the new one too.
        type: "single choice", "ordered choice", "multiple choice", "scale", "number", "date" or
            "text".
        separator: What separates the options in a cell of a multiple choice.
        decimal: The decimal mark: "." or ",".
        date_order: For dates such as 03/04/26: "DMY", "MDY" or "YMD".
        missing: More values that stand for no answer. They are in no mean.
        valid: Values that were taken as missing, and are answers.
        bands: The lowest number of each band, as `[18, 35, 55]`; or each band's name with it.
        merge: Each new value with those that it replaces, as `{"North": ["N", "North-East"]}`.
        order: The values from first to last. If they have no numbers, they count 1, 2, 3...
    """

    source: str | None = None
    type: Type | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["DMY", "MDY", "YMD"] | None = None
    missing: tuple[str, ...] | None = None
    valid: tuple[str, ...] | None = None
    bands: tuple[float, ...] | dict[str, float] | None = None
    merge: dict[str, tuple[str, ...]] | None = None
    order: tuple[str, ...] | None = None

    def changed(self, changes: Mapping[str, Any]) -> "VariableEdit":
        """Return this edit with changes that `checked_changes` has returned."""
        return msgspec.convert(msgspec.structs.asdict(self) | dict(changes), VariableEdit)


def checked_changes(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return arguments as they are saved: with lists, and with each value as a string."""
    checked = {}
    for key, own in changes.items():
        if key not in (known := VariableEdit.__struct_fields__):
            raise InputError(f"A variable has no {key!r}. Give {some(known, len(known))}.")
        saved = own
        if key in ("missing", "valid", "order") and own is not None:
            saved = listed(own)
        elif key == "merge" and isinstance(own, Mapping):
            saved = {spelt(new): listed(old) for new, old in own.items()}
        elif key == "bands" and isinstance(own, Mapping):
            saved = {spelt(name): _limit(low) for name, low in own.items()}
        elif key == "bands" and pd.api.types.is_list_like(own):
            saved = list(map(_limit, own))
        try:
            VariableEdit().changed({key: saved})
        except msgspec.ValidationError:
            raise InputError(f"{key} is {own!r:.80}. Give {_EXAMPLES[key]}.") from None
        checked[key] = saved or None
    return checked


def listed(values: Any) -> list[str]:
    """Return one value, or several, as a list of strings."""
    words = list(map(spelt, values if pd.api.types.is_list_like(values) else [values]))
    return sorted(words) if isinstance(values, Set) else words


def _limit(low: Any) -> float | None:
    return float(low) if isinstance(low, int | float | np.number) and np.isfinite(low) else None


def with_missing(variable: Variable, edit: VariableEdit) -> Variable:
    """Apply `missing` and `valid`."""
    missing, valid = variable.find(edit.missing or ()), variable.find(edit.valid or ())
    return variable.with_values(
        missing=(variable.values["missing"] | missing) & ~valid,
        guessed=variable.values["guessed"] & ~missing & ~valid,
    )


def recoded(variable: Variable, edit: VariableEdit) -> Variable:
    """Apply `bands`, then `merge`, then `order`. Values that the data no longer has are skipped."""
    if edit.bands:
        variable = _banded(variable, edit.bands)
    if edit.merge:
        variable = _merged(variable, edit.merge)
    return _ordered(variable, edit.order) if edit.order else variable


def check_fits(variable: Variable, edit: VariableEdit, changes: Mapping[str, Any]) -> None:
    """Refuse changes that do not fit the variable, which is given as it is before `recoded`."""
    name, values = variable.name, variable.values
    if variable.problem and not changes.keys() & READING:
        variable.checked()
    has_numbers = values["number"].notna().any()
    if (edit.bands or edit.type in ("scale", "number")) and not (has_numbers or edit.order):
        raise InputError(f"The column {name!r} holds no numbers. To score its values, give order.")
    if edit.type and variable.type != edit.type:
        raise InputError(f"The cells of {name!r} cannot be read as a {edit.type}.")
    banded = recoded(variable, VariableEdit(bands=edit.bands))
    merged = [old for own in (changes.get("merge") or {}).values() for old in own]
    # A code for missing may first come with a later wave.
    words = [w for w in changes.get("missing") or () if not w.lstrip("-").isdecimal()]
    check_values(variable, [*words, *(changes.get("valid") or ())])
    check_values(banded, merged)
    check_values(recoded(banded, VariableEdit(merge=edit.merge)), changes.get("order") or [])
    if len(set(map(plain, merged))) < len(merged):
        raise InputError(f"merge names a value of {name!r} twice. Put each in one place.")


def check_values(variable: Variable, wanted: list[str]) -> None:
    if unknown := [word for word in wanted if not variable.find([word]).any()]:
        known = some(map(repr, variable.values["label"]), 30)
        raise InputError(f"{variable.name!r} has no value {unknown[0]!r:.80}. It has {known}.")


def _banded(variable: Variable, bands: tuple[float, ...] | dict[str, float]) -> Variable:
    values = variable.values
    is_number = values["number"].notna() & ~values["missing"]
    lows = sorted(set(bands.values() if isinstance(bands, dict) else bands))
    is_whole = not np.any(np.r_[values["number"][is_number], lows] % 1)
    names = [f"under {lows[0]:.10g}"]
    for low, high in pairwise(lows):
        end = f"{high - 1:.10g}" if is_whole else f"under {high:.10g}"
        names.append(end if is_whole and low == high - 1 else f"{low:.10g} to {end}")
    names.append(f"{lows[-1]:.10g} or more")
    if isinstance(bands, dict):
        names[1:] = map({low: name for name, low in bands.items()}.__getitem__, lows)
    band = np.array(names, dtype=object)[np.searchsorted(lows, values["number"], "right")]
    banded = variable.with_values(label=values["label"].mask(is_number, band), code="")
    banded = banded.in_order(np.lexsort([values["number"], ~is_number]))
    banded = banded.joined(banded.values["label"]).with_values(number=np.nan)
    return replace(banded, type="ordered choice")


def _merged(variable: Variable, merge: dict[str, tuple[str, ...]]) -> Variable:
    values = variable.values.copy()
    for new, old in merge.items():
        own = variable.find(old) | (variable.values["label"].map(plain) == plain(new))
        values.loc[own, "label"] = new
    groups = values.groupby("label", sort=False)
    is_spread = (groups["number"].nunique() > 1).any() or (groups["day"].nunique() > 1).any()
    merged = replace(variable, values=values).with_values(
        missing=groups["missing"].transform("all"),
        guessed=groups["guessed"].transform("all"),
        number=np.nan if is_spread else groups["number"].transform("first"),
        day=pd.NaT if is_spread else groups["day"].transform("first"),
    )
    # A value that covers several numbers or days has none, and then no value has.
    has_points = is_spread and variable.type in ("scale", "number", "date")
    type = "ordered choice" if has_points else variable.type
    return replace(merged.joined(values["label"]), type=type)


def _ordered(variable: Variable, order: tuple[str, ...]) -> Variable:
    rank = np.full(len(variable.values), np.nan)
    for i, value in enumerate(order, start=1):
        rank[variable.find([value])] = i
    if variable.type != "multiple choice":
        has_numbers = variable.values["number"][~variable.values["missing"]].notna().any()
        variable = variable if has_numbers else variable.with_values(number=rank)
        variable = (
            variable if variable.type == "scale" else replace(variable, type="ordered choice")
        )
    return variable.in_order(np.argsort(rank, kind="stable"))
