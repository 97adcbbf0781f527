"""Drivers from simulated codes, against a regression on the true labels.

    SAMEKIND_DATA=FOLDER python benchmarks/drivers.py [CASE ...]

Each case's study is saved in benchmarks/results/drivers. Delete that folder when the learner
changes. docs/results.md gives the method and the figures.
"""

import os
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm

from codebook_tasks import theme_name
from runs import RESULTS, markdown
from samekind import InputWarning, Study
from samekind._util.atomic_write import draft_of

N_CODES, N_AUDITED, N_ROWS = 200, 100, 3_000
# The constants of estimate/drivers.py were set on the first three, and the others are held out.
CASES = ["restaurants", "fabsa", "phones_vi", "phones_vi:1", "phones_vi:2"]
# A set without stars is rated by the label of its overall sentiment.
RATINGS = {"negative": 1, "neutral": 2, "mixed": 2, "positive": 3}
FOLDER = RESULTS / "drivers"


def rows_of(case: str) -> pd.DataFrame:
    """Return a set's rows of the suite or, after a colon, a numbered part of its other rows."""
    name, _, part = case.partition(":")
    frame = pd.read_parquet(Path(os.environ["SAMEKIND_DATA"]) / f"{name}.parquet")
    if part:
        others = frame[~frame["suite"]].sample(frac=1, random_state=0)
        return others[N_ROWS * (int(part) - 1) :][:N_ROWS].reset_index(drop=True)
    frame = frame[frame["suite"]].reset_index(drop=True)
    return frame if "stars" in frame else frame.assign(stars=frame["sentiment"].map(RATINGS))


def overall(sentiments: list[str]) -> list[str]:
    strong = {"positive", "negative"} & set(sentiments)
    return ["mixed"] if len(strong) == 2 else [*strong] or ["neutral"]


def simulate(book, codes: pd.Series) -> None:
    """Give the true labels to the texts that the codebook asks for, and then to an audit."""
    for _ in range(N_CODES):
        row = book.next_text().row
        book.code(row, codes[row])
    book.audit(N_AUDITED)
    while (item := book.next_text()) and item.audit:
        book.code(item.row, codes[item.row])


def coded(case: str, rows: pd.DataFrame, by_sentiment: bool) -> Study:
    file = FOLDER / f"{case.replace(':', ' ')}{' by sentiment' * by_sentiment}.samekind"
    if not file.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        with draft_of(file) as draft:
            if by_sentiment:
                study = Study.open(coded(case, rows, False).save_copy(draft))
                simulate(study.add_sentiment(), rows["sentiments"].map(overall))
            else:
                study = Study(rows[["text", "stars"]], "text", path=draft, random_state=0)
                codes = rows["themes"].map(lambda own: [theme_name(label) for label in own])
                simulate(study.add_codebook("Themes", sorted(set(codes.sum()))), codes)
    return Study.open(file)


def regression(terms: pd.DataFrame, ratings: pd.Series):
    design = sm.add_constant(terms.to_numpy(float))
    fit = sm.OLS(ratings.to_numpy(float), design).fit(cov_type="HC1")
    return pd.DataFrame(
        np.c_[fit.params, fit.conf_int(0.1)][1:], terms.columns, ["effect", "low", "high"]
    )


def scores(case: str, by_sentiment: bool) -> dict[str, float]:
    rows = rows_of(case)
    book = coded(case, rows, by_sentiment).codebook("Themes")
    labels = rows["themes"].map(lambda own: [theme_name(label) for label in own])
    terms = book.table
    if by_sentiment:
        labels = [zip(*own, strict=True) for own in zip(labels, rows["sentiments"], strict=True)]
        terms = pd.concat({k: pd.get_dummies(own) for k, own in book.sentiments.items()}, axis=1)
    truth = pd.DataFrame([dict.fromkeys(own, 1) for own in labels]).fillna(0)
    true = regression(truth, rows["stars"])["effect"].to_dict()
    found = book.tables().drivers("stars")
    found = found[~found["is_low"] & found.index.isin(list(true))]
    plain = regression(terms.loc[:, terms.any()], rows["stars"]).loc[found.index]
    true = pd.Series([true[term] for term in found.index], found.index)
    is_marked = found["mark"] != ""
    return {
        "effects": len(found),
        "correlation, %": 100 * found["effect"].corr(true),
        "covered, %": 100 * true.between(found["low"], found["high"]).mean(),
        "covered by the plain interval, %": 100 * true.between(plain["low"], plain["high"]).mean(),
        "times as wide": (found["high"] - found["low"]).sum()
        / (plain["high"] - plain["low"]).sum(),
        "marked": is_marked.sum(),
        "marked with the wrong sign": (is_marked & (found["effect"] * true < 0)).sum(),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    table = {
        case + ", by sentiment" * by_sentiment: scores(case, by_sentiment)
        for by_sentiment in (False, True)
        for case in sys.argv[1:] or CASES
        if case.startswith("phones_vi") or not by_sentiment
    }
    print(markdown(pd.DataFrame(table).T))
