"""SPSS and Stata files, with their variable and value labels."""

from pathlib import Path
from typing import Any

import pandas as pd

from samekind.corpus import limits
from samekind.corpus.dictionary import Description, described
from samekind.corpus.readers.decoding import OTHER_ENCODING
from samekind.errors import InputError

LABELLED = (".sav", ".zsav", ".dta")
# Past this, a float no longer holds every whole number.
_EXACT = 2**53


def read_labelled(path: Path, encoding: str | None) -> pd.DataFrame:
    """Read a table in which a value that is declared missing is empty."""
    import pyreadstat

    is_stata = path.suffix.lower() == ".dta"
    read = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    try:
        _, about = read(path, metadataonly=True, encoding=encoding)
        limits.check_rows(about.number_rows or 0, path.name)
        frame: Any
        frame, about = read(path, encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(
            f"{path.name} cannot be read as {'Stata' if is_stata else 'SPSS'} data ({error}). "
            "Save it again.",
            "other_encoding",
            way_out=OTHER_ENCODING,
        ) from error
    cells, known = {}, {}
    for name in frame:
        labels = about.variable_value_labels.get(name, {})
        cells[name], known[name] = _column(frame[name], labels), Description()
        if (wording := about.column_names_to_labels.get(name)) and wording != name:
            known[name]["wording"] = wording
        if labels:
            known[name]["value_labels"] = [(_whole(code), label) for code, label in labels.items()]
    return described(pd.DataFrame(cells), known)


def _whole(code: Any) -> Any:
    return int(code) if isinstance(code, float) and code.is_integer() else code


def _column(cells: "pd.Series[Any]", labels: dict[Any, str]) -> "pd.Series[Any]":
    """Show labels, in the order of their codes, where every value has one.

    A scale that has labels only at its ends stays one of numbers.
    """
    values = cells.dropna()
    if labels and len(values) and values[values != ""].isin(list(labels)).all():
        codes = sorted(labels, key=lambda code: (isinstance(code, str), code))
        order = list(dict.fromkeys(labels[code] for code in codes))
        return cells.map(labels).astype(pd.CategoricalDtype(order, ordered=True))
    is_number = pd.api.types.infer_dtype(values) in ("floating", "integer")
    if is_number and (values % 1 == 0).all() and (values.abs() < _EXACT).all():
        return cells.astype("Int64" if len(values) < len(cells) else "int64")
    return cells
