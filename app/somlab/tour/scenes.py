"""The lattice beside input space, for the screens that show both."""

from dataclasses import dataclass

import numpy as np

from somcore import Step
from somcore.data import Dataset
from somcore.lattice import Lattice
from somlab.tour import drawing
from somlab.tour.drawing import SPACE_BOX, Labels, discs, halo, in_space, input_diamond, pair
from somlab.views.drawing.marks import Lines, Mark, arrows, segments
from somlab.views.drawing.palette import ACCENT, FAINT, INK
from somlab.views.scene import Scene
from somlab.views.snapshot import Snapshot

_SEATS = np.array([(column, row) for row in range(3) for column in range(3)], float)
_SEAT_RADIUS = 0.33
SPACE_RADIUS = 0.44
_SHORTEST_ARROW = 0.03
_NO_INPUTS = np.empty((0, 2))  # so that only units can be pointed at


@dataclass(frozen=True)
class NineUnits:
    """Pictures of one step's record."""

    lattice: Lattice
    data: Dataset
    record: Step

    def places(self, unit: int) -> list[Scene]:
        edges, weights = self.lattice.edges, self.record.before
        own = edges[(edges == unit).any(axis=1)]
        xy = in_space(weights)
        return [
            self._lattice([], {unit: ACCENT}, [Lines(_SEATS, own, ACCENT, 9)]),
            self._space({unit: ACCENT}, [Lines(xy, edges, FAINT, 2), Lines(xy, own, ACCENT, 5)]),
        ]

    def competition(self, guess: int | None) -> list[Scene]:
        record = self.record
        if guess is None:
            return [self._lattice([], {}), self._space({}, over=[input_diamond(record.input)])]
        xy, x = in_space(record.before), in_space(record.input[None])
        rings = {guess: INK, record.winner: ACCENT}
        spokes: list[Mark] = [
            segments(xy, x.repeat(len(xy), axis=0), FAINT, 1.5),
            segments(xy[[record.winner]], x, ACCENT, 5),
        ]
        return [
            self._lattice([f"{it:.2f}" for it in record.distances], rings, [], "distances"),
            self._space(rings, spokes, [input_diamond(record.input)]),
        ]

    def cooperation(self, unit: int) -> list[Scene]:
        record = self.record
        rings = {unit: INK, record.winner: ACCENT}
        before, after = in_space(record.before), in_space(record.after)
        moves = np.linalg.norm(after - before, axis=1) > _SHORTEST_ARROW
        under: list[Mark] = [arrows(before[moves], after[moves], 0.34, ACCENT, 4.5)]
        influence = [f"{it:.2f}".rstrip("0").rstrip(".") for it in record.influence]
        return [
            self._lattice(influence, rings, [], "influence h", record.after),
            self._space({}, under, [input_diamond(record.input)]),
        ]

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(map(self.lattice.name, range(self.lattice.size)))

    def _lattice(
        self,
        values: list[str],
        rings: dict[int, str],
        under: list[Mark] | None = None,
        meaning: str = "",
        weights: np.ndarray | None = None,
    ) -> Scene:
        marks: list[Mark] = [Lines(_SEATS, self.lattice.edges, FAINT, 5), *(under or [])]
        for unit, color in rings.items():
            marks += halo(_SEATS[[unit]], _SEAT_RADIUS, color)
        marks += discs(_SEATS, _SEAT_RADIUS, self.record.before if weights is None else weights)
        title, text = "Lattice", "Nine units, A to I, in three rows."
        if values:
            marks.append(Labels(_SEATS - (0, 0.12), self._names, 0.22))
            marks.append(Labels(_SEATS + (0, 0.11), tuple(values), 0.18))  # noqa: RUF005
            title = f"Lattice: {meaning}"
            text = ", ".join(map(" ".join, zip(self._names, values, strict=True)))
        else:
            marks.append(Labels(_SEATS, self._names, 0.28))
        return Scene((-0.55, -0.55, 2.55, 2.55), tuple(marks), _SEATS, "", title, text)

    def _space(
        self,
        rings: dict[int, str],
        under: list[Mark] | None = None,
        over: list[Mark] | None = None,
    ) -> Scene:
        weights = self.record.before
        xy = in_space(weights)
        marks = [*drawing.graph_paper(self.data, 0.09), *(under or [])]
        for unit, color in rings.items():
            marks += halo(xy[[unit]], SPACE_RADIUS, color)
        marks += [*discs(xy, SPACE_RADIUS, weights), Labels(xy, self._names, 0.54), *(over or [])]
        places = zip(self._names, weights, strict=True)
        text = ", ".join(f"{name} at {pair(vector)}" for name, vector in places)
        return Scene(SPACE_BOX, tuple(marks), xy, "", "Input space", text, inputs=_NO_INPUTS)


def training(snapshot: Snapshot, unit: int | None) -> list[Scene]:
    board, weights = snapshot.backdrop.board, snapshot.som.w.T
    edges, xy = board.lattice.edges, in_space(weights)
    seats: list[Mark] = [Lines(board.xy, edges, FAINT, 3)]
    net: list[Mark] = [
        *drawing.graph_paper(snapshot.backdrop.data, 0.05),
        Lines(xy, edges, INK, 1.3),
    ]
    if unit is not None:
        seats += halo(board.xy[[unit]], 0.4, ACCENT)
        net += halo(xy[[unit]], 0.32, ACCENT)
    seats += discs(board.xy, 0.38, weights)
    net += discs(xy, 0.2, weights)
    text = f"Neighbors' weights are {neighbor_gap(snapshot):.1f} apart on average."
    return [
        Scene((-0.6, -0.6, 7.6, 7.6), tuple(seats), board.xy, "", "Lattice", text),
        Scene(SPACE_BOX, tuple(net), xy, "", "Input space", text, inputs=_NO_INPUTS),
    ]


def neighbor_gap(snapshot: Snapshot) -> float:
    """The mean distance between the weights of lattice neighbors."""
    first, second = snapshot.som.w.T[snapshot.som.lattice.edges.T]
    return float(np.linalg.norm(first - second, axis=1).mean())
