"""What pointing at a unit or at an input reveals."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from somlab.views import tooltips
from somlab.views.drawing.lettering import shortened
from somlab.views.snapshot import Snapshot


@dataclass(frozen=True)
class Pointer:
    pane: int
    kind: str  # "unit" or "input"
    index: int  # an input's counts among the drawn ones


def describe(
    pointer: Pointer, snapshot: Snapshot, secret: bool, alike: bool
) -> dict[str, Any] | None:
    """The tooltip's words, and the unit and the inputs to mark in every view.

    `secret` keeps the winner back while the user guesses it. `alike` says whether all the maps on
    the bench have this one's shape.
    """
    backdrop, lattice, index = snapshot.backdrop, snapshot.som.lattice, pointer.index
    if not 0 <= index < (lattice.size if pointer.kind == "unit" else len(backdrop.rows)):
        return None  # it was meant for a map that has been replaced
    if pointer.kind == "input":
        unit, inputs = int(snapshot.winners[index]), [index]
        title, vector = backdrop.data.row_name(backdrop.sample[index]), backdrop.rows[index]
        note = f"Its winner is unit {lattice.name(unit)}."
    else:
        unit, inputs = index, np.flatnonzero(snapshot.winners == index).tolist()
        title, vector = tooltips.unit_title(snapshot.som, unit), snapshot.som.w[:, unit]
        note = tooltips.wins(backdrop, inputs)
    return {
        "pane": None if alike else pointer.pane,  # the only one that has this unit
        "of": f"{pointer.kind} {index}",
        "title": shortened(title, 40),
        "values": tooltips.values(backdrop.data, vector),
        "note": "" if secret else note,
        "unit": None if secret and pointer.kind == "input" else unit,
        "inputs": () if secret else tuple(inputs),
    }
