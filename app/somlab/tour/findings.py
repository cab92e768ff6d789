"""The lines under a screen's picture, worked out from what is on the bench."""

from typing import Any

import numpy as np

from somlab.bench.explaining.worked_unit import WorkedUnit
from somlab.bench.state import Bench
from somlab.templating import render
from somlab.tour.choices import NEW_ANIMALS, TRAINING_STEPS, Choices
from somlab.tour.drawing import pair
from somlab.views.snapshot import Probe


def finding(bench: Bench, choices: Choices) -> str:
    values: dict[str, Any]
    if choices.screen == "reading":
        values = {"animals": NEW_ANIMALS, "neighbor": _nearest_on_the_map(bench, choices.probe())}
    elif choices.screen == "training":
        values = {"running": bench.running, "trained": bench.step >= TRAINING_STEPS}
    else:
        values = _one_step(bench, choices)
    return render("tour/finding.html", choices=choices, **values)


def _one_step(bench: Bench, choices: Choices) -> dict[str, Any]:
    som = bench.history.map
    record, unit = choices.coming_step(bench.history)
    return {
        "record": record,
        "unit": unit,
        "name": som.lattice.name,
        "pair": pair,
        "neighbors": np.flatnonzero(som.lattice.hops(unit) == 1).tolist(),
        "edges": int(som.lattice.hops(record.winner)[unit]),
        "worked": lambda unit: WorkedUnit(som.parameters, record, unit),
    }


def _nearest_on_the_map(bench: Bench, probe: Probe | None) -> str:
    """The known animal whose winner lies nearest, on the lattice, to the new one's."""
    if probe is None:
        return ""
    snapshot = bench.snapshots()[0]
    winner = int(snapshot.som.distances(probe.vector).argmin())
    apart = snapshot.som.lattice.squared_distances(winner)[snapshot.winners]
    return bench.data.row_name(int(apart.argmin()))
