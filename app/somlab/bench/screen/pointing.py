"""What pointing at a unit or at an input reveals."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from somlab.bench.state import Bench
from somlab.views import tooltips
from somlab.views.drawing.lettering import shortened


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
        note = tooltips.wins(backdrop, inputs)
    alike = len({history.map.shape for history in bench.histories}) == 1
    return {
        "pane": None if alike else pointer.pane,  # the only one that has this unit
        "of": f"{pointer.kind} {index}",
        "title": shortened(title, 40),
        "values": tooltips.values(backdrop.data, vector),
        "note": "" if secret else note,
        "unit": None if secret and pointer.kind == "input" else unit,
        "inputs": () if secret else tuple(inputs),
    }
