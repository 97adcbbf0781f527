"""The tasks on which codebooks and their peers are scored, and the scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from runs import suite_rows
from samekind.corpus.texts import text_key, tidy

KINDS = {
    "Subjects": ["banking77", "clinc150", "stackoverflow", "agnews", "20ng"],
    "Aspects": ["trec", "clinc150:domain", "restaurants:sentiment", "fabsa:sentiment"],
    "Several themes": ["restaurants", "fabsa", "nlupp_banking"],
    # Nothing was tuned on these.
    "Held out": ["zh_titles", "reuters_r8:3000"],
}
# Real code frames, whose themes keep their full names. Nothing was tuned on the second list.
FRAMES = [
    *("anes_party:3000", "anes_problems:3000"),
    *("hotels:en", "hotels:de", "hotels:zh", "phones_vi:2000"),
]
HELD_OUT_FRAMES = ["hotels:es", "hotels:ar", "hotels:tr"]
KIND_OF = {task: kind for kind, tasks in KINDS.items() for task in tasks}
# Plain words for labels that are codes. Any other label is its own name, with "_" as a space.
NAMES = {
    "alt.atheism": "atheism",
    "comp.graphics": "computer graphics",
    "comp.os.ms-windows.misc": "Microsoft Windows",
    "comp.sys.ibm.pc.hardware": "IBM PC hardware",
    "comp.sys.mac.hardware": "Mac hardware",
    "comp.windows.x": "X Window System",
    "misc.forsale": "for sale",
    "rec.autos": "cars",
    "rec.motorcycles": "motorcycles",
    "rec.sport.baseball": "baseball",
    "rec.sport.hockey": "hockey",
    "sci.crypt": "cryptography",
    "sci.electronics": "electronics",
    "sci.med": "medicine",
    "sci.space": "space",
    "soc.religion.christian": "Christianity",
    "talk.politics.guns": "gun politics",
    "talk.politics.mideast": "Middle East politics",
    "talk.politics.misc": "politics",
    "talk.religion.misc": "religion",
    "acq": "acquisitions",
    "crude": "crude oil",
    "earn": "earnings",
    "interest": "interest rates",
    "money-fx": "foreign exchange",
    "ship": "shipping",
}


@dataclass(frozen=True, eq=False)
class Task:
    """A row for each distinct text. `truth` has a column for each theme, under its name."""

    name: str
    frame: pd.DataFrame
    truth: pd.DataFrame
    several: bool

    @property
    def texts(self) -> list[str]:
        return self.frame["text"].tolist()

    @property
    def names(self) -> list[str]:
        return self.truth.columns.tolist()

    def scores(self, found: np.ndarray, shown: np.ndarray) -> dict[str, float]:
        """The score is ACC with one theme to a text, and micro F1 with several."""
        truth = self.truth.to_numpy()

        def score(rows: np.ndarray) -> float:
            if self.several:
                return 100 * f1_score(truth[rows], found[rows], average="micro")
            return 100 * (truth[rows] == found[rows]).all(axis=1).mean()

        by_theme = 100 * f1_score(truth, found, average=None, zero_division=0)
        return {
            "score": score(shown | True),
            "macro F1": by_theme.mean(),
            "macro F1, 10 texts": by_theme[truth.sum(axis=0) >= 10].mean(),
            "never shown": score(~shown),
            "worst share": 100 * np.abs(found.mean(axis=0) - truth.mean(axis=0)).max(),
        }


def theme_name(label: str) -> str:
    return NAMES.get(label, label.rpartition(" > ")[2].replace("_", " "))


def load(name: str, name_of: Callable[[str], str] = theme_name) -> Task:
    is_frame = name in FRAMES + HELD_OUT_FRAMES
    whole, _, size = name.partition(":")
    is_cut = is_frame and size.isdecimal() and whole.startswith("anes")
    frame = suite_rows(whole if is_cut else name)
    frame = frame.assign(text=frame["text"].map(tidy))
    frame = frame[~frame["text"].map(text_key).duplicated() & (frame["text"] != "")]
    if is_cut:  # these repeat many answers, so their size counts distinct texts
        frame = frame.sample(int(size), random_state=0)
    frame, name_of = frame.reset_index(drop=True), str if is_frame else name_of
    several = "label" not in frame
    labels = frame["themes"] if several else [[label] for label in frame["label"]]
    listed = sorted({label for own in labels for label in own})
    truth = [[label in own for label in listed] for own in map(set, labels)]
    columns = [name_of(one) for one in listed]
    return Task(name, frame, pd.DataFrame(truth, columns=columns), several)


def by_kind(results: pd.DataFrame, value: str, columns: str | list[str]) -> pd.DataFrame:
    """Return each task's mean over the seeds, and after those of a kind, their mean."""
    table = results.pivot_table(value, "dataset", columns, sort=False)
    parts = []
    for kind, tasks in KINDS.items():
        own = table.reindex(tasks)
        parts += [own, own.mean(skipna=False).to_frame(f"**{kind}**").T]
    return pd.concat(parts).dropna(how="all")
