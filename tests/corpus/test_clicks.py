import numpy as np
import pandas as pd
import pytest
from PIL import Image

from samekind import ClickLog, InputError, InputWarning

LOG = pd.DataFrame(
    [(7, "cat", 2), ("a", "dog", 1), (7, " cat", 3), (7, "pet", 0), ("a", "cat", 1)],
    columns=["Item", "query", "clicks"],
)
ITEMS = pd.DataFrame({"item": ["a", 7.0, "unclicked"], "class": ["dogs", "cats", "dogs"]})


def test_repeated_rows_add_up_in_a_sparse_matrix_whatever_their_order(tmp_path):
    LOG[::-1].to_csv(tmp_path / "log.csv", index=False, sep=";", encoding="utf-16")
    ITEMS.to_excel(tmp_path / "items.xlsx", index=False)

    for tables in [(LOG, ITEMS), (tmp_path / "log.csv", tmp_path / "items.xlsx")]:
        log = ClickLog.read(*tables, features=[[1], [2], [3]])

        assert (log.queries, log.items) == (["cat", "dog"], ["7", "a", "unclicked"])
        assert log.clicks.toarray().tolist() == [[5, 1, 0], [0, 1, 0]]
        assert [log.class_names[number] for number in log.classes] == ["cats", "dogs", "dogs"]
        assert log.features.ravel().tolist() == [2, 1, 3]


def test_a_log_may_have_its_classes_and_a_row_for_each_click():
    rows = pd.DataFrame({"image": [1, 1, 2], "query": list("qqr"), "label": list("aab")})

    with pytest.warns(InputWarning, match="each row counts as one click"):
        assert ClickLog.read(rows).clicks.toarray().tolist() == [[2, 0], [0, 1]]


@pytest.mark.parametrize(
    ("log", "items", "more", "message"),
    [
        (LOG.assign(clicks=[2, -4, 3, 0, 1]), ITEMS, {}, "-4 for 'dog', in row 1"),
        (LOG.assign(clicks=[2, "many", 3, 0, 1]), ITEMS, {}, "many for 'dog'"),
        (LOG.assign(clicks=0), ITEMS, {}, "holds no clicks"),
        (LOG.rename(columns={"clicks": "hits"}), ITEMS, {}, "but numbers in 'hits'"),
        (LOG, ITEMS, {"images": np.zeros((3, 4, 4, 2), "u1")}, "images of bytes"),
        (LOG, ITEMS[1:], {}, "items that have no class: 'a'"),
        (LOG, ITEMS.assign(**{"class": ["x", None, "y"]}), {}, "no class: '7'"),
        (LOG.assign(label=list("xyzxy")), None, {}, "two classes: '7'"),
        (LOG, None, {}, "the log has no column 'class'"),
        (LOG.drop(columns="query"), ITEMS, {}, "no column 'query', but 'Item', 'clicks'"),
        (LOG, ITEMS, {"features": np.ones((2, 5))}, r"shape \(2, 5\) for 3 items"),
        (LOG, ITEMS, {"features": [[1], [np.nan], [3]]}, "NaN or infinity for the items '7'"),
        (LOG, ITEMS, {"images": "no such folder"}, "no folder of images"),
    ],
)
def test_what_is_wrong_with_a_log_is_named(log, items, more, message):
    with pytest.raises(InputError, match=message):
        ClickLog.read(log, items, **more)


def test_images_are_found_by_id_and_those_missing_or_broken_are_named(tmp_path):
    (tmp_path / "cats").mkdir()
    Image.new("L", (9, 9), 200).save(tmp_path / "cats" / "7.JPG")
    (tmp_path / "a.png").write_text("not an image")
    (tmp_path / "._unclicked.png").write_text("left by a file manager")

    with pytest.raises(InputError, match="no image for the items 'unclicked'"):
        ClickLog.read(LOG, ITEMS, images=tmp_path)
    images = ClickLog.read(LOG, ITEMS[:2], images=tmp_path).images
    assert images[0].getpixel((4, 4)) == (200, 200, 200)
    with pytest.raises(InputError, match=r"a\.png cannot be read as an image"):
        images[1]


def test_a_drawing_survives_a_clear_ground_and_16_bits(tmp_path):
    ink = np.eye(4, dtype=np.uint8)
    Image.fromarray(np.dstack([0 * ink] * 3 + [255 * ink])).save(tmp_path / "7.png")
    Image.fromarray(60_000 * (1 - ink.astype(np.uint16))).save(tmp_path / "a.png")

    for image in ClickLog.read(LOG, ITEMS[:2], images=tmp_path).images:
        assert np.array_equal(np.asarray(image)[..., 0], 255 * (1 - ink))
