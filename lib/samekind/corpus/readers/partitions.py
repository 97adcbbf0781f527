"""Read Parquet one row group at a time, so that it need not fit in memory."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow

from samekind._util.arguments import expanded
from samekind.corpus import limits
from samekind.corpus.readers.arrow import opened
from samekind.corpus.readers.folders import data_files
from samekind.errors import InputError


@dataclass(frozen=True)
class Partition:
    file: Path
    row_group: int
    #: Its place in an output folder. Subfolders are kept, since names like year=2026 are data.
    name: Path
    n_rows: int

    def read(self) -> pyarrow.Table:
        with opened(self.file) as parquet:
            return parquet.read_row_group(self.row_group)


def partitions(source: Path) -> list[Partition]:
    """List the row groups that have rows, of a file or of all the files under a folder."""
    source = expanded(source).resolve()
    if source.is_dir():
        root, files = source, [source / name for name in data_files(source) if _holds_rows(name)]
    else:
        root, files = source.parent, [source]
    found = []
    for file in files:
        name = file.relative_to(root)
        with opened(file) as parquet:
            groups = list(map(parquet.metadata.row_group, range(parquet.num_row_groups)))
        for n, group in enumerate(groups):
            limits.check_rows(group.num_rows, f"A row group of {name}")
            limits.check_bytes(group.total_byte_size, f"A row group of {name}")
            if group.num_rows:
                place = name.with_stem(f"{name.stem}-{n:05}")
                found.append(Partition(file, n, place, group.num_rows))
    if not found:
        raise InputError(
            f"{source} holds no rows of Parquet. Give a .parquet file or their folder."
        )
    return found


def _holds_rows(name: Path) -> bool:
    """Return whether a file is data. Spark's and Delta's own files start with an underscore."""
    return name.suffix.lower() == ".parquet" and not any(p.startswith("_") for p in name.parts)
