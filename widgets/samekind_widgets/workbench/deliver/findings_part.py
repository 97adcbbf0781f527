"""What the parts of Deliver share."""

from typing import TYPE_CHECKING, TypeAlias

from samekind_widgets.workbench.screen import ScreenPart

if TYPE_CHECKING:
    from samekind_widgets.workbench.deliver.screen import DeliverScreen


FindingsPart: TypeAlias = ScreenPart["DeliverScreen"]
