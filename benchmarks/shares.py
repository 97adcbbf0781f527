"""Shares, intervals, cells and marks against the true labels, over many simulated audits.

    SAMEKIND_DATA=FOLDER python benchmarks/shares.py [--sets SET ...] [--tables TABLE ...]

The learner's chances come from share_cases.py. Constants were set on its tuning sets only. "Raw"
is the count of the model's own decisions, with the audited texts as they were coded. The rows are
ranked by the model from before the audit.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

import share_cases
from samekind.coding import NO, UNSAID, YES
from samekind.estimate import calibration, differences, shares
from samekind.estimate.calibration import Calibration, calibrate, estimate
from samekind.estimate.cuts import Outline, apply_cuts, cut
from samekind.estimate.respondents import Coding, Sample, any_text
from samekind.estimate.shares import Estimate, interval, tally

AUDIT_SIZE = 100
# Smaller cells of a real column are left out.
LEAST_CELL = 30
N_RANDOM_CELLS = 4
# This share of the respondents are heavy, and weigh so many times the others.
HEAVY_SHARE, HEAVY_WEIGHT = 0.15, 8


@dataclass(frozen=True, eq=False)
class Case:
    """A data set after some codes. Its base is the respondents who gave an answer."""

    holders: sparse.csr_array
    truth: np.ndarray
    before: Coding
    outline: Outline
    #: Cells by respondents, for a real column.
    cells: np.ndarray
    #: The columns that are themes of the data set, and no parents or "no theme".
    themes: np.ndarray

    @classmethod
    def load(cls, name: str, n_codes: int, mixed: bool = False) -> "Case":
        saved = share_cases.load(name, mixed)
        rows = (saved["text"] >= 0) & saved["answered"][saved["text"]]
        _, first, respondents = np.unique(saved["respondent"][rows], True, True)
        shape = (len(first), len(saved["truth"]))
        holders = sparse.csr_array((np.ones(rows.sum()), (respondents, saved["text"][rows])), shape)
        cell = saved["cell"][rows][first]
        if saved["open_end"].any():  # the survey has no column but the open-ends that were answered
            cell = np.isin(np.arange(len(first)), respondents[saved["open_end"][rows] == 0])
            cell = cell if 0.1 < cell.mean() < 0.9 else saved["cell"][rows][first]
        cells = np.unique(cell)[:, None] == cell

        nets = pd.Series([label.rpartition(" > ")[0] for label in saved["labels"]])
        names = [net for net, n in nets.value_counts().sort_index().items() if net and n > 1]
        under = nets.to_numpy()[:, None] == np.array(names, dtype=object)
        truth, decisions = (
            np.hstack([own @ under, own]) for own in (saved["truth"], saved[f"decisions {n_codes}"])
        )
        chances = saved[f"chances {n_codes}"]
        of_parents = 1 - np.exp(np.log1p(-chances.clip(max=1 - 1e-6)) @ under)
        marks = np.where(saved[f"coded {n_codes}"][:, None], truth, UNSAID).astype(np.int8)
        before = Coding(np.hstack([of_parents, chances]).astype(np.float32), decisions, marks)
        parents = np.r_[[-1] * len(names), pd.Index(names).get_indexer(nets)].astype(int)
        themes = len(names) + np.arange(len(nets))
        if not (several := name not in share_cases.ONE_THEME):
            before, parents = before.with_no_theme(parents < 0), np.append(parents, -1)
            truth = np.column_stack([truth, ~truth.any(axis=1)])
        outline = Outline(several, parents, np.arange(len(parents)) < len(names))
        cells = cells[cells.sum(axis=1) >= LEAST_CELL]
        return cls(holders.astype(bool), truth, before, outline, cells, themes)

    @cached_property
    def true(self) -> np.ndarray:
        """Respondents by columns."""
        return any_text(self.holders, self.truth)

    @cached_property
    def ones(self) -> np.ndarray:
        return np.ones(self.holders.shape[0])

    def audited(
        self, random: np.random.Generator, weights: np.ndarray, size: int = AUDIT_SIZE
    ) -> tuple[Calibration, np.ndarray, np.ndarray]:
        """Audit those who have a weight. Return the calibration, and the cut and the raw rows."""
        drawn = random.choice(np.flatnonzero(weights), size, replace=False)
        marks, texts = self.before.marks.copy(), self.holders[drawn].indices
        marks[texts] = np.where(self.truth[texts], YES, NO)
        audit, now = Sample.of(self.holders, marks, drawn), replace(self.before, marks=marks)
        fitted = calibrate(self.holders, weights, self.before, marks, audit)
        raw = any_text(self.holders, apply_cuts(np.zeros(marks.shape[1]), now, self.outline))
        cuts = cut(self.holders, weights, now, estimate(fitted, raw), self.outline)
        return fitted, any_text(self.holders, apply_cuts(cuts, now, self.outline)), raw

    def error(self, holds: np.ndarray, groups: np.ndarray | None = None) -> float:
        """Return the mean absolute error of the themes' shares, in points."""
        return self.off(shares_of(holds, self.ones, groups), groups)

    def off(self, found: np.ndarray, groups: np.ndarray | None = None) -> float:
        return 100 * np.abs(found - shares_of(self.true, self.ones, groups))[:, self.themes].mean()

    def f1(self, holds: np.ndarray) -> float:
        found, true = holds[:, self.themes], self.true[:, self.themes]
        return 200 * (found & true).sum() / (found.sum() + true.sum())


def shares_of(holds: np.ndarray, weights: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    own = weights[None] if groups is None else groups * weights
    return own @ holds / own.sum(axis=1, keepdims=True)


def covers(found: Estimate, true: np.ndarray) -> np.ndarray:
    return 100.0 * ((found.low - 1e-9 <= true) & (true <= found.high + 1e-9))


def plain_correction(case: Case, audit: Sample) -> np.ndarray:
    """The baseline: prediction-powered inference with a slope for each theme and no shrinkage."""
    chances = -np.expm1(case.holders @ np.log1p(-case.before.chances.clip(max=1 - 1e-6)))
    guesses = chances[audit.respondents] - chances[audit.respondents].mean(axis=0)
    slope = ((guesses * audit.marks).sum(axis=0) + 3) / ((guesses**2).sum(axis=0) + 3)
    missed = chances.mean(axis=0) - chances[audit.respondents].mean(axis=0)
    return (audit.marks.mean(axis=0) + slope * missed).clip(0, 1)[None]


def repeats(n: int) -> Iterator[np.random.Generator]:
    return (np.random.default_rng([1, seed]) for seed in range(n))


def random_column(random: np.random.Generator, n: int) -> np.ndarray:
    return np.arange(N_RANDOM_CELLS)[:, None] == random.integers(N_RANDOM_CELLS, size=n)


def mean_of(rows: list[dict[str, object]]) -> dict[str, np.ndarray]:
    return {name: np.mean([row[name] for row in rows], axis=0) for name in rows[0]}


def totals(case: Case, n_audits: int) -> dict[str, float]:
    rows, true, is_parent = [], shares_of(case.true, case.ones, None), case.outline.headings
    for random in repeats(n_audits):
        fitted, holds, raw = case.audited(random, case.ones)
        found = interval(tally(fitted, holds, case.ones))
        size = AUDIT_SIZE / (1 - AUDIT_SIZE / len(holds))
        alone = shares.wilson(fitted.audit.marks.mean(axis=0), size, ndtri(0.95))
        plain = plain_correction(case, fitted.audit)
        row = {
            "covered": covers(found, true)[0],
            "width": (found.high - found.low)[0],
            "alone": alone.high - alone.low,
            "error": np.abs(found.value - true)[0],
            "raw": np.abs(raw.mean(axis=0) - true)[0],
            "plain": np.abs(plain - true)[0],
            "gap": np.abs(found.value[0] - estimate(fitted, raw)),
            "cell": case.error(holds, case.cells),
            "raw cell": case.error(raw, case.cells),
            "F1": case.f1(holds) - case.f1(raw),
        }
        rows.append(row)
    mean = mean_of(rows)

    def figures(among: np.ndarray) -> tuple[float, float, float]:
        better = min(mean["raw"][among].mean(), mean["plain"][among].mean())
        covered = mean["covered"][among]
        return covered.mean(), covered.min(), mean["error"][among].mean() / better

    own = case.themes
    result = dict(zip(("Covered", "Worst", "Error / better"), figures(own), strict=True))
    result |= {
        "Covered, from 5%": pd.Series(mean["covered"][own][true[0, own] >= 0.05]).mean(),
        "Width / alone": mean["width"][own].mean() / mean["alone"][own].mean(),
        "Error": 100 * mean["error"][own].mean(),
        "Cell / raw": mean["cell"] / mean["raw cell"],
        "F1 - raw": mean["F1"],
        "Rows - estimate": 100 * mean["gap"][own].mean(),
    }
    if is_parent.any():
        names = ("Parents: covered", "Parents: worst", "Parents: error / better")
        result |= dict(zip(names, figures(is_parent), strict=True))
    return result


def marked(case: Case, one: shares.Tally, other: shares.Tally) -> np.ndarray:
    """Return a table's marks, as 1, -1 or 0."""
    p_values, is_higher = (own[:, case.themes] for own in differences.compare(one, other))
    return differences.discoveries(p_values) * np.where(is_higher, 1, -1)


def cells(case: Case, n_audits: int, size: int = AUDIT_SIZE) -> dict[str, float]:
    """A true difference is one that the same test of sampling error marks in the true labels."""
    true, others = (shares_of(case.true, case.ones, own) for own in (case.cells, ~case.cells))
    signs, own = np.sign(true - others)[:, case.themes], case.themes
    known = replace(case.before, marks=case.truth.astype(np.int8))
    exact = calibrate(case.holders, case.ones, known, known.marks, None)
    both = [tally(exact, case.true, case.ones, case.cells, rest=rest) for rest in (False, True)]
    real, rows = marked(case, *both) != 0, []
    for random in repeats(n_audits):
        fitted, holds, _ = case.audited(random, case.ones, size)
        column = random_column(random, len(holds))
        cell, rest, *by_chance = (
            tally(fitted, holds, case.ones, groups, rest=rest)
            for groups in (case.cells, column)
            for rest in (False, True)
        )
        marks, found = marked(case, cell, rest), interval(cell)
        row = {
            "Covered": covers(found, true)[:, own].mean(),
            "Width": 100 * (found.high - found.low)[:, own].mean(),
            "Difference covered": covers(differences.change(rest, cell), true - others)[
                :, own
            ].mean(),
            "Random column marked": 100 * marked(case, *by_chance).any(),
            "Marks": np.count_nonzero(marks),
            "Marks the wrong way": np.sum((marks != 0) & (marks != signs)),
            "True differences marked": 100 * np.sum(real & (marks == signs)) / max(real.sum(), 1),
        }
        rows.append(row)
    mean = mean_of(rows)
    return mean | {
        "Marks the wrong way": 100 * mean["Marks the wrong way"] / max(mean["Marks"], 1e-9)
    }


def waves(case: Case, n_audits: int) -> dict[str, float]:
    """Two random halves: with an audit each, with the first's cuts for both, or with no audit."""
    rows, own = [], case.themes
    unaudited = calibrate(case.holders, case.ones, case.before, case.before.marks, None)
    raw = any_text(case.holders, case.before.decisions)
    for random in repeats(n_audits):
        first = (random.random(len(case.ones)) < 0.5).astype(float)
        halves = (first, 1 - first)
        one, two = (case.audited(random, half)[:2] for half in halves)
        true = np.subtract(*(shares_of(case.true, half, None) for half in halves[::-1]))
        ways = {
            "own audits": (one, two),
            "borrowed": (one, one),
            "no audit": [(unaudited, raw)] * 2,
        }
        row = {}
        for name, both in ways.items():
            before, after = (tally(*wave, half) for wave, half in zip(both, halves, strict=True))
            row[f"Marked, {name}"] = 100 * marked(case, after, before).any()
            if name != "no audit":
                found = differences.change(before, after)
                row[f"Change covered, {name}"] = covers(found, true)[:, own].mean()
                found = interval(before + after)
                pooled = covers(found, shares_of(case.true, case.ones, None))
                row[f"Pooled covered, {name}"] = pooled[:, own].mean()
        rows.append(row)
    return mean_of(rows)


def weighted(case: Case, n_audits: int) -> dict[str, float]:
    """The heavy respondents are drawn mostly from those on whom the model errs."""
    errs = (any_text(case.holders, case.before.decisions) != case.true).any(axis=1)
    odds = np.where(errs, 15, 1)
    n_heavy = round(HEAVY_SHARE * len(odds))
    heavy = np.random.default_rng(0).choice(len(odds), n_heavy, False, odds / odds.sum())
    weights = case.ones.copy()
    weights[heavy] = HEAVY_WEIGHT
    true, rows = shares_of(case.true, weights, None), []
    for random in repeats(n_audits):
        fitted, holds, raw = case.audited(random, weights)
        found = interval(tally(fitted, holds, weights))
        column = random_column(random, len(holds))
        cell, rest = (tally(fitted, holds, weights, column, rest=rest) for rest in (False, True))
        unweighted = interval(tally(fitted, holds, case.ones))
        row = {
            "covered": covers(found, true)[0, case.themes],
            "error": np.abs(found.value - true)[0, case.themes].mean(),
            "raw": np.abs(shares_of(raw, weights, None) - true)[0, case.themes].mean(),
            "other": covers(unweighted, shares_of(case.true, case.ones, None))[0, case.themes],
            "marked": 100 * marked(case, cell, rest).any(),
        }
        rows.append(row)
    mean = mean_of(rows)
    return {
        "Covered": mean["covered"].mean(),
        "Worst": mean["covered"].min(),
        "Error / raw": mean["error"] / mean["raw"],
        "Unweighted figure covered": mean["other"].mean(),
        "Random column marked": mean["marked"],
    }


def heavy_errors(n_audits: int) -> pd.DataFrame:
    """A made-up theme, on which the model errs for 30% of heavy respondents and 2% of others."""
    random, n = np.random.default_rng(0), 5_000
    is_heavy, truth = random.random(n) < HEAVY_SHARE, random.random((n, 1)) < 0.3
    decisions = truth ^ (random.random(n) < np.where(is_heavy, 0.3, 0.02))[:, None]
    before = Coding(np.where(decisions, 0.95, 0.03), decisions, np.full((n, 1), UNSAID, np.int8))
    holders, weights = sparse.eye_array(n, format="csr"), np.where(is_heavy, HEAVY_WEIGHT, 1.0)
    case = Case(holders, truth, before, Outline.flat(1), np.ones((1, n), bool), np.arange(1))

    def covered(random: np.random.Generator, size: int) -> float:
        found = interval(tally(*case.audited(random, weights, size)[:2], weights))
        return covers(found, shares_of(truth, weights, None)).item()

    figures = {
        size: np.mean([covered(own, size) for own in repeats(n_audits)]) for size in (100, 300)
    }
    return pd.Series(figures).rename_axis("Audited").to_frame("Covered")


def sizes(case: Case, n_audits: int) -> dict[str, float]:
    """The error beside the raw count's by the size of the audit, and the advice on its size."""
    figures, least = {}, calibration.ENOUGH
    calibration.ENOUGH = 0  # so that the audits which are too small to count are measured too
    for size in (5, 10, 20, 50, 300):
        rows = []
        for random in repeats(n_audits):
            fitted, holds, raw = case.audited(random, case.ones, size)
            covered = covers(interval(tally(fitted, holds, case.ones)), case.true.mean(axis=0))
            rows.append([case.error(holds), case.error(raw), covered[0, case.themes].mean()])
        error, raw_error, covered = np.mean(rows, axis=0)
        figures |= {f"Error / raw, {size}": error / raw_error, f"Covered, {size}": covered}
    calibration.ENOUGH, widths = least, []
    for random in repeats(n_audits // 4):
        fitted, holds, _ = case.audited(random, case.ones)
        found = interval(tally(fitted, holds, case.ones))
        wanted = (found.high - found.low).max() / 2
        more = shares.more_needed(found, fitted.n_audited, len(holds), wanted).max()
        found = interval(
            tally(*case.audited(random, case.ones, AUDIT_SIZE + int(more))[:2], case.ones)
        )
        widths.append((found.high - found.low).max() / wanted)
    return figures | {"Width / wanted": np.mean(widths)}


def open_ends(name: str, n_audits: int) -> dict[str, float]:
    """The shares within each open-end: raw, with the codebook's cuts, and with cuts of its own."""
    case, saved = Case.load(name, share_cases.N_CODES), share_cases.load(name)
    answers = (saved["text"] >= 0) & saved["answered"][saved["text"]]
    respondents = np.unique(saved["respondent"][answers], return_inverse=True)[1]
    texts, open_end, rows = saved["text"][answers], saved["open_end"][answers], []
    for random in repeats(n_audits):
        fitted, _, raw = case.audited(random, case.ones)
        drawn, marks = fitted.audit.respondents, case.before.marks.copy()
        marks[case.holders[drawn].indices] = case.truth[case.holders[drawn].indices]
        now = replace(case.before, marks=marks)
        cuts = cut(case.holders, case.ones, now, estimate(fitted, raw), case.outline)
        uncut, shared = (apply_cuts(own, now, case.outline) for own in (0 * cuts, cuts))
        all_own = np.zeros_like(raw)
        row = dict.fromkeys(["raw", "shared cuts", "own cuts"], 0.0)
        for among in np.unique(open_end)[:, None] == open_end:
            at = (respondents[among], texts[among])
            holders = sparse.csr_array((np.ones(among.sum()), at), case.holders.shape)
            weights = np.sign(holders.sum(axis=1))
            audit = Sample.of(holders, marks, drawn)
            own = calibrate(holders, weights, case.before, marks, audit)
            wanted = estimate(own, any_text(holders, uncut))
            own_cut = apply_cuts(
                cut(holders, weights, now, wanted, case.outline), now, case.outline
            )
            all_own |= any_text(holders, own_cut)
            true = shares_of(any_text(holders, case.truth), weights, None)
            for way, themes in (("raw", uncut), ("shared cuts", shared), ("own cuts", own_cut)):
                found = shares_of(any_text(holders, themes), weights, None)
                row[way] += 100 * np.abs(found - true).mean() / len(np.unique(open_end))
            found = interval(tally(own, any_text(holders, shared), weights))
            row.setdefault("covered", []).append(covers(found, true).mean())
        row["covered"] = np.mean(row["covered"])
        row["any open-end, shared cuts"] = case.error(any_text(case.holders, shared))
        rows.append(row | {"any open-end, own cuts": case.error(all_own)})
    return mean_of(rows)


def ratings(n_samples: int) -> pd.DataFrame:
    """How often the themes' mean stars in a sample of phones_vi cover those of the whole set."""
    frame = share_cases.responses("phones_vi")
    holds = frame["themes"].str.join("|").str.get_dummies().to_numpy(bool)
    stars, figures = frame["stars"].to_numpy(float), {}
    true = stars @ holds / holds.sum(axis=0)
    for size in (30, 300):
        covered = []
        for random in repeats(n_samples):
            rows = random.integers(len(stars), size=size)
            found = differences.means(stars[rows], np.ones(size), holds[rows], (1, 5))
            covered.append(np.where(np.isnan(found.value), np.nan, covers(found, true)))
        by_theme = np.nanmean(covered, axis=0)
        figures[size] = {"Covered": by_theme.mean(), "Worst": by_theme.min()}
    return pd.DataFrame(figures)


def unaudited(name: str) -> dict[str, float]:
    """The shares' error with no audit: raw, cut to the summed chances, and with random codes."""
    case, mixed = (Case.load(name, share_cases.N_CODES, own) for own in (False, True))

    def cut_to(case: Case, wanted: np.ndarray) -> np.ndarray:
        cuts = cut(case.holders, case.ones, case.before, wanted, case.outline)
        return any_text(case.holders, apply_cuts(cuts, case.before, case.outline))

    raw, mixed_raw = (any_text(own.holders, own.before.decisions) for own in (case, mixed))
    summed = -np.expm1(case.holders @ np.log1p(-case.before.chances.clip(max=1 - 1e-6))).mean(
        axis=0
    )
    # The random texts serve as an audit of the guesses that they had when they were drawn.
    saved = share_cases.load(name, True)
    chances, marks = mixed.before.chances.copy(), mixed.before.marks.copy()
    chances[np.ix_(saved["random texts"], mixed.themes)] = saved["random guesses"]
    marks[saved["random texts"]] = UNSAID
    decisions = mixed.before.decisions.copy()
    decisions[saved["random texts"]] = chances[saved["random texts"]] > 0.5
    drawn = np.unique(mixed.holders[:, saved["random texts"]].argmax(axis=0))
    audit = Sample.of(mixed.holders, mixed.before.marks, drawn)
    fitted = calibrate(
        mixed.holders, mixed.ones, Coding(chances, decisions, marks), mixed.before.marks, audit
    )
    found = {
        "raw": raw,
        "summed chances": cut_to(case, summed),
        "a quarter of them": cut_to(case, 0.25 * summed + 0.75 * raw.mean(axis=0)),
        "mixed": mixed_raw,
        "mixed, as an audit": cut_to(mixed, estimate(fitted, mixed_raw)),
    }
    if not fitted.n_audited.any():  # a random text is not all of its respondent's texts
        del found["mixed, as an audit"]
    errors = {f"Error, {way}": case.error(holds) for way, holds in found.items()}
    return errors | {f"F1, {way}": case.f1(found[way]) for way in ("raw", "mixed")}


TABLES = {
    "totals": (totals, share_cases.N_CODES),
    "no codes": (totals, 0),
    "cells": (cells, share_cases.N_CODES),
    "waves": (waves, share_cases.N_CODES),
    "weights": (weighted, share_cases.N_CODES),
    "sizes": (sizes, share_cases.N_CODES),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    names = [*share_cases.TUNING, *share_cases.HELD_OUT, *share_cases.ONE_THEME]
    parser.add_argument("--sets", nargs="+", default=names)
    parser.add_argument(
        "--tables", nargs="+", default=[*TABLES, "heavy errors", "no audit", "open-ends", "ratings"]
    )
    parser.add_argument("--audits", type=int, default=200)
    options = parser.parse_args()
    for title in options.tables:
        if title == "heavy errors":
            table = heavy_errors(5 * options.audits)
        elif title == "ratings":
            table = ratings(5 * options.audits)
        elif title == "open-ends":
            sets = [name for name in options.sets if name.startswith("anes")]
            table = pd.DataFrame({name: open_ends(name, options.audits) for name in sets})
        elif title == "no audit":
            sets = [name for name in options.sets if name not in share_cases.ONE_THEME]
            table = pd.DataFrame({name: unaudited(name) for name in sets})
        else:
            measure, n_codes = TABLES[title]
            found = {
                name: measure(Case.load(name, n_codes), options.audits) for name in options.sets
            }
            table = pd.DataFrame(found).astype(float)
        print(f"{title}\n{table.round(2).to_string(na_rep='')}\n", flush=True)
