"""Kill a process at random moments while it answers, edits, adds and exports. Count the losses.

    python benchmarks/kills.py [--kills 200]

The tests run the same rounds ten times. The texts are the model-written support sample.
"""

import argparse
import multiprocessing
import random
import tempfile
import time
import warnings
from collections import Counter
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import pandas as pd

from samekind import Study, datasets

READERS = {
    "out.xlsx": partial(pd.read_excel, engine="calamine"),
    "out.csv": pd.read_csv,
    "out.parquet": pd.read_parquet,
}
LONGEST_WAIT = 0.6


def work(folder: Path, seed: int, parent: Connection) -> None:
    """Take random steps for ever, telling the parent before and after each."""
    warnings.simplefilter("ignore")
    study, draw = Study.open(folder / "s.samekind"), random.Random(seed)

    def export() -> None:
        parent.send(("rows", len(study.labels)))
        study.export(folder / draw.choice(list(READERS)))

    steps = {
        "answer": lambda: study.run(lambda left, right: draw.random() < 0.5, 1),
        "move": lambda: study.move([draw.randrange(len(study.labels))], int(study.labels[0])),
        "rename": lambda: study.rename(int(study.labels[0]), f"name {draw.random()}"),
        "add": lambda: study.add([f"parcel number {draw.random()} is late"]),
        "export": export,
    }
    study.next_question()
    while True:
        name = draw.choice(list(steps))
        parent.send(("begun", name))
        steps[name]()
        parent.send(("done", study.history["what"].tolist()))


def one_kill(folder: Path, seed: int) -> tuple[str, list[str]]:
    """Return the step that the kill fell in, and what is wrong afterwards."""
    Study(datasets.load("support_sample").frame, encoder="tfidf", path=folder / "s.samekind")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["samekind.study"])
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=work, args=(folder, seed, theirs))
    child.start()
    theirs.close()
    heard = [ours.recv()]
    time.sleep(random.Random(seed).uniform(0, LONGEST_WAIT))
    faults = [] if child.is_alive() else ["the process failed before it was killed"]
    child.kill()
    child.join()
    with suppress(EOFError, OSError):
        while True:
            heard.append(ours.recv())

    last = dict(heard)
    done, study = last.get("done", []), Study.open(folder / "s.samekind")
    found = study.history["what"].tolist()
    if found[: len(done)] != done or len(found) > len(done) + 1:
        faults.append(f"the history is {found}, but {done} was acknowledged")
    if study.run(lambda left, right: True, 1) != 1:
        faults.append("the study does not go on")
    sizes = [n for topic, n in heard if topic == "rows"]
    for name, read in READERS.items():
        if (folder / name).exists() and read(folder / name)["confirmed"].count() not in sizes:
            faults.append(f"{name} is half written")
    return last["begun"], faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=200)
    steps, faults = Counter[str](), []
    for seed in range(parser.parse_args().kills):
        with tempfile.TemporaryDirectory() as folder:
            step, found = one_kill(Path(folder), seed)
        steps[step] += 1
        faults += [f"seed {seed}: {fault}" for fault in found]
    print(
        f"{steps.total()} kills, during: {dict(steps)}", f"{len(faults)} faults", *faults, sep="\n"
    )
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
