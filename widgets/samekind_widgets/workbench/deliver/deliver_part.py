"""The base class of the parts of Deliver."""

from typing import TYPE_CHECKING

from samekind_widgets.workbench.screen import ScreenPart

if TYPE_CHECKING:
    from samekind_widgets.workbench.deliver.screen import DeliverScreen  # noqa: F401


class DeliverPart(ScreenPart["DeliverScreen"]):
    @property
    def applies(self) -> bool:
        """Whether this view has a tab."""
        return True
