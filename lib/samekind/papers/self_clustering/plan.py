"""Which of the self-clustering paper's experiments to run, and with which settings."""

from dataclasses import dataclass

from samekind import models
from samekind.models.self_clustering.baselines import BASELINES
from samekind.papers.common.cells import Reading
from samekind.papers.common.plan import BasePlan

METHOD = "SelfClustering"
# It looks at no data, and shows how much of a score comes from the choice of data sets.
GUESS = "always 10"
KNOWN = (METHOD, *BASELINES, GUESS, "Study")
SUBSETS = "subsets"
#: As a data set, each stands for these subsets of the text sets. The rule was fixed on the second.
SUBSET_NUMBERS = {SUBSETS: range(20), "tuning_subsets": range(100, 130)}


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    methods: tuple[str, ...] = KNOWN
    #: The numbers of simulated answers at which the question engine's groups are counted.
    questions: tuple[int, ...] = (50, 200)
    study_reads: Reading = "meaning"

    def __post_init__(self) -> None:
        self._check(KNOWN, [models.SelfClustering])

    def model(self) -> models.SelfClustering:
        return self._configured(models.SelfClustering(), METHOD)


Plan.presets = {
    "smoke": Plan(
        settings={METHOD: {"max_clusters": 20, "n_repeats": 2, "map_size": 400, "n_jobs": 1}},
        questions=(20,),
        study_reads="words",
    ),
    "quick": Plan(settings={METHOD: {"n_repeats": 10}}),
    "paper": Plan(data_sets=("20ng_15", "mnist", "urbansound8k", SUBSETS), n_seeds=10),
}
