"""A model's file: NumPy's .npz with one JSON entry. Reading it runs no code."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from samekind._util.atomic_write import draft_of
from samekind._util.cache import digest
from samekind.errors import InputError

FORMAT = 2
_HEADER = "samekind"


def write(path: Path, content: dict[str, Any]) -> None:
    """Store JSON's types, arrays and sparse matrices, nested in any way."""
    arrays: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if sparse.issparse(value):
            return {"$sparse": [value.data, value.indices, value.indptr], "shape": value.shape}
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            return str(value)  # a torch.device
        arrays[name := digest(f"{value.dtype}{value.shape}".encode() + value.tobytes())] = value
        return {"$array": name}

    header = json.dumps({"format": FORMAT} | content, default=encode)
    arrays[_HEADER] = np.frombuffer(header.encode(), np.uint8)
    try:
        with draft_of(path) as draft, draft.open("wb") as file:
            np.savez(file, **arrays)
    except OSError as error:
        raise InputError(
            f"The model cannot be saved as {str(path)!r} ({error.strerror}). Choose another path."
        ) from error


def read(path: Path) -> dict[str, Any]:
    def decode(entry: dict[str, Any]) -> Any:
        if "$sparse" in entry:
            return sparse.csr_array(tuple(entry["$sparse"]), tuple(entry["shape"]))
        return arrays[entry["$array"]] if "$array" in entry else entry

    if not path.is_file():
        raise InputError(f"There is no model file {str(path)!r}. Check the path.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            content: dict[str, Any] = json.loads(arrays[_HEADER].tobytes(), object_hook=decode)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{str(path)!r} is not a samekind model, or is damaged. Give a file that a model's "
            "save() wrote."
        ) from error
    if content["format"] > FORMAT:
        raise InputError(f"{str(path)!r} was saved by a later samekind. Upgrade to read it.")
    if content["format"] == 1:
        _upgrade_format_1(content["method"], content["settings"], content["state"])
    return content


def _upgrade_format_1(method: str, settings: dict[str, Any], state: dict[str, Any]) -> None:
    """Fill in the entries that a file of format 1 may lack."""
    if method == "SelfClustering":
        state.setdefault("_structure", None)
    if method == "DASCM" and "start" not in settings:
        settings.update(start="codes", check_centres=False, keep_answers=False, retrain_on="target")
        state.update(_learnt=state["centre_texts_"], _candidates=state["centre_texts_"][:, None])
        state.update(_sizes=np.bincount(state["labels_"], minlength=settings["n_clusters"]))
