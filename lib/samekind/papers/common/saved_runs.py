"""Saving and loading a lesson's runs. The file contains no whole text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from samekind.errors import InputError
from samekind.models.blocks import archive
from samekind.papers.common.runs import Picture, Run, Runs

FOLDER = "samekind-runs"


def save_runs(runs: Runs, file: Path) -> None:
    """Save the runs, except any that repeats an earlier one, as after a kernel restart."""
    kept: list[Run] = []
    for run in runs:
        if not any(_repeats(run, earlier) for earlier in kept):
            kept.append(run)
    entries = [vars(run) | {"picture": vars(replace(run.picture, texts=()))} for run in kept]
    try:
        file.parent.mkdir(exist_ok=True)
        archive.write(file, {"runs": entries, "anchor": runs.anchor})
    except (OSError, InputError) as error:
        raise InputError(
            f"The runs cannot be saved in {file.parent}, so they last only as long as the kernel."
        ) from error


def load_runs(runs: Runs, file: Path, texts: Sequence[str]) -> None:
    """Add the runs of a file, if there is one. `texts` are those that they cluster."""
    if not file.exists():
        return
    try:
        content = archive.read(file)
        found = [_run(entry, texts) for entry in content["runs"]]
    except (InputError, KeyError, TypeError) as error:
        raise InputError(
            f"The earlier runs in {file} cannot be read. New ones will take their place."
        ) from error
    runs.anchor = content["anchor"]
    for run in found:
        runs.add(run, runs.right)


def _run(entry: dict[str, Any], texts: Sequence[str]) -> Run:
    picture = Picture(**entry.pop("picture") | {"texts": texts})
    return Run(picture=picture, **entry)


def _repeats(run: Run, earlier: Run) -> bool:
    """Whether a run equals one from another training."""
    is_alike = (run.detail, run.counts) == (earlier.detail, earlier.counts)
    has_same_clusters = np.array_equal(run.picture.labels, earlier.picture.labels)
    return run.training != earlier.training and is_alike and has_same_clusters
