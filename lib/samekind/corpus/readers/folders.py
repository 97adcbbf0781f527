"""List a folder in the same way on every system, and a table format's folder as its log says."""

import json
from pathlib import Path
from urllib.parse import unquote

from samekind.errors import InputError

# Hidden files, what macOS leaves in archives and on shares, and Office's locks on open files.
_NO_DATA = (".", "~$")
# The folders in which table formats keep the logs that samekind does not read.
_OTHER_LOGS = {"Iceberg": "metadata/*.metadata.json", "Hudi": ".hoodie/hoodie.properties"}
_WAY_OUT = "Write its present rows as plain Parquet, and give that."


def files_under(root: Path) -> list[Path]:
    """Return the files in a folder and those below it, as paths relative to it.

    Vectors and links go by row, so the order is by the names' parts: Windows sorts paths
    themselves without regard to case.
    """
    names = (file.relative_to(root) for file in root.rglob("*") if file.is_file())
    shown = (name for name in names if not any(part.startswith(_NO_DATA) for part in name.parts))
    return sorted(shown, key=lambda name: name.parts)


def data_files(root: Path) -> list[Path]:
    """Return `files_under`, without a Delta table's log and the files that it has deleted."""
    for kind, pattern in _OTHER_LOGS.items():
        if any(root.glob(pattern)):
            raise InputError(
                f"{root.name} is a table of Apache {kind}, whose files also hold deleted rows. "
                + _WAY_OUT
            )
    names = files_under(root)
    for table in {name.parents[1] for name in names if name.parent.name == "_delta_log"}:
        if commits := sorted((root / table).glob("_delta_log/" + "[0-9]" * 20 + ".json")):
            present = {table / name for name in _present_files(commits)}
            if lost := sorted(present - set(names)):
                raise InputError(f"The Delta table {root.name} lacks {lost[0]}. {_WAY_OUT}")
            names = [name for name in names if name in present or not name.is_relative_to(table)]
    # Spark keeps its unfinished and own files in folders whose names start with an underscore.
    return [
        name
        for name in names
        if name.suffix != ".parquet" or not {"_temporary", "_delta_log"} & set(name.parts)
    ]


def _present_files(commits: list[Path]) -> set[Path]:
    """Replay a Delta log. One that is cut short, or that deletes rows within files, is refused."""
    present: set[Path] = set()
    try:
        if [int(commit.stem) for commit in commits] != list(range(len(commits))):
            raise ValueError("its first entries are gone")
        lines = (line for commit in commits for line in commit.read_bytes().splitlines())
        for action in map(json.loads, filter(None, lines)):
            settings = action.get("metaData", {}).get("configuration") or {}
            if settings.get("delta.columnMapping.mode", "none") != "none":
                raise ValueError("it renames columns")
            if action.get("add", {}).get("deletionVector"):
                raise ValueError("it deletes rows within files")
            if "add" in action:
                present.add(Path(unquote(action["add"]["path"])))
            elif "remove" in action:
                present.discard(Path(unquote(action["remove"]["path"])))
    except (ValueError, KeyError, AttributeError) as error:
        raise InputError(
            f"{commits[0].parents[1].name} is a Delta table whose log samekind cannot follow "
            f"({error}). {_WAY_OUT}"
        ) from error
    return present
