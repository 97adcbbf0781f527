"""Base classes for the screens of the steps, their parts, and the panels of the drawer."""

from collections.abc import Callable
from functools import partial, wraps
from typing import TYPE_CHECKING, Concatenate, Generic, ParamSpec, Protocol, TypeVar

import ipywidgets
import traitlets

from samekind_widgets.base.part import Handlers, Part

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class Screen(ipywidgets.VBox):  # type: ignore[misc]
    """Built with the workbench when it is first opened, and told of changes while it is on show."""

    #: Whether `work_ahead` and `draw` are left out while a new study's texts are being read.
    needs_all_texts = True

    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self.bench, self.study = bench, bench.study
        self.add_class("samekind-screen")

    def remember(self, **choices: str) -> None:
        """Keep choices in the app's address. After a reload, `recalled` returns each."""
        self.bench.choices = self.bench.choices | choices

    def recalled(self, name: str) -> str | None:
        return self.bench.choices.get(name)

    def show_card(self) -> None:
        """Show what the user waits for. It is called right after each step, so it must be quick."""

    def work_ahead(self) -> None:
        """Use the time in which the user reads the card. The next step waits for this to end."""

    def draw(self) -> None:
        """Show the rest. It is called a moment later on another thread, once for several steps."""


Shown = TypeVar("Shown", bound=Screen)


class ScreenPart(Part, Generic[Shown]):
    """A part of a screen, with a script of its own."""

    # One trait, so that the page never joins halves of two states.
    state = traitlets.Dict().tag(sync=True)

    def __init__(self, screen: Shown) -> None:
        self.screen, self.bench, self.study = screen, screen.bench, screen.study
        super().__init__(self.handlers())

    def handlers(self) -> Handlers:
        """Return what to call for each action of the page."""
        return {}

    def show_problem(self, message: str) -> None:
        """Say why there is nothing to show."""
        self.state = {"problem": message}


class _OnBench(Protocol):
    bench: "Workbench"


Owner = TypeVar("Owner", bound=_OnBench)
Arguments = ParamSpec("Arguments")


def queued(
    action: Callable[Concatenate[Owner, Arguments], str | None],
) -> Callable[Concatenate[Owner, Arguments], None]:
    """Have a method run through `self.bench.submit`. What it returns is said in the status line."""

    @wraps(action)
    def queue(self: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        self.bench.submit(partial(action, self, *args, **kwargs))

    return queue
