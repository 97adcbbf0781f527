"""The notebooks and samples that come with samekind."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """Return "notebooks" or "data": inside the package in a wheel, at the root in a checkout."""
    package = Path(__file__).parents[1]
    in_wheel = package / "_bundled" / folder
    return in_wheel if in_wheel.is_dir() else package.parents[1] / folder
