"""A button that uploads a file in pieces: the server drops a connection at 10 MB in one message."""

import datetime
import tempfile
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from samekind import InputError
from samekind.corpus import limits
from samekind_widgets.part import Part, beside, script


class Upload(Part):
    """Keeps each file under its own name, in a new folder within `folder`."""

    _esm = script(__file__)
    _css = beside(str(Path(__file__).with_name("part")), ".css")

    def __init__(
        self, folder: Path, on_file: Callable[[Path], None], on_error: Callable[[Exception], None]
    ) -> None:
        super().__init__({"piece": self._piece})
        self._folder, self._on_file, self._on_error = folder, on_file, on_error
        self._draft: Path | None = None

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
