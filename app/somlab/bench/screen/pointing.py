"""What pointing at a unit or at an input reveals."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from somcore.checks import counted
from somcore.data import Dataset
from somlab.bench.state import Bench
from somlab.templating import number
from somlab.views.lettering import shortened

_MOST_FEATURES = 14
_MOST_LABELS = 12


@dataclass(frozen=True)
class Pointer:
    pane: int
    kind: str  # "unit" or "input"
    index: int  # an input's counts among the drawn ones


def run_in_pane(bench: Bench, pane: int) -> int:
    return pane if len(bench.histories) > 1 and bench.stage is None else bench.active


def describe(bench: Bench, pointer: Pointer) -> dict[str, Any] | None:
    """The tooltip's words, and the unit and the inputs to mark in every view."""
    snapshot = bench.snapshots()[run_in_pane(bench, pointer.pane)]
    backdrop, lattice, index = snapshot.backdrop, snapshot.som.lattice, pointer.index
    if not 0 <= index < (lattice.size if pointer.kind == "unit" else len(backdrop.rows)):
        return None  # it was meant for a map that has been replaced
    secret = bench.stage == 0  # the user is still guessing the winner
    if pointer.kind == "input":
        unit, inputs = int(snapshot.winners[index]), [index]
        title, vector = backdrop.data.row_name(backdrop.sample[index]), backdrop.rows[index]
        note = f"Its winner is unit {lattice.name(unit)}."
    else:
        unit, inputs = index, np.flatnonzero(snapshot.winners == index).tolist()
        title, vector = f"Unit {lattice.name(unit)}", snapshot.som.planes[:, unit]
        note = _wins(inputs, backdrop.labels, backdrop.label_column)
    return {
        "of": f"{pointer.kind} {index}",
        "title": shortened(title, 40),
        "values": _values(backdrop.data, vector),
        "note": "" if secret else note,
        "unit": None if secret and pointer.kind == "input" else unit,
        "inputs": [] if secret else inputs,
    }


def _values(data: Dataset, vector: np.ndarray) -> list[tuple[str, str]]:
    values = data.scale.undo(vector)[:_MOST_FEATURES].tolist()
    rows = [
        (
            shortened(name, 24),
            f"{value:.3f}".replace("-", "−")
            if data.scaling == "none" and abs(value) <= 1
            else number(value, 4),
        )
        for name, value in zip(data.features, values, strict=False)
    ]
    more = len(vector) - len(rows)
    return rows + [(f"and {more} more", "")] * bool(more)


def _wins(inputs: list[int], labels: list[str], column: str) -> str:
    counts = Counter(labels[index] for index in inputs if labels and labels[index])
    names = [
        shortened(label, 24) + f" ({count} times)" * (count > 1)
        for label, count in counts.most_common(_MOST_LABELS)
    ]
    listed = (
        f". {shortened(column, 24).capitalize()}: "
        + ", ".join(names)
        + ", …" * (len(counts) > len(names))
        if names
        else "."
    )
    return f"Wins {counted(len(inputs), 'input')}{listed}"
