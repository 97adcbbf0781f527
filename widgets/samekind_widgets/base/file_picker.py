"""Choose a file on this machine by walking its folders, by its path, or by upload."""

import datetime
import os
import tempfile
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path, PureWindowsPath

import ipywidgets

from samekind import InputError
from samekind._util.arguments import expanded
from samekind.corpus import limits
from samekind.corpus.readers.files import ENDINGS
from samekind.lab.studies import UPLOADS
from samekind_widgets.base.file_menu import FileMenu
from samekind_widgets.base.part import Handlers, Part

MAX_LISTED = 500
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")


def files_folder(folder: Path) -> Path:
    """Return the folder of the user's files: the parent of `samekind-work`, or else `folder`."""
    return folder.parent if folder.name == "samekind-work" else folder


def typed_path(typed: str, folder: Path) -> Path:
    """Return a typed path from `folder`, without the quotes that Windows copies with it."""
    return folder / expanded(typed.strip().strip('"'))


def listed(folder: Path) -> list[Path]:
    """Return a folder's entries by name, without hidden ones and Office's locks."""
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name.casefold())
    except OSError as error:
        raise InputError(f"{folder} cannot be listed ({error.strerror}).") from error
    return [entry for entry in entries if not entry.name.startswith((".", "~$"))]


class Upload(Part):
    """A button that uploads a file, and keeps it under its own name in a new folder of `folder`.

    The file comes in pieces, because the server drops a connection at 10 MB in one message.
    """

    def __init__(
        self,
        folder: Path,
        on_file: Callable[[Path], None],
        on_error: Callable[[Exception], None],
        handlers: Handlers | None = None,
    ) -> None:
        super().__init__({"piece": self._piece, "unreadable": self._refuse, **(handlers or {})})
        self._folder, self._on_file, self._on_error = folder, on_file, on_error
        self._draft: Path | None = None

    def _refuse(self, name: str) -> None:
        way_out = "If it is a folder, type its path or make a zip of it."
        self._on_error(InputError(f"The browser cannot read “{name}”. {way_out}"))

    def _piece(self, content: bytes, name: str, start: int, size: int) -> None:
        try:
            done = self._keep(content, PureWindowsPath(name).name, start, size)
        except (OSError, InputError) as error:
            self.send({"go_on": False})
            self._on_error(InputError(f"{name} could not be uploaded. {error}"))
            return
        self.send({"go_on": True})
        if done is not None:
            self._on_file(done)

    def _keep(self, content: bytes, name: str, start: int, size: int) -> Path | None:
        if start == 0 or self._draft is None:
            limits.check_bytes(size, name)
            self._folder.mkdir(parents=True, exist_ok=True)
            own = tempfile.mkdtemp(prefix=f"{datetime.date.today()}-", dir=self._folder)
            self._draft = Path(own) / ".part"
        with self._draft.open("ab") as file:
            file.write(content)
        if self._draft.stat().st_size < size:
            return None
        return self._draft.rename(self._draft.with_name(name))


class FilePicker(ipywidgets.HBox):  # type: ignore[misc]
    """Calls `on_choice(path)`. `chosen` is the file, or the folder of files, last chosen.

    The menu lists the files that have one of the `endings`. Uploaded files go to `uploads`, which
    is by default a subfolder of `folder`.
    """

    def __init__(
        self,
        folder: Path,
        on_choice: Callable[[Path], None],
        on_error: Callable[[Exception], None],
        endings: Collection[str] = ENDINGS,
        uploads: Path | None = None,
    ) -> None:
        self._folder, self._on_choice, self._on_error = folder.resolve(), on_choice, on_error
        self._endings = endings
        self.chosen: Path | None = None
        wide = {"flex": "1 1 150px", "width": "auto", "min_width": "0"}
        self.menu = FileMenu()
        self.path = ipywidgets.Text(
            placeholder="or type a path", continuous_update=False, layout=wide
        )
        self.upload = Upload(uploads or self._folder / UPLOADS, self.choose, on_error)
        super().__init__([self.menu, self.path, self.upload])
        self.add_class("samekind-row")
        self._list(files_folder(self._folder))
        self.path.observe(self._on_path, "value")

    @property
    def given(self) -> Path | None:
        """The chosen path; None if the path field has since been cleared."""
        return self.chosen if self.path.value.strip() else None

    def choose(self, path: Path) -> None:
        self.chosen = path
        inside = path.is_relative_to(self._folder) and path != self._folder
        self.path.value = str(path.relative_to(self._folder) if inside else path)
        self._on_choice(path)

    def _on_path(self, _change: object) -> None:
        typed = self.path.value
        if not typed.strip(' "'):
            return
        # `choose` shows an upload by its path from the working folder, so that comes first.
        path = typed_path(typed, self._folder)
        path = path if path.exists() else typed_path(typed, files_folder(self._folder))
        if path != self.chosen:
            self.choose(path)

    def _list(self, folder: Path) -> None:
        try:
            entries = listed(folder)
        except InputError as error:
            self._on_error(error)
            return
        # Path.is_dir raises for an entry that the system guards, as Windows and macOS do.
        folders = list(filter(os.path.isdir, entries))[:MAX_LISTED]
        files = [entry for entry in entries if entry.suffix.lower() in self._endings]
        # Images and sounds are often in a folder for each class.
        nested = bool(folders) and ".png" in self._endings
        choices = {file.name: file for file in files[:MAX_LISTED]}
        if files[1:] or nested:
            choices["All files of this folder"] = folder
        ways = {f"{own.name}/": own for own in folders} | {"../ (the folder above)": folder.parent}
        self.menu.show(
            f"Choose a file in {folder.name or folder}…",
            {label: partial(self.choose, path) for label, path in choices.items()}
            | {label: partial(self._list, path) for label, path in ways.items()},
        )
