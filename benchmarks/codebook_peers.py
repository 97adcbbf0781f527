"""Other ways to code texts from theme names or from as many codes, on the tasks of codebooks.py.

    pip install ".[peers]"
    SAMEKIND_DATA=FOLDER python benchmarks/codebook_peers.py

Those that learn get texts drawn at random, and keep the true codes of those, as a codebook does.
"""

import tempfile
import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import codebook_tasks
import runs
from codebook_tasks import FRAMES, KIND_OF, Task
from codebooks import DEPENDS_ON
from runs import Run
from samekind import Study
from samekind._util.arrays import normalise
from samekind.features import encoders, language
from samekind.features.vectors import sentence_vectors

# BERTopic clusters the texts under this cosine to every name. At its default of 0.7 that is
# nearly all of them, and the names play no part.
ZERO_SHOT_COSINE = 0.3
# BERTopic and SetFit take minutes for each task, so they get one of each kind, at one seed.
FEW_TASKS = ("trec", "banking77", "restaurants")
ENGLISH_FRAMES = ("anes_party:3000", "anes_problems:3000", "hotels:en")
# SetFit's default is a pass over all pairs, which takes hours on a processor. The frames' batches
# are longer, so they get fewer steps.
SETFIT_STEPS = dict.fromkeys(FEW_TASKS, 200) | dict.fromkeys(ENGLISH_FRAMES, 120)

#: The texts that were coded, and the themes found for all.
Found = Iterator[tuple[np.ndarray, np.ndarray]]


def vectors(strings: list[str], task: Task, choose=None) -> np.ndarray:
    languages = language.languages(task.texts)
    model = choose(languages) if choose else encoders.choose("auto", languages)
    if model is None:
        return np.empty((len(strings), 0), np.float32)
    return sentence_vectors(strings, model).vectors.astype(np.float32)


def one_hot(themes: np.ndarray, task: Task) -> np.ndarray:
    return np.asarray(themes)[:, None] == np.arange(len(task.names))


def at_random(task: Task, n: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(len(task.frame))[:n]


def nearest_description(task: Task, seed: int) -> Found:
    cosines = vectors(task.texts, task) @ vectors(task.names, task).T
    yield np.empty(0, int), one_hot(cosines.argmax(axis=1), task)


def bertopic_zero_shot(task: Task, seed: int) -> Found:
    """A cluster that it adds goes to the name nearest its mean, and an outlier to its own."""
    from bertopic import BERTopic
    from bertopic.backend import BaseEmbedder

    class Same(BaseEmbedder):
        def embed(self, documents, verbose=False):
            return vectors(list(documents), task)

    texts, names = vectors(task.texts, task), vectors(task.names, task)
    model = BERTopic(
        language="multilingual",
        embedding_model=Same(),
        zeroshot_topic_list=task.names,
        zeroshot_min_similarity=ZERO_SHOT_COSINE,
    )
    model.umap_model.set_params(random_state=seed)
    topics = np.array(model.fit_transform(task.texts, texts)[0])
    themes = (texts @ names.T).argmax(axis=1)
    for topic in set(topics) - {-1}:
        label, own = model.topic_labels_[topic], topics == topic
        nearest = (names @ texts[own].mean(axis=0)).argmax()
        themes[own] = task.names.index(label) if label in task.names else nearest
    yield np.empty(0, int), one_hot(themes, task)


def logistic_regression(task: Task, seed: int) -> Found:
    """On the vectors of both encoders."""
    views = [vectors(task.texts, task), vectors(task.texts, task, encoders.second)]
    rows, truth = np.hstack([normalise(view) for view in views]), task.truth.to_numpy()
    for budget in (50, 200):
        coded = at_random(task, budget, seed)
        model = LogisticRegression(C=10, class_weight="balanced", max_iter=1_000)
        if task.several:
            yield coded, OneVsRestClassifier(model).fit(rows[coded], truth[coded]).predict(rows) > 0
        else:
            model.fit(rows[coded], truth[coded].argmax(axis=1))
            yield coded, one_hot(model.predict(rows), task)


def setfit(task: Task, seed: int) -> Found:
    """It fine-tunes all-MiniLM-L6-v2, the first encoder."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    coded, steps = at_random(task, 200, seed), SETFIT_STEPS[task.name]
    truth = task.truth.to_numpy()[coded]
    labels = truth.astype(int) if task.several else truth.argmax(axis=1)
    model = SetFitModel.from_pretrained(
        encoders.ENGLISH_ON_GPU,
        multi_target_strategy="one-vs-rest" if task.several else None,
        head_params={"C": 10, "class_weight": "balanced"},
    )
    examples = Dataset.from_dict({"text": task.frame["text"][coded], "label": labels.tolist()})
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(
            folder, max_steps=steps, seed=seed, save_strategy="no", report_to="none"
        )
        Trainer(model, settings, train_dataset=examples).train()
    found = model.predict(task.texts, as_numpy=True)
    yield coded, found > 0 if task.several else one_hot(found, task)


def codebook(task: Task, seed: int) -> Found:
    """A codebook that gets SetFit's texts, and the themes' names without their definitions."""
    coded = at_random(task, 200, seed)
    book = Study(task.texts, random_state=seed).add_codebook("Themes", task.names, task.several)
    for row in coded.tolist():
        book.code(row, task.truth.columns[task.truth.iloc[row]].tolist())
    yield coded, book.table[task.names].to_numpy(bool, copy=True)


PEERS = {
    "Nearest description": nearest_description,
    "Logistic regression": logistic_regression,
    "SetFit": setfit,
    "Codebook": codebook,
    "BERTopic zero-shot": bertopic_zero_shot,
}


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore")
    peer = PEERS[run.condition]
    if run.seed and peer is not logistic_regression:
        return []
    only = {setfit: SETFIT_STEPS, codebook: ENGLISH_FRAMES, bertopic_zero_shot: FEW_TASKS}
    if run.dataset not in only.get(peer, [run.dataset]):
        return []
    task, rows = codebook_tasks.load(run.dataset), []
    for coded, found in peer(task, run.seed):
        found[coded] = task.truth.to_numpy()[coded]
        rows.append({"codes": len(coded)} | task.scores(found, task.frame.index.isin(coded)))
    return rows


if __name__ == "__main__":
    results = runs.measured(
        measure, PEERS, __doc__, 3, " ".join([*KIND_OF, *FRAMES]), depends_on=DEPENDS_ON
    )
    print(runs.markdown(codebook_tasks.by_kind(results, "score", ["condition", "codes"])))
    frames = results[results["dataset"].isin(FRAMES)]
    table = frames.pivot_table("score", "dataset", ["condition", "codes"], sort=False)
    print(runs.markdown(table))
