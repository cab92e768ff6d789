"""A unit in the user's hand. It is only drawn there until it is dropped, which makes one edit."""

import math
from copy import copy

import numpy as np
import param

from somcore import Map, checks
from somcore.runs.edits import Drag
from somlab.bench.state import Bench
from somlab.views.drawing.projection import Projection


class Dragging(param.Parameterized):
    held = param.Parameter(None, doc="Which of the runs has a unit in hand, and that `Drag`.")

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._was_running = bench, False
        bench.param.watch(self._forget, ["leaving", "setting_off"])

    def move(self, position: int, unit: int, place: list[float]) -> None:
        """Hold a unit of this run at a place in the picture. Learning waits meanwhile."""
        bench = self._bench
        if not 0 <= position < len(bench.runs) or not self._can_drag(position, unit):
            return  # it was meant for a map that has been replaced
        x, y = checks.shaped("A place", place, (2,)).clip(0, 1)
        to = _rounded_vector(bench.backdrops[position].projection, x, y)
        if bench.running:
            self._was_running = True
            bench.pause()
        self.held = (position, Drag(unit, to))

    def drop(self) -> None:
        try:
            if self.held:
                self._bench.drag(*self.held)
        finally:
            self.cancel()

    def cancel(self) -> None:
        """The unit goes back, and a run that was waiting goes on."""
        was_running = self._was_running
        self._forget()
        if was_running:
            self._bench.start()

    def shown(self, position: int, som: Map) -> Map:
        """This run's map, with the unit where it is held."""
        if self.held and self.held[0] == position:
            som = copy(som)
            som.move_unit(*self.held[1])
        return som

    def _can_drag(self, position: int, unit: int) -> bool:
        bench = self._bench
        is_there = 0 <= unit < bench.histories[position].map.lattice.size and not bench.blank
        return is_there and len(bench.data.features) == 2 and bench.goal is None

    def _forget(self, *_: object) -> None:
        self.held, self._was_running = None, False


def _rounded_vector(projection: Projection, x: float, y: float) -> tuple[float, ...]:
    """To a pixel or less, which keeps links short."""
    width = np.ptp([projection.vector(0, 0)[0], projection.vector(1, 0)[0]])
    decimals = 3 - math.floor(math.log10(width))
    return tuple(round(weight, decimals) + 0.0 for weight in projection.vector(x, y).tolist())
