"""Next month's rows."""

import pandas as pd
import pytest

from helpers import answerer
from samekind import InputWarning, Study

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
