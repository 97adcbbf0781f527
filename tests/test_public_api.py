"""A program written against a release keeps working. public_api.json records what it may use.

After adding to the interface, record the additions: python tests/test_public_api.py
"""

import importlib
import inspect
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from samekind.cli import app

RECORD = Path(__file__).with_name("public_api.json")
PAPERS = ("dascm", "dcisr", "cjwle", "self_clustering", "casc")
MODULES = (
    *("samekind", "samekind_widgets", "samekind.batch", "samekind.datasets"),
    *("samekind.evaluation", "samekind.figures", "samekind.models", "samekind.reproduction"),
    *("samekind.figures.edge_map", "samekind.figures.scores", "samekind.figures.tables"),
    *("samekind.figures.training", "samekind.models.blocks.settings", "samekind.tasks"),
    *(f"samekind.papers.{paper}{part}" for paper in PAPERS for part in ("", ".figures")),
    *(f"samekind.{package}.{paper}" for paper in PAPERS for package in ("evaluation", "figures")),
)
# Names that the docs give by their full path, in modules that are otherwise private.
PATHS = (
    *("samekind.study.study.Study", "samekind.estimator.PairClustering"),
    *("samekind.study.question.Choice", "samekind.study.question.Question"),
    *("samekind.corpus.clicks.ClickLog", "samekind.corpus.links.read_links"),
    *("samekind.errors.InputError", "samekind.figures.style.literal"),
    *("samekind.models.blocks.model.Estimator", "samekind.models.blocks.model.Model"),
    *("samekind.models.blocks.encoding.PretrainingModel", "samekind.models.blocks.maps.MapModel"),
    "samekind.models.blocks.structural.StructuralModel",
)


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("samekind")


def parameters(function):
    """As "name" or "name=default", with "*" before a keyword-only one."""
    found = []
    for p in inspect.signature(function).parameters.values():
        stars = {p.KEYWORD_ONLY: "*", p.VAR_POSITIONAL: "...", p.VAR_KEYWORD: "**"}.get(p.kind, "")
        default = "" if p.default is p.empty else f"={p.default!r}"
        found += [f"{stars}{p.name}{default}"] * (p.name != "self")
    return " | ".join(found)


def members(name, thing):
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, BaseException)):
        return {name: None}
    found = {name: parameters(thing)}
    for owner in filter(is_ours, getattr(thing, "__mro__", ())):
        for key in vars(owner):
            if not key.startswith(("_", "set_fit_request")) and key not in getattr(
                thing, "__dataclass_fields__", ()
            ):
                member = getattr(thing, key)
                found[f"{name}.{key}"] = (
                    parameters(member) if inspect.isroutine(member) and callable(member) else None
                )
    return found


def interface():
    found = {}
    for module in map(importlib.import_module, MODULES):
        own = [
            n
            for n, x in vars(module).items()
            if callable(x) and getattr(x, "__module__", "") == module.__name__
        ]
        for name in getattr(module, "__all__", [n for n in own if n[0] != "_"]):
            found |= members(f"{module.__name__}.{name}", getattr(module, name))
    for path in PATHS:
        # Without its members, which are recorded under the class's short name or its subclasses.
        found[path] = members(path, pkgutil.resolve_name(path))[path]
    for name, command in get_command(app).commands.items():
        flags = (flag for p in command.params for flag in (*p.opts, *p.secondary_opts))
        found |= {f"samekind {name} {flag}": None for flag in flags}
    return found


def still_takes(before, now):
    """Whether every call that fitted the parameters `before` means the same `now`."""
    if before is None or now is None:
        return before == now
    old, new = ([p for p in text.split(" | ") if p] for text in (before, now))
    by_place = [p for p in old if p[0] != "*"]
    added = [p for p in new if p not in old]
    optional = all("=" in p or p.startswith(("**", "...")) for p in added)
    return new[: len(by_place)] == by_place and set(old) <= set(new) and optional


def broken(now):
    recorded = json.loads(RECORD.read_text(encoding="utf-8"))
    return [n for n, before in recorded.items() if n not in now or not still_takes(before, now[n])]


def test_nothing_recorded_is_broken_and_nothing_new_is_unrecorded():
    now = interface()

    assert broken(now) == []
    assert now == json.loads(RECORD.read_text(encoding="utf-8")), __doc__


def test_the_scores_the_figures_and_the_widgets_load_no_paper_and_no_torch():
    code = (
        "import sys, samekind.evaluation, samekind.figures, samekind_widgets;"
        "assert not {'torch', 'samekind.models', 'samekind.papers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        ("a | b=1 | c=2 | *k=0", True),
        ("a | b=1 | *j=0 | *k=0", True),
        ("a | c=2 | b=1 | *k=0", False),
        ("a | b=2 | *k=0", False),
        ("a | b=1 | *j | *k=0", False),
        ("a | b=1", False),
    ],
)
def test_what_counts_as_a_break(now, fits):
    assert still_takes("a | b=1 | *k=0", now) == fits


if __name__ == "__main__":
    if names := broken(current := interface()):
        raise SystemExit(f"These would break programs: {', '.join(names)}")
    RECORD.write_text(json.dumps(current, indent=0, sort_keys=True) + "\n", encoding="utf-8")
