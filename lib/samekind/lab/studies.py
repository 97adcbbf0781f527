"""The studies of the folder to work in: list them, begin one, and bring one up to date."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samekind.corpus import Columns, Corpus
from samekind.corpus.packing import same_cells
from samekind.embedding.settings import Settings
from samekind.errors import InputError, count
from samekind.features import encoders
from samekind.lab.folder import free_names
from samekind.study import Study, resume
from samekind.study.file.schema import Summary
from samekind.study.file.storage import StudyFile

SUFFIX = ".samekind"
READING = ("text_column", "sheet", "header", "encoding")
N_RECENT = 30
# So much of a question's name goes into a file's.
NAME_CHARACTERS = 40


def recent(folder: Path) -> Iterator[tuple[Path, Summary | None]]:
    """Yield the folder's studies, uploaded ones too, the last changed first.

    One that cannot be read has no summary. Opening it tells why.
    """
    for path in _listed(folder)[:N_RECENT]:
        try:
            yield path, StudyFile(path).summary()
        except InputError:
            yield path, None


def open_study(file: Path, folder: Path, **settings: Any) -> Study:
    """Open a study file, or else the study of this file's texts in the folder, new or updated."""
    if file.suffix == SUFFIX:
        return Study.open(file)
    notes: list[str] = []
    reading = {name: settings.pop(name, None) for name in READING}
    corpus = Corpus.read(file, Columns(reading.pop("text_column")), notes.append, **reading)
    earlier = Earlier.of(corpus, folder, **settings)
    study = begin(corpus, folder, **settings) if earlier is None else earlier.updated()
    study.notes[:0] = notes
    return study


def begin(corpus: Corpus, folder: Path, question: str = "", **settings: Any) -> Study:
    """Make a study under a free name: its file's, and that of its question if it has one."""
    words = re.findall(r"\w+", question[:NAME_CHARACTERS])
    paths = (folder / f"{name}{SUFFIX}" for name in free_names("_".join([_stem(corpus), *words])))
    return Study(corpus, path=next(path for path in paths if not path.exists()), **settings)


@dataclass(frozen=True, eq=False)
class Earlier:
    """A saved study of much the same texts as a file that is being opened."""

    path: Path
    corpus: Corpus
    #: Arguments of `Study`: those that were given, and else the saved ones.
    settings: dict[str, Any]
    #: What an update would change, in words. Empty if nothing.
    changes: list[str]

    @classmethod
    def of(cls, corpus: Corpus, folder: Path, **given: Any) -> "Earlier | None":
        """Find one among those named after the file, preferring one that needs no update."""
        found = []
        for path in _listed(folder):
            with suppress(InputError):
                if path.stem.startswith(_stem(corpus)) and (own := cls._at(path, corpus, given)):
                    found.append(own)
        return min(found, key=lambda own: bool(own.changes), default=None)

    @classmethod
    def _at(cls, path: Path, corpus: Corpus, given: dict[str, Any]) -> "Earlier | None":
        if (saved := StudyFile(path).read()) is None:
            return None
        was, old = saved.replay.embedded.settings, saved.replay.embedded.corpus.parts()[0].whole
        if (
            len(old.open_ends) > 1
            or not resume.is_same_corpus(old, corpus)
            or given.get("passages", was.passages) != was.passages
        ):
            return None
        kept = {name: getattr(was, name) for name in ("n_clusters", "encoder", "random_state")}
        changes = [*_changed_rows(old, corpus), *_changed_settings(was, given)]
        return cls(path, corpus, kept | given, changes)

    def updated(self) -> Study:
        """Bring the study up to date, keeping a copy of it as it was for `undo_update`."""
        if not self.changes and not self.settings.keys() & {"embeddings", "links", "first_groups"}:
            return Study.open(self.path)
        draft = self.path.with_name(f".{self.path.name}.part")
        try:
            shutil.copy2(self.path, draft)
            study = Study(self.corpus, path=self.path, **self.settings)
            draft.replace(_copy_of(self.path))
        finally:
            draft.unlink(missing_ok=True)
        return study


def update_is_last(study: Study) -> bool:
    """Return whether the last step that stands is an update that `undo_update` can take back."""
    if study.path is None or not (copy := _copy_of(study.path)).exists():
        return False
    now, before = StudyFile(study.path).summary(), StudyFile(copy).summary()
    return now.identity == before.identity and now.last_update == before.n_entries + 1


def undo_update(study: Study) -> Study:
    """Put the study's file back as it was before its last update, and open it."""
    if study.path is None or not update_is_last(study):
        raise InputError("The study has steps after its update. Undo those first.")
    os.utime(_copy_of(study.path).replace(study.path))
    return Study.open(study.path)


def _copy_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.before-update")


def _listed(folder: Path) -> list[Path]:
    paths = [*folder.glob(f"*{SUFFIX}"), *folder.glob(f"uploads/*/*{SUFFIX}")]
    return sorted(filter(Path.is_file, paths), key=lambda path: -path.stat().st_mtime)


def _stem(corpus: Corpus) -> str:
    return corpus.origins[0].stem


def _changed_rows(old: Corpus, new: Corpus) -> Iterator[str]:
    n_new, n_gone = len({*new.keys} - {*old.keys}), len({*old.keys} - {*new.keys})
    if n_new:
        yield f"The file has {count(n_new, 'new text')}."
    if n_gone:
        yield f"The file lacks {n_gone:,} of the study's texts."
    if not n_new and not n_gone and not same_cells(old.frame, new.frame):
        yield "The file has the same texts, but its rows or other columns have changed."


def _changed_settings(was: Settings, given: dict[str, Any]) -> Iterator[str]:
    if (k := given.get("n_clusters", was.n_clusters)) != was.n_clusters:
        now, before = (own or "left open" for own in (k, was.n_clusters))
        yield f"The number of groups is {now}, and was {before}."
    if (encoder := given.get("encoder")) is not None and not was.would_be(encoder):
        chosen = encoders.choose(encoder, was.languages)
        yield f"The texts are compared by {_way(chosen)}, and were by {_way(was.encoder)}."
    if (clean := given.get("clean")) is not None and clean != (was.cleaning is not None):
        yield f"Boilerplate is {'ignored, and was read' if clean else 'read, and was ignored'}."
    if given.get("random_state", was.random_state) != was.random_state:
        yield "The seed is another."


def _way(encoder: str | None) -> str:
    ways = {None: "your own vectors", encoders.TFIDF: "words alone"}
    return ways.get(encoder) or f"the model {Path(str(encoder)).name}"
