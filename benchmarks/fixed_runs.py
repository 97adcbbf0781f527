"""Record the questions, codes and files of a few fixed runs, to show that a change alters none.

    python benchmarks/fixed_runs.py before    # on the earlier commit
    python benchmarks/fixed_runs.py after
    diff -r before after

The texts are the built-in, model-written ones. Answers and codes are simulated from their labels.
"""

import sys
import warnings
from pathlib import Path

import pandas as pd
import pyreadstat

from samekind import InputWarning, Study, datasets
from samekind.evaluation import LabelAnswerer

DATA = Path(__file__).parents[1] / "data"


class Record:
    """Writes everything as text, with numbers rounded so that the order of a sum does not show."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._lines = folder, []

    def add(self, what: object) -> None:
        if isinstance(what, pd.DataFrame):
            table = what.drop(columns="time", errors="ignore").to_csv(float_format="%.5g")
            what = table + what.attrs.get("about", "")
        self._lines.append(str(what))

    def ask(self, study: Study, answerer, n: int) -> None:
        for _ in range(n):
            self.add(question := study.next_question())
            self.add(question.why)
            study.answer(question, answerer(question.left_text, question.right_text))

    def code(self, book, coder, n: int) -> None:
        for _ in range(n):
            self.add(item := book.next_text())
            book.code(item.row, coder(item.text))

    def deliver(self, study: Study, **options: object) -> None:
        for table in (study.to_frame(), study.groups, study.subgroup_table, study.history):
            self.add(table)
        for book in map(study.codebook, study.codebooks):
            for table in (book.counts(), book.codes, book.authors, book.suggest_themes()):
                self.add(table)
        workbook = study.export(self.folder / "results.xlsx", **options)
        for name, sheet in pd.read_excel(workbook, None, engine="openpyxl").items():
            self.add(name)
            self.add(sheet.map(lambda cell: round(cell, 5) if isinstance(cell, float) else cell))
        frame, about = pyreadstat.read_sav(study.export(self.folder / "results.sav"))
        self.add(frame)
        self.add([about.column_labels, about.variable_value_labels])
        study.export(self.folder / "results.csv")
        study.report(self.folder / "report.html", **options)
        study.report(self.folder / "starred.html", mask=["driver"], only_starred=True)
        self.add("\n".join(study.notes))
        (self.folder / "record.txt").write_text("\n".join(self._lines), encoding="utf-8")
        for name in ("results.xlsx", "results.sav"):  # they hold the time of writing
            (self.folder / name).unlink()


def survey(record: Record, encoder: str) -> None:
    """The whole job: groups, a codebook with edits, two audits, a second wave and weights."""
    rows = pd.read_csv(DATA / "grocery_survey.csv", keep_default_na=False)
    truth = {t: list(filter(None, own.split("; "))) for t, own in rows[["text", "themes"]].values}
    study = Study(DATA / "grocery_survey.csv", encoder=encoder)
    record.ask(study, LabelAnswerer(rows["text"], rows["themes"].str[:4]), 30)
    study.move([0, 1, 5], "Mine")
    study.audit(8)
    record.ask(study, lambda left, right: len(left) % 4 > 0, 8)
    book = study.add_codebook("Topics", sorted({name for own in truth.values() for name in own}))
    study.add_sentiment()
    record.code(book, truth.get, 30)
    book.run(truth.get, 25, author="model")
    book.audit(30)
    record.code(book, truth.get, 30)
    book.star("Price", book.quotes("Price").index[2:3])
    book.veto("Price", book.quotes("Price").index[1:2])
    book.split_theme("Packaging", ["Plastic", "Bags"])
    book.merge_themes("Drivers", "Timing")
    study.add(DATA / "grocery_survey_may.csv")
    record.deliver(study, by=["month", "household"], weight="stars", rating="stars", base="all")


def passages(record: Record) -> None:
    study = Study(DATA / "grocery_survey.csv", encoder="tfidf", passages=True)
    study.rename(0, "First")
    study.add_codebook("Found", from_subgroups=True)
    record.deliver(study, by="household")


def one_theme(record: Record, name: str) -> None:
    rows = datasets.load(name).frame
    study = Study(rows, encoder="tfidf", n_clusters=5)
    record.ask(study, LabelAnswerer(rows["text"], rows["label"]), 20)
    book = study.add_codebook("Kinds", sorted(set(rows["label"])), several=False)
    record.code(book, {text: [own] for text, own in rows[["text", "label"]].values}.get, 20)
    record.deliver(study, by="label")


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    folder = Path(sys.argv[1])
    survey(Record(folder / "survey by words"), "tfidf")
    survey(Record(folder / "survey by meaning"), "auto")
    passages(Record(folder / "passages"))
    one_theme(Record(folder / "support"), "support_sample")
    one_theme(Record(folder / "chinese"), "zh_sample")
