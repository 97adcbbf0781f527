"""Execute a paper's notebook through papermill."""

import ast
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from samekind._util.arguments import expanded
from samekind._util.bundled import lesson_notebook
from samekind.errors import InputError
from samekind.papers.common.grid import resume_from
from samekind.reproduction.page import as_page

PRESETS = ("smoke", "quick", "paper")
# The parameters that every paper's notebook has, and the option that sets each.
OPTIONS = {"preset": "--preset", "output": "-o"}


class _OwnPython(AsyncKernelManager):
    """A kernel manager that ignores installed kernels, and so uses this Python."""

    def __init__(self, **traits: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **traits)


def reproduce(
    paper: str,
    preset: str = "quick",
    parameters: Mapping[str, Any] | None = None,
    folder: Path | None = None,
    resume: Path | None = None,
) -> Path:
    """Return the folder that now holds the executed notebook, its HTML copy and its results.

    A parameter given as a string is read as a Python literal, if it is one. `resume` is an earlier
    results.csv, from any machine, whose runs are not repeated.
    """
    notebook, values = checked_request(paper, preset, parameters or {})
    if resume is not None:
        resume_from(resume)
    folder = expanded(folder or Path("samekind-work", f"{paper}-{preset}"))
    executed = folder / notebook.name
    page = executed.with_suffix(".html")
    try:
        # Not by their paths: on macOS, two that differ in case can name one file.
        if executed.exists() and executed.samefile(notebook):
            raise InputError(f"{str(folder)!r} holds the notebook itself. Choose another with -o.")
        folder.mkdir(parents=True, exist_ok=True)
        # A run that fails must not be taken for the one before it.
        for earlier in (page, folder / "results.csv", folder / "tables.md"):
            earlier.unlink(missing_ok=True)
        executed.touch()
    except OSError as error:
        raise InputError(
            f"The folder {str(folder)!r} cannot be used ({error.strerror}). Choose another with -o."
        ) from error
    values = {"mask": True} | values | {"preset": preset, "output": str(folder)}
    content = _execute(notebook, executed, values)
    page.write_text(as_page(content, f"{paper}, {preset}"), encoding="utf-8")
    return folder


def checked_request(
    paper: str, preset: str, parameters: Mapping[str, Any]
) -> tuple[Path, dict[str, Any]]:
    """Return the notebook, and the parameters as it is to get them."""
    notebook = lesson_notebook(paper, "paper")
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Choose one of: {', '.join(PRESETS)}.")
    known = [name for name in papermill.inspect_notebook(_escaped(notebook)) if name not in OPTIONS]
    for name in parameters:
        if name in OPTIONS:
            raise InputError(f"Set {name} with {OPTIONS[name]}, not with -p.")
        if name not in known:
            raise InputError(f"There is no parameter {name!r}. Choose from: {', '.join(known)}.")
    return notebook, {name: literal(value) for name, value in parameters.items()}


def literal(value: Any) -> Any:
    if isinstance(value, str):
        with suppress(ValueError, SyntaxError, TypeError):
            value = ast.literal_eval(value)
    return list(value) if isinstance(value, tuple) else value  # papermill passes on no tuples


def _escaped(path: Path) -> str:
    """Escape braces, since papermill treats a path as a format string."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _execute(notebook: Path, executed: Path, values: dict[str, Any]) -> Any:
    try:
        return papermill.execute_notebook(
            _escaped(notebook),
            _escaped(executed),
            values,
            kernel_manager_class=_OwnPython,
            progress_bar=False,
            stderr_file=sys.stderr,
            # Else the notebook would carry plotly.js and every figure a second time.
            store_widget_state=False,
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == "InputError":
            raise InputError(error.evalue) from error
        raise
