"""What forms, signatures, quoted replies and markup round the texts cost in accuracy.

    SAMEKIND_DATA=FOLDER python benchmarks/wrapped.py

The wrappers are model-written. docs/results.md gives the method and the figures.
"""

import random
import warnings

import pandas as pd

import runs
from runs import Run
from samekind import InputWarning, Study
from samekind.evaluation import LabelAnswerer, accuracy

# Name: whether the texts are wrapped, and whether they are cleaned.
CONDITIONS = {"bare": (False, True), "wrapped": (True, True), "clean=False": (True, False)}
BUDGETS = (0, 200)
WRAPPERS = (
    "### Where were you?\n{place}\n### What would you like to tell us?\n{text}\n"
    "### May we contact you?\n{yes}\n### Reference\n{number}",
    "Hello,\n\n{text}\n\nKind regards,\n{name}\n\nSent from my phone",
    "{text}\n\nOn {day} {month} 2025 at 09:{day:02}, {name} <help@desk.example> wrote:\n"
    "> Thank you for getting in touch. Your request has the number {number}.\n"
    "> A member of our team will reply within two working days.",
    "[This message was collected through our feedback programme, as part of a prize draw.] {text}",
    "<p>{text}</p><br><a href='https://desk.example/{number}'>View this ticket online</a>",
    "{text}",
)
FIRST_NAMES = ("Ada", "Ben", "Chen", "Dara", "Eli", "Femi", "Gus", "Hana", "Ivo", "Jo", "Kai")
LAST_NAMES = ("Abara", "Brook", "Costa", "Dietz", "Endo", "Frey", "Gill", "Haddad")


def wrapped(texts: pd.Series) -> pd.Series:
    """Put each text in a wrapper drawn at random, whose fields are filled at random too."""
    draw = random.Random(0)
    return texts.map(
        lambda text: draw.choice(WRAPPERS).format(
            text=text,
            place=draw.choice(["At home", "At work", "Abroad", "Somewhere else"]),
            yes=draw.choice(["Yes", "No"]),
            number=draw.randrange(10**5, 10**6),
            name=f"{draw.choice(FIRST_NAMES)} {draw.choice(LAST_NAMES)}",
            day=draw.randrange(1, 29),
            month=draw.choice(["March", "April", "May", "June"]),
        )
    )


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    is_wrapped, clean = CONDITIONS[run.condition]
    frame = runs.suite_rows(run.dataset)
    texts, labels = wrapped(frame["text"]) if is_wrapped else frame["text"], frame["label"]
    study = Study(texts, n_clusters=labels.nunique(), random_state=run.seed, clean=clean)
    answerer, rows = LabelAnswerer(texts, labels, 0.0, run.seed), []
    for budget in BUDGETS:
        study.run(answerer, budget - study.n_answers)
        rows.append({"questions": budget, "ACC": 100 * accuracy(labels, study.labels)})
    return rows


if __name__ == "__main__":
    packages = (*runs.DEPENDS_ON, "corpus")
    results = runs.measured(measure, CONDITIONS, __doc__, 3, "banking77", packages)
    by = ["dataset", "questions"]
    print(runs.markdown(results.pivot_table("ACC", by, "condition", sort=False)))
