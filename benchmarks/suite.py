"""Accuracy against questions on nine real data sets, at the defaults, with simulated answers.

    SAMEKIND_DATA=FOLDER python benchmarks/suite.py

Each run is cached under a hash of the library's source, so an interrupted suite resumes and a
changed engine is measured afresh. docs/results.md gives the method and the figures.
"""

import argparse
import hashlib
import json
import multiprocessing
import os
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

import samekind
from samekind import InputWarning, Study, datasets
from samekind.evaluation import LabelAnswerer, accuracy, scores

SETS = "bbc abstract_arxiv agnews stackoverflow 20ng tweet banking77 clinc150 zh_titles"
RESULTS = Path(__file__).parent / "results"
# Name: whether k is told, the share of wrong answers, and the numbers of questions to score at.
CONDITIONS = {
    "told k": (True, 0.0, (0, 50, 200, 1000)),
    "told k, 10% wrong": (True, 0.1, (200,)),
    "not told k": (False, 0.0, (0, 50, 200)),
}
TARGETS = {
    ("told k", 0): 76,
    ("told k", 50): 80,
    ("told k", 200): 82,
    ("told k", 1000): 87,
    ("told k, 10% wrong", 200): 80.5,
    ("not told k", 200): 76.5,
}


@dataclass(frozen=True)
class Run:
    dataset: str
    condition: str
    seed: int


def suite_rows(name: str) -> pd.DataFrame:
    frame = datasets.load(name).frame
    if "suite" not in frame:
        raise SystemExit(f"{name} has no `suite` column. Set SAMEKIND_DATA: see docs/results.md.")
    return frame[frame["suite"]].reset_index(drop=True)


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    told, error_rate, budgets = CONDITIONS[run.condition]
    frame = suite_rows(run.dataset)
    texts, labels = frame["text"], frame["label"]
    study = Study(texts, n_clusters=labels.nunique() if told else None, random_state=run.seed)
    answerer = LabelAnswerer(texts, labels, error_rate, run.seed)
    rows = []
    for budget in budgets:
        study.run(answerer, budget - len(study.answers))
        answers, groups = study.answers, study.labels
        unseen = ~texts.isin([*answers["left_text"], *answers["right_text"]])
        figures = scores(labels, groups) | {"unseen ACC": accuracy(labels[unseen], groups[unseen])}
        percent = {name: 100 * value for name, value in figures.items()}
        rows.append(asdict(run) | {"questions": budget, "groups": len(np.unique(groups))} | percent)
    return rows


def cached(run: Run, folder: Path) -> list[dict[str, object]]:
    file = folder / f"{run.dataset}-{list(CONDITIONS).index(run.condition)}-{run.seed}.json"
    if not file.exists():
        draft = file.with_suffix(".part")
        draft.write_text(json.dumps(measure(run)))
        draft.replace(file)
    return json.loads(file.read_text())


def source_hash() -> str:
    files = [Path(__file__), *sorted(Path(samekind.__file__).parent.rglob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def report(results: pd.DataFrame) -> str:
    by = ["condition", "questions"]
    table = results.pivot_table("ACC", "dataset", by, sort=False)
    means = results.groupby(by, sort=False)[["ACC", "NMI", "ARI", "unseen ACC"]].mean()
    table = table[means.index]
    for name in means:
        table.loc[f"Mean {name}"] = means[name]
    by_seed = results.groupby([*by, "seed"])["ACC"].mean()
    table.loc["SD of mean ACC over seeds"] = by_seed.groupby(by).std()
    table.loc["Target ACC"] = [TARGETS.get(column, np.nan) for column in table]
    lines = [["Set", *(f"{name}: {n}" for name, n in table)], ["---"] * (table.shape[1] + 1)]
    lines += [
        [name, *(f"{x:.1f}" if x == x else "" for x in row)] for name, row in table.iterrows()
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sets", nargs="+", default=SETS.split())
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    started = time.monotonic()
    for name in options.sets:  # fills the cache of sentence vectors, on every core
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            Study(suite_rows(name)["text"], n_clusters=1)

    folder = RESULTS / source_hash()
    folder.mkdir(parents=True, exist_ok=True)
    runs = [
        Run(name, condition, seed)
        for seed in range(options.seeds)
        for name in options.sets
        for condition in CONDITIONS
    ]
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        done = tqdm(pool.map(cached, runs, [folder] * len(runs)), total=len(runs), unit="run")
        results = pd.DataFrame([row for rows in done for row in rows])
    results.to_csv(RESULTS / "suite.csv", index=False)
    print(report(results), f"\n{(time.monotonic() - started) / 60:.0f} minutes", sep="\n")


if __name__ == "__main__":
    main()
