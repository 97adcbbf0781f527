"""A report in one HTML file, which loads nothing from anywhere."""

from dataclasses import dataclass
from importlib.resources import files

import jinja2
import pandas as pd
import plotly.graph_objects as go

from samekind._util.arrays import Floats
from samekind.active import ASIDE
from samekind.figures import colour, crosstab_figure, hover_text, map_figure
from samekind.figures.style import CONFIG

EXAMPLE_CHARACTERS = 400


@dataclass(frozen=True)
class Report:
    title: str
    #: Sentences on what was sorted, and how well.
    facts: list[str]
    #: Like `Study.groups`, `Study.distinct` and `Study.crosstab`.
    groups: pd.DataFrame
    texts: pd.DataFrame
    crosstab: pd.DataFrame | None
    #: Typical texts, by group number.
    examples: dict[int, list[str]]
    positions: Floats

    def html(self) -> str:
        x, y = self.positions.T
        texts = self.texts.assign(x=x, y=y, hover=self.texts["text"].map(hover_text))
        groups = self.groups.assign(aside=self.groups["group"] == ASIDE)
        groups = groups.sort_values(["aside", "size"], ascending=[True, False], kind="stable")
        crosstab = None if self.crosstab is None else self.crosstab.loc[groups["name"]]
        source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
        return jinja2.Template(source, autoescape=True, trim_blocks=True).render(
            report=self,
            groups=groups.to_dict("records"),
            total=groups["size"].sum(),
            largest=groups["size"].max(),
            colour=colour,
            most=EXAMPLE_CHARACTERS,
            map=_embedded(map_figure(texts, height=620), with_library=True),
            crosstab=crosstab,
            chart=None if crosstab is None else _embedded(crosstab_figure(crosstab)),
        )


def _embedded(figure: go.Figure, with_library: bool = False) -> str:
    # plotly writes < and / in its JSON as escapes, so no text can end the script that holds it.
    return figure.to_html(config=CONFIG, include_plotlyjs=with_library, full_html=False)
