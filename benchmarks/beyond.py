"""Accuracy beyond the suite: on sets held out of all tuning, and on few texts.

    SAMEKIND_DATA=FOLDER python benchmarks/beyond.py

docs/results.md gives the method and the figures.
"""

import runs
import suite
from runs import Run

HELD_OUT = "reuters_r8 zh_news xsid"
SIZES = (100, 500)
CONDITIONS = {"told k": True, "not told k": False}


def measure(run: Run) -> list[dict[str, object]]:
    return suite.scored(run, CONDITIONS[run.condition], 0.0, (0, 50, 200))


def main() -> None:
    small = [f"{name}:{size}" for size in SIZES for name in runs.SETS.split()]
    languages = [f"xsid:{code}" for code in runs.suite_rows("xsid")["lang"].unique()]
    sets = " ".join([HELD_OUT, *languages, "scipy", *small])
    results = runs.measured(measure, CONDITIONS, __doc__, seeds=1, sets=sets)
    results["dataset"] = results["dataset"].str.replace(r".*:(\d+)", r"\1 texts", regex=True)
    results["dataset"] = results["dataset"].replace(languages, "xsid, each language")
    by = ["condition", "questions"]
    print(runs.markdown(results.pivot_table("ACC", "dataset", by, sort=False)))


if __name__ == "__main__":
    main()
