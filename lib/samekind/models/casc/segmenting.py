"""Segmentation of documents into lists of words, without stop words."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import regex

from samekind._util.arguments import expanded
from samekind.corpus import tidy
from samekind.corpus.readers.decoding import decode
from samekind.errors import InputError, tell
from samekind.features import language
from samekind.features.words import ONE_LETTER, words

#: Words, or the path of a file with one at the start of each line.
WordList = Sequence[str] | str | os.PathLike[str] | None
_JIEBA_FIELDS = regex.compile(r"\s+\d+(\s+[a-z]{1,4})?$|(?<=\p{Han})\s+[a-z]{1,4}$")


class Segmented(list[list[str]]):
    """Documents that are already segmented, so that several models can share that work."""


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def simplified(text: str) -> str:
    """Convert to lower case and to simplified characters, which Jieba's dictionary uses."""
    return _converter().convert(tidy(text)).lower()


def listed(source: WordList) -> list[str]:
    """Return a word list, sorted. The frequencies and tags of a Jieba dictionary are dropped."""
    if isinstance(source, str | os.PathLike):
        if not (file := expanded(source)).is_file():
            raise InputError(f"There is no word list {str(source)!r}. Give a file, or a list.")
        source = [_JIEBA_FIELDS.sub("", line.strip()) for line in decode(file, tell).splitlines()]
    return sorted({simplified(word) for word in (() if source is None else source)} - {""})


def segmented(
    texts: Iterable[Any], dictionary: WordList = None, stop_words: WordList = None
) -> list[list[str]]:
    """Split texts into words, keeping `dictionary` words whole and dropping stop words."""
    if isinstance(texts, Segmented):
        return texts
    documents = [simplified(text) for text in texts]
    stopped = language.stop_words(language.languages(documents)) | set(listed(stop_words))
    own = listed(dictionary)
    # In a script with spaces, a word of the dictionary is not to be found inside a longer one.
    pattern = regex.compile(
        r"((?!(?<=\p{Latin})\p{Latin})\L<own>(?!(?<=\p{Latin})\p{Latin}))", own=own
    )

    def split(document: str) -> Iterable[str]:
        for i, part in enumerate(pattern.split(document) if own else [document]):
            if i % 2:
                yield part
            else:
                yield from (
                    w for w in words(part) if w not in stopped and not ONE_LETTER.fullmatch(w)
                )

    return [list(split(document)) for document in documents]
