"""What the parts of Deliver share."""

from typing import TYPE_CHECKING

import traitlets

from samekind_widgets.base.part import Handlers, Part

if TYPE_CHECKING:
    from samekind_widgets.workbench.deliver.screen import DeliverScreen


class FindingsPart(Part):
    state = traitlets.Dict().tag(sync=True)

    def __init__(self, screen: "DeliverScreen", handlers: Handlers) -> None:
        super().__init__(handlers)
        self.screen, self.bench, self.study = screen, screen.bench, screen.study

    def show_problem(self, message: str) -> None:
        """Say why there are no figures, in their place."""
        self.state = {"problem": message}
