"""Measure something on each set of the suite, under several conditions and seeds.

Each run is cached under a hash of the source that it depends on, so an interrupted benchmark
resumes and a changed engine is measured afresh.
"""

import argparse
import hashlib
import inspect
import json
import multiprocessing
import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import pandas as pd
from tqdm import tqdm

import samekind
from samekind import InputWarning, Study, datasets
from samekind._util.atomic_write import draft_of

SETS = "bbc abstract_arxiv agnews stackoverflow 20ng tweet banking77 clinc150 zh_titles"
# Sets outside the suite, which are used whole.
WHOLE = ("reuters_r8", "zh_news", "xsid", "scipy")
RESULTS = Path(__file__).parent / "results"
DEPENDS_ON = ("active", "embedding", "features", "groups", "study")


@dataclass(frozen=True)
class Run:
    dataset: str
    condition: str
    seed: int


Measure = Callable[[Run], list[dict[str, object]]]


def suite_rows(name: str) -> pd.DataFrame:
    """Return a set's rows. After a colon may come a sample's size, a label column or a language."""
    name, _, variant = name.partition(":")
    frame = datasets.load(name).frame
    if name in WHOLE:
        frame = frame.assign(suite=True)
    if "suite" not in frame:
        raise SystemExit(f"{name} has no `suite` column. Set SAMEKIND_DATA: see docs/results.md.")
    frame = frame[frame["suite"]]
    if variant == "sentiment":
        frame = frame[frame[variant].isin(["positive", "negative"])]
    if variant.isdecimal():
        frame = frame.sample(int(variant), random_state=0)
    elif variant in frame:
        frame = frame.assign(label=frame[variant])
    elif variant:
        frame = frame[frame["lang"] == variant]
    return frame.reset_index(drop=True)


def measured(
    measure: Measure,
    conditions: Iterable[str],
    doc: str,
    seeds: int,
    sets: str = SETS,
    depends_on: Iterable[str] = DEPENDS_ON,
) -> pd.DataFrame:
    """Take the sets and seeds from the command line, and return the rows of all runs."""
    parser = argparse.ArgumentParser(description=doc.partition("\n")[0])
    parser.add_argument("--sets", nargs="+", default=sets.split())
    parser.add_argument("--seeds", type=int, default=seeds)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    for name in options.sets:  # fills the cache of sentence vectors, on every core
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            Study(suite_rows(name)["text"], n_clusters=1).wait_until_read()

    script = Path(inspect.getfile(measure))
    folder = RESULTS / f"{script.stem}-{_source_hash(measure, depends_on)}"
    folder.mkdir(parents=True, exist_ok=True)
    runs = [
        Run(name, condition, seed)
        for seed in range(options.seeds)
        for name in options.sets
        for condition in conditions
    ]
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        done = tqdm(pool.map(partial(_cached, measure, folder), runs), total=len(runs), unit="run")
        results = pd.DataFrame([row for rows in done for row in rows])
    results.to_csv(RESULTS / f"{script.stem}.csv", index=False)
    return results


def markdown(table: pd.DataFrame) -> str:
    def name(label: object) -> str:
        parts = label if isinstance(label, tuple) else (label,)
        return ": ".join(f"{part:g}" if isinstance(part, float) else str(part) for part in parts)

    lines = [["", *map(name, table)], ["---"] * (table.shape[1] + 1)]
    for label, row in table.iterrows():
        lines.append([name(label), *(f"{x:.1f}" if x == x else "" for x in row)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cached(measure: Measure, folder: Path, run: Run) -> list[dict[str, object]]:
    file = folder / f"{run.dataset} {run.condition} {run.seed}.json"
    if not file.exists():
        rows = [asdict(run) | row for row in measure(run)]
        with draft_of(file) as draft:
            draft.write_text(json.dumps(rows))
    return json.loads(file.read_text())


def _source_hash(measure: Measure, packages: Iterable[str]) -> str:
    library = Path(samekind.__file__).parent
    files = [file for package in packages for file in sorted((library / package).rglob("*.py"))]
    files.append(Path(inspect.getfile(measure)))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
