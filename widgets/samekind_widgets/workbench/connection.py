"""Say so in the page when the kernel can no longer be reached."""

from samekind_widgets.base.part import Part, script, styles


class Connection(Part):
    """A notice, hidden until the kernel is lost. Its script also has the status line read aloud."""

    _esm = script(__file__)
    _css = styles(__file__)

    def __init__(self) -> None:
        super().__init__({})
