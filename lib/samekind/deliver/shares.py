"""Each category's share, what its interval means, and what an audit says of its accuracy."""

from typing import Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats
from samekind.coding import UNSAID
from samekind.deliver.results import Base
from samekind.errors import InputError, count
from samekind.estimate import shares
from samekind.estimate.audit import ENOUGH
from samekind.estimate.respondents import Sample
from samekind.estimate.shares import Estimate, Tally

UNCORRECTED = (
    "The shares are uncorrected: they count the model's codes, mistakes included. An audit "
    "corrects them and gives intervals."
)
_ALL_BY_HAND = "Every response has a code of its own, so there is nothing to correct."


def counts(base: Base) -> pd.DataFrame:
    """Return each category's respondents, and their share with an interval where there is one."""
    found = intervals(base, base.tally())
    columns = {"share": found.value[0], "low": found.low[0], "high": found.high[0]}
    n_rows = base.results.holds[base.counted].sum(axis=0)
    frame = pd.DataFrame({"rows": n_rows, **columns}, base.results.names)
    said = about_intervals(base) if base.results.kind == "group" else about_audit(base)
    frame.attrs["about"] = f"{base.about} {said}".strip()
    return frame


def intervals(base: Base, counted: Tally) -> Estimate:
    """Return the shares, with the intervals that the delivery asks for and the audit allows."""
    coding, sampling = kinds_of_error(base)
    if not (coding or sampling):
        return Estimate(counted.share, *np.full((2, *counted.share.shape), np.nan))
    return shares.interval(counted, coding=coding, sampling=sampling)


def kinds_of_error(base: Base) -> tuple[bool, bool]:
    """Return whether intervals cover the errors of coding, and those of sampling."""
    return _n_used(base) > 0, base.delivery.sampling_error


def is_checked(base: Base) -> bool:
    """Return whether an audit has corrected the shares, or the model had no part in them."""
    return _n_used(base) > 0 or _is_all_coded(base)


def unaudited_waves(base: Base) -> list[str]:
    """Return the waves in the base that have the model's codes and no audit of their own."""
    lacks = np.zeros(len(base.counted), dtype=bool)
    for own in base.errors:
        is_unchecked = own.is_later | (not own.calibration.n_audited.any())
        lacks[own.members] = is_unchecked & (own.calibration.marks == UNSAID).any(axis=1)
    respondents = base.respondents
    return [respondents.waves[own] for own in np.unique(respondents.wave[lacks & base.answered])]


def awaits_recoding(base: Base) -> bool:
    """Return whether an audit came after its wave's themes were kept, and so corrects no share."""
    return _n_used(base) > sum(
        own.n_applied for own in base.errors if own.calibration.n_audited.any()
    )


def about_intervals(base: Base) -> str:
    """Say what the intervals of shares are for; "" if there are none."""
    each = f"A share's {percent(base.delivery.level)} interval"
    sample = "as for a random sample" + " with these weights" * bool(base.delivery.weight)
    return {
        (True, False): f"{each} is for the share that the auditor would find by coding every one "
        "of these respondents. It has no sampling error, and says nothing of people who did "
        "not answer.",
        (True, True): f"{each} takes in both the errors of coding and the survey's sampling error, "
        f"{sample}.",
        (False, True): f"{each} is for the survey's sampling error alone, {sample}. It leaves out "
        "the errors of coding.",
    }.get(kinds_of_error(base), "")


def about_audit(base: Base) -> str:
    """Say how the shares were corrected, and what their intervals are for."""
    noun, n_used = "respondent", _n_used(base)
    used = [own for own in base.errors if own.calibration.n_audited.any()]
    said = [] if used else [_ALL_BY_HAND if _is_all_coded(base) else UNCORRECTED]
    if n_applied := sum(own.n_applied for own in used):
        said.append(
            "The shares are corrected for the model's mistakes by an audit of "
            f"{count(n_applied, noun)} drawn at random."
        )
    if n_used > n_applied:
        said.append(
            f"An audit of {count(n_used - n_applied, noun)} came after their wave's themes were "
            "kept. It sets the intervals, and corrects no share until the wave is recoded."
        )
    if n_skipped := sum(own.n_skipped for own in used):
        said.append(f"The auditor skipped {n_skipped:,} more, which widens the intervals.")
    said.append(about_intervals(base))
    if n_unused := base.n_audited - n_used:
        said.append(
            f"An audit of {count(n_unused, noun)} so far corrects nothing until it has {ENOUGH}."
        )
    if n_by_program := sum(int(own.by_program.sum()) for own in used):
        said.append(f"A program, and no person, coded {n_by_program:,} of the audited {noun}s.")
    n_themes = len(base.results.categories)
    if n_open := int(np.any([own.calibration.n_audited[:n_themes] == 0 for own in used], 0).sum()):
        said.append(f"{count(n_open, 'theme')} that the audit has not checked stayed uncorrected.")
    if n_later := sum(int(base.answered[own.members][own.is_later].sum()) for own in used):
        said.append(
            f"{count(n_later, noun)} came later and {'has' if n_later == 1 else 'have'} no audit "
            "yet, so the last audit's correction is borrowed."
        )
    others = [own for own in base.errors if own not in used]
    if used and (n_rows := sum(int(base.answered[own.members].sum()) for own in others)):
        said.append(f"No audit covers {count(n_rows, f'earlier {noun}')}, so there is no interval.")
    return " ".join(filter(None, said))


def accuracy(base: Base) -> pd.DataFrame:
    """Return each theme's precision and recall, on audited texts that the model has not seen."""
    errors, n_themes = base.errors, len(base.results.categories)
    audited = np.concatenate([own.members[own.audit.respondents] for own in errors])
    decisions = np.vstack([own.decisions()[:, :n_themes] for own in errors])
    sample = Sample(audited, np.vstack([own.audit.marks[:, :n_themes] for own in errors]))
    columns: dict[str, Floats] = {}
    for name, measure in {"precision": shares.precision, "recall": shares.recall}.items():
        found = measure(decisions, sample, level=base.delivery.level)
        columns |= {name: found.value, f"{name} low": found.low, f"{name} high": found.high}
    frame = pd.DataFrame(columns, index=base.results.names)
    too_few = frame[["precision", "recall"]].isna().any(axis=1)
    return frame.assign(note=np.where(too_few, "too few to tell", ""))


def more_needed(base: Base, width: Any) -> "pd.Series[Any]":
    """Return about how many more audited respondents make each interval of coding this wide.

    An audit draws from everyone, so with a filter only some of them will be in the base.
    """
    if not (isinstance(width, float) and 0 < width < 1):
        raise InputError(f"width is {width!r:.80}. Give a share, such as 0.1 for 10 points.")
    if not (n_used := _n_used(base)):
        raise InputError(f"The audit is too small to tell. Go on until it has {ENOUGH}.")
    n_rows = sum(int(base.results.answered[own.members].sum()) for own in base.errors)
    more = shares.more_needed(shares.interval(base.tally()), np.array(n_used), n_rows, width)[0]
    return pd.Series(more, base.results.names, name="more rows").astype("Int64")


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def _n_used(base: Base) -> int:
    """Count the respondents of the audits that are large enough to correct anything."""
    return sum(int(own.calibration.n_audited.max(initial=0)) for own in base.errors)


def _is_all_coded(base: Base) -> bool:
    marks = (own.calibration.marks[base.counted[own.members]] for own in base.errors)
    return not any(UNSAID in own for own in marks)
