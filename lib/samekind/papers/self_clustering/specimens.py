"""Texts, images or sounds, as self-clustering's notebook opens them, and subsets of the texts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import scale

from samekind import datasets, tasks
from samekind._util.arguments import expanded
from samekind._util.arrays import Floats, Matrix
from samekind.corpus.pictures import Pictures, files_in, image_files
from samekind.corpus.readers.files import DOCUMENTS, TABLES
from samekind.errors import InputError, count
from samekind.papers.common.collection import Collection

#: The text sets from which subsets with a known number of classes are drawn.
SOURCES = ("20ng", "stackoverflow", "clinc150", "banking77", "zh_news", "bbc")
FEWEST, MOST = 3, 12
# A class has a number of texts drawn from this range, so that they are not all of one size.
CLASS_SIZES = (60, 150)
# The paper keeps 15 "wholly different" newsgroups and does not say which. We drop these, each of
# which has a near twin that stays.
TWINS = (
    *("comp.sys.mac.hardware", "comp.os.ms-windows.misc"),
    *("alt.atheism", "talk.religion.misc", "talk.politics.misc"),
)
NOT_TEXTS = {"digits": "image", "mnist": "image", "urbansound8k": "sound"}
SUBSET = "subset_"
# A folder's images are made grey, and as large as MNIST's.
IMAGE_SIZE = (28, 28)
SAMPLE_RATE = 22_050
N_MFCC = 40
WINDOW = 2048
# Seconds of a clip that are listened to.
LONGEST = 30


@cache
def _frame(source: str) -> pd.DataFrame:
    return datasets.load(source).frame[["text", "label"]].drop_duplicates("text")


def subset(number: int) -> tuple[str, pd.DataFrame]:
    """Return the source and the texts of a subset. Each ten in a row have 3 to 12 classes."""
    random = np.random.default_rng(number)
    n_classes = FEWEST + number % (MOST - FEWEST + 1)
    source = next(
        str(name)
        for name in random.permutation(SOURCES)
        if _frame(name)["label"].nunique() >= n_classes
    )
    frame = _frame(source)
    classes = random.permutation(sorted(set(frame["label"])))[:n_classes]
    parts = (frame[frame["label"] == name].sample(frac=1, random_state=random) for name in classes)
    return source, pd.concat(part.head(random.integers(*CLASS_SIZES)) for part in parts)


@dataclass(frozen=True, eq=False)
class Specimens(Collection):
    #: "text", "image" or "sound".
    kind: str = "text"
    image_size: tuple[int, ...] = ()
    #: Of a folder's images or sounds.
    file_names: list[str] | None = field(default=None, repr=False)

    n_words: ClassVar[int] = 10_000

    @classmethod
    def open(
        cls, source: str | os.PathLike[str], text_column: Any = None, label_column: Any = None
    ) -> Self:
        """Like `of`, for the paper's sets as well, and for a folder of WAV files or of images."""
        if source == "20ng_15" or _is_subset(str(source)):
            return cls.named(str(source))
        if source not in datasets.names() and (folder := expanded(source)).is_dir():
            sounds, images = files_in(folder, {".wav"}), image_files(folder)
            most = max(sounds, images, files_in(folder, {*TABLES, *DOCUMENTS}), key=len)
            if most and most is sounds:
                return cls._of_files(folder, sounds, sound_features(sounds), "sound")
            if most and most is images:
                pixels = [image.convert("L").resize(IMAGE_SIZE) for image in Pictures(images)]
                return cls._of_files(folder, images, np.array(pixels), "image")
        return cls.of(source, text_column, label_column)

    @classmethod
    def named(cls, name: str) -> Self:
        if name == "20ng_15":
            frame = datasets.load("20ng").frame
            frame = frame[~frame["label"].isin(TWINS)]
        elif _is_subset(name):
            source, frame = subset(int(name.removeprefix(SUBSET)))
            name = f"{name} ({source})"
        elif name in NOT_TEXTS:
            data = datasets.load(name)
            return cls._of_array(name, np.asarray(data.features), data.labels, NOT_TEXTS[name])
        else:
            return super().named(name)
        return cls.of_texts(name, frame["text"].tolist(), frame["label"])

    @classmethod
    def _of_files(cls, folder: Path, files: Sequence[Path], rows: Floats, kind: str) -> Self:
        """Build from files. If they are in several folders, the folder names are the labels."""
        paths = [file.relative_to(folder) for file in files]
        folders = [path.parent.as_posix() for path in paths]
        labels = folders if len(set(folders)) > 1 else None
        return cls._of_array(folder.name, rows, labels, kind, [path.as_posix() for path in paths])

    @classmethod
    def _of_array(
        cls, name: str, rows: Floats, labels: Any, kind: str, files: list[str] | None = None
    ) -> Self:
        flat = rows.reshape(len(rows), -1).astype(np.float64)
        matrix = sparse.csr_array(scale(flat) if kind == "sound" else flat, dtype=np.float32)
        size = rows.shape[1:] if kind == "image" else ()
        return cls(name, matrix, kind=kind, image_size=size, file_names=files).labelled(labels)

    @property
    def inputs(self) -> Matrix:
        """The input of the methods: a matrix, or an array of images."""
        return (
            self.matrix.toarray().reshape(-1, *self.image_size) if self.image_size else self.matrix
        )

    @property
    def _size(self) -> str:
        return super()._size if self.kind == "text" else count(len(self), self.kind)

    @cached_property
    def shown(self) -> list[str]:
        return self.texts or self.file_names or [f"{self.kind} {i}" for i in range(len(self))]


def _is_subset(name: str) -> bool:
    return name.startswith(SUBSET) and name.removeprefix(SUBSET).isdecimal()


def sound_features(files: Sequence[Path]) -> Floats:
    """Return 44 means over time for each file, like those that come with `urbansound8k`.

    They are 40 MFCCs, the spectrum's centroid, bandwidth and roll-off, and the zero-crossing rate.
    """
    try:
        import librosa
        import soundfile
    except ImportError as error:
        raise InputError("Sound files need librosa. Run: pip install librosa") from error
    feature, rows = librosa.feature, []
    for file in tasks.each(files, "Listening to the sounds"):
        try:
            with soundfile.SoundFile(file) as sound:
                wave = librosa.load(sound, sr=SAMPLE_RATE, duration=LONGEST)[0]
        except (soundfile.SoundFileError, librosa.ParameterError) as error:
            raise InputError(
                f"{file.name} cannot be read as a sound ({error}). Save it again as WAV."
            ) from error
        wave = np.pad(wave, (0, max(0, WINDOW - len(wave))))
        of_spectrum = (
            feature.spectral_centroid,
            feature.spectral_bandwidth,
            feature.spectral_rolloff,
        )
        frames = [feature.mfcc(y=wave, sr=SAMPLE_RATE, n_mfcc=N_MFCC)]
        frames += [measure(y=wave, sr=SAMPLE_RATE) for measure in of_spectrum]
        rows.append(np.vstack([*frames, feature.zero_crossing_rate(wave)]).mean(axis=1))
    return np.array(rows, dtype=np.float32)
