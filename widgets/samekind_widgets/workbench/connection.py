"""Warn the user when the kernel can no longer be reached."""

from samekind_widgets.base.part import Part


class Connection(Part):
    """A notice, hidden until the kernel is lost. Its script also has the status line read aloud."""
