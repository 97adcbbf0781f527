"""Start JupyterLab, or Voila for the workbench alone."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

KERNELS = "samekind.lab.kernels.OwnPythonFirst"
ORPHAN_SECONDS = 120
# Its page_config.json turns off JupyterLab's prompt about news, and its slow check for rebuilds.
CONFIG = Path(__file__).parent / "config"
SNAPS = Path("/snap/bin")


def launch(notebook: Path, options: Sequence[str]) -> int:
    """Run JupyterLab, on loopback and with a token, until it is stopped."""
    settings = [
        "--ip=127.0.0.1",
        f"--ServerApp.root_dir={notebook.resolve().parent}",
        f"--ServerApp.kernel_spec_manager_class={KERNELS}",
        # By default, JupyterLab asks outside for news, for its latest version and for extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        # For the address that is printed, which would open the launcher.
        f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        settings.append("--allow-root")
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(CONFIG)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    return _serve("jupyterlab", notebook, [*settings, *options])


def launch_app(notebook: Path, options: Sequence[str]) -> int:
    """Run Voila, on loopback and with a token, until it is stopped."""
    settings = [
        "--Voila.ip=127.0.0.1",
        "--Voila.auto_token=True",
        f"--VoilaConfiguration.kernel_spec_manager_class={KERNELS}",
        # By default, Voila hands out the folder's pictures, scripts and style sheets.
        "--VoilaConfiguration.file_denylist=.*",
        "--VoilaConfiguration.allow_template_override=NO",
        # A page that is closed ends its kernel. This covers a browser that has crashed.
        f"--MappingKernelManager.cull_idle_timeout={ORPHAN_SECONDS}",
        f"--MappingKernelManager.cull_interval={ORPHAN_SECONDS // 4}",
    ]
    return _serve("samekind.app_server", notebook, [*settings, *options])


def folder_for_snaps() -> Path | None:
    """Return a private folder that a browser from a snap can read, if there is such a browser.

    The browser is sent to the server by way of a file with the token in it. A snap can read
    neither /tmp nor hidden folders, where that file would be.
    """
    if not any((SNAPS / name).exists() for name in ("firefox", "chromium", "brave", "opera")):
        return None
    (folder := Path.home() / "samekind-runtime").mkdir(mode=0o700, exist_ok=True)
    return folder


def _serve(server: str, notebook: Path, options: Sequence[str]) -> int:
    if "--no-browser" not in options and (folder := folder_for_snaps()):
        os.environ.setdefault("JUPYTER_RUNTIME_DIR", str(folder))
        if server != "jupyterlab":
            options = [*options, f"--Voila.connection_dir_root={folder}"]
    command = [sys.executable, "-m", server, str(notebook.resolve()), *options]
    if os.name == "posix":
        # It replaces this process, so that Ctrl-C and other signals reach the server itself.
        os.execv(sys.executable, command)
    return wait_for(command)


def wait_for(command: Sequence[str]) -> int:
    """Run a command, and leave Ctrl-C to it.

    The console sends Ctrl-C to both processes. If it were raised here, `subprocess` would kill the
    server before it had shut its kernels down.
    """
    # Not SIG_IGN, which the command could inherit.
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, before)
