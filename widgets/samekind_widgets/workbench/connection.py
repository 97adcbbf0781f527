"""Say so in the page when the kernel can no longer be reached."""

from samekind_widgets.base.part import Part, script, styles


class Connection(Part):
    """It takes no room until then. Its script also has the frame's status line read aloud."""

    _esm = script(__file__)
    _css = styles(__file__)

    def __init__(self) -> None:
        super().__init__({})
