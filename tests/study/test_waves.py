"""Waves that overlap, change their columns, or come into the source. Answers are model-written."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from samekind import InputError, Study

THINGS = [
    "the driver",
    "the ticket machine",
    "the timetable",
    "the seats",
    "the station",
    "my fare",
]
OPEN_ENDS = ["Q1", "Q2"]


def people(ids, seed=0):
    """Each answer is long, and one person's."""
    random = np.random.default_rng(seed)
    answers = {
        name: [f"{name} is about {random.choice(THINGS)} on trip {seed}-{id}" for id in ids]
        for name in OPEN_ENDS
    }
    return pd.DataFrame(
        {"id": ids, **answers, "region": random.choice(["N", "S"], len(ids)), "w": 1}
    )


def long(rows):
    return rows.melt(["id", "region", "w"], OPEN_ENDS, "question", "text")


def wide_study(rows, **more):
    return Study(rows, encoder="tfidf", n_clusters=2, **{"open_ends": OPEN_ENDS} | more)


def long_study(rows, **more):
    more = {"open_end_column": "question", "id_column": "id"} | more
    return Study(rows, "text", encoder="tfidf", n_clusters=2, **more)


def saved(rows, path):
    rows.to_csv(path, index=False)
    return path


def test_questions_that_were_numbered_anew_are_found_by_their_wording(tmp_path):
    march, april = people(range(20)), people(range(20, 40))
    wordings = ["What was good?", "What was bad?"]
    for name, rows, names in [("a", march, OPEN_ENDS), ("b", april, ["Q2", "Q3"])]:
        rows = rows.rename(columns=dict(zip(OPEN_ENDS, names, strict=True)))
        labels = dict(zip(names, wordings, strict=True))
        pyreadstat.write_sav(rows, str(tmp_path / f"{name}.sav"), column_labels=labels)
    study = wide_study(tmp_path / "a.sav")

    study.add(tmp_path / "b.sav")

    assert study.to_frame()[OPEN_ENDS].equals(
        pd.concat([march, april], ignore_index=True)[OPEN_ENDS]
    )


def test_people_who_share_a_duration_are_not_merged(tmp_path):
    rows = people(range(150)).drop(columns="id").assign(seconds=np.arange(150) * 7)
    rows.loc[[120, 130], "seconds"] = [7, 14]
    study = wide_study(saved(rows[:100], tmp_path / "a.csv"))

    study.add(saved(rows[50:], tmp_path / "b.csv"))

    assert study.to_frame()[rows.columns].equals(rows)


@pytest.mark.parametrize("how", [{"wave": "March"}, {"overlap": True}])
def test_late_responses_in_a_long_file_are_their_respondents(how):
    rows = long(people(range(30)))
    study = long_study(rows[:30], wave="March")
    with pytest.raises(InputError, match="has these ids, with other open-ends"):
        study.add(rows[30:])

    study.add(rows[30:], **how)

    assert (study.n_respondents, study.n_rows, study.waves) == (30, 60, ["March"])


@pytest.mark.parametrize("ids", ["from 1", "with zeros", "partly blank", "renamed"])
def test_an_overlap_is_seen_whatever_became_of_the_ids(tmp_path, ids):
    rows = people(range(60)).astype({"id": object})
    rows.loc[25:27, "id"] = None if ids == "partly blank" else rows.loc[25:27, "id"]
    first, second, how = rows[:40], rows[20:], {}
    if ids == "from 1":
        second = second.assign(id=range(40))
    elif ids == "with zeros":
        first = first.assign(id=first["id"].map("{:05}".format))
    elif ids == "renamed":
        second, how = second.rename(columns={"id": "who"}), {"id_column": "who"}
    study, file = wide_study(first, id_column="id"), saved(second, tmp_path / "b.csv")
    if ids == "from 1":
        with pytest.raises(InputError, match="the texts of 20 rows, under other ids"):
            study.add(file)
        how = {"overlap": True}

    study.add(file, **how)

    assert (study.n_respondents, "who" in study.columns) == (60, False)


def test_a_wave_that_would_only_overwrite_an_earlier_one_is_asked_about():
    march = people(range(40)).assign(Q2="")
    study = wide_study(march, id_column="id")

    for april in (people(range(15), 1).assign(Q1=""), march.assign(region="E")):
        with pytest.raises(InputError, match="not clear whether these rows are new"):
            study.add(april, wave="April")

    assert study.revision == 0


def test_running_the_same_cells_again_changes_nothing(tmp_path):
    april, study = people(range(40, 70)), wide_study(people(range(40)), id_column="id")
    files = [saved(april, tmp_path / "a.csv"), saved(april[:9].assign(w=2), tmp_path / "b.csv")]
    for _ in range(2):
        study.add(files[0], wave="April", overlap=False)
        assert study.add(files[1])["id"].tolist() == list(range(40, 49))

    assert (study.revision, study.n_respondents, study.column("w").sum()) == (2, 70, 79)


def test_a_changed_source_wins_only_in_the_cells_that_it_changed(tmp_path):
    rows, settings = people(range(30)), {"id_column": "id", "path": tmp_path / "s.samekind"}
    source = rows.assign(Q2="")
    study = wide_study(source, **settings)
    study.add(rows.assign(w=3))
    study.add_codebook("T", ["a"]).code(5, ["a"], open_end="Q2")
    source.loc[:9, "region"], source.loc[0, "w"] = "E", 8

    study = wide_study(source.assign(new=1), **settings)

    out = study.to_frame()
    assert (out["Q2"].tolist(), out["w"][:3].tolist()) == (rows["Q2"].tolist(), [8, 3, 3])
    assert (out["region"].tolist(), study.codebook("T").n_coded) == (source["region"].tolist(), 1)


def test_an_open_end_keeps_its_own_codes_while_others_come_and_go(tmp_path):
    brands = np.resize(["Arla", "Bexo", "Corvi", "Dalby"], 20)
    rows, path = people(range(20)).assign(Q1=brands, Q3=brands[::-1]), tmp_path / "s.samekind"
    wide_study(rows, open_ends=["Q1"], path=path).add_codebook("T", ["a"]).code(0, ["a"])

    n_coded = [
        wide_study(rows, open_ends=names, path=path).codebook("T").n_coded
        for names in (["Q1", "Q2"], ["Q2", "Q3"], ["Q2"], ["Q2", "Q1"])
    ]

    assert n_coded == [1, 0, 0, 1]


def test_a_long_files_open_ends_and_columns_may_be_renamed(tmp_path):
    rows, path = long(people(range(20))), tmp_path / "s.samekind"
    study = long_study(rows, path=path)
    study.add_codebook("T", ["a"], open_ends=["Q2"]).code(25, ["a"])
    study.add(long(people(range(20, 30))).replace("Q2", "Why?"), rename={"Why?": "Q2"})
    assert study.open_ends == OPEN_ENDS

    source = rows.replace("Q2", "How?").rename(columns={"id": "who"})
    study = long_study(source, path=path, id_column="who")

    assert (study.open_ends, study.codebook("T").n_coded) == (["Q1", "How?"], 1)
    assert "all 30 respondents" in study.codebook("T").counts().attrs["about"]
    assert study.column("who").notna().all()
    with pytest.raises(InputError, match="waves with a row for each response"):
        wide_study(people(range(20)), path=path)


def test_a_panel_stays_in_its_waves_when_the_source_takes_them_in(tmp_path):
    march, april = people(range(30)), people(range(30), 1)
    settings = {"id_column": "id", "wave": "March", "path": tmp_path / "s.samekind"}
    wide_study(march, **settings).add(april, wave="April")

    for source in (pd.concat([march, april[:10]]), *[pd.concat([march, april])] * 2):
        wide_study(source, **settings)
        study = Study.open(settings["path"])
        assert study.tables().by("wave").bases["wave"].to_dict() == {"March": 30, "April": 30}


def test_a_wave_that_lacks_an_open_end_is_outside_its_base():
    study = wide_study(people(range(40)))
    book = study.add_codebook("T", ["a"])
    book.code(range(40), ["a"], open_end="Q2")
    book.code(range(40), [], open_end="Q1")
    study.add(people(range(40, 80)).drop(columns="Q2"))
    book.code(range(40, 80), [])

    assert book.counts(open_end="Q2", base="all")["share"]["a"] == 1
    changes = book.tables().changes()
    assert (changes["mark"]["a"], "different open-ends" in changes.attrs["about"]) == ("", True)


def test_a_variable_in_a_respondents_first_row_holds_for_all_their_responses():
    rows = people(range(30))
    tall = long(rows)
    tall.loc[30:, "region"] = None

    table = long_study(tall).tables(open_end="Q2").by("region")

    assert table.bases["region"].to_dict() == rows["region"].value_counts().to_dict()


def test_the_codes_of_another_open_end_are_not_imported(tmp_path):
    rows = people(range(12))
    rows.loc[0, OPEN_ENDS] = "Everything."
    theirs = wide_study(rows).add_codebook("T", ["a", "b"])
    theirs.code(0, ["a"], open_end="Q1")
    theirs.code(0, ["b"], open_end="Q2")
    ours = wide_study(rows, open_ends=["Q1"]).add_codebook("T", ["a", "b"])

    ours.import_codes(theirs.export_codes(tmp_path / "codes.csv"), "Sam")

    assert ours.codes["themes"].tolist() == ["a"]
