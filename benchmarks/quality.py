"""What encoder="quality" gains over the default, told k.

    SAMEKIND_DATA=FOLDER python benchmarks/quality.py

The sets are the suite's with short texts. docs/results.md gives the method and the figures.
"""

import runs
import suite
from runs import Run

SETS = "banking77 tweet clinc150 stackoverflow zh_titles"


def measure(run: Run) -> list[dict[str, object]]:
    return suite.scored(run, True, 0.0, (0, 200), encoder=run.condition)


if __name__ == "__main__":
    results = runs.measured(measure, ["auto", "quality"], __doc__, seeds=3, sets=SETS)
    table = results.pivot_table("ACC", "dataset", ["condition", "questions"], sort=False)
    table.loc["Mean"] = table.mean()
    print(runs.markdown(table))
