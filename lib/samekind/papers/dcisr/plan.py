"""Which of the DCISR paper's experiments to run, and with which settings."""

from dataclasses import dataclass
from typing import Any

from samekind import models
from samekind.errors import InputError
from samekind.models.blocks.settings import is_whole
from samekind.models.dcisr.estimator import ABLATIONS
from samekind.papers.common.collection import Collection
from samekind.papers.common.plan import SDCN_SLOW_SETS, BasePlan, Settings

PLAIN = ("k-means", "AE", "DEC", "IDEC")
STRUCTURAL = ("GAE", "SDCN", "AGCN", "SDCMS")
BASELINES = (*PLAIN, *STRUCTURAL)
ABLATED = tuple(f"DCISR-{name}" for name in ABLATIONS)
#: Ours: what DCISR's start gives before any step, and what its unit-length codes give alone.
UNTRAINED, UNIT_CODES = "DCISR-untrained", "AE-unit"
VARIANTS: Settings = {f"DCISR-{name}": {"without": name} for name in ABLATIONS} | {
    "DCISR-projection": {"start": "projection"},
    UNTRAINED: {"epochs": 0},
    UNIT_CODES: {"epochs": 0, "without": "S"},
}
KNOWN = (*BASELINES, "DCISR", *VARIANTS, "Study")
#: Those that are run again with wrong links: a graph network fed by words, and the reverse.
ON_WRONG_LINKS = ("SDCN", "DCISR")


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    methods: tuple[str, ...] = KNOWN
    #: The numbers of simulated answers at which the question engine is scored.
    questions: tuple[int, ...] = (0, 200)
    #: Percentages of the links to make wrong, on the first data set.
    wrong_links: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        self._check(KNOWN, models.METHODS)
        if not all(is_whole(n, 1) and n <= 100 for n in self.wrong_links):
            raise InputError(f"wrong_links is {self.wrong_links!r}. Give percentages, 1 to 100.")

    def model(self, method: str, data: Collection) -> Any:
        """Return the unfitted estimator that stands for a method on these data."""
        family = "DCISR" if method in VARIANTS else method.partition("-")[0]
        model = getattr(models, "AEKMeans" if method == "AE" else family)(data.n_classes)
        if isinstance(model, models.SDCN):  # as their authors' code runs them
            rate = 1e-4 if data.name in SDCN_SLOW_SETS else 1e-3
            model.set_params(epochs=200, learning_rate=rate)
        return self._configured(model, method, family, VARIANTS.get(method))


def on_wrong_links(method: str, percent: int) -> str:
    """Return the name of a method's runs with wrong links."""
    return f"{method}, {percent}% wrong links"


def _narrowed(layers: tuple[int, ...], steps: int, **common: Any) -> Settings:
    """GAE is narrow already. SDCN's kin get 0.001 on Citeseer too, to learn in so few steps."""
    baseline = {"epochs": steps, "learning_rate": 1e-3}
    return {
        "all": {"layers": layers} | common,
        "GAE": {"layers": models.GAE().layers},
        "DCISR": {"epochs": steps, "optimiser": "adam"},
    } | dict.fromkeys(("SDCN", "AGCN", "SDCMS"), baseline)


Plan.presets = {
    "smoke": Plan(
        settings=_narrowed((64, 32, 8), 10, batch_size=32, pretrain_epochs=12, max_epochs=3),
        questions=(0, 20),
    ),
    "quick": Plan(settings=_narrowed((128, 128, 512, 10), 200)),
    "paper": Plan(("cora", "citeseer", "abstract_arxiv", "bbc"), n_seeds=10, wrong_links=(25, 50)),
}
