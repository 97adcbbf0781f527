import networkx as nx
import pandas as pd
import pytest

from samekind import InputError, Study, read_links
from samekind.papers.common.collection import Collection

IDS = [35, 1033, "x7", 12.0]
PAIRS = [[0, 0], [0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("header.csv", "from,to,weight\n35,35,1\n35,1033,2\nx7,12,1\n"),
        ("bare.csv", "35,35\n35,1033\nx7,12\n"),
        ("excel.csv", "\ufefffrom;to\r\n35;35\r\n35 ; 1033\r\nx7;12\r\n\r\n"),
        ("tabs.txt", "35\t35\n35\t1033\nx7\t12\n"),
        ("indexed.csv", ",target,source\n0,35,35\n1,1033,35\n2,12,x7\n"),
        ("graph.cites", "# From, to\n35 35\n35\t1033\nx7 12\n"),
        ("spaces.txt", "35 35\n35  1033\n\nx7 12\n"),
    ],
)
def test_an_edge_list_is_read_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8", newline="")

    assert read_links(tmp_path / name, IDS).tolist() == PAIRS


@pytest.mark.parametrize("form", [list, pd.DataFrame, nx.DiGraph])
def test_ids_match_whether_they_are_numbers_or_texts(form):
    assert read_links(form([("35", 35.0), (35, 1033), ("x7", "12")]), IDS).tolist() == [
        [0, 0],
        *PAIRS[1:],
    ]


@pytest.mark.parametrize(
    ("links", "ids", "message"),
    [
        ([(35, "x8"), ("x9", 35)], IDS, "not there: 'x8', 'x9'. Add those"),
        (
            [(0, 4)],
            4,
            "not there: '4'. Links are read as row positions, from 0 for the first row",
        ),
        ([(1, 2)], [1, 2, "2"], "the same id: '2'"),
        ([(35, 1033, 12)], IDS, "must name two documents"),
    ],
)
def test_a_link_that_cannot_be_followed_is_named(links, ids, message):
    with pytest.raises(InputError, match=message):
        read_links(links, ids)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("50,60\n1,2\n", "not there: '50', '60'"),
        (",a,b\n0,3,1\n1,2,3\n", "Name those source and target"),
    ],
)
def test_no_line_of_a_file_is_dropped_or_misread_in_silence(tmp_path, content, message):
    (tmp_path / "links.csv").write_text(content)

    with pytest.raises(InputError, match=message):
        read_links(tmp_path / "links.csv", 4)


def test_a_file_may_have_one_link(tmp_path):
    (tmp_path / "links.csv").write_text("2,3\n")

    assert read_links(tmp_path / "links.csv", 4).tolist() == [[2, 3]]


def test_links_follow_their_texts_past_empty_rows_and_copies(tmp_path):
    texts = ["red apples", "", "green pears", "Red apples", "blue plums"]
    pd.DataFrame({"id": list("abcde"), "text": texts}).to_csv(tmp_path / "in.csv", index=False)

    data = Collection.read(tmp_path / "in.csv", links=[("d", "e"), ("b", "c")], id_column="id")

    assert [{data.texts[end] for end in link} for link in data.links] == [{texts[0], texts[4]}]


def test_a_study_takes_a_networkx_graph(support):
    pairs = [(row, row + 1) for row in range(0, 90, 2)]

    listed, graph = (
        Study(support, links=form, encoder="tfidf") for form in (pairs, nx.Graph(pairs))
    )

    assert graph.labels.tolist() == listed.labels.tolist()
    assert graph.labels.tolist() != Study(support, encoder="tfidf").labels.tolist()
