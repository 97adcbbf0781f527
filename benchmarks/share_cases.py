"""The learner's chances on real data sets, saved as arrays for benchmarks/shares.py.

    SAMEKIND_DATA=FOLDER python benchmarks/share_cases.py [SET ...]

A set takes minutes, and is then read from benchmarks/results/share_cases, or from the folder that
SAMEKIND_CASES names. Delete that folder when the learner changes.
"""

import os
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from codebook_tasks import theme_name
from runs import RESULTS
from samekind import InputWarning, Study

TUNING = ("nlupp_banking", "restaurants", "fabsa")
HELD_OUT = ("hotels", "anes_party", "anes_problems", "phones_vi")
ONE_THEME = ("trec", "banking77")
# The column whose values are the cells of a table. A set without one is split by length of text.
COLUMNS = {"fabsa": "industry", "restaurants": "sentiment", "phones_vi": "stars"}
MAX_ROWS = {"anes_party": 3_000, "anes_problems": 5_000, "trec": 3_000, "banking77": 3_000}
N_CODES = 200
# In the condition "mixed", one code in so many is of a random text.
RANDOM_EVERY = 4
FOLDER = Path(os.environ.get("SAMEKIND_CASES", RESULTS / "share_cases"))


def responses(name: str) -> pd.DataFrame:
    """Return a set's responses, of whole respondents."""
    frame = pd.read_parquet(Path(os.environ["SAMEKIND_DATA"]) / f"{name}.parquet")
    frame = frame[frame["suite"] & (frame.get("lang", "en") == "en")]
    if "respondent" not in frame:
        frame = frame.assign(respondent=np.arange(len(frame)), question="")
    if "themes" not in frame:
        frame = frame.assign(themes=[[label] for label in frame["label"]])
    sizes = frame.groupby("respondent").size().sample(frac=1, random_state=0)
    kept = sizes.index[sizes.cumsum() <= MAX_ROWS.get(name, len(frame))]
    return frame[frame["respondent"].isin(kept)].reset_index(drop=True)


def simulated(name: str, mixed: bool) -> dict[str, np.ndarray]:
    """Code by the true labels. Copies of a text have the labels of the first."""
    warnings.simplefilter("ignore", InputWarning)
    frame = responses(name)
    labels = sorted({label for own in frame["themes"] for label in own})
    names = np.array(labels if name in HELD_OUT else [theme_name(label) for label in labels])
    truth = np.array([[label in own for label in labels] for own in map(set, frame["themes"])])
    study = Study(frame["text"].tolist(), random_state=0)
    book = study.add_codebook("Themes", names.tolist(), several=name not in ONE_THEME)
    with book.reading() as coded:
        corpus, answered = coded.embedded.corpus, coded.answered
        columns = [list(coded.book.tree.names).index(own) for own in names]
    texts = corpus.text_of_unit
    lengths = pd.qcut(frame["text"].str.len(), 4, labels=False, duplicates="drop")
    arrays = {
        "labels": np.array(labels),
        "text": texts,
        "respondent": pd.factorize(frame["respondent"])[0],
        "open_end": pd.factorize(frame["question"])[0],
        "cell": pd.factorize(frame[COLUMNS[name]] if name in COLUMNS else lengths)[0],
        "truth": truth[corpus.first_row] & answered[:, None],
        "answered": answered,
    }
    random_rows = iter(np.random.default_rng(0).permutation(np.flatnonzero(texts >= 0)))
    drawn, guesses, is_coded = [], [], ~answered

    def save(n_codes: int) -> None:
        with book.reading() as coded:
            arrays[f"chances {n_codes}"] = coded.all.probabilities[:, columns]
            arrays[f"decisions {n_codes}"] = coded.all.decisions[:, columns]
            arrays[f"coded {n_codes}"] = is_coded.copy()

    def code(row: int) -> None:
        is_coded[texts[row]] = True
        book.code(int(row), names[arrays["truth"][texts[row]]].tolist())

    save(0)
    for step in range(N_CODES):
        if mixed and step % RANDOM_EVERY == RANDOM_EVERY - 1:
            row = next(row for row in random_rows if not is_coded[texts[row]])
            with book.reading() as coded:
                guesses.append(coded.of(texts[[row]]).probabilities[0, columns])
            drawn.append(texts[row])
        else:
            row = book.next_text().row
        code(row)
    save(N_CODES)
    return arrays | {"random texts": np.array(drawn, int), "random guesses": np.array(guesses)}


def load(name: str, mixed: bool = False) -> dict[str, np.ndarray]:
    file = FOLDER / f"{name}{' mixed' * mixed}.npz"
    if not file.exists():
        arrays = simulated(name, mixed)
        FOLDER.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(file, **arrays)
    with np.load(file) as arrays:
        return dict(arrays)


if __name__ == "__main__":
    for name in sys.argv[1:] or (*TUNING, *ONE_THEME, *HELD_OUT):
        load(name)
