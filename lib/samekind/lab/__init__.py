"""Set up the working folder, and start JupyterLab or the standalone workbench in it."""

from samekind.lab.folder import prepare, prepare_app
from samekind.lab.servers import launch, launch_app

__all__ = ["launch", "launch_app", "prepare", "prepare_app"]
