"""The tables: by other columns, by sentiment, of themes together, and of a rating's means."""

from functools import partial
from typing import Any

import pandas as pd

from samekind.deliver.findings import Findings
from samekind_widgets.base.part import Handlers
from samekind_widgets.base.table import as_table, interval
from samekind_widgets.workbench.deliver import overview
from samekind_widgets.workbench.deliver.findings_part import FindingsPart
from samekind_widgets.workbench.screen import queued

MAX_PAIRS = 200


class Tables(FindingsPart):
    _kind = "by"

    def handlers(self) -> Handlers:
        sentiment = partial(self.bench.take_step, self.study.add_sentiment)
        return {"kind": self._open, "ask": self.screen.ask_for, "tone": sentiment}

    def show(self, findings: Findings) -> None:
        results = findings.results
        kinds = ["by", *["sentiment"] * (results.kind == "theme"), *["together"] * results.several]
        kinds.append("means")
        self._kind = self._kind if self._kind in kinds else "by"
        build = {"by": _by, "sentiment": _sentiment, "together": _together, "means": _means}
        self.state = self._choices() | {"kinds": kinds} | build[self._kind](findings)

    def show_problem(self, message: str) -> None:
        """The choices stay, since another may mend it."""
        kinds = self.state.get("kinds", [self._kind])
        self.state = self._choices() | {"kinds": kinds, "problem": message}

    def _choices(self) -> dict[str, Any]:
        chosen, columns = self.study.delivery, overview.table_columns(self.study)
        return {
            "kind": self._kind,
            # A chosen column stays on offer even if it has gone, so that it can be taken out.
            "columns": list(filter(None, dict.fromkeys([*columns, *chosen.by, chosen.rating]))),
            "by": list(chosen.by),
            "period": chosen.period or "",
            "rating": chosen.rating or "",
        }

    @queued
    def _open(self, kind: str) -> None:
        self._kind = kind


def _by(findings: Findings) -> dict[str, Any]:
    if (breakdown := findings.breakdown) is None:
        return {}
    frame = breakdown.to_frame().drop(list(findings.only_parents))
    table = as_table(frame.rename_axis(str(findings.shares.index.name))) | {
        "about": breakdown.about
    }
    return {"table": table, "dated": bool(breakdown.over_time)}


def _sentiment(findings: Findings) -> dict[str, Any]:
    if (shares := findings.sentiment) is None:
        return {}
    order = [name for name in findings.shares.index if name in shares.index]
    counts = findings.tables.sentiment().loc[order]
    cells = shares.loc[order].map("{:.0%}".format) + counts.map(" ({:,})".format)
    cells = cells.where(counts > 0, "–").rename(columns=str.capitalize)
    return {"table": as_table(cells) | shares.attrs}


def _together(findings: Findings) -> dict[str, Any]:
    if (pairs := findings.together) is None:
        return {}
    names = {"other": "With", "rows": "Rows", "share": "Share", "lift": "Times chance"}
    frame = pairs[:MAX_PAIRS].set_index("theme").rename(columns=names)
    return {"table": as_table(frame, {"Share": ".1%", "Times chance": ".1f"})}


def _means(findings: Findings) -> dict[str, Any]:
    if (means := findings.means) is None:
        return {}
    intervals = [interval(low, high, ".2f") for low, high in means[["low", "high"]].to_numpy()]
    frame = pd.DataFrame(
        {"Mean": means["mean"], findings.interval: intervals, "Rows": means["rows"]}
    )
    return {"table": as_table(frame, {"Mean": ".2f"}) | means.attrs}
