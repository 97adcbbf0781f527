"""List a folder in the same way on every system."""

from pathlib import Path

# Hidden files, what macOS leaves in archives and on shares, and Office's locks on open files.
_NO_DATA = (".", "~$")


def files_under(root: Path) -> list[Path]:
    """Return the files in a folder and those below it, as paths relative to it.

    Vectors and links go by row, so the order is by the names' parts: Windows sorts paths
    themselves without regard to case.
    """
    names = (file.relative_to(root) for file in root.rglob("*") if file.is_file())
    shown = (name for name in names if not any(part.startswith(_NO_DATA) for part in name.parts))
    return sorted(shown, key=lambda name: name.parts)
