"""A diagram of a network, drawn from its present sizes."""

import html
import math
from collections.abc import Sequence
from typing import NamedTuple

from samekind._util.display import colour
from samekind.figures.tables import untypeset

HEIGHT = 104
ARROW = f'<div style="line-height: {HEIGHT}px; opacity: 0.6">→</div>'


class Layer(NamedTuple):
    symbol: str
    #: For each text: how many numbers it holds, or its shape.
    shape: tuple[int, ...]
    caption: str = ""


class Block(NamedTuple):
    """Layers that do one job, such as an encoder's."""

    title: str
    layers: Sequence[Layer]
    #: What is learnt there, or what trains it.
    note: str = ""
    #: The symbol of the layer that it reads, unless that is the one before it.
    reads: str = ""


def dense(widths: Sequence[int], last: str, caption: str = "") -> list[Layer]:
    """Return fully connected layers, of which only the last has a symbol."""
    *hidden, end = widths
    return [*(Layer("", (width,)) for width in hidden), Layer(last, (end,), caption)]


def network_html(blocks: Sequence[Block]) -> str:
    """Draw the blocks in a row. A layer's height grows with the logarithm of its size."""
    most = max(math.prod(layer.shape) for block in blocks for layer in block.layers)
    drawn = [
        _row(_way_in(block) * (i > 0) + _block(block, colour(i), most), "")
        for i, block in enumerate(blocks)
    ]
    return untypeset(_row("".join(drawn), "flex-wrap: wrap; font-size: 15px"))


def _way_in(block: Block) -> str:
    read = f'<b style="line-height: {HEIGHT}px; margin-left: 20px">{html.escape(block.reads)}</b>'
    return _row(read * bool(block.reads) + ARROW, "margin-top: 32px")


def _block(block: Block, hue: str, most: int) -> str:
    layers = ARROW.join(_layer(layer, hue, most) for layer in block.layers)
    # With no width of its own, the note wraps under the layers.
    note = f'<div style="width: 0; min-width: 100%; opacity: 0.8">{html.escape(block.note)}</div>'
    return (
        f'<div style="min-width: 120px; padding: 4px 8px; border: 1px solid {hue}66; '
        f'border-radius: 6px; text-align: center"><b>{html.escape(block.title)}</b>'
        f"{_row(layers, 'justify-content: center; margin: 4px 0')}{note}</div>"
    )


def _layer(layer: Layer, hue: str, most: int) -> str:
    height = max(20, round(HEIGHT * math.log1p(math.prod(layer.shape)) / math.log1p(most)))
    box = (
        f"width: {18 + 14 * len(layer.shape)}px; height: {height}px; line-height: {height}px; "
        f"margin: {(HEIGHT - height) / 2}px auto; border-radius: 3px; background: {hue}55"
    )
    size = " × ".join(f"{n:,}" for n in layer.shape)
    return (
        f'<div><div style="{box}"><b>{html.escape(layer.symbol)}</b></div>'
        f"<div>{size}</div><div>{html.escape(layer.caption)}</div></div>"
    )


def _row(content: str, style: str) -> str:
    return f'<div style="display: flex; gap: 4px; {style}">{content}</div>'
