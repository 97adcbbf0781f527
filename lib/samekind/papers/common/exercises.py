"""Questions at the end of a lesson. Most are checked against the user's own runs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from samekind.errors import InputError
from samekind.papers.common.runs import BEFORE, Run

# A score that moves by no more than this many points counts as unchanged.
MARGIN = 2
CLUSTERS = "the number of clusters"


@dataclass(frozen=True)
class Exercise:
    question: str
    options: Sequence[str]
    #: Returns the right option and the reason. It raises `InputError` while a run is missing.
    solve: Callable[[Iterable[Run]], tuple[str, str]]

    def check(self, runs: Iterable[Run], chosen: str | None) -> tuple[bool, str]:
        """Return whether an option is right, and why."""
        if chosen not in self.options:
            raise InputError("Choose an answer first.")
        right, reason = self.solve(runs)
        return chosen == right, f"{'Right' if chosen == right else 'No'}. {reason}"


def worked(question: str, options: Sequence[str], right: str, reason: str) -> Exercise:
    """Return an exercise with a fixed answer."""
    return Exercise(question, options, lambda _: (right, reason))


def effect_of(change: str, setting: str, value: object, score: str = "ACC") -> Exercise:
    """Return an exercise on what one setting does to a score, or to `CLUSTERS`.

    It compares the ends of two trainings that differ in that setting alone. `change` names the
    setting and its value as the widgets do.
    """
    margin = 0 if score == CLUSTERS else MARGIN
    stays = f"It stays within {margin} points" if margin else "It stays the same"
    options = ("It falls", stays, "It rises")

    def solve(runs: Iterable[Run]) -> tuple[str, str]:
        ends = list({run.training: run for run in runs if run.name != BEFORE}.values())
        pairs = [
            (usual, changed)
            for changed in ends
            for usual in ends
            if usual.settings[setting] != value == changed.settings[setting]
            and {**usual.settings, setting: value} == changed.settings
            and usual.counts == changed.counts
        ]
        if not pairs:
            raise InputError(
                f"Under “Compare runs”, make one run with “{change}”, and one that differs from it "
                "only in that setting. Then check again."
            )
        usual, changed = pairs[-1]
        before, after = _measured(usual, score), _measured(changed, score)
        right = options[1 + (after - before > margin) - (before - after > margin)]
        return right, f"{usual.name} has {before:.3g}, and {changed.name} has {after:.3g}."

    return Exercise(
        f"Predict, then try it: what happens to {score} with “{change}”?", options, solve
    )


def _measured(run: Run, score: str) -> float:
    if score == CLUSTERS:
        return len(set(run.picture.labels))
    if score not in run.scores:
        raise InputError(f"These data give no {score}. Open the example, whose labels are known.")
    return round(100 * float(run.scores[score]), 1)
