"""Frames as HTML, with the users' texts escaped."""

import pandas as pd

from samekind._util.display import cut

CELL_CHARACTERS = 160


def untypeset(markup: str) -> str:
    """Give escaped HTML a notebook's look, and keep its dollar signs from being read as TeX."""
    return f'<div class="jp-RenderedHTMLCommon mathjax_ignore tex2jax_ignore">{markup}</div>'


def at_the_left(table: str) -> str:
    """Align a table to the left. Jupyter would centre it."""
    return table.replace("<table", '<table style="table-layout: auto; margin-left: 0"', 1)


def frame_html(frame: pd.DataFrame, index: bool = True) -> str:
    cells = frame.map(lambda cell: cut(cell, CELL_CHARACTERS) if isinstance(cell, str) else cell)
    flat = cells.reset_index() if index else cells
    table = flat.to_html(
        border=0, escape=True, index=False, na_rep="", float_format="{:.1f}".format
    )
    return untypeset(
        at_the_left(table)
        .replace("<td>", '<td style="text-align: left">')
        .replace("<th>", '<th style="text-align: left">')
    )
