"""Codebooks on real code frames in seven languages, with simulated codes and the keys they take.

    SAMEKIND_DATA=FOLDER python benchmarks/codebook_frames.py

docs/results.md gives the method and the figures.
"""

import os
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import regex

import codebook_tasks
import runs
from codebook_tasks import FRAMES, HELD_OUT_FRAMES, Task
from codebooks import BUDGETS, DEPENDS_ON, Coder
from runs import Run
from samekind import InputWarning, Study
from samekind_widgets.workbench.code.deck import Card, Deck

AS_GIVEN, RENAMED, CAPITALS, MISSPELT = "as given", "renamed", "capitals", "misspelt"
# The set on which each other condition is measured, at the first seed.
SET_OF = {RENAMED: "anes_party:3000", CAPITALS: "hotels:de", MISSPELT: "hotels:en"}
# The share of the texts that are put in capitals, and of the longer words that lose a letter.
CAPITALS_SHARE, MISSPELT_SHARE = 0.3, 0.2
SCORED_AT = sorted({*BUDGETS, *range(75, 200, 25)})
# A theme that the card does not list takes three letters and Enter.
KEYS_TO_FIND = 4
# The micro F1 at 200 codes of the learner of commit bb6c07a, by this script at the first seed.
EARLIER_F1 = dict(zip(FRAMES, (72.4, 77.2, 69.9, 67.1, 66.6, 79.6), strict=True))


def definitions(name: str) -> pd.DataFrame:
    file = Path(os.environ["SAMEKIND_DATA"]) / f"{name.partition(':')[0]}_themes.csv"
    return pd.read_csv(file) if file.exists() else pd.DataFrame(columns=["name", "description"])


def altered(task: Task, run: Run) -> Task:
    generator = np.random.default_rng(0)

    def shouted(text: str) -> str:
        return text.upper() if generator.random() < CAPITALS_SHARE else text

    def misspelt(word: regex.Match[str]) -> str:
        letters, place = word.group(), generator.integers(1, len(word.group()))
        is_hit = generator.random() < MISSPELT_SHARE
        return letters[:place] + letters[place + 1 :] if is_hit else letters

    if run.condition == RENAMED:
        # The label that is named after the code with the id k is in truth the k-th code listed.
        listed = definitions(run.dataset)
        names = listed.set_index("name")["id"].sub(1).map(listed["name"]).dropna()
        return replace(task, truth=task.truth.filter(names.index).rename(columns=names))
    texts = task.frame["text"]
    if run.condition == CAPITALS:
        texts = texts.map(shouted)
    if run.condition == MISSPELT:
        texts = texts.map(lambda text: regex.sub(r"\p{L}{4,}", misspelt, text))
    return replace(task, frame=task.frame.assign(text=texts))


def keys(card: Card, themes: list[str]) -> int:
    """Count the fewest keys that give a card these themes, with its Enter."""
    listed, ticked = {o.name for o in card.options}, {o.name for o in card.options if o.ticked}
    wanted = listed.intersection(themes)
    toggles = min(len(ticked ^ wanted), 1 + len(wanted))  # one key unticks all
    return toggles + KEYS_TO_FIND * (len(themes) - len(wanted)) + 1


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    if run.condition != AS_GIVEN and (run.seed or run.dataset != SET_OF[run.condition]):
        return []
    task = altered(codebook_tasks.load(run.dataset), run)
    described = definitions(run.dataset).set_index("name")["description"]
    study = Study(task.texts, random_state=run.seed)
    book = study.add_codebook("Themes", {name: described.get(name, "") for name in task.names})
    deck, coder, n_keys, rows = Deck(book), Coder(task), 0, []
    for n_codes in range(BUDGETS[-1] + 1):
        if n_codes in SCORED_AT:
            scores = task.scores(book.table[task.names].to_numpy(bool), coder.shown)
            rows.append({"codes": n_codes, "keys": n_keys} | scores)
        card = deck.card()
        n_keys += keys(card, themes := coder(task.texts[card.unit]))
        deck.code(card.unit, themes)
    return rows


def keys_to_reach(curve: pd.DataFrame, f1: float) -> float:
    """Interpolate between the numbers of codes that were scored."""
    return np.interp(f1, curve["score"].cummax(), curve["keys"], right=np.nan)


def report(results: pd.DataFrame) -> str:
    figures = ["score", "macro F1, 10 texts", "never shown", "worst share", "keys"]
    means = results.groupby(["condition", "dataset", "codes"])[figures].mean()
    table = means["score"].unstack()[list(BUDGETS)].add_suffix(" codes")
    table = table.join(means.xs(BUDGETS[-1], level="codes").drop(columns="score"))
    given, parts = table.loc[AS_GIVEN].copy(), []
    given["keys to the earlier F1"] = {
        name: keys_to_reach(means.loc[AS_GIVEN, name], f1)
        for name, f1 in EARLIER_F1.items()
        if name in given.index
    }
    for title, names in {"Mean": FRAMES, "Held out": HELD_OUT_FRAMES}.items():
        parts += [own := given.reindex(names), own.mean(skipna=False).to_frame(f"**{title}**").T]
    tuned = results[(results["condition"] == AS_GIVEN) & results["dataset"].isin(FRAMES)]
    spread = tuned.pivot_table("score", "seed", "codes")[list(BUDGETS)].std().to_frame("SD").T
    tables = [pd.concat(parts).dropna(how="all"), table.drop(AS_GIVEN), spread]
    return "\n\n".join(map(runs.markdown, tables))


if __name__ == "__main__":
    sets = " ".join(FRAMES + HELD_OUT_FRAMES)
    print(report(runs.measured(measure, [AS_GIVEN, *SET_OF], __doc__, 3, sets, DEPENDS_ON)))
