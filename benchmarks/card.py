"""Time from a key press to the next card, in JupyterLab in Chromium, with the map being redrawn.

    SAMEKIND_DATA=FOLDER python benchmarks/card.py [--sets agnews clinc150] [--cards pairs codes]

The yardstick is the round trip of a plain ipywidgets button in the same page. The page shows a card
that was worked out ahead at once, so the time until the answer is saved is given as well.
The codebook has the labels as its themes, and 50 codes to begin with.
"""

import argparse
import random
import sys
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import runs
from samekind import Study, datasets
from samekind.evaluation import LabelAnswerer

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser.lab_page import SLOW, LabPage, open_lab

N_TEXTS, N_ANSWERS, N_CODED = 5_000, 40, 50
# The least and the most seconds from a card's arrival to its answer.
PACES = {"reading": (1.0, 3.0), "hurried": (0.2, 1.0)}
BUTTON = (
    "from ipywidgets import Button; b = Button(description='0').add_class('plain'); "
    "b.on_click(lambda b: setattr(b, 'description', b.description + '0')); b"
)
# An event's time stamp is from before it waited for the page, so a busy page counts. This must
# listen before the workbench does, or a card would turn before the key is heard.
PRESSES = """() => ["keydown", "click"].forEach((event) =>
    window.addEventListener(event, ({ timeStamp }) => (window.pressed = timeStamp), true))"""
# From the last press to the frame that shows another card, and until the kernel has saved it.
STOPWATCH = """el => {
    const [starts, shown] = [[], () => el.dataset.question ?? el.dataset.row ?? el.textContent];
    let [last, n] = [shown(), Number(el.dataset.saved)];
    new MutationObserver(() => {
        const start = window.pressed;
        if (last !== shown()) {
            starts.push(start);
            requestAnimationFrame(() => window.times.push(performance.now() - start));
        }
        last = shown();
        for (; n < el.dataset.saved; n++) window.saved.push(performance.now() - starts.shift());
    }).observe(el, { attributes: true, childList: true });
}"""


def answer_times(lab: LabPage, answerer: LabelAnswerer, pace: tuple[float, float]) -> list[float]:
    draw = random.Random(0)
    lab.page.evaluate("window.times = []")
    for n in range(1, N_ANSWERS + 1):
        key = "y" if answerer(*lab.texts()) else "n"
        time.sleep(draw.uniform(*pace))
        lab.page.keyboard.press(key)
        lab.page.wait_for_function("n => window.times.length === n", arg=n)
    return lab.page.evaluate("window.times")


def code_times(lab: LabPage, labels: list[str], pace: tuple[float, float]) -> list[float]:
    draw, keys = random.Random(0), lab.page.keyboard
    lab.page.evaluate("window.times = []")
    for n in range(1, N_ANSWERS + 1):
        due = time.monotonic() + draw.uniform(*pace)
        label = labels[int(lab.text_card.get_attribute("data-row"))]
        ticked = lab.text_card.get_by_role("checkbox", checked=True)
        if ticked.evaluate_all("all => all.map((own) => own.ariaLabel)") != [label]:
            keys.type("0/")
            keys.insert_text(label)
            keys.press("Enter")
        time.sleep(max(0, due - time.monotonic()))
        keys.press("Enter")
        lab.page.wait_for_function("n => window.times.length === n", arg=n)
    return lab.page.evaluate("window.times")


def button_times(lab: LabPage) -> list[float]:
    lab.page.locator(".jp-Notebook-footer").click()
    lab.page.locator(".jp-Cell .cm-content").last.fill(BUTTON)
    lab.page.keyboard.press("Control+Enter")
    button = lab.page.locator(".plain")
    lab.page.evaluate("window.times = []")
    button.evaluate(STOPWATCH)
    for n in range(1, N_ANSWERS + 1):
        button.click()
        lab.page.wait_for_function("n => window.times.length >= n", arg=n)
    return lab.page.evaluate("window.times")


def measure(name: str, card: str, folder: Path) -> dict[str, list[float]]:
    frame = datasets.load(name).frame.sample(N_TEXTS, random_state=0)
    texts, labels = frame["text"].str.strip(), frame["label"].astype(str).str.replace("_", " ")
    study = Study(texts, n_clusters=labels.nunique(), path=folder / "timed.samekind")
    study.positions()
    if card == "codes":
        coder = {text: [label] for text, label in zip(texts, labels, strict=True)}.get
        study.add_codebook("Themes", sorted(set(labels))).run(coder, N_CODED)
    with open_lab(folder, "timed.samekind") as lab:
        # An answer at which the views are weighed may wait for the second encoder.
        lab.page.set_default_timeout(5 * SLOW)
        lab.page.get_by_text("| Idle").wait_for()  # until then, the page may yet be replaced
        lab.page.evaluate(PRESSES)
        lab.run_all()
        lab.wait_for_map()
        if card == "codes":
            lab.open_step("Code")
            lab.page.locator(".samekind-themes-line").first.wait_for(timeout=SLOW)
            lab.text_card.focus()
            lab.text_card.evaluate(STOPWATCH)
            timed = partial(code_times, lab, labels.tolist())
        else:
            lab.card.click()
            lab.card.evaluate(STOPWATCH)
            timed = partial(answer_times, lab, LabelAnswerer(texts, labels))
        if lab.page.evaluate("window.pressed") is None:
            raise SystemExit("The page does not note presses, so nothing can be timed.")
        times = {}
        for label, pace in PACES.items():
            lab.page.evaluate("window.saved = []")
            times[label] = timed(pace)
            lab.page.wait_for_function("n => window.saved.length === n", arg=N_ANSWERS)
            times[f"{label}, until saved"] = lab.page.evaluate("window.saved")
        return times | {"plain button": button_times(lab)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sets", nargs="+", default=["agnews", "clinc150"])
    cards = ["pairs", "codes"]
    parser.add_argument("--cards", nargs="+", default=cards, choices=cards)
    arguments, table = parser.parse_args(), {}
    for card, name in product(arguments.cards, arguments.sets):
        with tempfile.TemporaryDirectory() as folder:
            times = measure(name, card, Path(folder))
        for label, taken in times.items():
            table[card, name, label] = {
                "Median, ms": np.median(taken),
                "90th percentile, ms": np.percentile(taken, 90),
                "Longest, ms": max(taken),
                "Median over the button's": np.median(taken) / np.median(times["plain button"]),
            }
    print(runs.markdown(pd.DataFrame(table).T))


if __name__ == "__main__":
    main()
