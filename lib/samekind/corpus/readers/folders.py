"""List a folder in the same way on every system, and refuse one that may hold deleted rows."""

from pathlib import Path

from samekind.errors import InputError

# Prefixes of hidden files, of what macOS leaves in archives, and of Office's lock files.
_NO_DATA = (".", "~$")
# The logs of table formats. Only the log says which of a table's Parquet files are current.
_LOGS = {
    "Delta": f"_delta_log/{'[0-9]' * 20}.*",
    "Iceberg": "metadata/*.metadata.json",
    "Hudi": ".hoodie/hoodie.properties",
}


def files_under(root: Path) -> list[Path]:
    """Return the files in a folder and those below it, as paths relative to it.

    Vectors and links go by row, so the order is by the names' parts: Windows sorts paths
    themselves without regard to case.
    """
    names = (file.relative_to(root) for file in root.rglob("*") if file.is_file())
    shown = (name for name in names if not any(part.startswith(_NO_DATA) for part in name.parts))
    return sorted(shown, key=lambda name: name.parts)


def data_files(root: Path) -> list[Path]:
    """Return `files_under`, unless some are parts of a Delta, Iceberg or Hudi table."""
    names, whole = files_under(root), root.resolve()
    parts = (whole / name for name in names if name.suffix.lower() == ".parquet")
    for folder in sorted({folder for part in parts for folder in part.parents}):
        for kind, pattern in _LOGS.items():
            if any(folder.glob(pattern)):
                raise InputError(
                    f"{folder.name} is a table in the {kind} format, whose files also hold deleted "
                    "rows. Export its current rows as plain Parquet or CSV to another folder, and "
                    "give that."
                )
    # Spark keeps its unfinished and own files in folders whose names start with an underscore.
    return [
        name
        for name in names
        if name.suffix != ".parquet" or not {"_temporary", "_delta_log"} & set(name.parts)
    ]
