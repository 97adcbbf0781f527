"""The choices of scope, base and masking, and the download buttons."""

from collections.abc import Sequence
from functools import partial

from samekind.codebooks.state import GROUPS
from samekind.errors import and_list
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.deliver.deliver_part import DeliverPart
from samekind_widgets.workbench.screen import queued


class FilesBar(DeliverPart):
    def handlers(self) -> Handlers:
        files: Handlers = {"export": self._export, "report": self._report, "study": self._study}
        return {**files, "ask": self.screen.ask_for}

    def show(self) -> None:
        study, chosen, subjects = self.study, self.study.delivery, self._subjects()
        self.state = {
            "subjects": [{"label": label, "names": names} for label, names in subjects.items()],
            "subject": self._label(chosen.report_on or study.reported_by_default),
            "open_ends": study.open_ends,
            "open_end": chosen.open_end or "",
            "waves": study.waves,
            "wave": chosen.wave or "",
            "base": chosen.base,
            "weights": self.screen.columns.weights,
            "weight": chosen.weight or "",
            "title": chosen.title or "",
            "mask": None if chosen.mask is None else bool(chosen.mask),
            "words": list(chosen.words),
            "only_starred": chosen.only_starred,
            "texts": chosen.texts,
        }

    def _subjects(self) -> dict[str, list[str]]:
        """Return values of `report_on` by their labels. The default's is empty."""
        study = self.study
        every = [name for name in study.codebooks if study.codebook(name).state.tree] + [GROUPS]
        others = [*([name] for name in every), every, list(study.delivery.report_on) or every]
        default = {self._label(study.reported_by_default): list[str]()}
        return default | {self._label(own): own for own in others} | default

    def _label(self, names: Sequence[str]) -> str:
        """Return a label for these codebooks that does not depend on their order."""
        books = [name for name in dict.fromkeys([*self.study.codebooks, *names]) if name in names]
        books = [name for name in books if name != GROUPS]
        return and_list(
            books + ["the groups" if books else "The groups from Find"] * (GROUPS in names)
        )

    @queued
    def _export(self, suffix: str) -> str:
        return self.bench.save_as(f"results.{suffix}", self.study.export)

    @queued
    def _report(self) -> str:
        positions = self.bench.map_layout.positions(self.study.distinct)
        return self.bench.save_as("report.html", partial(self.study.report, positions=positions))

    @queued
    def _study(self) -> str:
        return self.bench.save_as("copy.samekind", self.study.save_copy)
