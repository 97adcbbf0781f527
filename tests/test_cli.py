import socket
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from typer.testing import CliRunner

from helpers import blobs
from samekind import Study, lab
from samekind.cli import app


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, support):
    monkeypatch.chdir(tmp_path)
    support.assign(text=support["text"].mask(support.index == 3)).to_csv("in.csv", index=False)
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(app, list(arguments))


def parameters(notebook):
    (cell,) = (c for c in nbformat.read(notebook, 4).cells if c.metadata.get("tags"))
    exec(cell.source, values := {})
    return values


def test_cluster_writes_every_row_with_the_librarys_groups(english):
    result = run("cluster", "in.csv", "-o", "out.csv", "--n-clusters", "6", "--text-column", "TEXT")

    written = pd.read_csv("out.csv", dtype={"id": str})
    assert result.exit_code == 0
    assert "1 row of 96 had no text" in result.stderr
    assert "96 rows to out.csv, in 6 groups" in result.stdout
    assert written["group"].tolist() == Study("in.csv", n_clusters=6).labels.tolist()
    assert written["id"][0] == "0001"


def test_cluster_lists_the_subgroups_of_few_groups():
    result = run("cluster", "in.csv", "-o", "out.csv", "--n-clusters", "2", "--encoder", "tfidf")

    sizes = pd.read_csv("out.csv")["subgroup_name"].value_counts().drop("(empty)")
    assert f"2 groups and {len(sizes)} sub-groups" in result.stdout
    assert all(f"{size}    {name}\n" in result.stdout for name, size in sizes.items())


def test_several_columns_are_one_text_and_passages_go_back_to_their_rows():
    titles, bodies = ["The soup was cold."] * 6 + ["Our host was rude."] * 6, range(12)
    bodies = [f"Parking costs too much a{n}" for n in bodies]
    pd.DataFrame({"title": titles, "body": bodies}).to_csv("two.csv", index=False)
    both = ["two.csv", "--text-column", "title", "--text-column", "body", "--encoder", "tfidf"]

    whole = run("cluster", *both, "-o", "whole.csv", "--n-clusters", "2")
    cut = run("cluster", *both, "-o", "cut.csv", "--passages", "--no-clean")

    assert "by the columns 'title' and 'body'" in whole.stdout
    assert pd.read_csv("whole.csv")["group"].tolist() in ([0] * 6 + [1] * 6, [1] * 6 + [0] * 6)
    assert "Wrote 12 rows" in cut.stdout
    study = Study("two.csv", ["title", "body"], encoder="tfidf", passages=True, clean=False)
    assert len(study.passages) == 24
    assert pd.read_csv("cut.csv")["groups"].tolist() == study.to_frame()["groups"].tolist()


def test_code_writes_every_row_with_the_librarys_themes(english):
    pd.read_csv("in.csv")[:24].to_csv("in.csv", index=False)
    Path("themes.csv").write_text("name,description\nDelivery,parcels\nMoney > Billing,charges\n")

    result = run("code", "in.csv", "--themes", "themes.csv", "-o", "out.csv", "--sentiment")

    written, table = pd.read_csv("out.csv"), Study("in.csv").add_codebook("T", "themes.csv").table
    assert (result.exit_code, "uncorrected" in result.stderr) == (0, True)
    assert (
        written[["Themes: Delivery", "Themes: Money > Billing"]].fillna(0).to_numpy() == table
    ).all(axis=None)
    assert written.index[written["Themes: Delivery"].isna()].tolist() == [3]
    assert f"{table['Delivery'].sum()} " in result.stdout
    assert written["Sentiment"].notna().sum() == 23


def test_code_takes_a_qdc_codebook_and_several_coded_columns(english):
    Study("in.csv").add_codebook("T", ["Bed", "Menu", "Bar"]).export_themes("themes.qdc")
    rows = pd.read_csv("in.csv").assign(a=pd.Series(["Bar"]), b=pd.Series(["Bed"]))
    rows.to_csv("coded.csv", index=False)

    run(
        "code", "coded.csv", "--themes", "themes.qdc", "--coded", "a", "--coded", "b", "-o", "o.csv"
    )

    assert pd.read_csv("o.csv").loc[0, ["Themes", "Themes confirmed"]].tolist() == [
        "Bed; Bar",
        True,
    ]


def test_code_refuses_bad_themes_and_never_writes_over_them():
    Path("themes.csv").write_text("name\nPrice\nprice\n")

    twice, over = (
        run("code", "in.csv", "--themes", "themes.csv", "-o", out)
        for out in ("o.csv", "themes.csv")
    )

    assert (twice.exit_code, "twice" in twice.stderr, Path("o.csv").exists()) == (2, True, False)
    assert (over.exit_code, "overwrite" in over.stderr) == (2, True)


def test_names_that_the_consoles_code_page_lacks_are_printed_as_escapes():
    arguments = ["cluster", "in.csv", "-o", "组.csv", "--encoder", "tfidf"]

    result = CliRunner(charset="cp1252").invoke(app, arguments)

    assert result.exit_code == 0
    assert r"Wrote 96 rows to \u7ec4.csv" in result.stdout


@pytest.mark.parametrize(("flags", "n_rows"), [([], 96), (["--add"], 98)])
def test_predict_sorts_a_file_by_a_study_and_can_keep_its_rows(folder, support, flags, n_rows):
    study = Study("in.csv", encoder="tfidf", path="s.samekind")
    study.rename(int(study.labels[0]), "Mine")
    (folder / "new.csv").write_text(f"id,text\n007,{support['text'][0]}\n008,My parcel is late")

    result = run("predict", "s.samekind", "new.csv", "-o", "out.csv", *flags)

    written = pd.read_csv("out.csv", dtype={"id": str})
    assert "Wrote 2 rows" in result.stdout
    assert written["id"].tolist() == ["007", "008"]
    assert written["group_name"][0] == "Mine"
    assert len(Study.open("s.samekind").labels) == n_rows


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["cluster", "missing.csv", "-o", "out.csv"], "There is no file"),
        (["cluster", "in.csv", "-o", "in.csv"], "Exporting to in.csv would overwrite"),
        (["cluster", "in.csv", "-o", "out.pdf"], "Cannot export"),
        (["cluster", "in.csv", "-o", "out.csv", "--text-column", "x"], "There is no column 'x'"),
        (["cluster", "in.csv", "-o", "out.csv", "--n-clusters", "500"], "n_clusters is 500"),
        (["cluster", "in.csv", "-o", "~nobody2/out.csv"], "There is no folder '~nobody2'"),
        (["cluster", "~nobody2/in.csv", "-o", "out.csv"], "There is no file"),
        (["cluster", "in.csv", "-o", "out.csv", "--header", "0"], "header is '0'"),
        (["cluster", "in.csv", "-o", "out.csv", "--encoding", "x"], "There is no encoding 'x'"),
        (["predict", "s.samekind", "in.csv", "-o", "out"], "-o out has no ending"),
        (["lab", "in.csv", "--text-column", "x"], "There is no column 'x'"),
        (["lab", "--n-clusters", "0"], "n_clusters is 0"),
        (["app", "in.csv", "--n-clusters", "500"], "n_clusters is 500"),
        (["lab", "missing.csv"], "There is no file"),
        (["app", "missing.csv"], "There is no file"),
        (["predict", "s.samekind", "in.csv", "-o", "out.csv"], "There is no study"),
        (["reproduce", "dascm", "--parameter=data"], "The parameter 'data' has no value"),
    ],
)
def test_unusable_input_prints_its_message_alone_and_exits_2(arguments, start, folder):
    result = run(*arguments)

    assert result.exit_code == 2
    assert result.output.startswith(start)
    assert len(result.output.splitlines()) == 1
    assert [file.name for file in folder.iterdir()] == ["in.csv"]


def test_app_says_when_it_has_no_file_for_the_options(folder, monkeypatch):
    monkeypatch.setattr("samekind.lab.launch_app", lambda *_: 0)

    assert "not used" in run("app", "--encoder=tfidf").output
    assert run("app", "in.csv", "--encoder=tfidf").output == run("app").output == ""


def test_lab_gives_a_file_a_notebook_of_its_own_whatever_its_name(folder):
    file = (folder / "in.csv").rename(folder / "it's  # \\1 odd.csv")

    notebook = lab.prepare(folder / "work", file, {"text_column": "a  # b", "n_clusters": 4})
    lab.prepare(folder / "work", file, {"text_column": ["id", "text"], "passages": True})

    values = parameters(notebook)
    assert (values["file"], values["n_clusters"]) == (str(file), 4)
    assert (values["text_column"], values["passages"]) == (["id", "text"], True)


def test_lab_keeps_the_users_changes_and_tells_files_of_one_name_apart(folder):
    (folder / "in.txt").write_text("another file")
    work = folder / "work"
    notebooks = [lab.prepare(work, file, {}) for file in (None, folder / "in.csv")]
    for notebook in notebooks:
        notebook.write_text(notebook.read_text("utf-8").replace("Things to try", "Mine"), "utf-8")

    assert [lab.prepare(work, file, {}) for file in (None, folder / "in.csv")] == notebooks
    assert all("Mine" in notebook.read_text("utf-8") for notebook in notebooks)
    assert parameters(lab.prepare(work, folder / "in.txt", {}))["study_file"] == "in-2.samekind"


def test_the_app_on_the_current_folder_gets_a_notebook_that_is_not_hidden(folder):
    assert lab.prepare_app(folder / "work", Path(), {}).name == f"{folder.name}.app.ipynb"


@pytest.mark.parametrize("command", ["lab", "app"])
def test_a_port_that_is_taken_or_is_none_starts_no_server(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(command, "--port", str(taken.getsockname()[1]))

    assert result.exit_code == run(command, "--port", "70000").exit_code == 2
    assert "cannot be used" in result.output


def test_header_and_encoding_reach_the_reader_and_the_question_is_shown(folder):
    (folder / "in.csv").write_bytes("Q1\nWhy?\nÅs was late\nToo dear\n".encode("mac_roman"))
    flags = ["--header=1-2", "--encoding=mac_roman", "--sheet=May", "--encoder=tfidf"]

    result = run("cluster", "in.csv", "-o", "out.csv", *flags)

    assert pd.read_csv("out.csv")["Q1"].tolist() == ["Ås was late", "Too dear"]
    assert "'Q1' (Why?)" in result.stdout
    assert "--sheet) does not apply to in.csv" in result.stderr


def test_a_column_of_vectors_serves_any_output_and_is_asked_for_by_its_flag():
    texts, vectors, blob = blobs([20, 20])
    study = Study(texts[::2], embeddings=vectors[::2], n_clusters=2, path="s.samekind")
    pd.DataFrame({"text": texts[1::2], "v": list(vectors[1::2])}).to_parquet("in.parquet")
    line = ["predict", "s.samekind", "in.parquet", "-o", "out.csv"]

    assert "--vector-column" in run(*line).output
    assert run(*line, "--vector-column=v").exit_code == 0
    assert pd.read_csv("out.csv")["group"].tolist() == study.labels[blob[1::2] * 10].tolist()


def test_a_survey_of_two_open_ends_is_coded_added_to_and_reported():
    rows = pd.DataFrame({"Q7": ["low price", "kind staff"] * 6, "Q9": ["rude staff", "", ""] * 4})
    rows = rows.assign(id=range(12), area=["N"] * 4 + ["S"] * 8, c7=["Price", "Staff"] * 6)
    rows[:8].to_csv("march.csv", index=False)
    rows[6:].rename(columns={"Q9": "Q10"}).to_csv("april.csv", index=False)
    Path("themes.txt").write_text("Price\nStaff")
    options = {"open_ends": ["Q7", "Q9"], "id_column": "id", "encoder": "tfidf"}
    study = Study("march.csv", path="s.samekind", **options)
    study.add_codebook("T", "themes.txt", from_column={"Q7": "c7"})

    for command in [
        "code march.csv --open-end Q7 --open-end Q9 --themes themes.txt "
        "--coded Q7=c7 --encoder tfidf -o coded.csv",
        "predict s.samekind april.csv --add --wave April --rename Q10=Q9 --overlap -o added.csv",
        "report s.samekind --open-end Q9 --wave April --where area=S -o report.html",
    ]:
        result = run(*command.split())
        assert result.exit_code == 0, result.output

    assert pd.read_csv("coded.csv")["Q7 Themes"].tolist() == rows["c7"][:8].tolist()
    assert Study.open("s.samekind").n_respondents == 12
    assert "the 1 respondent who answered “Q9”, of 4" in Path("report.html").read_text("utf-8")
