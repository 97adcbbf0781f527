"""Record images/findings.png and images/slide.png from the built-in grocery survey.

    python docs/record_files.py

Codes are simulated from its labels. It needs Chromium and LibreOffice.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import pypdfium2
from playwright.sync_api import sync_playwright

from samekind import Study, datasets

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests"))
from client_files import converted  # noqa: E402

N_CODES, N_AUDITED = 120, 100


def example() -> Study:
    survey = datasets.load("grocery_survey").frame
    study = Study(survey.drop(columns="themes"), "text")
    codes = survey["themes"].tolist()
    book = study.add_codebook("Topics", sorted({theme for own in codes for theme in own}))
    for step in range(N_CODES + N_AUDITED):
        if step == N_CODES:
            book.audit(N_AUDITED)
        row = book.next_text().row
        book.code(row, codes[row])
    study.set_delivery(by=["household", "month"], rating="stars", title="Grocery delivery survey")
    return study


if __name__ == "__main__":
    study = example()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 800})
        page.goto(study.report(Path(folder, "report.html")).as_uri())
        box = page.locator("#findings").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1100, "height": box["y"] + box["height"] + 20}
        page.screenshot(path=DOCS / "images/findings.png", clip=clip, full_page=True)
        slides = study.export(Path(folder, "slides.pptx"), sections="drivers")
        slide = pypdfium2.PdfDocument(converted(slides, "pdf"))[1].render(1100 / 960)
        slide.to_pil().save(DOCS / "images/slide.png")
