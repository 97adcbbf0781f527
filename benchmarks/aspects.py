"""Pair answers that go by something other than the subject: tone, form, domain or language.

    SAMEKIND_DATA=FOLDER python benchmarks/aspects.py

docs/results.md gives the method and the figures.
"""

import runs
import suite
from codebook_tasks import KINDS
from runs import Run


def measure(run: Run) -> list[dict[str, object]]:
    return suite.scored(run, True, 0.0, suite.SHOWN)


if __name__ == "__main__":
    aspects = KINDS["Aspects"]
    results = runs.measured(measure, ["told k"], __doc__, 3, " ".join([*aspects, "xsid:lang"]))
    table = results.pivot_table("ACC", "dataset", "questions", sort=False)
    table.loc["Mean of the first four"] = table.reindex(aspects).mean()
    print(runs.markdown(table))
