"""How well answers about pairs pick the best method in notebook 06, and what its methods cost.

    OMP_NUM_THREADS=1 python benchmarks/which_method.py [DATA_SET ...]

Labels answer the pairs. The loss is the best method's ARI less that of the method picked.
"""

import sys
import time

import numpy as np

from samekind.papers.common.collection import Collection
from samekind.papers.which_method import Lesson, Plan, judging

N_DRAWS = 100
N_ANSWERS = (20, 40, 80)


def measure(name: str) -> None:
    lesson, started = Lesson(Plan.of("quick")), time.process_time()
    lesson.open(Collection.named(name))
    lesson.train()
    scores, answer = lesson.scores(), lesson.data.answerer()
    print(f"{lesson.data.summary} {time.process_time() - started:.0f} CPU seconds.")
    print(scores.round(1).to_string())
    losses = scores["ARI"].max() - scores["ARI"]
    # In the order that settles ties, which the labels have no part in.
    order = lesson.agreement().mean().sort_values(ascending=False, kind="stable").index
    clusterings = {method: lesson.runs.get(method).picture.labels for method in order}
    print(f"Loss at random {losses.mean():.1f}; with no answers {losses[order[0]]:.1f}")
    draws = [judging.disputed_pairs(clusterings, seed) for seed in range(N_DRAWS)]
    for n in N_ANSWERS:
        answers = ([(*pair, answer(*pair)) for pair in pairs[:n]] for pairs in draws)
        judged = [judging.answer_scores(clusterings, given) for given in answers]
        loss = np.mean([losses[one["agrees"].idxmax()] for one in judged])
        n_behind = sum(one["behind"][scores.index[0]] for one in judged)
        print(f"{n} answers: loss {loss:.1f}; best called behind in {n_behind} of {N_DRAWS} draws")


if __name__ == "__main__":
    for data_set in sys.argv[1:] or ["scipy"]:
        measure(data_set)
