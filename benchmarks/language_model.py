"""What a second coder adds to her codes and answers. All but one are simulated from the labels.

    SAMEKIND_DATA=FOLDER python benchmarks/language_model.py

docs/language-model.md explains it.
"""

import random
import warnings
from functools import cache

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import f1_score
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import runs
from samekind import InputWarning, Study
from samekind.evaluation import LabelAnswerer, accuracy
from samekind.features import encoders
from samekind.features.vectors import sentence_vectors

SETS = "banking77 agnews restaurants"
HER_CODES, ITS_CODES = 50, 400
HER_ANSWERS, ITS_ANSWERS = 50, 200
RIGHT = (95, 80, 60, 0)
CONDITIONS = [
    f"{task} {errors}" for task in ("codes", "pairs") for errors in ("random", "systematic")
]
SMALL_MODEL = "google/flan-t5-base"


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


def coders_of_several(texts, themes, seed):
    """Yield simulated coders of texts with several themes. An error is any one theme instead."""
    themes_of, names = dict(zip(texts, themes, strict=True)), sorted(set(themes.explode()))

    def coder(right):
        def code(text):
            dice = random.Random(f"{seed} {text}")
            wrong = [name for name in names if [name] != themes_of[text]]
            return themes_of[text] if dice.random() < right else [dice.choice(wrong)]

        return code

    yield from ((f"{right}%", coder(right / 100)) for right in RIGHT)
    yield "chance", lambda text: [random.Random(f"{seed} {text}").choice(names)]


def answerers(texts, labels, errors, seed):
    """Yield simulated answerers. A systematic one errs only one way, by a no in place of a yes."""
    truth = LabelAnswerer(texts, labels)

    def answerer(right):
        noisy = LabelAnswerer(texts, labels, 1 - right, seed)
        return noisy if errors == "random" else lambda *pair: truth(*pair) and noisy(*pair)

    yield from ((f"{right}%", answerer(right / 100)) for right in RIGHT)
    if errors == "random":
        yield "chance", answerer(0.5)
    else:
        yield "flan-t5", small_model


def small_model(left, right):
    """A real model that is poor at this: it compares its odds for the words "yes" and "no"."""
    tokenizer, model = loaded()
    prompt = f"A: {left[:400]}\nB: {right[:400]}\nAre A and B about the same topic? yes or no"
    start = torch.tensor([[model.config.decoder_start_token_id]])
    with torch.no_grad():
        logits = model(**tokenizer(prompt, return_tensors="pt"), decoder_input_ids=start).logits
    yes_and_no = [tokenizer.encode(word)[0] for word in ("yes", "no")]
    chance = logits[0, 0, yes_and_no].softmax(0)[0].item()
    return None if 0.4 < chance < 0.6 else chance > 0.5


@cache
def loaded():
    return (
        AutoTokenizer.from_pretrained(SMALL_MODEL),
        AutoModelForSeq2SeqLM.from_pretrained(SMALL_MODEL),
    )


def measure(run: runs.Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    frame, (task, errors) = runs.suite_rows(run.dataset), run.condition.split()
    frame = frame.drop_duplicates("text").reset_index(drop=True)
    texts, several = frame["text"], "themes" in frame
    if several and run.condition != "codes random":
        return []
    labels = None if several else frame["label"].astype(str).str.replace("_", " ")
    themes = frame["themes"].map(list) if several else labels.map(lambda label: [label])
    study = Study(texts, random_state=run.seed)
    if task == "codes":
        target = study.add_codebook("Themes", sorted(set(themes.explode())), several)
        target.run(dict(zip(texts, themes, strict=True)).get, HER_CODES)
        others, budget = coders(texts, labels, errors, run.seed), ITS_CODES
        others = coders_of_several(texts, themes, run.seed) if several else others
    else:
        (target := study).run(LabelAnswerer(texts, labels), HER_ANSWERS)
        others, budget = answerers(texts, labels, errors, run.seed), ITS_ANSWERS

    def score() -> float:
        if task == "pairs":
            return 100 * accuracy(labels, study.labels)
        table = target.table
        truth = np.array([table.columns.isin(own) for own in themes])
        if several:
            return 100 * f1_score(truth, table, average="micro")
        return 100 * table.to_numpy()[truth].mean()

    rows = [{"coder": "hers alone", "score": score()}]
    for name, other in others:
        target.run(other, budget, author="other")
        estimate = 100 * (1 - target.authors["error_rate"].item())
        rows.append({"coder": name, "score": score(), "estimate": estimate})
        study.undo()
    return rows


if __name__ == "__main__":
    depends_on = (*runs.DEPENDS_ON, "codebooks", "coding")
    results = runs.measured(measure, CONDITIONS, __doc__, 2, SETS, depends_on)
    for figure in ("score", "estimate"):
        table = results.pivot_table(figure, ["dataset", "condition"], "coder", sort=False)
        print(f"\n{figure}\n\n{runs.markdown(table)}")
