"""Settings that suit a data set."""

import math
from dataclasses import replace
from typing import Any

from somcore import checks
from somcore.data import Dataset
from somcore.helpers import limits
from somcore.measures import tours
from somcore.methods import METHODS
from somcore.runs.settings import TIME_CONSTANTS_PER_RUN, Settings, expected_rows

_MOST_CITIES = 300
_UNITS_PER_CITY = 4
_MOST_UNITS = 900
_MOST_PICTURES_IN_A_LINE = 60  # a line takes more room than a sheet, and pictures need their size
_TIME_CONSTANT_IN_EPOCHS = 10


def suggest_settings(
    data: Dataset, lattice: str | None = None, method: str = "som", **given: Any
) -> Settings:
    """A lattice and factors that give a good map by step `duration`, within the page's limits.

    The `given` settings are kept, and the others are fitted to them.
    """
    if not METHODS[checks.one_of("method", method, METHODS)].has_lattice:
        return Settings().for_method(method, data, **given)
    if data.photo_width:
        return _for_a_palette(lattice or "chain", given)
    few_points = data.kind == "points" and len(data) <= _MOST_CITIES
    lattice = lattice or ("ring" if few_points else "grid")
    is_tour = tours.fits_a_tour(data, _MOST_CITIES) and lattice in ("ring", "chain")
    room = max(4, limits.WEIGHTS // len(data.features))
    rows = expected_rows(data)
    # Five units per root of the row count is the usual rule; small tables get room for each name.
    units = min(max(5 * math.sqrt(rows), min(4 * rows, 144)), _MOST_UNITS, room)
    side = max(2, 2 * (math.isqrt(int(units)) // 2))  # hexagons wrap only with even rows
    length = _UNITS_PER_CITY * rows if is_tour else int(units)
    if data.kind == "pictures":
        length = min(length, _MOST_PICTURES_IN_A_LINE)
    sizes: dict[str, Any] = {"rows": side, "columns": side, "length": length}
    sized = Settings(lattice=lattice, start="samples", **sizes)
    sized = replace(sized, **given)

    units, longest = math.prod(sized.shape), max(sized.shape)
    if is_tour:
        # The radius must end well below one city's share of the ring, so it gets no floor.
        rate, radius, floor = 0.8, longest / 8, 0.0
    elif lattice == "graph":
        rate, radius, floor = 0.25, 2.0, 0.3
    else:
        # A floor keeps neighbors alike, so that the U-matrix shows borders and not noise.
        reach = longest / (4 if lattice in ("ring", "torus", "hexagonal-torus") else 2)
        rate, radius, floor = 0.25, reach, max(0.8, reach / 50)
    steps = min(limits.STEPS, limits.STEPS_TIMES_WEIGHTS // (units * len(data.features)))
    time = max(1, min(max(1000, round(5 * units, -2)), steps // TIME_CONSTANTS_PER_RUN))
    radius = given.get("distance_factor", min(radius, limits.UNITS))
    fitted = replace(
        sized,
        learning_factor=rate,
        distance_factor=radius,
        distance_floor=min(floor, radius),
        time_constant=_time_constant(sized, time),
    )
    return replace(fitted, **given)


def _time_constant(settings: Settings, in_single_inputs: float) -> float:
    """A rule whose step sees every input needs only a few steps."""
    return in_single_inputs if settings.learning_rule.has_one_input else _TIME_CONSTANT_IN_EPOCHS


def _for_a_palette(lattice: str, given: dict[str, Any]) -> Settings:
    """α and σ end at 0, so that each unit settles on the mean of its own pixels."""
    sized = Settings(lattice=lattice, length=16, rows=4, columns=4, learning_law="linear")
    sized = replace(sized, **given)
    # Order matters little here. A wide radius would crowd the units into the commonest colors,
    # so a large α draws them in instead.
    units = math.prod(sized.shape)
    radius = max(1, max(sized.shape) / (4 if len(sized.shape) == 2 else 16))
    time = _time_constant(sized, max(2000, 25 * units))
    fitted = replace(
        sized,
        learning_factor=0.7 if units > 4 else 0.25,
        distance_factor=min(radius, limits.UNITS),
        time_constant=min(time, 1e5),
    )
    return replace(fitted, **given)
