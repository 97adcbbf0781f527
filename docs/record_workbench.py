"""Record images/workbench.gif: the built-in example, with answers simulated from its labels.

python docs/record_workbench.py
"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

from samekind import datasets
from samekind.evaluation import LabelAnswerer

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests"))
from browser.lab_page import LabPage, open_lab  # noqa: E402

N_ANSWERS = 40
HEIGHT = 560
# Milliseconds on screen: the first cards long enough to read, and the rest in a hurry.
READING, HURRIED, LAST = 2200, 450, 3500
N_READ = 3


def frame(lab: LabPage) -> Image.Image:
    lab.page.wait_for_timeout(1500)  # the map follows the card
    box = lab.page.locator(".samekind-workbench").bounding_box()
    return Image.open(io.BytesIO(lab.page.screenshot(clip=box | {"height": HEIGHT}))).convert("RGB")


def main() -> None:
    example = datasets.load("scipy")
    answerer = LabelAnswerer(example.texts, example.labels)
    with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder), size=(1300, 1200)) as lab:
        lab.run_all()
        lab.page.keyboard.press("Control+b")  # hides the file browser
        lab.wait_for_map()
        lab.card.evaluate("el => el.scrollIntoView({block: 'center'})")
        lab.card.click()
        frames = [frame(lab)]
        for _ in range(N_ANSWERS):
            lab.press("y" if answerer(*lab.texts()) else "n")
            frames.append(frame(lab))
    # One palette and no dithering, so that each frame stores only what has changed.
    both = Image.new("RGB", (frames[0].width, 2 * HEIGHT))
    both.paste(frames[0])
    both.paste(frames[-1], (0, HEIGHT))
    palette = both.quantize(255)
    first, *others = (one.quantize(palette=palette, dither=Image.Dither.NONE) for one in frames)
    times = [READING] * N_READ + [HURRIED] * (N_ANSWERS - N_READ) + [LAST]
    first.save(
        DOCS / "images/workbench.gif", save_all=True, append_images=others, duration=times, loop=0
    )


if __name__ == "__main__":
    main()
