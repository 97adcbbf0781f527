"""Read one column into a `Variable`: find its values, then its type."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind.corpus.columns import plain
from samekind.corpus.dictionary import Description, codes_by_label, declared_missing
from samekind.corpus.variables import choices, missing, numbers
from samekind.corpus.variables.dates import as_dates
from samekind.corpus.variables.edits import VariableEdit, with_missing
from samekind.corpus.variables.variable import Type, Variable, one_hot, spelt
from samekind.errors import InputError

# A column holds texts or ids if its commonest values, this many, fill less than half its cells.
N_COMMON = 30


def read(name: str, column: "pd.Series[Any]", about: Description, edit: VariableEdit) -> Variable:
    """Return a column as the type that its cells show, or as the one that the edit gives."""
    if column.dtype.kind == "M":
        column = column.dt.date
    is_plain = column.dtype.kind in "iuf" and not about.keys() & {"value_labels", "missing"}
    is_plain &= edit.decimal != ","
    cells = _distinct_numbers(name, column) if is_plain else _distinct(name, column, about)
    is_coded = (cells.values["code"] != "").any()
    if edit.type in (None, "date") and not is_coded and (dates := _as_dates(cells, edit)):
        return dates
    if edit.type == "date":
        edit = edit.changed({"type": None})
    if separator := None if is_coded else _separator(cells, edit):
        return with_missing(_as_options(cells, separator), edit)
    if edit.type not in (None, "scale", "number") and not is_coded:
        return _as_choice(with_missing(cells, edit), column, edit.type)
    variable = _with_numbers(cells, about, edit)
    valid = ~variable.values["missing"].to_numpy()
    is_number = valid & variable.values["number"].notna().to_numpy()
    if is_coded:
        return _as_coded(variable, about, None if edit.type == "multiple choice" else edit.type)
    if 2 * variable.counts[is_number].sum() > variable.counts[valid].sum() or edit.type:
        return _as_numbers(variable, edit.type)
    return _as_choice(with_missing(cells, edit), column, None)


def _distinct(name: str, column: "pd.Series[Any]", about: Description) -> Variable:
    """Return a column's distinct cells, the commonest first. Those that differ in case are one."""
    try:
        positions, distinct = pd.factorize(column)
    except (TypeError, UnicodeError, NotImplementedError):  # lists, or half of an emoji
        as_lists = (cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in column)
        positions, distinct = pd.factorize(pd.Series(list(map(spelt, as_lists)), dtype=object))
    codes = codes_by_label(about)
    by_label = {plain(label): code for label, code in codes.items()} | codes
    by_code = {spelt(code): (code, label) for code, label in about.get("value_labels", [])}
    by_code |= {spelt(code): (code, label) for code, label in about.get("other_labels", [])
                if label.endswith(f"({code})")}  # fmt: skip
    rows = []
    for cell in distinct.tolist():
        code, label = cell, spelt(cell)
        if by_label and isinstance(cell, str) and (cell in codes or plain(cell) in by_label):
            code = by_label[cell if cell in codes else plain(cell)]
        elif label in by_code:
            code, label = by_code[label][0], spelt(by_code[label][1])
        rows.append((label, spelt(code) if codes else "", declared_missing(about, code)))
    cells = _of_labels(name, [row[0] for row in rows], one_hot(positions, len(rows)))
    cells = cells.with_values(code=pd.Series([row[1] for row in rows], dtype=object))
    is_declared = np.array([row[2] for row in rows], dtype=bool)
    return _tidied(cells.with_values(missing=cells.values["missing"] | is_declared))


def _distinct_numbers(name: str, column: "pd.Series[Any]") -> Variable:
    """Like `_distinct`, but faster, since numbers need no tidying and no parsing."""
    positions, distinct = pd.factorize(column)
    labels = [str(number).removesuffix(".0") for number in distinct.to_numpy()]
    found = np.array(labels, dtype=float)
    cells = _of_labels(name, labels, one_hot(positions, len(labels)))
    return cells.with_values(number=np.where(np.isfinite(found), found, np.nan))


def _of_labels(name: str, labels: list[str], holds: sparse.csr_array) -> Variable:
    values = pd.DataFrame({"label": pd.Series(labels, dtype=object)}).assign(
        code="",
        number=np.nan,
        day=np.datetime64("NaT", "s"),
        missing=np.array(list(map(missing.says_dont_know, labels)), dtype=bool),
        guessed=False,
    )
    return Variable(name, "text", values, holds)


def _tidied(cells: Variable) -> Variable:
    """Drop the blank value. Values that differ in case or a last dot join the commonest."""
    cells = cells.in_order(np.flatnonzero(cells.values["label"] != ""))
    for key in (str, lambda label: plain(label).removesuffix(".")):
        labels, codes = cells.values["label"].map(key), cells.values["code"]
        cells = _by_count(cells.joined(list(zip(labels, codes, strict=True))))
    return cells


def _by_count(variable: Variable) -> Variable:
    return variable.in_order(np.lexsort([-variable.counts, variable.values["missing"].to_numpy()]))


def _as_dates(cells: Variable, edit: VariableEdit) -> Variable | None:
    cells = with_missing(cells, edit)
    words = cells.values["label"].repeat((cells.counts * ~cells.values["missing"]).tolist())
    try:
        days = as_dates(words.rename(cells.name), edit.type == "date", edit.date_order)
    except InputError as error:
        return replace(cells, type="date", problem=error.message)
    if days is None:
        return None
    dated = replace(cells.with_values(day=days[~days.index.duplicated()]), type="date")
    return dated.in_order(dated.values.sort_values("day", kind="stable").index)


def _separator(cells: Variable, edit: VariableEdit) -> str | None:
    labels = cells.values["label"].tolist()
    if edit.separator or edit.type not in (None, "multiple choice"):
        return edit.separator
    if edit.type:
        return next((own for own in choices.SEPARATORS if any(own in s for s in labels)), ";")
    if not re.search(r"[;|,[]", "".join(labels)):
        return None
    # "1,5" is a number, unless cells such as "1,2,5" stand beside it.
    is_other = np.isnan(numbers.read_numbers(labels)[0]) | ~np.array(
        [*map(numbers.is_bare, labels)]
    )
    if (is_other & ~cells.values["missing"]).mean() < 0.05:
        return None
    return choices.separator_of(labels, cells.counts.tolist())


def _as_options(cells: Variable, separator: str) -> Variable:
    ticks = pd.Series(choices.options_of(cells.values["label"].tolist(), separator)).explode()
    positions, options = pd.factorize(ticks)
    of_cell = one_hot(ticks.index, len(cells.values)).T @ one_hot(positions, len(options))
    ticked = _of_labels(cells.name, options.tolist(), sparse.csr_array(cells.holds @ of_cell))
    return replace(_tidied(ticked), type="multiple choice")


def _with_numbers(cells: Variable, about: Description, edit: VariableEdit) -> Variable:
    """Give each value its number, and mark the codes that lie apart as missing."""
    values = cells.values
    found, unclear = values["number"].to_numpy(), ""
    if np.isnan(found).all():
        found, unclear = numbers.read_numbers(values["label"].tolist(), edit.decimal)
    unused: list[float] = []
    # Codes count, unless every label is a number itself, as where 1 to 11 stand for 0 to 10.
    if (values["code"] != "").any() and np.isnan(found[~values["missing"]]).any():
        found, unclear = pd.to_numeric(values["code"], errors="coerce").to_numpy(float), ""
        unused = [
            code
            for code, label in about.get("value_labels", [])
            if not (isinstance(code, str) or missing.says_dont_know(label))
            and not declared_missing(about, code)
        ]
    points = found[~values["missing"] & ~np.isnan(found)].tolist()
    apart = missing.lying_apart([*points, *unused])
    scale = [point for point in (*points, *unused) if point not in apart]
    # "Not sure" can be the middle of a scale.
    is_inside = (found > min(scale, default=0)) & (found < max(scale, default=0))
    is_inside &= ~np.isin(found, scale) & ~np.array(
        [declared_missing(about, n) for n in found], bool
    )
    is_apart = np.isin(found, list(apart)) & ~values["missing"]
    is_missing = (values["missing"] & ~is_inside) | is_apart
    variable = cells.with_values(number=found, missing=is_missing, guessed=is_apart)
    if unclear:
        problem = (
            f"In {cells.name!r}, {unclear!r} may have a decimal mark or a separator of thousands. "
            f'Say which mark is decimal, as in set_variable({cells.name!r}, decimal=".").'
        )
        variable = replace(variable, problem=problem)
    return with_missing(variable, edit)


def _as_numbers(variable: Variable, given: Type | None) -> Variable:
    """Sort by number, and merge values such as "10" and "10 - Very likely"."""
    values = variable.values.assign(short=-variable.values["label"].map(len))
    variable = variable.in_order(values.sort_values(["missing", "number", "short"]).index)
    values = variable.values
    # A bare number joins the longest label before it. Two labels stay two, as do long ids.
    joins = values.duplicated(["number", "missing"]) & (values["number"].abs() < 2**53)
    joins[joins] = values["label"][joins].map(numbers.is_bare).to_numpy(bool)
    variable = variable.joined((~joins).cumsum())
    return replace(variable, type=given or _scale_or_number(variable))


def _scale_or_number(variable: Variable) -> Type:
    points = variable.values["number"][~variable.values["missing"]].dropna()
    is_short = (points % 1 == 0).all() and (points.abs() <= missing.LONGEST_SCALE).all()
    return "scale" if is_short else "number"


def _as_coded(variable: Variable, about: Description, given: Type | None) -> Variable:
    """Sort a labelled variable by its codes. With few labels, it is a scale or a number."""
    values = variable.values
    variable = variable.in_order(values.sort_values(["missing", "number", "code"]).index)
    values = variable.values
    valid = values[~values["missing"]]
    is_bare = valid["label"].map(numbers.is_bare).to_numpy(bool)
    # A scale may have labels only at its ends, and in its middle.
    has_gaps = is_bare[1:-1].any() and np.sum(~is_bare) <= 3
    if valid["number"].notna().any() and (has_gaps or is_bare.mean() > 0.5):
        is_named = ~values["label"].str.contains(r"\d")
        labels = values["label"].mask(is_named, values["code"] + " - " + values["label"])
        return replace(variable.with_values(label=labels), type=given or _scale_or_number(variable))
    is_nominal = about.get("measure") == "nominal" or valid["number"].isna().all()
    return replace(variable, type=given or ("single choice" if is_nominal else "ordered choice"))


def _as_choice(cells: Variable, column: "pd.Series[Any]", given: Type | None) -> Variable:
    cells = _by_count(cells)
    labels = cells.values["label"][~cells.values["missing"]].tolist()
    is_text = 2 * cells.counts[:N_COMMON].sum() < cells.counts.sum() or (
        len(labels) > N_COMMON // 2 and cells.counts.max() == 1
    )
    order = None if is_text else choices.natural_order(labels)
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        rank = {plain(spelt(own)): i for i, own in enumerate(column.cat.categories)}
        order = sorted(range(len(labels)), key=lambda i: rank[plain(labels[i])])
    if order is None:
        return replace(cells, type=given or ("text" if is_text else "single choice"))
    ordered = cells.in_order([*order, *range(len(labels), len(cells.values))])
    return replace(ordered, type=given or "ordered choice")
