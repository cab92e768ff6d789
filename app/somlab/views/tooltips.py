"""The words for a unit or an input that is pointed at."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from somcore import Map
from somcore.checks import counted
from somcore.data import Dataset
from somlab.templating import number
from somlab.views.drawing.lettering import shortened
from somlab.views.snapshot import Backdrop

_MOST_FEATURES = 14
_MOST_LABELS = 12


def values(data: Dataset, vector: np.ndarray) -> tuple[tuple[str, str], ...]:
    """Features and their values, in the data's own units."""
    rows, is_unscaled = [], (data.scale.spread == 1).all()
    for name, value in zip(data.features, data.scale.undo(vector)[:_MOST_FEATURES], strict=False):
        is_share = is_unscaled and abs(value) <= 1
        written = f"{value:.3f}".replace("-", "−") if is_share else number(value, 4)
        rows.append((shortened(name, 24), written))
    if more := len(vector) - len(rows):
        rows.append((f"and {more} more", ""))
    return tuple(rows)


def unit_title(som: Map, unit: int) -> str:
    name, classes = f"Unit {som.lattice.name(unit)}", som.parameters.classes
    return f"{name}, class {classes[unit]}" if classes else name


def wins(backdrop: Backdrop, inputs: Sequence[int]) -> str:
    """`inputs` count among the drawn rows."""
    sentence = f"Wins {counted(len(inputs), 'input')}."
    if backdrop.sample_note:
        sentence = f"Wins {len(inputs):,} of the {len(backdrop.sample):,} rows in the sample."
    labels = backdrop.labels
    counts = Counter(labels[index] for index in inputs if labels and labels[index])
    if not counts:
        return sentence
    names = [
        shortened(label, 24) if count == 1 else f"{shortened(label, 24)} ({count} times)"
        for label, count in counts.most_common(_MOST_LABELS)
    ]
    if len(counts) > len(names):
        names.append("…")
    return f"{sentence} {shortened(backdrop.label_column, 24).capitalize()}: {', '.join(names)}"
