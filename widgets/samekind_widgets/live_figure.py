"""A plotly figure in the page that takes on the look of each new figure it is shown."""

import threading

import ipywidgets
import plotly.graph_objects as go

from samekind.figures.style import CONFIG


class LiveFigure(ipywidgets.VBox):  # type: ignore[misc]
    """Figures shown in turn must have the same traces. Only what differs is redrawn."""

    def __init__(self, toolbar: bool = True, lasso: bool = False) -> None:
        super().__init__()
        self.add_class("samekind-figure")
        self._config = dict(CONFIG) if toolbar else CONFIG | {"displayModeBar": False}
        self._lasso = lasso
        if lasso:
            removed = [name for name in CONFIG["modeBarButtonsToRemove"] if name != "lasso2d"]
            self._config |= {"modeBarButtonsToRemove": removed, "displayModeBar": True}
        self.figure: go.FigureWidget | None = None
        self._changing = threading.Lock()

    def show(self, figure: go.Figure) -> None:
        with self._changing:
            self._show(figure)

    def forget_lasso(self) -> None:
        """Take away the outline, and the dimming of the points outside it."""
        with self._changing:
            if self.figure is not None:
                # Sent as it is: the figure here may not have heard of the page's selection.
                self.figure._send_update_msg({"selectedpoints": [None]}, {"selections": []})

    def _show(self, figure: go.Figure) -> None:
        if self.figure is None:
            self.figure = go.FigureWidget(figure)
            self.figure._config = self._config
            if self._lasso:
                self.figure.layout.dragmode = "lasso"
        else:
            with self.figure.batch_update():
                for shown, trace in zip(self.figure.data, figure.data, strict=True):
                    shown.update(trace)
                layout = figure.layout.to_plotly_json()
                self.figure.layout.annotations = layout.pop("annotations", ())
                del layout["template"]
                self.figure.layout.update(layout)
        # This is what copies the figure into the state that a new or reloaded page draws.
        self.figure._repr_mimebundle_()
        self.children = [self.figure]

    def close(self) -> None:
        if self.figure is not None:
            self.figure.close()
        super().close()
