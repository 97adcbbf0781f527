"""An executed notebook as one HTML file, whose pictures and formulas need no network."""

import copy
import html
from typing import Any

import plotly.io
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from plotly.offline import get_plotlyjs

PLOTLY = "application/vnd.plotly.v1+json"
STYLE = """
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif; }
pre { overflow-x: auto; font-size: 13px; }
.input_area { padding: 1px 12px; background: #f5f5f5; }
.prompt, .anchor-link { display: none; }
table { border-collapse: collapse; font-size: 14px; }
th, td { padding: 3px 10px; border-bottom: 1px solid #ddd; text-align: left; }
math[display="block"] { margin: 1em 0; }
"""


class _MathML(IPythonRenderer):
    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def inline_math(self, body: str) -> str:
        return convert(body)


class _Exporter(HTMLExporter):
    def markdown2html(self, source: str) -> str:
        return MarkdownWithMath(renderer=_MathML(escape=False)).render(source)


def as_page(notebook: Any, title: str) -> str:
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = [_drawn(output) for output in cell.outputs if not _is_passing(output)]
    # The other templates load scripts from the web.
    exporter = _Exporter(template_name="basic")  # type: ignore[no-untyped-call]
    body, _ = exporter.from_notebook_node(notebook)
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f"<title>{html.escape(title)}</title><style>{STYLE}</style>"
        f"<script>{get_plotlyjs()}</script></head><body>{body}</body></html>"
    )


def _is_passing(output: Any) -> bool:
    """Whether it is a progress line or bar, which says nothing once the run has ended."""
    widget = "application/vnd.jupyter.widget-view+json" in output.get("data", {})
    return widget or output.get("text", "").startswith("\r")


def _drawn(output: Any) -> Any:
    if figure := output.get("data", {}).get(PLOTLY):
        config = figure.pop("config", None)
        settings = {"include_plotlyjs": False, "full_html": False, "validate": False}
        output.data = {"text/html": plotly.io.to_html(figure, config, **settings)}
    return output
