"""Which of the DASCM paper's experiments to run, and with which settings."""

from dataclasses import dataclass
from typing import Any

from samekind import models
from samekind.errors import InputError
from samekind.models.blocks.model import Model
from samekind.models.blocks.settings import is_whole
from samekind.models.dascm.estimator import PLAIN
from samekind.papers.common.collection import Collection
from samekind.papers.common.plan import BasePlan

BASELINES = ("AE", "DEC", "IDEC", "GAE", "SDCN", "SDEC", "ADC")
COMPARED = (*BASELINES, "DASCM-a", "DASCM", "DASCM-r", "Study-words")
#: DASCM-r with as many questions as DASCM took, where the paper gives it as many yes pairs.
EQUAL_QUESTIONS = "DASCM-r-equal"
#: The paper's method without our additions, and its two ablations. The claims are about these.
WITHOUT_ADDITIONS = ("DASCM-plain-a", "DASCM-plain", "DASCM-plain-r")
#: The methods that run at every b. The others get the largest.
BY_BUDGET = ("DASCM", "DASCM-written", "DASCM-plain")
# Equation 2 sums over the words, where our loss is a mean. On 0/1 rows of 32 words, as
# Citeseer's are, the paper's rate of 0.01 is a step 32 times as long as the same rate here.
LITERAL_RATE = 0.32
#: The paper as it reads, with none of our additions or departures.
LITERAL = "DASCM-literal"
_AS_WRITTEN = PLAIN | {
    "centre_by": "code",
    "target": "sum",
    "restart": True,
    "pretrain_optimiser": "sgd",
    "pretrain_learning_rate": LITERAL_RATE,
}
#: Departures from DASCM's defaults: closer readings of the paper, and its future work.
VARIANTS: dict[str, dict[str, Any]] = {
    "DASCM-r": {"selection": "random"},
    "DASCM-written": {"retrain_epochs": 0},
    "DASCM-target": {"retrain_on": "target"},
    "DASCM-plain-a": PLAIN | {"n_pairs": 0},
    "DASCM-plain": PLAIN,
    "DASCM-plain-r": PLAIN | {"selection": "random"},
    "DASCM-code": {"centre_by": "code"},
    "DASCM-sum": {"target": "sum"},
    "DASCM-restart": {"target": "sum", "restart": True},
    f"{LITERAL}-a": _AS_WRITTEN | {"n_pairs": 0},
    LITERAL: _AS_WRITTEN,
    EQUAL_QUESTIONS: {"selection": "random"},
    "DASCM-rounds": {"n_rounds": 4},
    "DASCM-distinct": {"max_similarity": 0.5},
    "DASCM-stop": {"min_corrected": 0.05},
}
#: The question engine: as a user gets it, and on nothing but DASCM's bag of words.
STUDIES = ("Study", "Study-words")
#: Every preset has these: the paper's methods, and two more checks of what the answers are worth.
CHECKED = (*COMPARED, "DASCM-written", EQUAL_QUESTIONS)


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    methods: tuple[str, ...] = CHECKED
    #: The paper's b. The other methods that ask get the last.
    budgets: tuple[int, ...] = (50, 100, 200)

    def __post_init__(self) -> None:
        self._check([*COMPARED, *VARIANTS, *STUDIES], models.METHODS)
        if not self.budgets or not all(is_whole(b, 1) for b in self.budgets):
            raise InputError(f"budgets is {self.budgets!r}. Give numbers of pairs, as in 200,500.")

    def model(self, method: str, data: Collection) -> Any:
        """Return the unfitted estimator that stands for a method on these data."""
        model = _published(method, max(self.budgets)).set_params(n_clusters=data.n_classes)
        family = "DASCM" if isinstance(model, models.DASCM) else method
        return self._configured(model, method, family, VARIANTS.get(method, {}))


_TINY = {"layers": (64, 32, 8), "batch_size": 32, "pretrain_epochs": 12, "max_epochs": 3}
Plan.presets = {
    "smoke": Plan(
        budgets=(10, 30),
        settings={"all": _TINY | {"retrain_epochs": 8, "epochs": 10, "pair_epochs": 3}},
    ),
    "quick": Plan(),
    "paper": Plan(
        data_sets=("abstract_arxiv", "bbc", "acm", "citeseer", "reuters_r4"),
        methods=(*CHECKED, *WITHOUT_ADDITIONS, f"{LITERAL}-a", LITERAL, "Study"),
        n_seeds=10,
        budgets=(200, 500, 1000),
    ),
}


def _published(method: str, b: int) -> Model:
    match method:
        case "AE":
            return models.AEKMeans()
        case "DEC" | "IDEC" | "GAE" | "SDCN":
            return getattr(models, method)()
        case "SDEC":
            return models.SDEC(pair_weight=1e-3, bounded=True)
        case "ADC":  # as the DASCM paper runs it: with DASCM's epochs and batch
            model = models.ADC(n_questions=b, pair_epochs=30, batch_size=256, pretrain_epochs=30)
            return model.set_params(margin=None, word_dropout=0.5, learning_rate=1e-4)
    return models.DASCM(n_pairs=0 if method == "DASCM-a" else b)
