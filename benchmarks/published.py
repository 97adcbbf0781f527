"""DEC, IDEC, GAE and SDCN on Citeseer's 0/1 rows, which their published figures are from.

    SAMEKIND_DATA=FOLDER python benchmarks/published.py

The DASCM paper's experiments weight the rows by TF-IDF instead. docs/dascm.md gives the figures.
"""

from dataclasses import replace

from samekind.evaluation.collection import Collection
from samekind.evaluation.dascm import Plan, run_experiments
from samekind.evaluation.summary import by_data_set


def main() -> None:
    data = Collection.named("citeseer")
    plan = Plan(methods=("AE", "DEC", "IDEC", "GAE", "SDCN"), n_seeds=3)
    results = run_experiments(plan, replace(data, matrix=data.counts))
    print(by_data_set(results, ["method"], "ACC").T.to_string())


if __name__ == "__main__":
    main()
