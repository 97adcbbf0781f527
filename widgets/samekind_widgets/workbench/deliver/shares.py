"""The shares with their intervals, and the quotes of the one that is chosen."""

from samekind.deliver.findings import Findings
from samekind_widgets.base.part import Handlers
from samekind_widgets.base.question_card import shortened
from samekind_widgets.workbench.deliver.findings_part import FindingsPart
from samekind_widgets.workbench.screen import queued

# This many quotes at first, and this many more each time that the user asks.
N_QUOTES = 6


class Shares(FindingsPart):
    _chosen, _n_quotes = "", N_QUOTES

    def handlers(self) -> Handlers:
        quotes: Handlers = {"star": self._star, "veto": self._veto, "more": self._more}
        return {**quotes, "open": self._open, "code": self.screen.go_to_code}

    def show(self, findings: Findings) -> None:
        shares, results = findings.outline, findings.results
        if self._chosen not in shares.index:
            commonest = shares["share"].drop(results.names[results.is_parent], errors="ignore")
            self._chosen, self._n_quotes = str(commonest.fillna(0).idxmax()), N_QUOTES
        is_corrected = bool(shares["low"].notna().any())
        has_more = is_corrected or findings.base.n_audited
        shares = shares.drop(columns="about").assign(short=shares["short"].str.replace(">", "›"))
        quotes = results.quotes(self._chosen, self._n_quotes)
        quotes["text"] = quotes["text"].map(shortened)
        rows = shares.astype(object).where(shares.notna(), None)
        self.state = {
            "rows": rows.reset_index(names="name").to_dict("records"),
            "about": findings.shares.attrs["about"] if has_more else findings.base.about,
            "interval": findings.interval,
            "corrected": is_corrected,
            "groups": results.kind == "group",
            "alone": not self.study.codebooks,
            "chosen": self._chosen,
            "quotes": quotes.reset_index().to_dict("records"),
            "more": len(quotes) >= self._n_quotes,
        }

    @queued
    def _open(self, name: str) -> None:
        self._chosen, self._n_quotes = name, N_QUOTES

    @queued
    def _more(self) -> None:
        self._n_quotes += N_QUOTES

    @queued
    def _star(self, theme: str, row: int, starred: bool) -> str:
        self.study.codebook(self.screen.subject or "").star(theme, row, starred)
        return self.study.last_step

    @queued
    def _veto(self, theme: str, row: int) -> str:
        self.study.codebook(self.screen.subject or "").veto(theme, row)
        return "That text will not be quoted. Undo brings it back."
