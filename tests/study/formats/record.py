"""Write the fixtures of the present format, with every kind of step, and what they must show.

    python tests/study/formats/record.py

Run it only while the format is not released. A released fixture never changes.
"""

import json
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import msgspec
import pandas as pd

from samekind import Study, datasets
from samekind.corpus import Columns, Corpus
from samekind.embedding.views import Mix
from samekind.evaluation import LabelAnswerer
from samekind.study.events import Refocus
from samekind.study.file.migrations import FORMAT_VERSION


def shown(study):
    """What a fixture must show in every later release."""
    rows = study.to_frame()
    # Sub-groups, and the themes of texts that nobody coded, are a later release's to improve on.
    n_columns = rows.columns.str.endswith("subgroup").argmax()
    prefixes = [f"{name} " for name in study.open_ends] if study.open_ends[1:] else [""]
    books = {
        name: {
            "themes": study.codebook(name).themes.index.tolist(),
            "coded": [
                cell
                for column in (prefix + name for prefix in prefixes)
                if column in rows
                for cell in rows[column][rows[f"{column} confirmed"].fillna(False)]
            ],
        }
        for name in study.codebooks
    }
    chosen = json.loads(msgspec.json.encode(study.delivery))
    return {key: own for key, own in [("codebooks", books), ("delivery", chosen)] if own} | {
        "rows": json.loads(rows.iloc[:, :n_columns].to_json(orient="values", date_format="iso")),
        "answers": study.answers[["left", "right", "answer"]].to_numpy().tolist(),
    }


def every_kind_of_step(path):
    support = datasets.load("support_sample").frame
    ask = LabelAnswerer(support["text"], support["label"])
    study = Study(support[:50], n_clusters=5, encoder="tfidf", path=path)
    study.run(ask, 7)
    question = study.next_question()
    study.answer(question, ask(question.left_text, question.right_text))
    study.change_answer(2, None)
    study.run(ask, 4, author="Ann")
    # So few answers would not bring it about.
    study._session.record([Refocus(Mix(meaning=1, form=0.5))])
    study.rename(0, "Named")
    study.move([1, 2, 3], "Made")
    study.move([4], "Named", followers=False)
    study.set_aside([5])
    study.split(1)
    study.merge(2, 3)
    study.set_n_clusters(7)
    study.choose(study.next_choice(), "none")
    study.audit(3)
    study.run(ask, 3)
    study.apply_audit()
    left, right = support["text"][[10, 20]]
    study.import_answers([{"left_text": left, "right_text": right, "answer": "no"}])
    Study(support[:49], n_clusters=6, encoder="tfidf", path=path)
    study = Study(support[:54], n_clusters=6, encoder="tfidf", path=path)
    study.add(support[54:60])
    book = study.add_codebook("Topics", ["Staff > Manner", "Price", "App", "Spare", "Fees"])
    book.code([0, 1], ["Manner", "Price"])
    book.run(lambda text: ["App"], 2, author="Ann")
    book.code(2, None)
    book.mark("Fees", yes=[3], no=[4])
    book.split_theme("App", ["Crashes", "Login"])
    book.merge_themes("Price", "Fees")
    book.remove_theme("Spare")
    book.audit(2)
    book.run(lambda text: [], 2)
    study.add_sentiment()
    book.set_sentiment("Price", [0], "negative")
    book.star("Price", [0])
    book.veto("Price", [1])
    study.set_delivery(by="label", base="all", title="Spring", mask=["Ann"], only_starred=True)
    study.set_variable("kind", source="label")
    study.add(support[60:64], wave="April")
    book.recode()
    study.add(support[63:70].assign(label="other"), wave="May", overlap=True)
    study.add_codebook("Groups", from_groups=True)
    study.remove_codebook("Groups")
    study.undo()
    study.redo()
    return study


def survey(path):
    """What only a survey has: a file's header, open-ends, ids, a correction and a list of names."""
    support = datasets.load("support_sample").frame
    texts, ask = support["text"].tolist(), LabelAnswerer(support["text"], support["label"])
    rows = pd.DataFrame({"id": range(100, 130), "Q1": texts[:30], "Q2": texts[30:60]})
    rows["age"] = range(20, 50)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "survey.csv")
        file.write_text("A survey\n" + rows[:24].to_csv(index=False))
        columns = Columns(open_ends={"Q1": "What went wrong?", "Q2": "What else?"}, id_column="id")
        read = Corpus.read(file, columns, print, header=2)
    source = replace(read, tables=(replace(read.tables[0], origin=Path(file.name)),))
    study = Study(source, n_clusters=4, encoder="tfidf", path=path)
    study.run(ask, 4)
    book = study.add_codebook("Topics", {"Price": "fees and charges", "App": ""})
    book.describe_theme("App", id=7, rule="crash*")
    book.code(0, ["Price"], open_end="Q1")
    book.code(0, ["App"], open_end="Q2")
    brands = study.add_codebook("Brands", ["Acme", "Zenith"], open_ends=["Q2"], names=True)
    brands.code(1, ["Acme"])
    rows.loc[0, "Q1"] += " Thank you."
    study.update(rows[:24])
    study.find_in("Q1")
    study.set_variable("band", source="age", bands=[30, 40])
    study.add(rows[22:].assign(age=rows["age"] + 1), wave="June")
    return study


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for suffix, write in {"": every_kind_of_step, "-survey": survey}.items():
        file = Path(__file__).with_name(f"{FORMAT_VERSION}{suffix}.samekind")
        file.unlink(missing_ok=True)
        expected = json.dumps(shown(write(file)), ensure_ascii=False).replace("], [", "],\n[")
        file.with_suffix(".json").write_text(expected + "\n", encoding="utf-8")
