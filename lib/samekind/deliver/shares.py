"""Each category's share, and what an audit says of its accuracy."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats
from samekind.deliver.results import Audited, Base
from samekind.deliver.tables import Tables
from samekind.errors import InputError, count
from samekind.estimate import shares

UNCORRECTED = (
    "The shares are uncorrected: they count the model's codes, mistakes included. An audit "
    "corrects them and gives intervals."
)


def counts(base: Base) -> pd.DataFrame:
    """Return each category's rows, and its share with an interval where an audit allows one."""
    results, frame = base.results, Tables(base).totals().assign(low=np.nan, high=np.nan)
    if (audited := results.audited) is not None:
        found = shares.shares(
            audited.chances(), base.weights * base.answered, _in_base(audited, base)
        )
        scale = base.answered_share
        share = np.where(~np.isnan(found.value), scale * found.value, frame["share"])
        # Each share is corrected by itself, so a parent's could fall below one of its themes'.
        for i, category in enumerate(results.categories):
            share[list(category.parents)] = np.maximum(share[list(category.parents)], share[i])
        frame = frame.assign(
            share=share, low=scale * found.low, high=np.maximum(scale * found.high, share)
        )
    if results.kind != "group":
        frame.attrs["about"] = f"{base.about} {about_audit(audited, frame, base.respondents.noun)}"
    return frame


def about_audit(audited: Audited | None, counts: pd.DataFrame, noun: str) -> str:
    """Say what the shares and their intervals estimate."""
    if audited is None:
        return UNCORRECTED
    said = (
        f"The shares are corrected for the model's mistakes by an audit of "
        f"{count(len(audited.decisions), noun)} drawn at random. Each 90% interval is for the "
        "share that the auditor would find by coding every one of these rows. It says nothing of "
        "people who did not answer."
    )
    if n_by_program := audited.n_by_program:
        said += f" A program, and no person, coded {n_by_program:,} of the audited rows."
    if n_open := int(counts["low"].isna().sum()):
        said += f" {count(n_open, 'theme')} that the audit has not checked stayed uncorrected."
    if n_later := audited.n_later:
        said += f" {count(n_later, 'row')} came later, and are taken to have the same mistakes."
    return said


def accuracy(audited: Audited, names: pd.Index) -> pd.DataFrame:
    """Return each theme's precision and recall, as they were when the audit was drawn."""
    sample = replace(audited.sample, texts=np.arange(len(audited.decisions)))
    columns: dict[str, Floats] = {}
    for name, measure in {"precision": shares.precision, "recall": shares.recall}.items():
        found = measure(audited.decisions, sample)
        columns |= {name: found.value, f"{name} low": found.low, f"{name} high": found.high}
    frame = pd.DataFrame(columns, index=names)
    too_few = frame[["precision", "recall"]].isna().any(axis=1)
    return frame.assign(note=np.where(too_few, "too few to tell", ""))


def more_needed(audited: Audited, base: Base, width: Any) -> Floats:
    """Return for each theme about how many more audited rows would give an interval this wide."""
    if not (isinstance(width, float) and 0 < width < 1):
        raise InputError(f"width is {width!r:.80}. Give a share, such as 0.1 for 10 points.")
    sample, width = _in_base(audited, base), width / base.answered_share
    return shares.more_needed(audited.chances(), base.weights * base.answered, sample, width)


def _in_base(audited: Audited, base: Base) -> shares.Sample:
    """Return the audited respondents who pass the filter, with their weights."""
    sample, n_rows = audited.sample, int(base.answered.sum())
    kept = base.answered[sample.texts]
    return shares.Sample(
        sample.texts[kept], sample.marks[kept], n_rows, base.weights[sample.texts[kept]]
    )
