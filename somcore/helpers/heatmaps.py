"""Lattice-shaped numbers as a gray picture."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from somcore import checks
from somcore.checks import Floats, Refusal

if TYPE_CHECKING:
    from PIL.Image import Image


def heatmap(
    values: Floats, axes: Sequence[int], lower: float | None, upper: float | None
) -> "Image":
    """One pixel per unit, with axes[0] running down and axes[1] across; `lower` is black."""
    from PIL.Image import fromarray  # only here, as Python in a browser has no Pillow

    values = values[:, None] if values.ndim == 1 else values
    if np.shape(axes) != (2,) or axes[0] == axes[1]:
        raise Refusal(f"axes must be two different axes of the lattice, not {axes}.")
    axes = [checks.whole("Each of axes", axis, 0, values.ndim - 1) for axis in axes]
    plane = np.moveaxis(values, axes, (0, 1)).sum(axis=tuple(range(2, values.ndim)))
    low = plane.min() if lower is None else checks.number("lower", lower)
    high = plane.max() if upper is None else checks.number("upper", upper)
    if lower is not None and upper is not None and low >= high:
        raise Refusal(f"lower ({lower}) must be less than upper ({upper}).")
    shade = np.clip((plane - low) / (high - low), 0, 1) if high > low else plane > low
    if lower is None and upper is not None:
        shade = np.where(plane >= high, 1, shade)
    return fromarray(np.rint(shade * 255).astype(np.uint8))
