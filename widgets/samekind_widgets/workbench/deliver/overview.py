"""What the screen of Deliver offers to choose from."""

from samekind import Study
from samekind.corpus.variables import Variable


def subjects(study: Study) -> list[str | None]:
    """Return what has results: each codebook with themes, sentiment last, then None: the groups."""
    books = [study.codebook(name).state for name in study.codebooks]
    return [*(b.name for b in sorted(books, key=lambda b: b.is_sentiment) if b.tree), None]


def table_columns(study: Study) -> list[str]:
    """Return the variables that a table can be made by: not ids, nor free texts."""
    return [own.name for own in _variables(study) if own.type != "text" and own.counts.any()]


def number_columns(study: Study) -> list[str]:
    """Return the variables that may hold survey weights."""
    return [own.name for own in _variables(study) if own.type in ("number", "scale")]


def _variables(study: Study) -> list[Variable]:
    variables = study.typed_columns.sampled()
    return [variables[name] for name in variables.names_beside(study.text_columns)]
