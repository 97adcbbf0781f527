"""What a second coder adds to her codes and answers. The coders are simulated from the labels.

    SAMEKIND_DATA=FOLDER python benchmarks/language_model.py

docs/language-model.md explains it.
"""

import random
import warnings

import numpy as np
import pandas as pd

import runs
from samekind import InputWarning, Study
from samekind.evaluation import LabelAnswerer, accuracy
from samekind.features import encoders
from samekind.features.vectors import sentence_vectors

HER_CODES, ITS_CODES = 50, 400
HER_ANSWERS, ITS_ANSWERS = 50, 200
RIGHT = (95, 80, 60, 0)
CONDITIONS = [
    f"{task} {errors}" for task in ("codes", "pairs") for errors in ("random", "systematic")
]


def nearest_labels(texts, labels):
    """Return for each label the one whose texts are most like its own."""
    vectors = sentence_vectors(list(texts), encoders.ENGLISH).vectors
    means = pd.DataFrame(vectors - vectors.mean(axis=0)).groupby(labels.to_numpy()).mean()
    likeness = np.corrcoef(means.to_numpy()) - 2 * np.eye(len(means))
    return dict(zip(means.index, means.index[likeness.argmax(axis=1)], strict=True))


def coders(texts, labels, errors, seed):
    """Yield simulated coders with their names.

    A random error is any other theme. A systematic coder takes some themes, every time, for the
    themes nearest to them.
    """
    label_of, names = dict(zip(texts, labels, strict=True)), sorted(set(labels))
    nearest, shuffled = nearest_labels(texts, labels), random.Random(seed).sample(names, len(names))

    def coder(right):
        mistaken = shuffled[: round(len(names) * (1 - right))]

        def code(text):
            label, dice = label_of[text], random.Random(f"{seed} {text}")
            if errors == "systematic":
                return [nearest[label] if label in mistaken else label]
            others = [name for name in names if name != label]
            return [label if dice.random() < right else dice.choice(others)]

        return code

    yield from ((f"{right}%", coder(right / 100)) for right in RIGHT)
    if errors == "random":
        yield "chance", coder(1 / len(names))


def answerers(texts, labels, errors, seed):
    """Yield simulated answerers. A systematic one errs only one way, by a no in place of a yes."""
    truth = LabelAnswerer(texts, labels)

    def answerer(right):
        noisy = LabelAnswerer(texts, labels, 1 - right, seed)
        return noisy if errors == "random" else lambda *pair: truth(*pair) and noisy(*pair)

    yield from ((f"{right}%", answerer(right / 100)) for right in RIGHT)
    if errors == "random":
        yield "chance", answerer(0.5)


def measure(run: runs.Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    frame, (task, errors) = runs.suite_rows(run.dataset), run.condition.split()
    frame = frame.drop_duplicates("text").reset_index(drop=True)
    texts, labels = frame["text"], frame["label"].astype(str).str.replace("_", " ")
    study = Study(texts, random_state=run.seed)
    if task == "codes":
        target = study.add_codebook("Themes", sorted(set(labels)), several=False)
        target.run(dict(zip(texts, labels, strict=True)).get, HER_CODES)
        others, budget = coders(texts, labels, errors, run.seed), ITS_CODES
    else:
        (target := study).run(LabelAnswerer(texts, labels), HER_ANSWERS)
        others, budget = answerers(texts, labels, errors, run.seed), ITS_ANSWERS

    def score() -> float:
        if task == "pairs":
            return 100 * accuracy(labels, study.labels)
        table = target.table
        return 100 * np.mean(table.to_numpy()[table.index, table.columns.get_indexer(labels)])

    rows = [{"coder": "hers alone", "score": score()}]
    for name, other in others:
        target.run(other, budget, author="simulated")
        estimate = 100 * (1 - target.authors["error_rate"].item())
        rows.append({"coder": name, "score": score(), "estimate": estimate})
        study.undo()
    return rows


if __name__ == "__main__":
    depends_on = (*runs.DEPENDS_ON, "coding")
    results = runs.measured(measure, CONDITIONS, __doc__, 3, "banking77 agnews", depends_on)
    for figure in ("score", "estimate"):
        table = results.pivot_table(figure, ["dataset", "condition"], "coder", sort=False)
        print(f"\n{figure}\n\n{runs.markdown(table)}")
