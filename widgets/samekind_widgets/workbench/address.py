"""Keep the open study and step in the URL, so that a reload and the browser's Back work."""

from collections.abc import Callable

import traitlets

from samekind_widgets.base.part import Part


class Address(Part):
    """Calls `on_go(place)` on Back and Forward. On a reload, `lab.folder.asked_for` reads it."""

    #: The fields of the address, as `App.go` takes them. While it is empty, nothing is written.
    place = traitlets.Dict().tag(sync=True)

    def __init__(self, on_go: Callable[[dict[str, str]], None]) -> None:
        super().__init__({"go": on_go}, layout={"display": "none"})
