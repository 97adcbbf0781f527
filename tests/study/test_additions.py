"""Next month's rows."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from helpers import answerer, blobs
from samekind import InputError, InputWarning, Study
from samekind.embedding import pipeline
from samekind.evaluation import LabelAnswerer
from samekind.study.file import schema

ODD = ["Jupiter has ninety-five known moons.", "Knead the dough and let it rise overnight."]


@pytest.fixture
def months(english, support, tmp_path):
    study = Study(support[:80], n_clusters=6, path=tmp_path / "s.samekind")
    study.run(answerer(support), 60)
    study.rename(0, "Mine")
    return study, pd.concat([support[80:], pd.DataFrame({"text": [*ODD, support["text"][0], ""]})])


def test_added_rows_join_the_groups_and_those_that_fit_none_are_flagged(months):
    study, later = months
    before, answers = study.to_frame(), study.answers

    with pytest.warns(InputWarning, match="No group fits"):
        added = study.add(later)

    pd.testing.assert_frame_equal(study.answers, answers)
    assert study.to_frame()["group_name"][:80].tolist() == before["group_name"].tolist()
    usual = before.groupby("label")["group"].agg(lambda groups: groups.mode()[0])
    assert (added["group"][:16] == added["label"][:16].map(usual)).mean() >= 0.8
    assert added["fits_no_group"].tolist()[16:] == [True, True, False, False]
    assert added["fits_no_group"][:16].sum() <= 2
    assert added["group"].tolist()[18:] == [before["group"][0], -1]


def test_an_addition_is_saved_and_survives_running_the_first_cell_again(months, support):
    study, later = months
    before = study.to_frame()
    study.add(later)

    resumed = Study(support[:80], n_clusters=6, path=study.path)

    pd.testing.assert_frame_equal(resumed.to_frame(), study.to_frame())
    resumed.undo()
    pd.testing.assert_frame_equal(resumed.to_frame(), before)


def test_assigning_sorts_and_flags_rows_and_leaves_the_file_alone(months):
    study, later = months
    saved = study.path.read_bytes()

    rows = study.assign(later)

    assert rows["group"].tolist() == study.predict(later["text"]).tolist()
    assert rows["fits_no_group"].tolist()[16:] == [True, True, False, False]
    assert study.path.read_bytes() == saved


def test_the_same_file_is_not_added_twice(study, tmp_path):
    (file := tmp_path / "more.txt").write_text("my parcel is late\nwrong password")
    study.add(file)

    with pytest.warns(InputWarning, match="already"):
        study.add(file)

    assert len(study.labels) == 98


@pytest.mark.parametrize("working_sample", [1000, 330, 200])
def test_assigning_predicting_and_adding_agree(monkeypatch, working_sample):
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", working_sample)
    texts, vectors, blob = blobs([100] * 6, spread=4)
    study = Study(texts[::2], embeddings=vectors[::2], n_clusters=6)
    study.run(LabelAnswerer(texts, blob), 15)
    before, later = study.labels, (texts[1::2], None, vectors[1::2])

    assigned = study.assign(*later)
    alone = [study.predict(texts[i], vectors[i])[0] for i in range(1, 40, 2)]
    added = study.add(*later)

    pd.testing.assert_frame_equal(added.reset_index(drop=True), assigned)
    assert alone == assigned["group"][:20].tolist()
    assert study.labels[:300].tolist() == before.tolist()
    study.rename(0, "Mine")
    assert study.labels[300:].tolist() == assigned["group"].tolist()


@pytest.mark.parametrize("second_name", ["more.csv", "more (1).csv"])
def test_of_a_file_that_has_grown_only_the_new_rows_are_added(support, tmp_path, second_name):
    study = Study(support[:40], encoder="tfidf")
    later = pd.concat([support[40:], support[40:42]], ignore_index=True)
    later[:30].to_csv(tmp_path / "more.csv", index=False)
    study.add(tmp_path / "more.csv")
    later[::-1].to_csv(tmp_path / second_name, index=False)

    rows = study.add(tmp_path / second_name)

    assert rows["text"].tolist() == later["text"][::-1].tolist()
    assert sorted(study.column("text")[40:]) == sorted(later["text"])
    study.add(tmp_path / second_name)
    assert len(study.labels) == 98


def test_next_months_file_of_the_same_name_is_added_whole(study, tmp_path):
    (file := tmp_path / "more.txt").write_text("n/a\nmy parcel is late\nwrong password\nno refund")
    study.add(file)
    file.write_text("n/a\nthe app froze\na broken lid")

    study.add(file)

    assert len(study.labels) == 96 + 4 + 3


def test_rows_that_cannot_be_exported_are_not_added(study, tmp_path):
    with pytest.raises(InputError, match="32,767"):
        study.add(["long " * 7000], export=tmp_path / "out.xlsx")

    assert (len(study.labels), list(tmp_path.iterdir())) == (96, [])
    study.add(["a late parcel"], export=tmp_path / "out.xlsx")
    assert pd.read_excel(tmp_path / "out.xlsx", engine="calamine")["text"].tolist() == [
        "a late parcel"
    ]


def test_a_change_of_other_cells_adds_no_stage_and_an_addition_writes_one_table(support, tmp_path):
    path = tmp_path / "s.samekind"
    for run in range(3):
        study = Study(support.assign(run=run), encoder="tfidf", path=path)
    study.add(["a late parcel"])

    with patch.object(schema, "pack_frame", wraps=schema.pack_frame) as packing:
        study.add(["a wrong password"])

    assert packing.call_count == 1
    assert Study.open(path)._session.embedded.stages == (96, 97, 98)


@pytest.mark.parametrize("n_own", [0, 2])
def test_next_months_stock_answers_are_new_rows(study, tmp_path, n_own):
    for month in (1, 2):
        texts = ["n/a", "none"] * 10 + [f"story {month} {n}" for n in range(n_own)]
        texts = np.random.default_rng(month).permutation(texts)
        rows = pd.DataFrame({"id": range(len(texts)), "day": f"2026-0{month}-05", "text": texts})
        rows.to_csv(tmp_path / "export.csv", index=False)

        assert study.add(tmp_path / "export.csv", "text")["day"].tolist() == rows["day"].tolist()

    assert len(study.labels) == 96 + 2 * (20 + n_own)
    assert study.waves[1:] == ["export.csv", "export.csv (2)"]


def test_a_grown_file_whose_other_cells_have_changed_adds_only_its_new_rows(support, tmp_path):
    study = Study(support[:40], encoder="tfidf")
    for status, end in [("open", 70), ("closed", 80)]:
        support[40:end].assign(status=status).to_csv(tmp_path / "tickets.csv", index=False)
        study.add(tmp_path / "tickets.csv")

    assert study.column("text").tolist() == support["text"][:80].tolist()


BRANDS = [f"brand {letter}" for letter in "abcdefghijklmnopqrstuvwxy"]


def brands(seed, n=300):
    return pd.DataFrame({"text": np.random.default_rng(seed).choice(BRANDS, n)})


def mostly(filler, seed):
    rows = brands(seed).assign(id=range(300))
    return rows.assign(text=rows["text"].where(rows["text"] == "brand a", filler))


def n_rows_after(tmp_path, *waves, **settings):
    for n, wave in enumerate(waves):
        wave.to_csv(tmp_path / f"{n}.csv", index=False)
    study = Study(tmp_path / "0.csv", "text", encoder="tfidf", **settings)
    for n, wave in enumerate(waves[1:], start=1):
        assert study.add(tmp_path / f"{n}.csv")["text"].fillna("").tolist() == wave["text"].tolist()
    return len(study.to_frame())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (brands(1).assign(id=range(300)), brands(2).assign(id=range(1000, 1300))),
        (brands(1).assign(id=range(300)), brands(1).assign(id=range(1000, 1300))),
        (brands(1).assign(id=range(300)), brands(2).assign(id=range(300))),
        (brands(1).assign(id=range(300), wave=1), brands(2).assign(id=range(300), wave=2)),
        (brands(1, 3000), brands(2, 3000)),
        *([mostly(filler, seed) for seed in (1, 2)] for filler in ("", "No")),
    ],
    ids=[
        "new ids",
        "new ids, same answers",
        "ids from 0 again",
        "a panel",
        "no ids",
        "blanks",
        "noes",
    ],
)
def test_a_wave_of_short_answers_loses_no_respondent(tmp_path, first, second):
    assert n_rows_after(tmp_path, first, second) == len(first) + len(second)


@pytest.mark.parametrize("passages", [False, True])
def test_exports_that_overlap_count_each_row_once(support, tmp_path, passages):
    rows = support.assign(id=[f"r{7919 * n:x}" for n in range(96)], weight=np.arange(96) / 7)
    later = rows[24:][::-1].assign(weight=rows["weight"] + 0.01)

    assert n_rows_after(tmp_path, rows[:48], later, rows[40:50], passages=passages) == 96


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("columns", [["text"], ["text", "id"]])
def test_a_growing_export_of_short_answers_counts_each_row_once(tmp_path, step, columns):
    rows = brands(1).assign(id=range(300))[columns]

    assert n_rows_after(tmp_path, *(rows[:n][::step] for n in (100, 101, 200, 300, 300))) == 300


def test_a_wave_stays_when_the_source_gains_its_texts_and_goes_when_it_gains_its_rows(tmp_path):
    source = brands(1).assign(id=range(300))
    wave = pd.DataFrame({"text": ["brand a", "brand z"] * 6, "id": range(1000, 1012)})
    settings = {"encoder": "tfidf", "path": tmp_path / "s.samekind"}
    Study(source, "text", **settings).add(wave)
    source.loc[300] = ["brand z", 300]

    assert Study(source, "text", **settings).n_rows == 313
    assert Study(pd.concat([source, wave]), "text", **settings).n_rows == 313


def test_a_cumulative_export_with_new_weights_counts_each_row_once(tmp_path):
    rows = brands(1).assign(id=range(300))
    first, second = (rows[:n].assign(w=np.arange(n) / n + 0.001) for n in (200, 300))

    assert n_rows_after(tmp_path, first, second) == 300


def test_a_known_row_whose_text_has_changed_is_told_of_and_not_doubled(support, tmp_path):
    study = Study(support[:60], encoder="tfidf")
    support.loc[50, "text"] += " Corrected."
    support[40:].to_csv(tmp_path / "later.csv", index=False)

    with pytest.warns(InputWarning, match="keeps its own text for 1 known row"):
        study.add(tmp_path / "later.csv")

    assert study.column("id").tolist() == support["id"].tolist()


@pytest.mark.parametrize("kept", [range(45), [*range(40), *range(41, 96)], range(96)])
def test_a_source_that_takes_in_some_of_a_wave_doubles_no_row(support, tmp_path, kept):
    settings = {"encoder": "tfidf", "path": tmp_path / "s.samekind"}
    Study(support[:30], **settings).add(support[30:60])
    support.loc[35, "text"] += " Corrected."

    study = Study(support.loc[kept], **settings)

    assert sorted(study.column("id")) == support["id"][sorted({*kept, *range(60)})].tolist()
    assert Study.open(study.path).to_frame().equals(study.to_frame())


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_exports_without_ids_that_overlap_in_order_count_each_row_once(support, tmp_path, step):
    rows = support[["text"]]

    assert n_rows_after(tmp_path, rows[:60][::step], rows[40:][::step]) == 96


@pytest.mark.parametrize(("overlap", "n_rows"), [(True, (96, 300)), (False, (116, 600))])
@pytest.mark.parametrize("kind", [0, 1], ids=["long texts", "ids with other cells"])
def test_an_overlap_that_nothing_proves_is_asked_about(support, tmp_path, kind, overlap, n_rows):
    first, second = [
        (support[["text"]][:60], support[["text"]][40:].sample(frac=1, random_state=0)),
        [brands(1).assign(id=range(300), status=status) for status in ("open", "closed")],
    ][kind]
    study = Study(first, "text", encoder="tfidf")
    second.to_csv(tmp_path / "later.csv", index=False)

    with pytest.raises(InputError, match="not clear whether these rows are new"):
        study.add(tmp_path / "later.csv")

    assert study.revision == 0
    study.add(tmp_path / "later.csv", overlap=overlap)
    assert study.n_rows == n_rows[kind]
