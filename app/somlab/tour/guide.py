"""The tour's reporter: it sends the tour's own pictures in place of the bench's views."""

from collections.abc import Callable
from typing import Any

import numpy as np

from somlab.bench.overlays import Overlays
from somlab.bench.state import Bench
from somlab.bench.streaming.reporter import Reporter
from somlab.tour import scenes
from somlab.tour.choices import Choices
from somlab.tour.drawing import label
from somlab.tour.network import network
from somlab.views.drawing.palette import ACCENT
from somlab.views.overlay import with_marks
from somlab.views.scene import Scene


class Guide(Reporter):
    def __init__(self, bench: Bench, overlays: Overlays, address: Callable[[], str]) -> None:
        super().__init__(bench, overlays, address, judges=False)
        self.choices = Choices()

    def draw(self) -> list[Scene]:
        bench, choices = self._bench, self.choices
        if choices.screen == "reading":
            return [self._with_the_probe_named(scene) for scene in super().draw()]
        if choices.screen == "training":
            return scenes.training(bench.snapshots()[0], choices.unit)
        lattice = bench.history.map.lattice
        record, unit = choices.coming_step(bench.history)
        nine = scenes.NineUnits(lattice, bench.data, record)
        match choices.screen:
            case "network":
                return [network(lattice, record, unit)]
            case "places":
                return nine.places(unit)
            case "competition":
                return nine.competition(choices.guess)
        return nine.cooperation(unit)

    def _with_the_probe_named(self, scene: Scene) -> Scene:
        probe, som = self._overlays.probing.probe, self._bench.history.map
        if probe is None:
            return scene
        x, y = scene.units[som.distances(probe.vector).argmin()]
        beside = y - 0.72 if y > 0 else y + 0.72
        return with_marks(scene, label(np.clip(x, 0.5, 8.5), beside, probe.name, 0.4, ACCENT))

    def frame(self, earlier: dict[str, Any] | None = None) -> dict[str, Any]:
        frame = super().frame(earlier)
        if self.choices.screen == "training":
            frame["readouts"]["gap"] = f"{scenes.neighbor_gap(self._bench.snapshots()[0]):.1f}"
        return frame

    def pointed(self) -> dict[str, Any] | None:
        """Only the last screen has tooltips. On the others, the picture itself answers."""
        return super().pointed() if self.choices.screen == "reading" else None
