"""Record images/workbench.gif and the tutorial's pictures: the whole job on the built-in example.

    python docs/record_workbench.py

Answers and codes are simulated from the example's labels, and given through the page's own keys.
"""

import io
import re
import sys
import tempfile
from pathlib import Path

import nbformat
from PIL import Image

from samekind import datasets

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests"))
from browser.lab_page import SLOW, LabPage, open_lab  # noqa: E402

SURVEY = datasets.load("gym_survey").frame
THEMES = SURVEY.groupby("text")["themes"].first()
N_ANSWERS, N_CODES, N_AUDITED = 24, 80, 50
# Milliseconds on screen: long enough to read, or in a hurry.
READING, HURRIED = 2400, 450


class Film:
    def __init__(self, app: LabPage) -> None:
        self.app, self.frames, self.times = app, list[Image.Image](), list[int]()

    def take(self, milliseconds: int = READING, still: str | None = None) -> None:
        """Add a frame, and also save it as a picture if that is given a name."""
        self.app.page.mouse.move(0, 0)
        self.app.page.wait_for_timeout(2000)  # the map and the counts follow the card
        frame = Image.open(io.BytesIO(self.app.page.screenshot())).convert("RGB")
        self.frames.append(frame)
        self.times.append(milliseconds)
        if still:
            frame.save(DOCS / f"images/{still}.png", optimize=True)

    def save(self, path: Path) -> None:
        """One palette and no dithering, so that each frame stores only what has changed."""
        width, height = self.frames[0].size
        sheet = Image.new("RGB", (width, height * len(self.frames)))
        for i, frame in enumerate(self.frames):
            sheet.paste(frame, (0, i * height))
        sample = sheet.resize((width // 4, sheet.height // 4), Image.Resampling.NEAREST)
        palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.times, loop=0)


def find(app: LabPage, film: Film) -> None:
    app.wait_for_workbench()
    app.wait_for_map()
    app.card.focus()
    film.take()
    for n in range(1, N_ANSWERS + 1):
        one, other = (set(THEMES[text]) for text in app.texts())
        app.press("y" if one & other else "n")
        if n % 4 == 0:
            film.take(HURRIED)
    film.take(still="find")


def tick(app: LabPage) -> None:
    """Correct the ticks on the card."""
    wanted = THEMES[app.text_card.locator(".samekind-coding-text").text_content()]
    app.page.keyboard.press("0")
    for theme in wanted:
        app.page.keyboard.press("/")
        app.page.keyboard.insert_text(theme)
        app.page.keyboard.press("Enter")
    app.text_card.focus()


def code(app: LabPage, film: Film) -> None:
    lesson = nbformat.read(DOCS.parent / "notebooks/00_your_texts.ipynb", 4)
    (listed,) = re.findall(r"```text\n(.*?)\n```", "".join(c.source for c in lesson.cells), re.S)
    app.open_step("Code")
    app.page.get_by_label("Themes, one to a line").fill(listed)
    film.take()
    app.click("Begin with these themes")
    app.page.locator(".samekind-themes-line").first.wait_for(timeout=5 * SLOW)
    n_read = 0
    for n in range(N_CODES):
        is_read = n > N_CODES / 2 and n_read < 2 and app.text_card.locator("mark").count() > 1
        if is_read or n % 8 == 0:
            film.take(READING if is_read else HURRIED, "code" if is_read else None)
        n_read += is_read
        tick(app)
        app.code()
    app.click("All responses")
    app.page.locator(".samekind-grid-words").first.wait_for()
    film.take(still="grid")
    app.click("Audit")
    app.enter(app.page.get_by_label("Respondents to check"), str(N_AUDITED))
    app.text_card.get_by_text("Audit: ").wait_for()
    while "Audit: 1 left" not in app.text_card.text_content():
        tick(app)
        app.code()
    tick(app)
    app.page.keyboard.press("Enter")


def deliver(app: LabPage, film: Film) -> None:
    app.click("See the shares")
    app.click("Star quote 1")
    film.take(2 * READING, "deliver")
    app.click("Tables")
    app.page.get_by_label("Column 1").select_option("membership")
    app.page.get_by_text("By membership").first.wait_for()
    film.take()
    app.click("Next month")
    app.click("Add the example's next wave")
    app.page.get_by_text("Trends by wave").first.wait_for(timeout=SLOW)
    film.take(still="next_month")
    app.click("Score and drivers")
    app.page.get_by_label("Rating", exact=True).select_option("recommend")
    app.page.get_by_text("What goes with NPS").first.wait_for()
    film.take()
    app.click("Findings")
    film.take(2 * READING)


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary) / "surveys").mkdir()
        with open_lab(folder, command="app", size=(1120, 760)) as app:
            film = Film(app)
            app.go_home()
            app.click("Open the example")
            app.page.get_by_role("button", name="Start").wait_for(timeout=SLOW)
            film.take(still="start")
            app.click("Start")
            for step in (find, code, deliver):
                step(app, film)
    film.save(DOCS / "images/workbench.gif")


if __name__ == "__main__":
    main()
