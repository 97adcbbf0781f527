"""Keep the open study in the app's address, so that a reload comes back to it."""

import traitlets

from samekind_widgets.base.part import Part


class Address(Part):
    """It takes no room in the page. `samekind.lab.folder.asked_for` reads what it writes."""

    #: The study's path, or "" for the start page. None leaves the address as it is.
    study = traitlets.Unicode(None, allow_none=True).tag(sync=True)

    def __init__(self) -> None:
        super().__init__(layout={"display": "none"})
