"""Images from a folder or an array, read one at a time."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from samekind._util.arguments import expanded
from samekind.corpus.readers.folders import files_under
from samekind.corpus.texts import tidy
from samekind.errors import InputError, some

# A larger image is shrunk to this many pixels a side as it is read. No network here sees more.
LARGEST = 256


@dataclass(frozen=True, eq=False)
class Pictures:
    #: Files, or arrays of bytes.
    sources: Sequence[Any]

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[Image.Image]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, i: int) -> Image.Image:
        if not isinstance(source := self.sources[i], Path):
            return _in_colour(Image.fromarray(source))
        try:
            with Image.open(source) as image:
                image.draft("RGB", (LARGEST, LARGEST))  # a JPEG is then decoded at a smaller size
                plain = _in_colour(ImageOps.exif_transpose(image))
            plain.thumbnail((LARGEST, LARGEST))
            return plain
        except (OSError, Image.DecompressionBombError) as error:
            raise InputError(
                f"{source.name} cannot be read as an image ({error}). Save it again as PNG or JPEG."
            ) from error


def _in_colour(image: Image.Image) -> Image.Image:
    """Convert to RGB. `convert` alone turns 16-bit images white, and transparent areas black."""
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image, dtype=np.float64)
        image = Image.fromarray(
            np.round(255 * levels / max(levels.max(), 1e-9)).clip(0).astype("u1")
        )
    white = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")


def image_files(folder: str | os.PathLike[str]) -> list[Path]:
    """Return the images in a folder and those below it."""
    if not (root := expanded(folder)).is_dir():
        raise InputError(f"There is no folder of images {str(folder)!r}. Check the path.")
    kinds = {ending for ending, kind in Image.registered_extensions().items() if kind in Image.OPEN}
    return files_in(root, kinds)


def files_in(root: Path, endings: set[str]) -> list[Path]:
    """Return the files with these endings."""
    return [root / name for name in files_under(root) if name.suffix.lower() in endings]


def pictures_of(images: Any, ids: list[str], rows: list[int], n_rows: int) -> Pictures:
    """Return the images of these ids from a folder, or those at these rows of an array."""
    if not isinstance(images, str | os.PathLike):
        array = np.asarray(images)
        array = array[..., 0] if array.shape[3:] == (1,) else array
        pictured = array.ndim == 3 or array.shape[3:] in {(3,), (4,)}
        if not pictured or len(array) != n_rows or array.dtype != np.uint8:
            raise InputError(
                f"images is an array of {array.dtype} with the shape {array.shape}. Give a folder, "
                f"or {n_rows:,} images of bytes (uint8), one for each item.",
                "bad_images",
            )
        return Pictures(list(array[rows]))
    files: dict[str, list[Path]] = defaultdict(list)
    for file in image_files(images):
        within = file.relative_to(expanded(images))
        for name in {file.name, file.stem, within.as_posix(), within.with_suffix("").as_posix()}:
            files[tidy(name)].append(file)
    for fault, n_files in {"no image": 0, "several images": 2}.items():
        if items := [repr(item) for item in ids if min(len(files[item]), 2) == n_files]:
            raise InputError(
                f"{Path(images).name} has {fault} for the items {some(items)}. Give each item one "
                "file, named by its id."
            )
    return Pictures([files[item][0] for item in ids])
