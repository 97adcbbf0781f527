import numpy as np
import pandas as pd
import pytest

from samekind.figures import edge_map
from samekind.figures.edge_map import edge_map_figure, hover_text


@pytest.fixture
def texts():
    n = np.arange(100)
    marks = {"central": n == 7, "edge": n > 97, "text": n.astype(str)}
    groups = {"group": n // 50, "group_name": np.where(n < 50, "<b>$x$</b>", "other")}
    return pd.DataFrame({"x": n, "y": n} | marks | groups, index=n + 1000)


def test_marked_texts_are_drawn_even_where_the_rest_are_sampled(texts, monkeypatch):
    monkeypatch.setattr(edge_map, "MAX_POINTS", 10)

    points, edge, central, pair = edge_map_figure(texts, pair=(1060, 1003)).data

    assert len(points.x) == 10
    assert [list(trace.x) for trace in (edge, central, pair)] == [[98, 99], [7], [60, 3]]


def test_names_are_escaped_and_never_cover_each_other(texts):
    names = [note.text for note in edge_map_figure(texts).layout.annotations]
    on_one_spot = edge_map_figure(texts.assign(x=0, y=0)).layout.annotations

    assert names == ["&lt;b&gt;&#36;x&#36;&lt;/b&gt;", "other"]
    assert len(on_one_spot) == 1


def test_hover_text_is_cut_and_wrapped_before_it_is_escaped():
    assert hover_text("&" * 500) == "<br>".join(["&amp;" * 50] * 3 + ["&amp;" * 49 + "…"])
