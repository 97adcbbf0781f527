"""Speed beside a peer in the same run: to the first question and card, on reopening, and the map.

    pip install ".[peers]"
    SAMEKIND_DATA=FOLDER python benchmarks/speed.py [first] [coding] [many] [reopen] [next] [map]

Run it on an idle machine, in a clone. docs/results.md gives the method and the figures.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.manifold import TSNE

import codebook_tasks
import runs
from samekind import InputWarning, Study, datasets
from samekind.corpus import tidy
from samekind.evaluation import LabelAnswerer
from samekind.features import encoders, projection
from samekind.features.graph import nearest
from samekind.features.vectors import sentence_vectors

READ = """import sys, pandas
rows, path = pandas.read_parquet(sys.argv[1]), sys.argv[1] + ".samekind"
texts = rows["text"].tolist()
"""
# Each program prints a line at each point that is timed.
STUDY = f"{READ}from samekind import Study\n"
QUESTION = f"{STUDY}study = Study(texts, path=path)\nprint(study.next_question().id)\n"
GROUPS = f"{QUESTION}print(len(study.groups))"
CODING = f"""{STUDY}
book = Study(texts, path=path).add_codebook("Themes", sys.argv[2:])
print(book.next_text().row)
print(len(book.table))
"""
REOPENED = f"""{STUDY}
study = Study.open(sys.argv[2])
print((question := study.next_question()).id)
study.answer(question, None)
print(study.next_question().id)
"""
# It prints the seconds that each answer took, and must also run on FIRST_RELEASE.
WAITS = f"""{STUDY}
import time
from samekind.evaluation import LabelAnswerer
study, answerer = Study(texts, path=path), LabelAnswerer(texts, rows["label"])
study.groups
question = study.next_question()
for _ in range(int(sys.argv[2])):
    same, started = answerer(question.left_text, question.right_text), time.perf_counter()
    study.answer(question, same)
    question = study.next_question()
    print(time.perf_counter() - started)
"""
BERTOPIC = f"""{READ}
from bertopic import BERTopic
model = BERTopic(language=sys.argv[2], zeroshot_topic_list=sys.argv[3:] or None,
                 embedding_model="all-MiniLM-L6-v2" if sys.argv[3:] else None)
print(len(model.fit_transform(texts)))
"""
FIRST_RELEASE = "626e92d"
N_TURNS = int(os.environ.get("SAMEKIND_TURNS", 3))
N_ANSWERS = 200
N_BEFORE_REOPENING = 400
NEIGHBOURS = 10
#: By what was timed: our figure, and the peer's.
Figures = dict[str, tuple[float, float]]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def lines_of(code: str, rows: pd.DataFrame, *arguments: Any, **settings: str) -> Iterator[bytes]:
    """Run a program on the rows in a new process, by default with an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        rows.to_parquet(file := Path(folder, "rows.parquet"))
        line = [sys.executable, "-u", "-W", "ignore", "-c", code, file, *map(str, arguments)]
        environment = os.environ | {"SAMEKIND_CACHE": folder, "TQDM_DISABLE": "1"} | settings
        with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE) as process:
            yield from process.stdout or ()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)


def times_of(code: str, rows: pd.DataFrame, *arguments: Any) -> list[float]:
    """Return the seconds from the start to each line that the program prints."""
    started = time.perf_counter()
    return [time.perf_counter() - started for _ in lines_of(code, rows[["text"]], *arguments)]


def medians(turn: Callable[[], list[float]]) -> np.ndarray:
    """BERTopic's first start on a machine can take minutes longer, which a median leaves out."""
    return np.median([turn() for _ in range(N_TURNS)], axis=0)


def first_question(_: Path) -> Figures:
    figures = {}
    for name, language in {"stackoverflow": "english", "zh_titles": "multilingual"}.items():
        rows = runs.suite_rows(name)
        question, groups, theirs = medians(
            lambda r=rows, own=language: times_of(GROUPS, r) + times_of(BERTOPIC, r, own)
        )
        figures[f"First question, {name}, s"] = (question, theirs)
        figures[f"All texts in groups, {name}, s"] = (groups, theirs)
    return figures


def coding(_: Path) -> Figures:
    rows, names = runs.suite_rows("fabsa"), codebook_tasks.load("fabsa").names
    card, coded, theirs = medians(
        lambda: times_of(CODING, rows, *names) + times_of(BERTOPIC, rows, "english", *names)
    )
    return {"First card, fabsa, s": (card, theirs), "All texts coded, s": (coded, theirs)}


def many_beside_few(_: Path) -> Figures:
    names = ("stackoverflow", "clinc150", "banking77", "trec")
    pool = pd.concat([datasets.load(name).frame[["text"]] for name in names]).drop_duplicates()
    samples = [pool.sample(n, random_state=0) for n in (50_000, 5_000)]
    many, few = medians(lambda: [times_of(QUESTION, rows)[0] for rows in samples])
    return {"First question, 50,000 texts beside 5,000, s": (many, few)}


def reopening(folder: Path) -> Figures:
    """Time a reopened study beside a new one, up to its first groups."""
    rows = runs.suite_rows("stackoverflow")
    study = Study(rows["text"], path=folder / "old.samekind")
    study.run(LabelAnswerer(rows["text"], rows["label"]), N_BEFORE_REOPENING)
    asked, answered, _, new = medians(
        lambda: times_of(REOPENED, rows[:1], study.path) + times_of(GROUPS, rows)
    )
    return {"Reopening, to the question, s": (asked, new), "To the one after, s": (answered, new)}


def next_question(folder: Path) -> Figures:
    """Time the answers beside the first release. Both use the usual cache of vectors."""
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "lib"])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    rows = datasets.load("stackoverflow").frame[["text", "label"]]
    ours, theirs = (
        list(map(float, lines_of(WAITS, rows, N_ANSWERS, SAMEKIND_CACHE="", **own)))
        for own in ({}, {"PYTHONPATH": str(folder / "lib")})
    )
    return {
        f"Next question, percentile {p}, ms": tuple(1000 * np.percentile([ours, theirs], p, axis=1))
        for p in (50, 95)
    }


def the_map(folder: Path) -> Figures:
    texts = [tidy(text) for text in datasets.load("stackoverflow").frame["text"]]
    vectors = sentence_vectors(texts, encoders.ENGLISH).vectors.astype(np.float32)
    near = nearest(vectors, vectors, NEIGHBOURS + 1)[:, 1:]

    def kept(positions: np.ndarray) -> float:
        drawn = nearest(positions, positions, NEIGHBOURS + 1)[:, 1:]
        return 100 * (near[:, :, None] == drawn[:, None]).any(axis=2).mean()

    os.environ["SAMEKIND_CACHE"] = str(folder)
    ours = timed(lambda: projection.tsne_map(vectors, 0))
    theirs = timed(lambda: TSNE(random_state=0, n_jobs=-1).fit_transform(vectors))
    return {"Map, s": (ours[0], theirs[0]), "Neighbours kept, %": (kept(ours[1]), kept(theirs[1]))}


def main() -> None:
    warnings.simplefilter("ignore", InputWarning)
    for model in encoders.ENGLISH, encoders.SECOND_ENGLISH, encoders.MULTILINGUAL:
        encoders.load(model)  # so that no download is timed
    parts = {
        "first": first_question,
        "coding": coding,
        "many": many_beside_few,
        "reopen": reopening,
        "next": next_question,
        "map": the_map,
    }
    figures: Figures = {}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            figures |= parts[name](Path(folder))
    table = pd.DataFrame(figures, index=["samekind", "Peer"]).T
    print(runs.markdown(table.assign(Ratio=table["Peer"] / table["samekind"])))


if __name__ == "__main__":
    main()
