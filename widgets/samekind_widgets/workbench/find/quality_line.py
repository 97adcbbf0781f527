"""The line under the card: advice on when to stop, and the result of an audit."""

from collections.abc import Callable

import ipywidgets

from samekind.study import Advice, Estimate
from samekind_widgets.base.part import button, set_shown
from samekind_widgets.base.status import StatusLine

AUDIT_SIZE = 40


class QualityLine(ipywidgets.HBox):  # type: ignore[misc]
    """Calls `on_audit(n)`, with 0 to end an audit, `on_apply()` and `on_chart()`."""

    def __init__(
        self,
        on_audit: Callable[[int], None],
        on_apply: Callable[[], None],
        on_chart: Callable[[], None],
    ) -> None:
        self._auditing = False
        self.text = StatusLine()
        self.text.layout.flex = "1"
        self.button = button(
            "Audit",
            lambda: on_audit(0 if self._auditing else AUDIT_SIZE),
            tooltip=f"Check {AUDIT_SIZE} texts drawn at random, to estimate how many are right",
        )
        self.apply = button(
            "Use corrections", on_apply, tooltip="Let the groups learn from the audit's answers"
        )
        set_shown(self.apply, False)
        self.chart = button("Chart", on_chart, tooltip="Show or hide what the answers have changed")
        super().__init__([self.text, self.apply, self.button, self.chart])
        self.add_class("samekind-row").add_class("samekind-quality")

    def show(self, advice: Advice, estimate: Estimate | None, auditing: bool) -> None:
        self._auditing = auditing
        self.button.description = "End audit" if auditing else "Audit"
        has_corrections = bool(estimate and estimate.n_corrections and not auditing)
        set_shown(self.apply, has_corrections)
        self.text.say("advice", "" if advice.stop or has_corrections else advice.message)
        self.text.say("stop", advice.message if advice.stop else "")
        self.text.say("estimate", str(estimate or ""))
        self.text.say("warning", advice.warning or "")
