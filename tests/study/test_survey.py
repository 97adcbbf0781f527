"""A whole survey in one study: respondents, open-ends and waves. The answers are model-written."""

import itertools

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from samekind import InputError, InputWarning, Study

PHRASES = {
    "Price": ["the price", "cheap fares and the price", "price of the fares"],
    "Staff": ["the staff", "staff at the desk", "desk staff and drivers"],
    "Seats": ["the seats", "seats and leg room", "room between the seats"],
}
THEMES = list(PHRASES)
ENDINGS = ["", " mostly", " again", " this year", " on the whole"]
THEME_OF = {p + end: name for name, own in PHRASES.items() for p in own for end in ENDINGS}
OPEN_ENDS = ["Q7", "Q9"]


def survey(n=60, seed=0, first_id=0):
    random = np.random.default_rng(seed)
    answers = {name: random.choice([*THEME_OF, *[""] * 9], n) for name in OPEN_ENDS}
    other = {"id": first_id + np.arange(n), "region": np.resize(["North", "South"], n)}
    return pd.DataFrame(other | answers | {"w": random.integers(1, 4, n)})


def long(wide):
    rows = wide.melt(["id", "region", "w"], OPEN_ENDS, "question", "answer")
    return rows.sample(frac=1, random_state=0).reset_index(drop=True)


def of_wide(rows, **more):
    return Study(rows, encoder="tfidf", **{"open_ends": OPEN_ENDS} | more)


def of_long(rows, **more):
    return Study(
        rows, "answer", encoder="tfidf", open_end_column="question", id_column="id", **more
    )


def truth(text):
    return [THEME_OF[text]] if text in THEME_OF else []


def coded(study, budget=1000, **more):
    book = study.add_codebook("Topics", THEMES, **more)
    book.run(truth, budget)
    return book


def has(wide, theme, open_ends=OPEN_ENDS):
    return (wide[open_ends].map(THEME_OF.get) == theme).any(axis=1)


@pytest.mark.parametrize("open_end", [None, *OPEN_ENDS])
@pytest.mark.parametrize("shape", ["wide", "long", "passages"])
def test_every_base_and_share_counts_respondents(shape, open_end):
    rows = survey()
    study = of_long(long(rows)) if shape == "long" else of_wide(rows, passages=shape == "passages")
    book = study.add_codebook("Topics", THEMES)
    while item := book.next_text():
        whole = study.whole_text(item.row, item.open_end)
        book.code(item.row, truth(whole), open_end=item.open_end)
    asked = [open_end] if open_end else OPEN_ENDS
    base = rows[(rows[asked] != "").any(axis=1)]

    counts = book.counts(open_end=open_end, weight="w")
    table = book.tables(open_end=open_end).by("region")

    assert f"the {len(base)} respondents who answered" in counts.attrs["about"]
    assert table.bases["region"].to_dict() == base["region"].value_counts().to_dict()
    for theme in THEMES:
        own = has(base, theme, asked)
        assert counts["rows"][theme] == own.sum()
        assert counts["share"][theme] == pytest.approx(np.average(own, weights=base["w"]))
    assert study.n_respondents == 60
    assert study.tables(open_end=open_end).by("region").bases.equals(table.bases)


def test_a_wide_and_a_long_file_teach_the_learner_alike():
    rows = survey()
    wide, tall = coded(of_wide(rows), 6), coded(of_long(long(rows)), 6)

    assert wide.next_text().text == tall.next_text().text
    for open_end in OPEN_ENDS:
        pd.testing.assert_frame_equal(
            wide.counts(open_end=open_end), tall.counts(open_end=open_end)
        )


def test_one_text_has_its_own_code_under_each_open_end():
    rows = survey()
    rows.loc[:3, OPEN_ENDS] = "Everything."
    study = of_wide(rows)
    book = study.add_codebook("Tone", ["Praise", "Complaint"], several=False)

    with pytest.raises(InputError, match="Row 0 has responses to 'Q7', 'Q9'"):
        book.code(0, ["Praise"])
    book.code(0, ["Praise"], open_end="Q7")
    book.code((1, "Q9"), ["Complaint"])

    out = study.to_frame()[:4]
    assert set(out["Q7 Tone"]) == {"Praise"}
    assert set(out["Q9 Tone"]) == {"Complaint"}
    assert set(out["Tone"]) == {"Praise; Complaint"}


def test_the_learner_finds_a_theme_that_depends_on_the_open_end():
    rows = survey(120)
    book = of_wide(rows).add_codebook("Tone", ["Praise", "Complaint"], several=False)
    for _ in range(14):
        item = book.next_text()
        book.code(
            item.row, ["Praise" if item.open_end == "Q7" else "Complaint"], open_end=item.open_end
        )

    assert book.counts(open_end="Q7")["share"]["Praise"] > 0.9
    assert book.counts(open_end="Q9")["share"]["Complaint"] > 0.9
    new = ["price of the leg room"]
    assert [book.predict(new, open_end=name)["Praise"][0] for name in OPEN_ENDS] == [True, False]


def test_codes_under_one_open_end_teach_another():
    rows, names = survey(120), {"Price": "A", "Staff": "B", "Seats": "C"}
    study = of_wide(rows)
    book = study.add_codebook("T", list(names.values()), several=False)
    for row, text in rows["Q7"][rows["Q7"] != ""][:25].items():
        book.code(row, [names[THEME_OF[text]]], open_end="Q7")

    out = study.to_frame()[rows["Q9"] != ""]
    assert (out["Q9 T"] == out["Q9"].map(THEME_OF).map(names)).mean() > 0.9


def test_a_codebook_for_one_open_end_leaves_the_others_alone():
    rows = survey()
    study = of_wide(rows)
    book = study.add_codebook("Topics", THEMES, open_ends=["Q9"])
    book.audit(10)
    while item := book.next_text():
        assert (item.open_end, item.text) == ("Q9", rows["Q9"][item.row])
        book.code(item.row, truth(item.text))

    assert book.counts()["rows"].to_dict() == {t: has(rows, t, ["Q9"]).sum() for t in THEMES}
    assert {name[:2] for name in study.to_frame() if "Topics" in name} == {"Q9"}
    with pytest.raises(InputError, match="is for 'Q9', not for 'Q7'"):
        book.code(int(np.argmax(rows["Q7"] != "")), [], open_end="Q7")
    with pytest.raises(InputError, match="not of 'Q7'"):
        book.counts(open_end="Q7")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "sav"])
def test_an_export_has_the_inputs_rows_and_no_theme_without_an_answer(tmp_path, ending):
    rows = survey()
    rows.loc[0, "Q7"] = "n/a"
    study = of_wide(rows)
    book = coded(study, 20)

    file = study.export(tmp_path / f"out.{ending}")

    if ending == "sav":
        out, about = pyreadstat.read_sav(str(file))
        out = out.rename(columns=about.column_names_to_labels)
        assert file.with_suffix(".sps").read_text().count("VARIABLES=") == 3
    else:
        read = {"csv": pd.read_csv, "parquet": pd.read_parquet}.get(ending)
        out = read(file) if read else pd.read_excel(file, engine="calamine")
    assert out["id"].tolist() == rows["id"].tolist()
    assert out["Q7 Topics: Price"].isna().tolist() == rows["Q7"].isin(["", "n/a"]).tolist()
    for start, open_end in [("", None), ("Q7 ", "Q7"), ("Q9 ", "Q9")]:
        share = book.counts(open_end=open_end)["share"]["Price"]
        assert out[f"{start}Topics: Price"].mean() == pytest.approx(share)


def test_an_audit_draws_respondents_with_all_their_responses():
    rows = survey(200)
    rows[OPEN_ENDS] = rows[OPEN_ENDS].add(" no " + rows["id"].astype(str), axis=0)
    book = of_wide(rows).add_codebook("Topics", THEMES)
    book.audit(30)
    seen = []
    while (item := book.next_text()).audit:
        seen.append((item.row, item.open_end))
        book.code(item.row, truth(item.text.partition(" no ")[0]), open_end=item.open_end)

    drawn = {row for row, _ in seen}
    assert len(drawn) == 30
    assert set(seen) == set(itertools.product(drawn, OPEN_ENDS))
    assert "audit of 30 respondents" in book.counts().attrs["about"]


def test_the_places_in_a_table_of_texts_can_be_given_back():
    study = of_wide(survey())
    found = study.search("seats")

    study.move(found.index, "Mine", followers=False)

    assert found.index.names == ["row", "open_end"]
    assert set(study.members("Mine").index) == set(found.index)
    assert study.labels.shape == (60, 2)
    passages = study.passages
    assert passages["text"][passages["group_name"] == "Mine"].str.contains("seats").all()


def test_codes_and_answers_are_pooled_by_open_end(tmp_path):
    rows = survey()
    rows.loc[0, OPEN_ENDS] = "Everything."
    theirs, ours = of_wide(rows), of_long(long(rows))
    book = theirs.add_codebook("Topics", THEMES)
    book.code(0, ["Price"], open_end="Q7")
    book.code(0, ["Staff"], open_end="Q9")
    theirs.run(lambda left, right: truth(left) == truth(right), 8)

    pooled = ours.add_codebook("Topics", THEMES)
    pooled.import_codes(book.export_codes(tmp_path / "codes.csv"), author="Sam")
    ours.import_answers(theirs.export_answers(tmp_path / "answers.csv"))

    assert dict(pooled.codes[["open_end", "themes"]].to_numpy()) == {"Q7": "Price", "Q9": "Staff"}
    names = ["left_text", "left_open_end", "right_text", "right_open_end", "answer"]
    pd.testing.assert_frame_equal(ours.answers[names], theirs.answers[names])


def test_earlier_codes_are_read_for_each_open_end():
    rows = survey()
    rows = rows.assign(c7=rows["Q7"].map(THEME_OF), c9=rows["Q9"].map(THEME_OF))
    study = of_wide(rows)

    with pytest.raises(InputError, match="say which open-end"):
        study.add_codebook("Topics", from_column="c7")
    book = study.add_codebook("Topics", from_column={"Q7": "c7", "Q9": "c9"})

    assert book.next_text() is None
    assert book.counts()["rows"].to_dict() == {theme: has(rows, theme).sum() for theme in THEMES}


def test_find_goes_by_one_open_end_and_keeps_the_work_on_each(tmp_path):
    rows = survey(120)
    rows["Q9"] = np.resize([f"{a} {b}" for a in ("bus", "tram") for b in "abcdefgh"], 120)
    study = of_wide(rows, path=tmp_path / "s.samekind", n_clusters=3)
    study.find_in("Q7")
    asked = []
    for _ in range(12):
        asked.append(question := study.next_question())
        study.answer(question, truth(question.left_text) == truth(question.right_text))
    study.rename(int(study.labels[np.argmax(rows["Q7"] == "the price"), 0]), "Money")
    before = study.labels

    assert {name for own in asked for name in (own.left_open_end, own.right_open_end)} == {"Q7"}
    assert set(before[:, 1]) == {-2}
    assert len(set(before[:, 0]) - {-1}) == 3
    assert "Q9 group" not in study.to_frame()
    assert "120 respondents" in study.add_codebook("T", THEMES).counts().attrs["about"]
    study.find_in("Q9")
    assert (study.n_answers, set(study.labels[:, 0])) == (0, {-1, -2})
    study = of_wide(rows, path=study.path, n_clusters=3)
    assert study.next_question().left_open_end == "Q9"
    study.find_in("Q7")
    assert study.labels.tolist() == before.tolist()
    assert "Money" in study.groups["name"].tolist()
    study.add(survey(10, 1, 500).assign(Q9="ferry"))
    assert set(study.labels[:, 1]) == {-2}


def test_a_study_keeps_its_codes_when_it_gains_loses_or_renames_an_open_end(tmp_path):
    rows, path = survey(), tmp_path / "s.samekind"
    study = Study(rows, "Q7", encoder="tfidf", path=path)
    study.add(later := survey(20, 1, 500))
    n_coded = coded(study, 10).n_coded

    for source, names in [
        (rows, ["Q9", "Q7"]),
        (rows.rename(columns={"Q7": "Likes"}), ["Likes", "Q9"]),
    ]:
        study = of_wide(source, open_ends=names, path=path)
        assert study.codebook("Topics").n_coded == n_coded
        assert (
            study.to_frame()["Q9 Topics: Price"].notna().sum()
            == (pd.concat([rows, later])["Q9"] != "").sum()
        )
    assert Study(rows, "Q7", encoder="tfidf", path=path).codebook("Topics").n_coded == n_coded


def test_waves_are_named_and_counted_alone():
    first, second = survey(), survey(40, 1, 500)
    study = of_wide(first, wave="March")
    study.add(second[:25], wave="April")
    study.add(second[25:], wave="april")
    book = coded(study)

    assert study.waves == ["March", "April"]
    assert study.to_frame()["wave"].value_counts().to_dict() == {"March": 60, "April": 40}
    assert book.counts(wave="April")["rows"].to_dict() == {t: has(second, t).sum() for t in THEMES}
    assert "From March" in book.tables().changes().attrs["about"]


@pytest.mark.parametrize("shape", ["wide", "long", "passages"])
def test_a_corrected_row_is_updated_keeps_its_codes_and_can_be_undone(tmp_path, shape):
    rows, path = survey(), tmp_path / "s.samekind"
    blank = int(np.argmax((rows["Q9"] == "") & (rows["Q7"] != "")))
    later = pd.concat([rows[blank:], survey(5, 1, 500)]).drop(columns="w")
    later.iloc[0, later.columns.get_indexer(["region", "Q9"])] = ["East", "a late answer"]

    def opened():
        if shape == "long":
            return of_long(long(rows).query("answer != ''"), path=path)
        return of_wide(rows, id_column="id", path=path, passages=shape == "passages")

    study = opened()
    n_coded, n_respondents = coded(study, 10).n_coded, study.n_respondents
    before = study.to_frame()
    with pytest.warns(InputWarning, match="Updated 1 known row in 'region'"):
        study.add(
            long(later.assign(w=0)).query("answer != ''").drop(columns="w")
            if shape == "long"
            else later
        )

    for own in (study, opened()):
        out = own.to_frame().query(f"id == {blank}")
        assert set(out["region"]) == {"East"}
        assert out["w"].iloc[0] == rows["w"][blank]
        assert "a late answer" in out.to_numpy()[:, :6].astype(str)
        assert own.n_respondents == n_respondents + 5
        assert (
            own.codebook("Topics")
            .counts(wave="table 1", where={"region": "East"}, open_end="Q9")
            .attrs["about"]
            .startswith("Base: all 1 respondent")
        )
        assert own.codebook("Topics").n_coded == n_coded
    study.undo()
    pd.testing.assert_frame_equal(study.to_frame(), before)


def test_a_correction_holds_until_the_source_has_a_newer_one(tmp_path):
    rows, settings = survey(), {"id_column": "id", "path": tmp_path / "s.samekind"}
    of_wide(rows, **settings).add(rows[10:12].assign(w=9))
    rows.loc[11, "w"] = 7

    study = of_wide(rows[5:][::-1], **settings)

    assert study.to_frame().set_index("id")["w"][[10, 11]].tolist() == [9, 7]
    assert (study.n_rows, len(study.waves)) == (55, 1)


def test_a_wave_that_lacks_or_renames_a_column_says_so():
    study, later = of_wide(survey()), survey(20, 1, 500).rename(columns={"Q9": "Q10", "w": "wt"})

    with pytest.warns(InputWarning, match="lacks 2 columns.*'Q9', 'w'. It also has 'Q10', 'wt'"):
        study.add(later)
    assert set(study.labels[60:, 1]) == {-1}

    study.undo()
    study.add(later, rename={"Q10": "Q9", "wt": "w"})
    assert study.column("w")[60:].tolist() == later["wt"].tolist()
    assert (study.labels[60:, 1] >= 0).tolist() == (later["Q10"] != "").tolist()


def test_a_variable_of_responses_is_not_taken_for_one_of_respondents():
    rows = long(survey()).assign(stars=lambda rows: np.where(rows["question"] == "Q7", 5, 1))
    book = coded(of_long(rows), 5)

    with pytest.raises(InputError, match="'stars' differs between the rows of one respondent"):
        book.tables().means("stars")
    assert set(book.tables(open_end="Q9").means("stars")["mean"]) == {1}


def test_the_ids_of_a_long_file_are_found():
    with pytest.warns(InputWarning, match="same 'id' count as one respondent"):
        study = Study(long(survey()), "answer", encoder="tfidf", open_end_column="question")

    assert study.n_respondents == 60


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"open_ends": []}, "open_ends is empty"),
        ({"open_ends": ["Q7", "Q8"]}, "no column 'Q8'"),
        ({"text_column": "Q7"}, "Leave out text_column"),
        ({"embeddings": np.ones((60, 3))}, "cannot go with embeddings"),
    ],
)
def test_open_ends_that_cannot_be_used_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        of_wide(survey(), **arguments)
