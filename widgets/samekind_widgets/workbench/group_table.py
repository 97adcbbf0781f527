"""The table of groups, in which they are renamed, merged, split and counted."""

from typing import Any

import pandas as pd
import traitlets

from samekind.corpus import tidy
from samekind.figures import colour
from samekind_widgets.base.part import Part, script, styles

EXAMPLE_CHARACTERS = 300


class GroupTable(Part):
    """Calls show(group), rename(group, name), split(group), merge(groups) and resize(n)."""

    _esm = script(__file__)
    _css = styles(__file__)

    table: "traitlets.Dict[str, Any]" = traitlets.Dict({"rows": []}).tag(sync=True)

    def show(self, groups: pd.DataFrame) -> None:
        """Show a frame like `Study.groups`, the largest group first."""
        total = groups["size"].sum()
        records = sorted(groups.to_dict("records"), key=lambda g: (g["group"] < 0, -g["size"]))
        rows = [
            {
                "group": group["group"],
                "colour": colour(group["group"]),
                "name": group["name"],
                "size": f"{group['size']:,} ({group['size'] / total:.0%})",
                "texts": [
                    tidy(group[column][:EXAMPLE_CHARACTERS])
                    for column in ("keywords", "typical_text", "doubtful_text")
                ],
            }
            for group in records
        ]
        # The turn redraws the page even where nothing changed, which puts back a refused name.
        self.table = {"rows": rows, "turn": self.table.get("turn", 0) + 1}
