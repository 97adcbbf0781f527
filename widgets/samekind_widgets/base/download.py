"""Hand a file to the browser, which saves it as it does any download."""

from pathlib import Path

from samekind_widgets.base.part import Part


class Download(Part):
    """An invisible widget that sends files to the browser.

    The file is sent over the kernel's connection, since the app's server serves no files.
    """

    def __init__(self) -> None:
        super().__init__(layout={"display": "none"})

    def send_file(self, file: Path) -> None:
        """The file is read at once, so it may be a temporary one."""
        self.send({"name": file.name}, [file.read_bytes()])
