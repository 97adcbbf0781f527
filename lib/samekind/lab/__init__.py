"""Lay out a folder to work in, and start JupyterLab or the workbench alone there."""

from samekind.lab.folder import prepare, prepare_app
from samekind.lab.servers import launch, launch_app

__all__ = ["launch", "launch_app", "prepare", "prepare_app"]
