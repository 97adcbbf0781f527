"""A plotly figure that is updated in place.

Not plotly's `FigureWidget`, which keeps a copy in step by messages both ways, and can stay empty
when it is made or changed on a thread. Here the whole figure is the widget's state.
"""

import json
from typing import ClassVar

import ipywidgets
import plotly.graph_objects as go
import traitlets
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from samekind.figures.style import CONFIG
from samekind_widgets.base.part import Handlers, Part


class _Library(ipywidgets.Widget):  # type: ignore[misc]
    """plotly.js, sent to the page once for all figures.

    It is not part of a figure's own script, because anywidget gives that two seconds to load.
    """

    source = traitlets.Unicode().tag(sync=True)
    _shared: ClassVar["_Library | None"] = None

    @classmethod
    def shared(cls) -> "_Library":
        if cls._shared is None or cls._shared.comm is None:
            cls._shared = cls(source=get_plotlyjs())
        return cls._shared


class LiveFigure(Part):
    """`handlers` may have click(spot), which gets the x and y of a point."""

    library = traitlets.Unicode().tag(sync=True)
    spec = traitlets.Dict().tag(sync=True)
    # The first trace's hover texts. They are most of a map's data, and seldom change.
    hover = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, toolbar: bool = True, handlers: Handlers | None = None) -> None:
        super().__init__(
            {"click": lambda spot: None, **(handlers or {})}, library=_Library.shared().model_id
        )
        self.add_class("samekind-figure")
        self._config = CONFIG | {"displayModeBar": "hover" if toolbar else False}
        #: The figure last shown.
        self.figure: go.Figure | None = None

    def show(self, figure: go.Figure) -> None:
        spec = figure.to_plotly_json()
        first = spec["data"][0] if spec["data"] else {}
        hover = first.pop("hovertext") if isinstance(first.get("hovertext"), list) else []
        with self.hold_sync():
            self.hover = hover
            self.spec = json.loads(to_json_plotly(spec)) | {"config": self._config}
        self.figure = figure
