"""Which of the DASCM paper's experiments to run, and with which settings."""

from dataclasses import dataclass, field
from typing import Any

from samekind import models
from samekind.errors import InputError
from samekind.models.blocks.model import Model
from samekind.models.blocks.settings import is_whole
from samekind.papers.common.collection import Collection
from samekind.papers.common.plan import SDCN_SLOW_SETS, BasePlan

BASELINES = ("AE", "DEC", "IDEC", "GAE", "SDCN", "SDEC", "ADC")
COMPARED = (*BASELINES, "DASCM-a", "DASCM", "DASCM-r", "Study-words")
#: Departures from DASCM's defaults: the paper read literally, and its future work.
VARIANTS: dict[str, dict[str, Any]] = {
    "DASCM-r": {"selection": "random"},
    "DASCM-code": {"centre_by": "code"},
    "DASCM-sum": {"target": "sum"},
    "DASCM-restart": {"target": "sum", "restart": True},
    "DASCM-literal": {
        "target": "sum",
        "restart": True,
        "pretrain_optimiser": "sgd",
        "pretrain_learning_rate": 0.01,
    },
    "DASCM-rounds": {"n_rounds": 4},
    "DASCM-distinct": {"max_similarity": 0.5},
    "DASCM-stop": {"min_corrected": 0.05},
}
#: The question engine: as a user gets it, and on nothing but DASCM's bag of words.
STUDIES = ("Study", "Study-words")
# SDCN's paper has 200 epochs only on a neighbour graph, but its code takes them on every graph,
# and at the rate of SDCN_SLOW_SETS 50 are too few.
SDCN_NEIGHBOUR_EPOCHS = 200


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    #: Empty for "the data that the notebook has open".
    data_sets: tuple[str, ...] = ()
    methods: tuple[str, ...] = COMPARED
    n_seeds: int = 1
    #: The paper's b. The other methods that ask get the last.
    budgets: tuple[int, ...] = (50, 100, 200)
    #: Settings by method name; those under "all" go to every method that has them.
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)

    @staticmethod
    def presets() -> dict[str, "Plan"]:
        return PRESETS

    def __post_init__(self) -> None:
        self._check([*COMPARED, *VARIANTS, *STUDIES], models.METHODS)
        if not self.budgets or not all(is_whole(b, 1) for b in self.budgets):
            raise InputError(f"budgets is {self.budgets!r}. Give numbers of pairs, as in 200,500.")

    def model(self, method: str, data: Collection) -> Any:
        """Return the unfitted estimator that stands for a method on these data."""
        model = _published(method, data, max(self.budgets)).set_params(n_clusters=data.n_classes)
        family = "DASCM" if isinstance(model, models.DASCM) else method
        return self._configured(model, method, family, VARIANTS.get(method, {}))


_TINY = {"layers": (64, 32, 8), "batch_size": 32, "pretrain_epochs": 12, "max_epochs": 3}
PRESETS = {
    "smoke": Plan(
        budgets=(10, 30),
        settings={"all": _TINY | {"retrain_epochs": 8, "epochs": 10, "pair_epochs": 3}},
    ),
    "quick": Plan(settings={"SDCN": {"epochs": 50}}),
    "paper": Plan(
        data_sets=("abstract_arxiv", "bbc", "acm", "citeseer", "reuters_r4"),
        methods=(*COMPARED, "Study"),
        n_seeds=10,
        budgets=(200, 500, 1000),
    ),
}


def _published(method: str, data: Collection, b: int) -> Model:
    match method:
        case "AE":
            return models.AEKMeans()
        case "DEC" | "IDEC" | "GAE" | "SDEC":
            return getattr(models, method)()
        case "SDCN":
            rate = 1e-4 if data.name in SDCN_SLOW_SETS else 1e-3
            return models.SDCN(learning_rate=rate, epochs=SDCN_NEIGHBOUR_EPOCHS)
        case "ADC":  # as the DASCM paper runs it: with DASCM's epochs and batch
            return models.ADC(n_questions=b, pair_epochs=30, batch_size=256)
    return models.DASCM(n_pairs=0 if method == "DASCM-a" else b)
