"""Decode a file's bytes, detecting the encoding if none is given."""

import re
from pathlib import Path

import chardet
from ftfy.badness import is_bad

from samekind.errors import InputError, Message, Note

LINE_END = re.compile(r"\r\n|\r|\n")
OTHER_ENCODING = "If it is in another encoding, name that with encoding (--encoding)."
# Below this confidence of chardet's, a code page gives nonsense.
MIN_CONFIDENCE = 0.02
# The share of non-ASCII lines that may look garbled. A valid file can have a few.
MAX_GARBLED = 0.25


def decode(path: Path, note: Note, encoding: str | None = None) -> str:
    """Return a file's text, in the given encoding or else in the one that chardet finds."""
    return decoded(path.read_bytes(), path.name, note, encoding)


def decoded(content: bytes, name: str, note: Note, encoding: str | None = None) -> str:
    used = encoding or _detected(content)
    try:
        text = content.decode(used)
    except UnicodeDecodeError as error:
        # The error's own bytes, since a codec may have taken a byte-order mark off them.
        line = 1 + len(LINE_END.findall(error.object[: error.start].decode(used, "replace")))
        raise InputError(
            f"{name}, line {line}: the byte 0x{error.object[error.start]:02X} is not valid in "
            f"{used}. Mend that line.",
            "other_encoding",
            way_out=OTHER_ENCODING,
        ) from error
    # Plain ASCII is UTF-8, whichever of its supersets chardet names.
    if not encoding and not used.startswith("utf-8") and text.encode() != content:
        note(Message(f"read as {used}.", "other_encoding", way_out=OTHER_ENCODING).about(name))
    return text.removeprefix("\ufeff")


def _detected(content: bytes) -> str:
    """Return chardet's encoding, unless chardet or ftfy finds its text garbled: then UTF-8.

    Damaged UTF-8 is valid in most code pages, so chardet alone would name one of those.
    """
    found = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        compat_names=False,
    )
    name = found["encoding"] or "utf-8"  # it names none for text with many control characters
    if name.startswith("utf"):
        return name
    lines = content.decode(name, "replace").split("\n")
    garbled = [is_bad(line) for line in lines if not line.isascii()]
    is_garbled = sum(garbled) > MAX_GARBLED * len(garbled)
    return "utf-8" if found["confidence"] < MIN_CONFIDENCE or is_garbled else name
