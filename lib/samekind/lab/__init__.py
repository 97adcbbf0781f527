"""Lay out a folder to work in, and start JupyterLab or the workbench alone there."""

from typing import Any

from samekind.lab.folder import MAIN_NOTEBOOK, prepare, prepare_app
from samekind.lab.servers import launch, launch_app

__all__ = ["MAIN_NOTEBOOK", "launch", "launch_app", "open_study", "prepare", "prepare_app"]


def __getattr__(name: str) -> Any:
    """`open_study` brings in the whole library, which starting a server does not need."""
    if name != "open_study":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from samekind.lab.studies import open_study

    return open_study
