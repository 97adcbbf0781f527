"""A plotly figure in the page that takes on the look of each new figure it is shown."""

import ipywidgets
import plotly.graph_objects as go

# plotly's toolbar has a button that uploads the chart, texts and all.
CONFIG = {
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["sendChartToCloud", "select2d", "lasso2d", "autoScale2d"],
    "displaylogo": False,
    "responsive": True,
}


class LiveFigure(ipywidgets.VBox):  # type: ignore[misc]
    """Figures shown in turn must have the same traces. Only what differs is redrawn."""

    def __init__(self, toolbar: bool = True) -> None:
        super().__init__()
        self.add_class("samekind-figure")
        self._config = CONFIG if toolbar else CONFIG | {"displayModeBar": False}
        self.figure: go.FigureWidget | None = None

    def show(self, figure: go.Figure) -> None:
        if self.figure is None:
            self.figure = go.FigureWidget(figure)
            self.figure._config = self._config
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
