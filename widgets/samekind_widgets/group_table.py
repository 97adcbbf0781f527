"""The table of groups."""

from pathlib import Path

import anywidget
import pandas as pd
import traitlets

from samekind.corpus import tidy
from samekind.figures import colour

EXAMPLE_CHARACTERS = 300


class GroupTable(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js")
    _css = Path(__file__).with_suffix(".css")

    rows = traitlets.List(traitlets.Dict()).tag(sync=True)

    def show(self, groups: pd.DataFrame) -> None:
        """Show a frame like `Study.groups`, the largest group first."""
        total = groups["size"].sum()
        self.rows = [
            {
                "colour": colour(group["group"]),
                "cells": [
                    str(group["group"]),
                    group["name"],
                    f"{group['size']:,} ({group['size'] / total:.0%})",
                    group["keywords"],
                    tidy(group["typical_text"])[:EXAMPLE_CHARACTERS],
                    tidy(group["doubtful_text"])[:EXAMPLE_CHARACTERS],
                ],
            }
            for group in groups.sort_values("size", ascending=False, kind="stable").to_dict(
                "records"
            )
        ]
