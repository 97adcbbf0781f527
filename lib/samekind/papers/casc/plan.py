"""Which of the CASC paper's experiments to run, and with which settings."""

from dataclasses import dataclass

from samekind import models
from samekind.models.blocks.settings import check_settings
from samekind.papers.common.cells import Reading
from samekind.papers.common.collection import Collection
from samekind.papers.common.plan import BasePlan, Settings

#: The paper's two, on the raw word matrices.
BASELINES = ("k-means", "spectral")
#: Ours: spectral clustering of each document's mean word vector, to show what the network adds.
MEANS = "mean vectors"
#: Ours: `spectral` with zeros after a document's end, to show what they cost.
PADDED = "spectral-padded"
#: "CASC" has our network. These have the paper's, and ours before its first step.
PAPERS, UNTRAINED = "CASC-paper", "CASC-untrained"
VARIANTS: Settings = {PAPERS: {"network": "paper", "filters": 8}, UNTRAINED: {"steps": 0}}
KNOWN = (*BASELINES, PADDED, "CASC", *VARIANTS, MEANS, "Study")


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    methods: tuple[str, ...] = KNOWN
    #: The numbers of simulated answers at which the question engine is scored.
    questions: tuple[int, ...] = (0, 200)
    study_reads: Reading = "meaning"

    def __post_init__(self) -> None:
        self._check(KNOWN, [models.CASC])

    def model(self, data: Collection, method: str = "CASC") -> models.CASC:
        """Return a method's unfitted CASC. A baseline reads the words and vectors of "CASC"."""
        name = method if method in VARIANTS else "CASC"
        model = self._configured(models.CASC(data.n_classes), name, "CASC", VARIANTS.get(name))
        check_settings(model.set_params(n_clusters=model.n_clusters or 2))
        return model.with_words_listed()  # so that the cache is keyed by the words


Plan.presets = {
    "smoke": Plan(
        settings={"CASC": {"dimensions": 24, "n_words": 48, "steps": 60, "code_size": 24}},
        questions=(0, 20),
        study_reads="words",
    ),
    "quick": Plan(settings={"CASC": {"steps": 1200}}),
    "paper": Plan(data_sets=("zh_news", "bbc"), n_seeds=10),
}
