"""Real labelled texts without a download: the docstrings of the installed SciPy."""

import inspect
import re
from importlib import import_module

import numpy as np
import pandas as pd

from samekind.datasets.dataset import Dataset

SUBPACKAGES = (
    "fft",
    "integrate",
    "interpolate",
    "linalg",
    "ndimage",
    "optimize",
    "signal",
    "sparse",
    "special",
    "stats",
)

_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}$", re.MULTILINE)
_SIGNATURE = re.compile(r'\A([\s"]*[\w.]+\((?:.|,\s)*?\)\n)+')
_DIRECTIVE = re.compile(r"^\.\. .*\n(?:(?: +.*)?\n)*", re.MULTILINE)
_MARKUP = re.compile(r":\w+:(?=`)|`|\s?\[\w+\]_")
# Paragraphs that SciPy adds to every distribution, and to most of linalg.
_BOILERPLATE = re.compile(
    r"(As an instance of the|The location \(|The documentation is written assuming"
    r"|Array argument\(s\) of this function).*",
    re.DOTALL,
)


def load_scipy_docs() -> Dataset:
    """Each text describes a function, its label is its subpackage, and links are "See Also"."""
    rows, see_also = [], []
    for label in SUBPACKAGES:
        module = import_module(f"scipy.{label}")
        for name in sorted(set(module.__all__) & set(dir(module))):
            item = getattr(module, name)
            description, *rest = _HEADING.split(inspect.getdoc(item) or "")
            if callable(item) and (text := _prose(description)):
                rows.append({"function": f"{label}.{name}", "text": text, "label": label})
                see_also.append(dict(zip(rest[::2], rest[1::2], strict=True)).get("See Also", ""))

    position = {row["function"]: i for i, row in enumerate(rows)}
    links = set()
    for i, (row, section) in enumerate(zip(rows, see_also, strict=True)):
        for name in _names(section):
            j = position.get(name, position.get(f"{row['label']}.{name}", i))
            if j != i:
                links.add((min(i, j), max(i, j)))
    return Dataset(pd.DataFrame(rows), links=np.array(sorted(links)))


def _prose(description: str) -> str:
    text = _DIRECTIVE.sub("", _SIGNATURE.sub("", description))
    return " ".join(_MARKUP.sub("", _BOILERPLATE.sub("", text)).split())


def _names(see_also: str) -> list[str]:
    """Entries start at the margin; what is indented or follows a colon describes them."""
    entries = (line for line in _MARKUP.sub("", see_also).splitlines() if line[:1].strip())
    names = (name for line in entries for name in re.findall(r"[\w.]+", line.partition(":")[0]))
    return [name.removeprefix("scipy.") for name in names]
