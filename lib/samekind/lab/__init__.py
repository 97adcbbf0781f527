"""Lay out a folder to work in, and start JupyterLab or the workbench alone there."""

from samekind.lab.folder import MAIN_NOTEBOOK, open_study, prepare, prepare_app
from samekind.lab.servers import launch, launch_app

__all__ = ["MAIN_NOTEBOOK", "launch", "launch_app", "open_study", "prepare", "prepare_app"]
