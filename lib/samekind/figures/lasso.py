"""Selection of a map's points by an outline."""

import numpy as np

from samekind._util.arrays import Flags, Floats


def inside(points: Floats, outline: Floats) -> Flags:
    """Return a mask of the points inside a closed outline, by the even-odd rule."""
    (x, y), odd = points.T, np.zeros(len(points), dtype=bool)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return odd
