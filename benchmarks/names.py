"""How close the automatic names are to the labels' own, beside names of three keywords.

    SAMEKIND_DATA=FOLDER python benchmarks/names.py

docs/results.md gives the method and the figures.
"""

import warnings

import numpy as np
import pandas as pd

import runs
from codebook_tasks import theme_name
from runs import Run
from samekind import InputWarning, Study
from samekind._util.arrays import unit
from samekind.features import encoders
from samekind.features.vectors import sentence_vectors

SETS = "banking77 clinc150 stackoverflow agnews fabsa restaurants zh_titles xsid:1200"
# Names in any language are set against English labels.
JUDGE = encoders.MULTILINGUAL


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    frame = runs.suite_rows(run.dataset)
    labels = frame["label"] if "label" in frame else frame["themes"].explode().dropna()
    k = labels.nunique() if "label" in frame else None
    study = Study(frame["text"], n_clusters=k, random_state=run.seed)
    # Where texts have several themes, the few first groups stand for none of them.
    table, column = (study.groups, "group") if k else (study.subgroup_table, "subgroup")
    parts = study.to_frame()[column].to_numpy()[labels.index]
    commonest = pd.crosstab(parts, labels.map(theme_name).to_numpy()).idxmax(axis=1)
    table = table.set_index(column).loc[commonest.index]
    listed = sorted(set(labels.map(theme_name)))
    keywords = table["keywords"].str.split(", ").str[:3].str.join(", ")
    return [
        {"names": kind} | closeness(names.tolist(), commonest.tolist(), listed)
        for kind, names in {"keywords": keywords, "phrases": table["name"]}.items()
    ]


def closeness(names: list[str], wanted: list[str], listed: list[str]) -> dict[str, float]:
    """Return the mean cosine to the wanted label, and how often that is the nearest of all."""
    ours, theirs = (unit(sentence_vectors(own, JUDGE).vectors) for own in (names, listed))
    cosines, right = ours @ theirs.T, np.searchsorted(listed, wanted)
    return {
        "Cosine": 100 * float(cosines[np.arange(len(names)), right].mean()),
        "Nearest": 100 * float(np.mean(cosines.argmax(axis=1) == right)),
    }


if __name__ == "__main__":
    results = runs.measured(measure, ["defaults"], __doc__, seeds=1, sets=SETS)
    table = results.pivot_table(["Cosine", "Nearest"], "dataset", "names", sort=False)
    table.loc["Mean"] = table.mean()
    print(runs.markdown(table))
