"""The notebooks and samples that come with samekind."""

from pathlib import Path

from samekind.errors import InputError


def bundled(folder: str) -> Path:
    """Return "notebooks" or "data": inside the package in a wheel, at the root in a checkout."""
    package = Path(__file__).parents[1]
    in_wheel = package / "_bundled" / folder
    return in_wheel if in_wheel.is_dir() else package.parents[1] / folder


def lessons() -> dict[str, Path]:
    """Return each lesson's notebook by name: 01_dascm.ipynb is "dascm". 00 is no lesson."""
    notebooks = sorted(bundled("notebooks").glob("[0-9][0-9]_*.ipynb"))
    return {file.stem[3:]: file for file in notebooks if not file.name.startswith("00")}


def lesson_notebook(name: str, kind: str = "lesson") -> Path:
    if (notebook := lessons().get(name.replace("-", "_"))) is None:
        raise InputError(f"There is no {kind} {name!r}. Choose one of: {', '.join(lessons())}.")
    return notebook
