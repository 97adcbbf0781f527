"""Record images/lesson.png: the first step of the lesson on DASCM, on its built-in example.

python docs/record_lesson.py
"""

import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests"))
from browser.lab_page import SLOW, open_lab  # noqa: E402

WIDTH, HEIGHT = 1120, 748  # about the size of the workbench's picture, beside it in the README

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        open_lab(Path(folder), "--lesson=dascm", command="app", size=(WIDTH, 2 * HEIGHT)) as app,
    ):
        app.page.get_by_text("being asked").first.wait_for(timeout=4 * SLOW)
        app.page.wait_for_timeout(10_000)  # the card and the chart follow the map
        top = app.page.get_by_role("heading", name="1. Try it").bounding_box()["y"] - 15
        clip = {"x": 0, "y": top, "width": WIDTH, "height": HEIGHT}
        app.page.screenshot(path=DOCS / "images/lesson.png", clip=clip)
