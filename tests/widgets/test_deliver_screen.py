"""The Python side of Deliver. tests/browser drives the page."""

import io
import json
import shutil

import pandas as pd
import pptx
import pytest

from helpers import agree, send
from samekind import Study, datasets
from samekind.datasets.catalogue import EXAMPLE_OPEN_ENDS, example_waves
from samekind_widgets import Workbench

pytestmark = pytest.mark.usefixtures("no_map")

THEMES = ["Equipment > Range", "Equipment > Repairs", "Classes > Booking", "Price", "Staff"]
LIKED, BETTER = EXAMPLE_OPEN_ENDS
SPRING, AUTUMN = example_waves()


def opened(study):
    bench = Workbench(study, background=False, choices={"step": "Deliver"})
    screen = bench.screens["Deliver"]
    screen.saved = {}
    bench.download = lambda file: screen.saved.update({file.suffix: file.read_bytes()})
    return screen


def of_one_column(**columns):
    rows = pd.read_csv(SPRING)[[LIKED]].dropna()[:60].assign(**columns)
    return opened(Study(rows, LIKED, 3, encoder="tfidf"))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("deliver") / "gym.samekind"
    study = Study(SPRING, n_clusters=3, open_ends=EXAMPLE_OPEN_ENDS, encoder="tfidf", path=path)
    study.add_codebook("Topics", THEMES, names=False)
    return path


@pytest.fixture
def study(saved, tmp_path):
    """A test that sets it up before opening it is spared a redraw at each step."""
    return Study.open(shutil.copy(saved, tmp_path))


@pytest.fixture
def screen(study):
    return opened(study)


@pytest.fixture
def book(study):
    return study.codebook("Topics")


def audit(book, n, **wave):
    book.audit(n, **wave)
    book.run(lambda text: ["Price"] * ("price" in text), 2 * n)


def view(screen, tab):
    send(screen.tabs.bar, "choose", name=tab)
    return screen.tabs.views[tab]


def rows_of(screen, chapter=0):
    return {row["name"]: row for row in screen.shares.state["chapters"][chapter]["rows"]}


def tasks(screen):
    return [own["sentence"] for own in screen.to_do.state["tasks"]]


def report_of(screen):
    send(screen.files, "report")
    return screen.saved[".html"].decode()


def pick(screen, action, quote, **more):
    """Send what the page does, in which a place has passed through JSON."""
    chosen, place = screen.shares.state["chosen"], json.loads(json.dumps(quote["place"]))
    send(
        screen.shares,
        action,
        codebook=chosen["codebook"],
        theme=chosen["theme"],
        place=place,
        **more,
    )


def test_one_column_of_texts_has_no_view_or_choice_that_needs_more():
    screen = of_one_column()
    state, groups = screen.files.state, screen.study.groups.set_index("name")["size"]

    assert screen.tabs.bar.names == ["Shares and quotes", "Next month"]
    assert [own["label"] for own in state["subjects"]] == ["The groups from Find"]
    assert state["weights"] == []
    shown = {name: int(row["n"]) for name, row in rows_of(screen).items()}
    assert shown == groups.drop("No answer", errors="ignore").to_dict()


def test_only_ratings_are_offered_as_ratings():
    screen = of_one_column(
        region=["North", "South"] * 30,
        age=range(20, 80),
        w=[0.62, 1.38] * 30,
        stars=[1, 2, 3, 4, 5] * 12,
        halves=[0.5, 3, 4.5] * 20,
    )

    assert view(screen, "Score and drivers").state["score"]["ratings"] == ["stars", "halves"]
    assert screen.files.state["weights"] == ["age", "w", "halves"]


def test_each_open_end_is_shown_and_then_all_together_as_pandas_counts_them(screen):
    chapters, rows = screen.shares.state["chapters"], screen.study.to_frame()
    assert [own["heading"] for own in chapters] == [
        f"{own} (Topics)" for own in (LIKED, BETTER, "All questions together")
    ]
    columns = rows[[f"{own} Topics: Price" for own in (LIKED, BETTER)]].astype(float)
    for i, has in enumerate([columns.iloc[:, 0], columns.iloc[:, 1], columns.max(axis=1)]):
        price = rows_of(screen, i)["Price"]
        assert (price["share"], price["n"]) == (f"{has.mean():.1%}", f"{has.sum():.0f}")
    assert rows_of(screen)["Equipment › Repairs"]["short"] == "Repairs"
    assert "Classes" not in rows_of(screen)


def test_the_files_are_of_what_is_chosen(screen):
    send(screen.files, "ask", open_end=BETTER)
    assert len(screen.shares.state["chapters"]) == 1
    assert LIKED not in report_of(screen)

    (groups,) = (o for o in screen.files.state["subjects"] if o["label"] == "The groups from Find")
    send(screen.files, "ask", report_on=groups["names"])
    send(screen.files, "export", suffix="pptx")

    slides = pptx.Presentation(io.BytesIO(screen.saved[".pptx"])).slides
    words = " ".join(o.text for slide in slides for o in slide.shapes if o.has_text_frame)
    assert screen.shares.state["chosen"]["name"] in words
    assert "Topics" not in words


def test_each_view_is_a_part_of_the_report_letter_for_letter(study):
    study.add(AUTUMN)
    study.set_delivery(by="membership", rating="recommend", mask=["Student"], open_end=BETTER)
    page = report_of(screen := opened(study))

    wanted = {"Findings": "NPS is ", "Tables": "Off-peak", "Score and drivers": "Promoters"}
    for tab, words in wanted.items():
        html = view(screen, tab).state["html"].partition("</style>")[2]
        figures = html.split("<figure")[1:] or [html]
        assert (words in html, "Student" in html) == (True, False)
        assert all(own.partition("</figure>")[0].strip() in page for own in figures)


def test_a_second_column_keeps_the_period_and_losing_the_dates_ends_it(study):
    study.set_delivery(open_end=LIKED)
    tables = view(screen := opened(study), "Tables")
    for choice in ({"by": ["date"]}, {"period": "month"}, {"by": ["date", "membership"]}):
        send(tables, "ask", **choice)
    assert tables.state["banner"]["period"] == "month"
    assert ">2026-03</text>" in tables.state["html"]

    send(tables, "ask", by=["membership"])
    assert (screen.study.delivery.period, "problem" in tables.state) == (None, False)


def test_what_is_still_to_do_follows_the_audits_of_each_wave(screen, book):
    assert tasks(screen) == ["“Topics” has no audit, so its shares include the model's mistakes."]
    audit(book, 20)  # not all of whom answered both
    assert tasks(screen) == [
        "“Topics” needs an audit of at least 20 respondents for each open-end."
    ]
    audit(book, 15)
    assert tasks(screen) == []
    low, high = book.counts(open_end=LIKED).loc["Price", ["low", "high"]]
    assert rows_of(screen)["Price"]["interval"] == f"{low:.1%} to {high:.1%}"

    screen.study.add(AUTUMN)
    assert tasks(screen)[0].endswith("for each open-end in “gym_autumn.csv”.")
    book.audit(20)
    assert tasks(screen)[0].startswith("The audit of “Topics” has ")
    screen.study.undo()
    send(screen.files, "ask", wave=SPRING.name)
    assert tasks(screen) == []


def test_an_audit_of_a_delivered_wave_corrects_it_only_once_the_user_agrees(study, book):
    study.add(AUTUMN)
    study.set_delivery(wave=SPRING.name)
    audit(book, 35, wave=SPRING.name)
    screen = opened(study)

    send(screen.to_do, "act", sentence=tasks(screen)[0])
    assert "only once that is recoded" in tasks(screen)[0]
    agree(screen.bench)
    assert tasks(screen) == []


def test_a_filter_that_was_saved_from_code_is_named_and_can_be_removed(screen):
    screen.study.set_delivery(where={"membership": "Student"})
    assert "“membership” is Student" in tasks(screen)[0]

    send(screen.to_do, "act", sentence=tasks(screen)[0])
    assert screen.study.delivery.where == {}


def test_a_blank_weight_is_named_by_its_file_and_row_and_can_be_taken_back(tmp_path):
    screen = of_one_column(w=1.5)
    pd.read_csv(AUTUMN)[[LIKED]][:9].assign(w=[*[0.5] * 5, None, 1, 1, 1]).to_csv(
        file := tmp_path / "may.csv", index=False
    )
    send(screen.files, "ask", weight="w")
    screen.study.add(file, overlap=False)

    for part in (screen.shares, view(screen, "Next month").arrival):
        assert "'w' has no weight in row 7 of “may.csv”." in part.state["problem"]
    send(screen.files, "ask", weight="")
    assert view(screen, "Shares and quotes").state["chapters"]


def test_the_quotes_that_are_said_to_be_in_the_report_are_its_quotes(study):
    study.set_delivery(open_end=LIKED)
    screen = opened(study)
    quotes = screen.shares.state["quotes"]
    assert [own["quoted"] for own in quotes] == [True] * 3 + [False] * 3
    pick(screen, "star", quotes[4], starred=True)
    pick(screen, "veto", quotes[0])
    send(screen.files, "ask", title="Mine", only_starred=True)

    first, *others = screen.shares.state["quotes"]
    assert first == quotes[4] | {"starred": True, "quoted": True}
    assert not any(own["quoted"] or own["place"] == quotes[0]["place"] for own in others)
    report = report_of(screen)
    assert ("Mine" in report, report.count("<blockquote")) == (True, 1)


def test_a_quote_that_is_starred_under_sentiment_reaches_the_report(study):
    study.set_delivery(open_end=LIKED)
    send(view(screen := opened(study), "Tables"), "sentiment")
    assert "Sentiment by theme" in screen.tables.state["html"]
    chapter = view(screen, "Shares and quotes").state["chapters"][1]
    assert "Sentiment" in chapter["heading"]
    send(screen.shares, "open", id=chapter["rows"][0]["id"])
    quote = next(own for own in screen.shares.state["quotes"] if "'" not in "".join(own["pieces"]))
    send(screen.files, "ask", only_starred=True)
    pick(screen, "star", quote, starred=True)

    (shown,) = report_of(screen).split("<blockquote")[1:]
    assert all(piece in shown for piece in quote["pieces"])


def test_rows_are_added_once_the_user_agrees(screen, tmp_path):
    odd = pd.DataFrame({LIKED: ["Jupiter has moons", "the price"], "id": ["a", "b"]})
    odd.to_csv(file := tmp_path / "next.csv", index=False)
    view(screen, "Next month").picker.choose(file)
    assert screen.study.n_respondents == 176

    agree(screen.bench)

    state = screen.next_wave.arrival.state
    assert "Jupiter has moons" in state["misfits"]
    assert "What rose and fell from gym_spring.csv to next.csv" in state["html"]


def test_the_example_offers_its_second_wave_and_is_the_labelled_data_set(screen):
    arrival = view(screen, "Next month").arrival
    assert arrival.state == {"example": True}
    send(arrival, "example")

    labelled = datasets.load("gym_survey").frame.set_index(["id", "question"])
    rows = screen.study.to_frame().set_index("id")
    assert rows["wave"].value_counts().tolist() == [176, 96]
    assert labelled["text"].unstack()[BETTER].tolist() == rows[BETTER].fillna("").tolist()
    prices = labelled[labelled["text"].str.contains("expensive")]["themes"]
    assert prices.map(lambda own: "Price" in own).tolist() == [True] * 4


def test_the_choices_are_on_show_after_a_reload(screen, tmp_path):
    choices = {"weight": "recommend", "base": "all", "open_end": BETTER, "texts": False}
    send(screen.files, "ask", **choices, report_on=["(groups)"], mask=["Dr Patel", " Leeds", ""])

    state = opened(Study.open(screen.study.save_copy(tmp_path / "s.samekind"))).files.state

    assert {key: state[key] for key in choices} == choices
    assert (state["subject"], state["words"]) == ("The groups from Find", ["Dr Patel", "Leeds"])
