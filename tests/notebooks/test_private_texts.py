"""What `samekind reproduce` leaves of a user's own file in the page and the executed notebook."""

import pandas as pd
import pytest

from samekind.reproduction import papers, reproduce

# In one text or query, which no lesson shows.
MARKER = "by Zanzibar"
# In a whole cluster, so that their parts would be its keywords.
EMAIL, PHONE = "priyapatel@wexlerclinic.org", "07700 900123"
PRIVATE = ("priyapatel", "wexlerclinic", "07700 900", "900123")
ONE_METHOD = {"dascm": "AE", "dcisr": "k-means", "self_clustering": "always 10", "casc": "k-means"}
ONE_METHOD["which_method"] = "k-means"


@pytest.fixture
def texts(support, tmp_path):
    first = support["label"] == support["label"][0]
    support = support.assign(
        text=support["text"].mask(first, f"{EMAIL} {PHONE} " + support["text"])
    )
    support.loc[95, "text"] += f" {MARKER}"
    support.assign(label=support["label"].mask(first, EMAIL)).to_csv(file := tmp_path / "own.csv")
    return {"data": str(file), "text_column": "text", "label_column": "label"}


def written(paper, folder, parameters):
    """Return the page and the notebook, without plotly's script."""
    reproduce(paper, "smoke", parameters, folder)
    notebook = folder / papers()[paper].name
    page = notebook.with_suffix(".html").read_text("utf-8").partition("</script></head>")[2]
    assert "Plotly.newPlot" in page
    return page + notebook.read_text("utf-8")


@pytest.mark.parametrize("paper", ONE_METHOD)
def test_no_hidden_text_address_or_number_of_a_file_is_written(paper, texts, tmp_path, no_kernel):
    found = written(paper, tmp_path, texts | {"methods": ONE_METHOD[paper]})

    assert [part for part in (MARKER, *PRIVATE) if part in found] == []
    exported = pd.read_csv(tmp_path / f"{paper}_own_clusters.csv")
    assert exported["text"].equals(pd.read_csv(texts["data"])["text"])


def test_nor_of_a_click_log(tmp_path, no_kernel):
    clicks = {"c": {EMAIL: 9, PHONE: 8, "cat": 7}, "d": {"dog": 6, "hound": 5, MARKER: 1}}
    rows = [(f"{c}{i}", *pair, c) for c in clicks for i in range(6) for pair in clicks[c].items()]
    log = pd.DataFrame(rows, columns=["item", "query", "clicks", "class"])
    log.to_csv(file := tmp_path / "log.csv", index=False)

    found = written("cjwle", tmp_path, {"data": str(file), "methods": "V", "sweeps": []})

    assert [part for part in (MARKER, *PRIVATE) if part in found] == []
    merged = pd.read_csv(tmp_path / "merged_queries.csv").set_index("query")["merged_query"]
    assert merged[[PHONE, MARKER]].tolist() == [EMAIL, "dog"]


def test_the_user_can_have_the_shown_texts_unmasked(texts, tmp_path, no_kernel):
    found = written("casc", tmp_path, texts | {"methods": "k-means", "mask": "False"})

    assert EMAIL in found
    assert MARKER not in found
