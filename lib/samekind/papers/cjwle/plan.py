"""Which of the C-JWLE paper's experiments to run, and with which settings."""

from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from samekind import models
from samekind.errors import InputError, some
from samekind.models.blocks.settings import check_settings, is_whole
from samekind.papers.cjwle.split import MapSettings, SplitSettings
from samekind.papers.common.plan import BasePlan, Settings

#: k-means on the raw clicks, on those propagated, on the click matrix, and on the click map.
VIEWS = ("V", "VP", "M", "G")
#: Ours: C-JWLE with every weight 1. The paper's C-JULE also has another loss and other labels.
UNWEIGHTED = "C-JWLE-unweighted"
NETWORKS: dict[str, tuple[Any, dict[str, Any]]] = {
    "VGG": (models.VGG, {}),
    "JULE": (models.JULE, {}),
    "DEPICT": (models.DEPICT, {}),
    "C-JULE": (models.JULE, {"architecture": "shallow"}),
    "C-DEPICT": (models.DEPICT, {"architecture": "shallow"}),
    "C-JWLE": (models.CJWLE, {}),
    UNWEIGHTED: (models.CJWLE, {"weighted": False}),
}
#: Ours: no merging, and k-means on a truncated SVD of the clicks or on the queries' meaning.
PLAIN = ("raw", "SVD", "sentences")
KNOWN = (*VIEWS, *NETWORKS, *PLAIN)
#: By the paper's name: the method that is run, the setting, and its values.
SWEEPS: dict[str, tuple[str, str, tuple[float, ...]]] = {
    "NI": ("G", "n_sub_classes", (5, 10, 30)),
    "rho": ("G", "rate", (0.2, 0.8, 1.0)),
    "K'": ("G", "n_neighbours", (2, 5, 15)),
    "kernel": ("C-JWLE", "kernel_size", (3, 5, 7)),
    "depth": ("C-JWLE", "depth", (1, 3, 5)),
    "beta": ("C-JWLE", "beta", (0.01, 0.1, 1.0)),
    "gamma": ("C-JWLE", "gamma", (0.0001, 0.001, 0.1)),
    "T": ("C-JWLE", "rounds", (1, 2, 4)),
    "grid": ("G", "rate", (0.2, 0.5, 0.8, 1.0)),
}
#: Figure 4: the sweep "grid" is run at each of these K'.
GRID_NEIGHBOURS = (5, 10, 15)
# K is scaled to a log of fewer than 10,000 queries, up to the paper's.
QUERIES_PER_CLUSTER, MOST_CLUSTERS = 20, 500

Part = TypeVar("Part", MapSettings, SplitSettings)


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run. `settings` also has entries for "maps" and for "split"."""

    methods: tuple[str, ...] = KNOWN
    #: Names of `SWEEPS`, each run on the first log.
    sweeps: tuple[str, ...] = ()
    #: The paper's K. None: one for each twenty queries, up to 500.
    n_clusters: int | None = None
    #: For the queries' sentence vectors, as in a `Study`.
    encoder: str = "auto"

    def __post_init__(self) -> None:
        self._check(KNOWN, [kind for kind, _ in NETWORKS.values()], ("maps", "split"))
        if unknown := set(self.sweeps) - SWEEPS.keys():
            raise InputError(
                f"There is no sweep {some(unknown)}. Choose from: {', '.join(SWEEPS)}."
            )
        if self.n_clusters is not None and not is_whole(self.n_clusters, 2):
            raise InputError(f"n_clusters is {self.n_clusters!r}. Give a whole number from 2 up.")
        _ = self.maps, self.split

    @property
    def maps(self) -> MapSettings:
        return self._part(MapSettings, "maps")

    @property
    def split(self) -> SplitSettings:
        return self._part(SplitSettings, "split")

    def model(self, method: str) -> Any:
        """Return the unfitted network of a method; None if it is k-means or nothing."""
        if method not in NETWORKS:
            return None
        kind, variant = NETWORKS[method]
        return self._configured(kind(), method, "C-JWLE" * (method == UNWEIGHTED), variant)

    def _part(self, kind: type[Part], name: str) -> Part:
        given, takes = self.settings.get(name, {}), asdict(kind())
        if unknown := given.keys() - takes.keys():
            raise InputError(f"{name} has no setting {some(unknown)}. It has: {', '.join(takes)}.")
        check_settings(part := kind(**given))
        return part


def grid_line(n_neighbours: int) -> str:
    """Return what the column sweep calls one line of Figure 4."""
    return f"rho at K' = {n_neighbours}"


def cluster_count(wanted: int | None, n_queries: int) -> int:
    return min(n_queries, wanted or min(MOST_CLUSTERS, max(2, n_queries // QUERIES_PER_CLUSTER)))


def _small(filters: int, epochs: int) -> Settings:
    """About as many passes over the queries for each network."""
    depict = {"pretrain_epochs": epochs, "epochs": epochs // 2}
    jule = {"epochs": max(1, epochs // 2)}
    return {
        "all": {"filters": filters},
        "VGG": {"epochs": epochs},
        "C-JWLE": {"rounds": epochs, "epochs": 1},
        **dict.fromkeys(("JULE", "C-JULE"), jule),
        **dict.fromkeys(("DEPICT", "C-DEPICT"), depict),
    }


Plan.presets = {
    "smoke": Plan(
        settings=_small(4, 2)
        | {
            "maps": {"n_sub_classes": 4, "n_neighbours": 2},
            "split": {"max_queries": 300, "visual": "pixels"},
        },
        sweeps=("rho",),
        encoder="tfidf",
    ),
    "quick": Plan(
        settings=_small(16, 5)
        | {"maps": {"n_sub_classes": 10, "n_neighbours": 5}, "split": {"max_queries": 2000}},
    ),
    "paper": Plan(
        data_sets=("clicks_movielens", "clicks_manynames_zh", "simulated_mnist"),
        n_seeds=10,
        sweeps=tuple(SWEEPS),
    ),
}
