"""The base class of a notebook's state: settings, runs and export."""

import itertools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import pandas as pd
from sklearn.base import clone
from sklearn.cluster import KMeans

from samekind import tasks
from samekind._util.arguments import expanded
from samekind._util.arrays import Floats, Ints, with_short_indices
from samekind._util.cache import digest
from samekind.corpus.texts import identifier
from samekind.deliver.export import checked_target, write_table
from samekind.deliver.masking import Mask
from samekind.errors import InputError, count, tell
from samekind.features.projection import leading
from samekind.figures.network import Block
from samekind.models.blocks.settings import check_settings
from samekind.models.blocks.training import Callback
from samekind.papers.common.choices import Choices, OwnSettings, Setting
from samekind.papers.common.collection import Collection
from samekind.papers.common.exercises import Exercise
from samekind.papers.common.findings import Findings
from samekind.papers.common.handover import SourceTable
from samekind.papers.common.runs import BEFORE, Known, Picture, Run, Runs, cluster_names, row_at
from samekind.papers.common.saved_runs import FOLDER, load_runs, save_runs
from samekind.study import Study
from samekind.study.resume import OtherCorpusError

KMEANS_RESTARTS = 3

Own = TypeVar("Own", bound="BaseLesson")
Shown = TypeVar("Shown")


def when_ready(read: Callable[[Own], Shown]) -> Callable[[Own], Shown | None]:
    """Decorate a method to hold the lock, and to return None until there are clusters."""

    @wraps(read)
    def guarded(self: Own) -> Shown | None:
        with self._lock:
            return read(self) if self.ready else None

    return guarded


class BaseLesson:
    """The state of a paper's notebook. It is thread-safe, and refuses other work while it trains.

    Args:
        plan: The paper's `Plan`, which has the model's settings.
        random_state: The seed of the first training.
        mask: True removes e-mail addresses and phone numbers from the user's own file before the
            model reads it. A list of words removes those too. Exports keep the original texts.

    Attributes:
        data: What was last opened.
        model: The paper's estimator for those data, with the plan's settings.
        run: The present clusters. None until the model is trained, and while it trains anew.
        runs: All the clusterings of the data that are open.
        n_trainings: How often the model has begun to train on them.
        saving_fault: Why the runs could not be saved or read, or "".
        stopping: Set by any Stop button, for whichever panel is training.
    """

    paper: ClassVar[str]
    #: Makes the paper's tables from the rows of `plan.run`.
    tabulate: ClassVar["staticmethod[[pd.DataFrame], Findings]"]
    #: The settings that have a widget.
    offered: ClassVar[Sequence[Setting]] = ()
    #: The defaults of those that are the lesson's and not the model's.
    own_settings: OwnSettings = OwnSettings()
    exercises: ClassVar[Sequence[Exercise]] = ()

    data: Any
    model: Any
    #: The row that the user is looking at.
    chosen = 0

    def __init__(self, plan: Any, random_state: int = 0, mask: Any = False) -> None:
        self.plan, self._mask, self.training = plan, Mask.checked(mask), False
        self.run: Run | None = None
        self.runs, self.n_trainings = Runs(), 0
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], None]] = []
        self._choices, self._first_seed = Choices(self.offered, self.own_settings), random_state
        self._trained_with: dict[str, Any] = {}
        self.saving_fault, self.stopping = "", threading.Event()
        self._runs_folder: Path | None = None
        self._runs_file: Path | None = None

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` after each change. Return a function that unsubscribes it."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @property
    def trained(self) -> bool:
        return self.run is not None

    @property
    def ready(self) -> bool:
        """Whether there are clusters to ask about."""
        return self.trained and not self.training

    # Settings

    @property
    def random_state(self) -> int:
        """The seed of the next training."""
        return self._choices.chosen.get("random_state", self._first_seed)

    def configure(self, **values: Any) -> None:
        """Set any of the model's settings, or of `own_settings`, for the next training.

        Opening data resets them all, so that wrong links or answers never affect other data.
        """
        self._check_open()
        self._choices.choose(self.model, values)
        self._changed()

    def settings(self) -> dict[str, Any]:
        """Return the settings of the next training."""
        return self._choices.values(self.model) if hasattr(self, "data") else {}

    def untried(self) -> list[str]:
        """Describe the settings that have changed since the last training."""
        return self._choices.changes(self.settings(), self._trained_with) if self.ready else []

    def network(self) -> list[Block] | None:
        """The network of the next training, for its diagram."""
        with self._lock:
            if not hasattr(self, "data"):
                return None
            return self._blocks(self._configured(clone(self.model)))

    # Runs

    def train(self, callback: Callback | None = None) -> None:
        raise NotImplementedError

    def try_settings(self, callback: Callback | None = None) -> None:
        """Train with the present settings, and add the result to the runs."""
        self.train(callback)

    def experiment(self, client: Any = None) -> Findings:
        """Run the plan. If it names no data sets, run it on those that are open."""
        return self.tabulate(self.plan.run(getattr(self, "data", None), client))

    def compare(self, **shown: str) -> None:
        """Choose the `left` run, the `right` one, or the maps' `colouring`."""
        self.runs.choose(**shown)
        self._changed()

    def save_runs_in(self, folder: str | os.PathLike[str]) -> None:
        """From the next `open` on, save each run in this folder and load those that are there."""
        self._runs_folder = expanded(folder) / FOLDER

    def forget_runs(self) -> None:
        """Delete the runs of all earlier trainings, from their file too."""
        with self._changing():
            earlier, self.runs = self.runs, Runs(self.runs.known)
            self.runs.anchor = earlier.anchor
            for run in earlier:
                if run.name == BEFORE or (self.trained and run.training == self.n_trainings):
                    self.runs.add(run)
            self._save_runs()

    def texts(self) -> pd.DataFrame | None:
        """Return the map of the present run, or None if there is none."""
        return None if (run := self.run) is None else run.picture.frame()

    def choose_at(self, x: float, y: float) -> None:
        """Choose the row that is at this place on the map."""
        if (texts := self.texts()) is not None:
            self.chosen = row_at(texts, x, y)
            self._changed()

    # Export

    def file_stem(self) -> str:
        """Return a file name made of the paper and the data, such as "dcisr_tickets"."""
        parts = [self.paper, Path(self.data.name).stem] if hasattr(self, "data") else [self.paper]
        return "_".join(parts).replace(" ", "_")

    def study(self, **more: Any) -> Study:
        """Return a study that begins with the present clusters, on the learnt vectors.

        `more` is for `Study`. With a `path`, the steps saved there are replayed from them.
        """
        with self._reading() as run:
            table, given = self._table(), (run.picture.labels, self._vectors(run), self._links())
        more.setdefault("random_state", self._first_seed)
        return table.study(*given, **more)

    def study_in(self, folder: Path, **more: Any) -> Study:
        """Return `study`, saved in `folder` under a name made of the paper and the data."""
        for number in itertools.count(1):
            path = folder / f"{self.file_stem()}{f'_{number}' * (number > 1)}.samekind"
            if path.exists() and (saved := Study.open(path)).history.empty and not saved.can_redo:
                path.unlink()  # nothing was done in it
            with suppress(OtherCorpusError):
                return self.study(**more | {"path": path})
        raise AssertionError

    def export_name(self) -> str:
        return f"{self.file_stem()}_clusters.csv"

    def known_labels(self) -> Sequence[Any] | None:
        """Return the known label of each row of the study, or None if there are none."""
        if (known := self.runs.known) is None:
            return None
        return [None if n < 0 else n for n in self._table().by_row(known.labels).tolist()]

    def exported_run(self) -> Run:
        """Return the run that `export` writes: the `right` one, by default the latest."""
        with self._reading() as run:
            return self.runs.get(self.runs.right) or run

    def export(self, path: str | os.PathLike[str], study: Study | None = None) -> Path:
        """Write the data's table with each row's cluster: in `exported_run`, or in a study.

        The file is .xlsx, .csv, .tsv or .parquet.
        """
        if study is not None and study.can_undo:
            return study.export(path)
        with self._reading():
            table, run = self._table(), self.exported_run()
        target = checked_target(path, protected=table.corpus.origins)
        write_table(table.grouped(run.picture), target, tell)
        return target

    # Methods to override

    def _blocks(self, model: Any) -> list[Block]:
        raise NotImplementedError

    def _configured(self, model: Any) -> Any:
        """Give a model the settings that the user has chosen."""
        return self._choices.apply(model)

    def _table(self) -> SourceTable:
        return SourceTable.of(self.data)

    def _vectors(self, run: Run) -> Floats:
        return run.picture.embedding

    def _links(self) -> Ints | None:
        return None

    def _conditions(self) -> list[Any]:
        """Return the values that saved runs must match to be listed with new ones."""
        return [self.data.fingerprint, self.plan.settings, self.model.get_params()]

    def _shown(self) -> Sequence[str]:
        """Return the text to display for each clustered row."""
        return self.data.shown

    def _remarks(self) -> list[str]:
        """Return notes on the present run, other than its settings."""
        return ["stopped early"] * self.model.stopped_

    def _before(self, n_clusters: int) -> Run:
        """Return the clusters that k-means finds in the model's input."""
        data, rows = self.data, with_short_indices(self.data.matrix)
        kmeans = KMeans(n_clusters, n_init=KMEANS_RESTARTS, random_state=self._first_seed)
        labels = kmeans.fit_predict(rows)
        names = cluster_names(data, labels, n_clusters)
        picture = Picture.of(data.shown, labels, names, leading(rows, 0))
        return Run(BEFORE, "k-means on the input", picture, data.scores(labels))

    # Helpers for subclasses

    def _counted(self, model: Any, data: Collection, n_clusters: int | None) -> Any:
        """Give a model the lesson's seed, and the user's number of clusters if there is one."""
        if n_clusters is None and data.n_classes is None:
            raise InputError(
                f"{data.name} has no labels to count its classes by. Give the number of clusters."
            )
        model.set_params(random_state=self._first_seed)
        check_settings(model if n_clusters is None else model.set_params(n_clusters=n_clusters))
        if model.n_clusters > len(data):
            raise InputError(
                f"{data.name} has {count(len(data), 'text')}, too few for {model.n_clusters:,} "
                "clusters. Give fewer."
            )
        return model

    def _start_on(self, data: Any, known: Known | None = None) -> None:
        """Drop the runs and settings of other data. Call it while `_changing`, with a new model."""
        if isinstance(data, Collection) and data.labels is not None:
            numbers = [f"label {number}" for number in range(data.labels.max() + 1)]
            known = Known(data.labels, data.label_names or numbers)
        self.data, self.run, self.runs = data, None, Runs(known)
        self._choices = Choices(self.offered, self.own_settings, self.model)
        if self._runs_folder is not None:
            key = digest(repr([self._first_seed, *self._conditions()]).encode())
            self._runs_file = self._runs_folder / f"{self.file_stem()}_{key[:8]}.npz"
            with self._noting_faults():
                load_runs(self.runs, self._runs_file, self._shown())
        self.n_trainings = max((run.training for run in self.runs), default=0)

    def _save_runs(self) -> None:
        if self._runs_file is not None:
            with self._lock, self._noting_faults():
                save_runs(self.runs, self._runs_file)

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        """Record a file error in `saving_fault` instead of raising it."""
        try:
            yield
            self.saving_fault = ""
        except InputError as error:
            self.saving_fault = str(error)

    @contextmanager
    def _training(self) -> Iterator[None]:
        """Context for a training with the user's settings. The block must call `_keep`."""
        with self._changing():
            self._check_open()
            self._configured(self.model)
            self._trained_with = self.settings()
            self.training, self.run, self.n_trainings = True, None, self.n_trainings + 1
        try:
            yield
        finally:
            self.training = False
            self._changed()

    def _keep(
        self, picture: Picture, stage: str = "", beside: str | None = None, **parts: Any
    ) -> Run:
        """Make a picture the present run, and compare it with the run that was shown before.

        `parts` are those of `Run`. Left out, the scores are those against the data's labels.
        """
        name = ", ".join(filter(None, [f"Run {self.n_trainings}", stage]))
        detail = "; ".join(self._choices.changes(self._trained_with) + self._remarks())
        if "scores" not in parts:
            parts["scores"] = self.data.scores(picture.labels)
        run = Run(name, detail, picture, training=self.n_trainings, **parts)
        run.settings = self._trained_with
        self.runs.add(run, beside or self.runs.right)
        self.run = run
        self._save_runs()
        return run

    def _lay_out(self) -> None:
        """Replace the present run's provisional positions with a t-SNE layout."""
        with self._lock:
            runs, run = self.runs, self.run
        if run is not None:
            positions = runs.laid_out(run.picture, self._first_seed)
            with self._lock:
                runs.move(run.picture.embedding, positions)
                self._save_runs()
            self._changed()
        self._add_before()

    def _add_before(self) -> None:
        """Add the k-means baseline run, once for each data set."""
        with self._lock:
            runs, run = self.runs, self.run
        if run is None or runs.get(BEFORE) is not None:
            return
        tasks.announce("Running plain k-means, to compare with")
        before = self._before(len(run.picture.names))
        if self.runs is runs:  # or else other data were opened meanwhile
            positions = runs.laid_out(before.picture, self._first_seed)
            before.picture = replace(before.picture, positions=positions)
            with self._lock:
                runs.add(before)
                self._save_runs()
            self._changed()

    def _check_open(self) -> None:
        if not hasattr(self, "data"):
            raise InputError("No data are open. Open a data set or a file first.")

    @contextmanager
    def _reading(self, trained: bool = True) -> Iterator[Any]:
        """Yield the present run while holding the lock."""
        with self._lock:
            if self.training:
                raise InputError("The model is training. Wait for it, or press Stop.")
            if trained and not self.trained:
                raise InputError("The model is not trained yet. Train it first.")
            yield self.run

    @contextmanager
    def _changing(self, trained: bool = False) -> Iterator[Any]:
        try:
            with self._reading(trained) as run:
                yield run
        finally:
            self._changed()

    def _changed(self) -> None:
        for listener in list(self._listeners):
            listener()


class DocumentLesson(BaseLesson):
    """A lesson whose reader can also pick a document by its id."""

    def set(self, document: int | str) -> None:
        """Choose a document by its id in the user's file or, with none, by its row from 0."""
        self._check_open()
        if (row := self.data.rows_by_id.get(identifier(document))) is None:
            first, last = self.data.ids[0], self.data.ids[-1]
            raise InputError(f"There is no document {document!r}. They run from {first} to {last}.")
        self.chosen = row
        self._changed()

    def values(self) -> dict[str, Any]:
        """Return the present argument of `set`."""
        return {"document": self.data.ids[self.chosen] if hasattr(self, "data") else ""}
