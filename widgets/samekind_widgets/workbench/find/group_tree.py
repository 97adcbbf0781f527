"""The tree of groups and their sub-groups."""

from typing import Any

import pandas as pd
import traitlets

from samekind.figures import colour
from samekind_widgets.base.part import Part


class GroupTree(Part):
    """Calls open(group), open_subgroup(subgroup), merge(groups), resize(n),
    codebook(finer), and with no arguments draft, model and pool.
    """

    rows = traitlets.List(traitlets.Dict()).tag(sync=True)

    def show(self, groups: pd.DataFrame, subgroups: pd.DataFrame) -> None:
        """Show frames like `Study.groups` and `Study.subgroup_table`, the largest first."""
        children: dict[int, list[dict[str, Any]]] = {}
        for own in subgroups.to_dict("records"):
            child = {name: own[name] for name in ("subgroup", "name", "size")}
            children.setdefault(own["group"], []).append(child)
        records = sorted(groups.to_dict("records"), key=lambda g: (g["group"] < 0, -g["size"]))
        self.rows = [
            {name: group[name] for name in ("group", "name", "size", "keywords")}
            | {
                "colour": colour(group["group"]),
                "children": sorted(children.get(group["group"], []), key=lambda own: -own["size"]),
            }
            for group in records
        ]
