"""What a view is handed: a map at one moment, before a backdrop that rarely changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from somcore import Map, Step, clusters, scoring
from somcore.data import Dataset
from somcore.fast import search
from somcore.lattice import Lattice, Unconnected
from somcore.runs.yardstick import on_yardstick
from somlab.views.classes import Classes
from somlab.views.drawing import palette
from somlab.views.drawing.board import Board
from somlab.views.drawing.marks import Box
from somlab.views.drawing.projection import Projection, Turn

Result = TypeVar("Result")
MOST_CLUSTERS = 12
_FEW_ROWS = 20  # so few are placed in no time
_NEVER_NEGATIVE = ("gaussian", "gaussian-narrow", "bubble")


@dataclass(frozen=True)
class Display:
    """The user's choices of what to show."""

    views: tuple[str, ...] = ()
    label: str = ""  # the column of labels; the first if empty
    features: str = ""  # which component planes, as a key of `heat.plane_choices`
    clusters: int = 0
    turn: Turn = ()  # of input space
    grid: str = ""  # the grid of results, as `sweeps.Grid` spells it
    grid_of: str = ""  # the run that the grid was made from, as the keys of a link
    shade: str = ""  # the column whose means are shown; the first of numbers if empty
    outliers: bool = False  # whether they are marked


@dataclass(frozen=True, eq=False)
class Probe:
    """An input that is shown to the map without being learned."""

    name: str
    vector: np.ndarray
    row: int | None = None  # if it is one of the data's
    note: str = ""  # a sentence to go with its result

    def as_plain_values(self) -> dict[str, Any]:
        vector = [None if np.isnan(it) else it for it in self.vector.tolist()]
        return {"name": self.name, "vector": vector, "row": self.row}

    @classmethod
    def from_plain_values(cls, values: dict[str, Any]) -> "Probe":
        return cls(values["name"], np.array(values["vector"], float), values["row"])


@dataclass(frozen=True, eq=False)
class Spotlight:
    """Rows that are marked on the map, such as those in one cell of a confusion table."""

    name: str
    vectors: np.ndarray


@dataclass(frozen=True)
class Zoom:
    factor: float = 1
    shares: Box = (0, 0, 1, 1)  # of the scene's box: the part that is in sight

    def window(self, box: Box) -> Box:
        (left, top, right, bottom), (x0, y0, x1, y1) = box, self.shares
        width, height = right - left, bottom - top
        most = 3 * max(width, height) / self.factor  # placing labels takes longer in a wider one
        x, y = left + x0 * width, top + y0 * height
        return x, y, x + min((x1 - x0) * width, most), y + min((y1 - y0) * height, most)


WHOLE = Zoom()


@dataclass(eq=False)
class Backdrop:
    data: Dataset
    lattice: Lattice
    sample: np.ndarray  # the rows that are drawn
    display: Display = field(default_factory=Display)
    fine_print: bool = False  # for a large picture on paper, where nobody can point
    _latest: dict[Callable[..., Any], tuple[object, Any]] = field(default_factory=dict, init=False)
    _held: dict[Callable[..., Any], tuple[int, Any]] = field(default_factory=dict, init=False)

    @property
    def has_lattice(self) -> bool:
        return not isinstance(self.lattice, Unconnected)

    @cached_property
    def board(self) -> Board:
        return Board(self.lattice)

    @cached_property
    def rows(self) -> np.ndarray:
        return self.data.inputs[self.sample]

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.data, self.rows, self.display.turn)

    @cached_property
    def input_places(self) -> np.ndarray:
        return self.projection.place(self.rows)

    @property
    def sample_note(self) -> str:
        drawn, total = len(self.sample), len(self.data)
        if drawn < total and self.data.photo_width:
            return f"Errors, dots and hits are of {drawn:,} of the {total:,} pixels."
        if drawn < len(self.data.training):
            return f"Shown for a fixed sample of {drawn:,} of {total:,} rows."
        return f"Shown without the {total - drawn:,} held-out rows." if drawn < total else ""

    @property
    def label_column(self) -> str:
        chosen = self.display.label
        return chosen if chosen in self.data.labels else next(iter(self.data.labels), "")

    @cached_property
    def labels(self) -> list[str]:
        """Each drawn row's label; none if the data has no labels."""
        texts = self.data.labels.get(self.label_column, ())
        return [texts[row] for row in self.sample] if texts else []

    @cached_property
    def has_classes(self) -> bool:
        return scoring.has_classes(self.labels)

    @cached_property
    def classes(self) -> Classes:
        return Classes.of(self.labels, self.label_column, self.data, self.rows)

    def remember(self, make: Callable[..., Result], *key: object) -> Result:
        """`make(self, *key)`, reused while the key stays the same from frame to frame."""
        if make not in self._latest or self._latest[make][0] != key:
            self._latest[make] = (key, make(self, *key))
        return self._latest[make][1]

    def hold(self, make: Callable[["Snapshot"], Result], snapshot: "Snapshot") -> Result:
        """`make(snapshot)`, or that of a recent frame if there is no time for all the detail."""
        uses, made = self._held.get(make, (0, None))
        if not uses or uses * snapshot.detail >= 1 or len(self.sample) <= _FEW_ROWS:
            uses, made = 0, make(snapshot)
        self._held[make] = (uses + 1, made)
        return made


@dataclass(eq=False)
class Snapshot:
    backdrop: Backdrop
    som: Map
    record: Step | None = None  # the step to mark
    probe: Probe | None = None
    selected: int | None = None
    spotlight: Spotlight | None = None
    passing_row: int | None = None  # an input to mark, without the rest of its step
    fleeting: bool = False  # whether the picture will be gone in a twentieth of a second
    detail: float = 1  # the share of a photo's pixels, or of frames with new words, in a crowd
    zoom: Zoom = WHOLE
    sketching: bool = False  # whether the inputs are being drawn, and matter more than the net
    #: The maps shown side by side, this one among them. Only `side_by_side` sets it.
    compared: tuple["Snapshot", ...] = field(default=(), init=False)

    @property
    def on_one_scale(self) -> tuple["Snapshot", ...]:
        """The maps whose pictures share one scale."""
        return self.compared or (self,)

    @property
    def needs_yardstick(self) -> bool:
        """Whether the maps side by side measure distances differently."""
        ways = {(it.som.parameters.metric, it.backdrop.data.scaling) for it in self.on_one_scale}
        return len(ways) > 1

    @cached_property
    def comparable(self) -> Map:
        """The map, measuring distances as the one beside it does."""
        if not self.needs_yardstick:
            return self.som
        return on_yardstick(self.som, self.backdrop.data, self.compared[0].backdrop.data)

    @cached_property
    def flies_apart(self) -> bool:
        """Whether negative influence has pushed a weight far beyond the inputs and the start."""
        parameters = self.som.parameters
        if parameters.neighborhood in _NEVER_NEGATIVE and not parameters.learning_method.repels:
            return False
        bound = max(np.nanmax(np.abs(self.backdrop.rows)), 1)
        return not np.abs(self.som.w).max() <= 3 * bound

    @property
    def is_off_the_scale(self) -> bool:
        return self.flies_apart and not all(it.flies_apart for it in self.on_one_scale)

    @cached_property
    def winners(self) -> np.ndarray:
        """The winner of each drawn row."""
        metric = self.som.parameters.metric
        return search.best_units(metric, self.som.w, self.backdrop.rows)[:, 0]

    def tally(self, by_class: bool) -> np.ndarray:
        """How many drawn rows each unit (down) wins, of each class (across)."""
        counts = np.zeros((self.som.lattice.size, len(palette.CLASSES)), int)
        kinds = self.backdrop.classes.of_rows if by_class else np.zeros_like(self.winners)
        np.add.at(counts, (self.winners, kinds), 1)
        return counts

    @property
    def own_classes(self) -> np.ndarray | None:
        """Each unit's index into the classes' colors, if it has a class of the shown labels."""
        classes = self.som.parameters.classes
        return self.backdrop.remember(_class_indices, classes) if classes else None

    @cached_property
    def groups(self) -> np.ndarray | None:
        """Each unit's cluster, if the user asked for clusters."""
        return unit_clusters(self.som, self.backdrop.display.clusters)


def _class_indices(backdrop: Backdrop, classes: Sequence[str]) -> np.ndarray | None:
    if not set(classes) <= set(backdrop.data.labels.get(backdrop.label_column, ())):
        return None
    return backdrop.classes.indices(classes)


def side_by_side(snapshots: Sequence[Snapshot]) -> tuple[Snapshot, ...]:
    """Copies that share one scale and one measure. Nothing that was worked out alone stays."""
    copies = tuple(replace(snapshot) for snapshot in snapshots)
    for snapshot in copies:
        snapshot.compared = copies
    return copies


def unit_clusters(som: Map, asked: int) -> np.ndarray | None:
    """Each unit's cluster, for as many as were asked for and fit. None for fewer than two."""
    k = min(asked, som.lattice.size)
    return clusters(som, k).ravel() if k > 1 else None
