"""SPSS and Stata files, with their variable and value labels."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any, cast

import pandas as pd

from samekind.corpus import limits
from samekind.corpus.dictionary import Description, declared_missing, described, labels_by_code
from samekind.corpus.readers.decoding import OTHER_ENCODING
from samekind.errors import InputError

LABELLED = (".sav", ".zsav", ".dta")
# Past this, a float no longer holds every whole number.
_EXACT = 2**53
_DAY_SECONDS = 24 * 3600


def read_labelled(path: Path, encoding: str | None) -> pd.DataFrame:
    """Read a table with its dictionary. SPSS's user-missing codes stay in the cells."""
    import pyreadstat

    is_stata = path.suffix.lower() == ".dta"
    reader: Any = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    read = partial(reader, path, encoding=encoding, user_missing=not is_stata)
    try:
        limits.check_rows(read(metadataonly=True)[1].number_rows or 0, path.name)
        frame, file = read()
        # pyreadstat turns a duration into a time of day, so 26 hours would become 2.
        if times := [n for n in frame if pd.api.types.infer_dtype(frame[n]) == "time"]:
            for name, seconds in read(usecols=times, disable_datetime_conversion=True)[0].items():
                if not is_stata and not seconds.dropna().between(0, _DAY_SECONDS, "left").all():
                    frame[name] = seconds
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(
            f"{path.name} cannot be read as {'Stata' if is_stata else 'SPSS'} data ({error}). "
            "Save it again.",
            "other_encoding",
            way_out=OTHER_ENCODING,
        ) from error
    known = {name: _description(file, name, not is_stata) for name in frame}
    for name in [] if is_stata else frame.columns[:1]:
        known[name] |= Description(file_label=file.file_label or "", sets=file.mr_sets or {})
    cells = {name: _column(frame[name], known[name]) for name in frame}
    return described(pd.DataFrame(cells), known)


def _description(file: Any, name: str, is_spss: bool) -> Description:
    labels = {_whole(code): own for code, own in file.variable_value_labels.get(name, {}).items()}
    uses = Counter(labels.values())
    found = {
        "wording": file.column_names_to_labels.get(name),
        "value_labels": list(labels.items()),
        "other_labels": [
            (code, f"{label} ({code})".strip())
            for code, label in labels.items()
            if uses[label] > 1 or not label.strip() or (label in labels and label != code)
        ],
        "missing": [(_whole(r["lo"]), _whole(r["hi"])) for r in file.missing_ranges.get(name, [])],
        "format": is_spss and file.original_variable_types.get(name),
        "measure": is_spss and file.variable_measure.get(name),
        "width": is_spss and file.variable_display_width.get(name),
    }
    return cast("Description", {key: own for key, own in found.items() if own})


def _whole(code: Any) -> Any:
    return int(code) if isinstance(code, float) and code.is_integer() else code


def _column(cells: "pd.Series[Any]", about: Description) -> "pd.Series[Any]":
    """Show labels, in the order of their codes, where every value has one or is missing.

    A scale that has labels only at its ends stays one of numbers.
    """
    values, labels = cells.dropna(), labels_by_code(about)
    used = values[values != ""].drop_duplicates().tolist() if labels else []
    valid = [code for code in used if not declared_missing(about, code)]
    if valid and all(code in labels for code in valid):
        shown = {code: _whole(code) for code in used} | labels
        order = [shown[code] for code in sorted(shown, key=lambda c: (isinstance(c, str), c))]
        return cells.map(shown).astype(pd.CategoricalDtype(order, ordered=True))
    is_number = pd.api.types.infer_dtype(values) in ("floating", "integer")
    if is_number and (values % 1 == 0).all() and (values.abs() < _EXACT).all():
        return cells.astype("Int64" if len(values) < len(cells) else "int64")
    return cells
