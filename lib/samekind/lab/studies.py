"""List, name, rename and delete the studies of the working folder."""

import filecmp
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from samekind._util import behind
from samekind._util.cache import cache_folder
from samekind.corpus import Corpus
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import InputError
from samekind.features import clauses, long_texts, vectors
from samekind.lab.folder import free_names
from samekind.study.file.schema import Summary, input_of
from samekind.study.file.storage import StudyFile

SUFFIX = ".samekind"
UPLOADS = "uploads"
# The folder that an upload is kept in: a day, and the random ending that `mkdtemp` gives it.
_UPLOAD_FOLDER = re.compile(r"\d{4}-\d\d-\d\d-[a-z0-9_]{8}")
# At most this much of a column's name goes into a study's file name.
NAME_CHARACTERS = 40
# File systems allow 255 bytes, and downloads add to a study's name.
MAX_NAME_BYTES = 200
# Not hidden, no character that some system forbids, and none of Windows' devices.
_FILE_NAME = re.compile(r'(?i)(?!\.|(con|prn|aux|nul|com\d|lpt\d)(\.|$))[^\\/:*?"<>|\x00-\x1f]+')


def listed(folder: Path) -> list[Path]:
    """Return the folder's studies, uploaded ones too, the last changed first."""
    paths = [*folder.glob(f"*{SUFFIX}"), *folder.glob(f"{UPLOADS}/*/*{SUFFIX}")]
    return sorted(filter(Path.is_file, paths), key=lambda path: -path.stat().st_mtime)


def summary(path: Path) -> Summary | None:
    """Return a study's summary; None if it cannot be read. Opening it tells why."""
    with suppress(InputError):
        return StudyFile(path).summary()
    return None


def free_path(corpus: Corpus, folder: Path, column: str = "") -> Path:
    """Return a path for a new study: its source file's name, followed by the column's if given."""
    words = re.findall(r"\w+", column[:NAME_CHARACTERS])
    names = free_names("_".join([corpus.origins[0].stem, *words]))
    return next(path for name in names if not (path := folder / f"{name}{SUFFIX}").exists())


def rename(path: Path, name: str) -> Path:
    """Give a study's file another name, and return its path. It replaces no other file."""
    name = name.strip().removesuffix(SUFFIX)
    if not _FILE_NAME.fullmatch(name) or len(name.encode(errors="replace")) > MAX_NAME_BYTES:
        raise InputError(
            f"“{name[:80]}” cannot be a file name. Use a short name that does not start with a "
            'dot, and has none of \\ / : * ? " < > |'
        )
    # Where case is ignored, a study's own file exists under a name that differs only in case.
    if (new := path.with_name(name + SUFFIX)).exists() and not new.samefile(path):
        raise InputError(f"There is a study “{name}” already. Choose another name.")
    try:
        if uploads_folder(path).exists():
            uploads_folder(path).rename(uploads_folder(new))
        return path.rename(new)
    except OSError as error:
        raise InputError(f"“{path.stem}” could not be renamed ({error.strerror}).") from error


def uploads_folder(path: Path) -> Path:
    """Return the folder for files uploaded into a study, such as a wave or a colleague's codes."""
    return path.with_name(f"{path.name}.{UPLOADS}")


def uploads_of(path: Path, folder: Path) -> list[Path]:
    """Return the files uploaded into a study or as its source, unless another study uses them.

    A file that was uploaded again, only to resume the study, is among them.
    """
    sources = list(filter(Path.is_file, _origins(path, folder)))
    on_start = filter(_is_upload, filter(Path.is_file, folder.glob(f"{UPLOADS}/*/*")))
    found = {own for own in on_start if any(filecmp.cmp(own, s, shallow=False) for s in sources)}
    found |= set(filter(_is_upload, uploads_folder(path).glob("*/*")))
    others = {file for own in listed(folder) if own != path for file in _origins(own, folder)}
    return sorted(found - others)


def has_saved_replies() -> bool:
    return any(cache_folder("replies").glob("*"))


def delete(path: Path, folder: Path) -> None:
    """Delete a study, its uploads, its texts' cached vectors, and all other cached results.

    Maps, predicted themes and a language model's replies are cached by digest, so one study's
    cannot be told apart.
    """
    # Release 0.1 kept a copy of a study as it was before an update.
    files = [*uploads_of(path, folder), path.with_name(f"{path.name}.before-update"), path]
    behind.stop_all()  # or texts that are still being read would come back into the cache
    with suppress(InputError):  # a damaged study is deleted all the same
        if saved := StudyFile(path).read():
            others = (input_of(parts)[0] for parts in saved.other_inputs.values())
            vectors.forget(s for own in (saved.replay.whole, *others) for s in _encoded(own))
    for kind in ("maps", "themes", "replies"):
        shutil.rmtree(cache_folder(kind), ignore_errors=True)
    for file in files:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"“{file.name}” could not be deleted ({error.strerror}).") from error
    for emptied in [*(file.parent for file in filter(_is_upload, files)), uploads_folder(path)]:
        with suppress(OSError):
            emptied.rmdir()


def _origins(path: Path, folder: Path) -> set[Path]:
    """Return a study's sources. Its uploads are in this folder, which may have moved since."""
    with suppress(InputError):
        files = StudyFile(path).origins()
        return {folder.joinpath(*own.parts[-3:]) if _is_upload(own) else own for own in files}
    return set()


def _is_upload(file: Path) -> bool:
    """Tell an upload from a file in a folder that the user happened to call "uploads"."""
    above = file.parent.parent.name
    is_under = above == UPLOADS or above.endswith(f"{SUFFIX}.{UPLOADS}")
    return is_under and bool(_UPLOAD_FOLDER.fullmatch(file.parent.name))


def _encoded(embedded: EmbeddedCorpus) -> Iterator[str]:
    """Yield the texts, and each part of them that a model may have been given."""
    for text in embedded.read_texts:
        spans = {(0, len(text)), *clauses.clauses(text), *clauses.passages(text)}
        parts = [text[start:end] for start, end in spans]
        parts += long_texts.later_pieces(text, embedded.settings.pieces)
        yield from (*parts, *map(str.lower, parts))
