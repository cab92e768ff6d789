"""Colors that people with any common color blindness can tell apart."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from bokeh.palettes import Set3_12, Viridis256

from somcore.data import Dataset

INK, MUTED, FAINT, WHITE, ACCENT = "#1d2433", "#596174", "#a6abb8", "#ffffff", "#c2410c"


def to_bytes(codes: Iterable[str]) -> np.ndarray:
    return np.array([list(bytes.fromhex(code[1:])) for code in codes], np.uint8)


# From the palettes of Okabe and Ito and of Paul Tol. The last stands for all further classes.
CLASSES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#f0e442", "#332288", "#882255", "#999933", "#222222", "#b8bcc6"),
)
CLASS_COLORS = to_bytes(CLASSES)
EMPTY = to_bytes(["#eeede8"])[0]
#: For units without classes. Set3's gray and its faintest yellow would pass for no color.
PASTELS = to_bytes(code for code in Set3_12 if code not in ("#d9d9d9", "#ffffb3"))
GRAYS = to_bytes(["#eeede8", "#d8d9dc", "#e4e1d8", "#cbcdd3", "#e3e5ea"])
HEAT = to_bytes(Viridis256)
_PALE_CORNER = np.array([0.7, 0.87, 1])
_PALE_SLOPES = np.array([(0.3, 0.08, -0.38), (-0.06, -0.2, -0.02)])


def shares(fractions: np.ndarray) -> np.ndarray:
    """Numbers from 0 to 1 as bytes. A missing one becomes 0."""
    levels = fractions * 255.0
    levels += 0.5
    return np.fmin(np.fmax(levels, 0.0, out=levels), 255.0, out=levels).astype(np.uint8)


def of_vectors(data: Dataset, vectors: np.ndarray) -> np.ndarray:
    """Scaled vectors of three features, as red, green and blue."""
    values = vectors if data.scale.changes_nothing else data.scale.undo(vectors)
    if data.kind == "colors":
        return shares(values)
    low, high = _color_range(*data.bounds)
    return shares((values - low) / (high - low))


def _color_range(low: np.ndarray, high: np.ndarray) -> tuple[Any, Any]:
    """Shares and bytes are colors already. Any other feature is stretched from dark to bright."""
    if low.min() >= 0 and high.max() <= 1:
        return 0, 1
    if low.min() >= 0 and 127 < high.min() <= high.max() <= 255:
        return 0, 255
    return low, np.where(high > low, high, low + 1)


def heat(values: np.ndarray, low: Any, high: Any) -> np.ndarray:
    """`low` and `high` are numbers, or columns with one for each row of `values`."""
    span = np.where(high - low > 1e-12 * np.maximum(abs(low), abs(high)), high - low, np.inf)
    return HEAT.take(shares((values - low) / span).ravel(), axis=0)


def tinted(colors: np.ndarray, share: float) -> np.ndarray:
    """This share of the colors, and the rest white."""
    return 255 - ((255 - colors) * share).astype(np.uint8)


def pale(xy: np.ndarray) -> np.ndarray:
    """Light colors for places in the unit square: blue to yellow across, pinker downward."""
    return shares(_PALE_CORNER + xy.clip(0.0, 1.0) @ _PALE_SLOPES)
