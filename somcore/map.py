"""The self-organizing map: a lattice of weight vectors and the number of steps taken."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from somcore import batch, checks, metrics, rule, starts
from somcore.checks import Floats, Indices, Refusal
from somcore.data import Dataset
from somcore.data.scaling import Scaled
from somcore.data.space import InputSpace
from somcore.fast import training
from somcore.helpers.containers import column_names
from somcore.helpers.heatmaps import heatmap
from somcore.helpers.randomness import Stream, generator
from somcore.lattice import Graph, Lattice
from somcore.methods.method import Contest
from somcore.parameters import Parameters

if TYPE_CHECKING:
    from PIL.Image import Image

Coords = tuple[int, ...]
Data = ArrayLike | Dataset


class Map:
    """A new map holds its seed's random vectors and is ready to learn.

    A call that raises leaves the map as it was.
    """

    #: The weights, as in `rule.py`: one row per feature and one column per unit. Learning replaces
    #: this array and never writes into it.
    w: Floats
    step: int
    #: Each unit's share of the recent wins, while the map has a conscience.
    shares: Floats | None
    #: The features' names and scaling, from the first DataFrame or Dataset that the map learned.
    space: InputSpace | None

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.reset()

    def __repr__(self) -> str:
        parameters, t = self.parameters, max(self.step, 1)
        method, units = parameters.learning_method, " × ".join(map(str, self.shape))
        kind = "graph" if isinstance(self.lattice, Graph) else parameters.topology
        kind = f"{kind}, wrapped" if parameters.wrap else kind
        factors = ", ".join(
            f"{symbol} = {schedule(t):.3g}"
            for symbol, schedule, setting in (
                ("α", parameters.alpha, "learning_factor"),
                ("σ", parameters.sigma, "distance_factor"),
            )
            if setting in method.settings
        )
        return (
            f"<Map of {units} units ({kind if method.has_lattice else parameters.method}) and "
            f"{checks.counted(parameters.dimension, 'feature')}, at step {self.step:,}"
            f"{factors and ': '}{factors}>"
        )

    @property
    def lattice(self) -> Lattice:
        return self.parameters.lattice

    @property
    def shape(self) -> Coords:
        return self.lattice.shape

    @property
    def neurons(self) -> Floats:
        """All weight vectors, shaped `shape + (dimension,)`."""
        vectors = self.w.T.reshape(*self.shape, -1)
        return vectors.view(Scaled) if self.space and self.space.scale else vectors

    @neurons.setter
    def neurons(self, vectors: ArrayLike) -> None:
        array = checks.shaped("The weight vectors", vectors, self.neurons.shape)
        self.w = array.reshape(self.lattice.size, -1).T.copy()

    def neuron(self, coords: Sequence[int]) -> Floats:
        if np.shape(coords) != (len(self.shape),):
            raise Refusal(f"A unit of shape {self.shape} needs one coordinate per side.")
        for coordinate, side in zip(coords, self.shape, strict=True):
            checks.whole(f"A coordinate in shape {self.shape}", coordinate, 0, side - 1)
        return self.neurons[tuple(coords)].copy()

    def move_unit(self, unit: int, to: ArrayLike) -> None:
        """Give the unit with this flat index other weights, on the scale of `neurons`."""
        w, unit = self.w.copy(), checks.whole("A flat index", unit, 0, self.lattice.size - 1)
        w[:, unit] = checks.shaped("A unit's weights", to, (self.parameters.dimension,))
        self.w = w

    def flat_to_coords(self, i: int) -> Coords:
        unit = checks.whole("A flat index", i, 0, self.lattice.size - 1)
        return tuple(self.lattice.coords[:, unit].tolist())

    def sample(self, n: int) -> Indices:
        """n random flat indices, drawn with replacement."""
        return self._sampler.integers(self.lattice.size, checks.whole("n", n))

    def distances(self, cue: ArrayLike) -> Floats:
        """Each unit's distance to the cue, lattice-shaped."""
        return rule.compare(self.parameters, self.w, self._cue(cue)).reshape(self.shape)

    def smallest(self, distances: ArrayLike) -> int:
        """The flat index of the smallest distance; the lowest index wins a tie."""
        return int(self._per_unit("distances", distances).argmin())

    def winner(self, cue: ArrayLike) -> Coords:
        return self.flat_to_coords(int(self.distances(cue).argmin()))

    def weights(self, distances: ArrayLike) -> Floats:
        """The influence h around the winner for the coming step, lattice-shaped."""
        parameters, flat, t = self.parameters, self._per_unit("distances", distances), self.step + 1
        method = parameters.learning_method
        if method.has_classes:
            raise Refusal(f"{method.title}'s h depends on the input's class. See `learn`'s record.")
        winner = rule.choose_winner(
            parameters, method.handicapped(parameters, flat, self.shares), t
        )
        h = method.influence(parameters, Contest(flat, winner), parameters.sigma_at(t))
        return h.reshape(self.shape)

    def learn(
        self,
        cue: ArrayLike,
        weights: ArrayLike | None = None,
        distances: ArrayLike | None = None,
        label: Hashable = None,
    ) -> rule.Step:
        """Take one step, with the given influence or distances if any, and return its record.

        `label` is the cue's class, which LVQ needs.
        """
        self._check_rule("online")
        labels = self._labels(cue, None if label is None else [label], 1)
        record = rule.step(
            self.parameters,
            self.w,
            self._cue(cue),
            self.step + 1,
            labels[0] if labels else None,
            self.shares,
            distances=None if distances is None else self._per_unit("distances", distances),
            h=None if weights is None else self._per_unit("weights", weights),
        )
        w = training.check_bounded(record.after.T, record.t)
        self.restore(record.t, w.copy(), record.shares)
        self._remember(cue)
        return record

    def learn_batch(self, data: Data, winners: ArrayLike | None = None) -> batch.Epoch:
        """Take one step of the batch rule, with the given winners if any, and return its record."""
        self._check_rule("batch")
        rows, won = self.to_learn(data), None
        if winners is not None:
            given = checks.shaped("The winners", winners, (len(rows),))
            if (given % 1).any():
                raise Refusal("The winners must be whole numbers: each is a unit's flat index.")
            won = given.astype(np.intp)
            for unit in (won.min(), won.max()):
                checks.whole("A winner", unit, 0, self.lattice.size - 1)
        record = batch.epoch(self.parameters, self.w, rows, self.step + 1, won)
        self.restore(record.t, training.check_bounded(record.after.T, record.t).copy())
        self._remember(data)
        return record

    def train(self, data: Data, steps: int, labels: ArrayLike | None = None) -> None:
        """Take `steps` more steps on the rows of `data`. LVQ needs their classes as `labels`."""
        if "online" not in self.parameters.learning_method.rules:
            self.train_batch(data, checks.whole("steps", steps))
            return
        rows = self.to_learn(data)
        trainer = training.OnlineTrainer(
            self.parameters, rows, self._labels(data, labels, len(rows))
        )
        self.advance(trainer, checks.whole("steps", steps))
        self._remember(data)

    def train_batch(self, data: Data, epochs: int) -> None:
        """Apply the batch rule `epochs` times. Each counts as one step of the σ schedule."""
        self._check_rule("batch")
        trainer = batch.BatchTrainer(self.parameters, self.to_learn(data))
        self.advance(trainer, checks.whole("epochs", epochs))
        self._remember(data)

    @property
    def state(self) -> training.State:
        return training.State(self.w, self.shares)

    def advance(self, trainer: training.Trainer, steps: int) -> None:
        """Take steps with a trainer that the caller keeps, so that it prepares only once."""
        self.w, self.shares = trainer.run(self.state, self.step, steps)
        self.step += steps

    def restore(self, step: int, w: Floats, shares: Floats | None = None) -> None:
        """Go to a step whose `state` was kept."""
        self.step, self.w, self.shares = step, w, shares

    def reset(self, f: Callable[[Coords], ArrayLike] | None = None) -> None:
        """Go back to step 0, with the seed's random vectors or `f(coords)` for each unit."""
        if f is None:
            self.w = starts.random(self.parameters)
        else:
            length, units = (self.parameters.dimension,), np.ndindex(self.shape)
            vectors = [checks.shaped(f"f{at}", np.atleast_1d(f(at)), length) for at in units]
            self.w = np.column_stack(vectors)
        self.space = None
        self._rewind()

    def _rewind(self) -> None:
        self.step, self.shares = 0, None
        self._sampler = generator(self.parameters.seed, Stream.SAMPLE)

    def start_from(self, data: Data, how: str = "samples", labels: ArrayLike | None = None) -> None:
        """Go back to step 0, with vectors taken from the data: "samples", "spread" or "pca".

        Units that have classes start at samples of their own class.
        """
        start = starts.FROM_DATA[checks.one_of("start", how, starts.FROM_DATA)]
        rows = self.to_learn(data)
        if classes := self._labels(data, labels, len(rows)):
            checks.one_of("start for units with classes", how, ["samples"])
            self.w = starts.of_classes(self.parameters, rows, classes)
        else:
            self.w = start(self.parameters, rows)
        self._rewind()
        self._remember(data)

    def warm_up(self, **changes: Any) -> None:
        """Go back to step 0 but keep the weights, so that α and σ are large again.

        `changes` are as for `tune`: a small σ adapts the map to new data and keeps its order.
        """
        self.tune(**changes)
        self._rewind()

    def tune(self, **changes: Any) -> None:
        """Change parameters from the next step on, keeping the weights."""
        for name in changes:
            checks.one_of("parameter", name, [it.name for it in fields(Parameters) if it.init])
        self.adopt(replace(self.parameters, **changes))

    def adopt(self, parameters: Parameters) -> None:
        """`tune`, given all parameters at once."""
        if (parameters.shape, parameters.dimension) != (self.shape, self.parameters.dimension):
            raise Refusal("shape and dimension cannot change. Make a new Map for that.")
        self.parameters = parameters

    def neuron_heatmap(
        self, axes: Sequence[int] = (0, 1), lower: float | None = None, upper: float | None = None
    ) -> "Image":
        """A gray picture of the vectors, summed over their components and the other axes."""
        return heatmap(self.neurons.sum(axis=-1), axes, lower, upper)

    def distance_heatmap(
        self,
        cue: ArrayLike,
        axes: Sequence[int] = (0, 1),
        lower: float | None = None,
        upper: float | None = None,
    ) -> "Image":
        """A gray picture of `distances(cue)`, summed over the other axes."""
        return heatmap(self.distances(cue), axes, lower, upper)

    def checked(self, data: Data) -> Floats:
        """`data` as rows that this map can take, or an error that says why not."""
        if not isinstance(data, Dataset):
            given = data
        elif self.space and self.space.names:
            given = data.columns(self.space.names)
        else:
            given = data.inputs
        return self._as_inputs(given, checks.table(self._named(given), self.parameters.dimension))

    def to_learn(self, data: Data) -> Floats:
        """The `checked` rows, without those that a Dataset holds out."""
        rows = self.checked(data)
        return rows[data.training] if isinstance(data, Dataset) and data.held_out else rows

    def _named(self, data: Any) -> Any:
        """The columns that the map learned, in its order."""
        return checks.by_name(data, self.space.names) if self.space else data

    def _as_inputs(self, given: Any, rows: Floats) -> Floats:
        if self.space:
            rows = self.space.inputs(given, rows)
        metrics.check_inputs(self.parameters.metric, rows)
        return rows

    def _check_rule(self, name: str) -> None:
        method = self.parameters.learning_method
        if name not in method.rules:
            how = (
                "one input a step: use learn" if name == "batch" else "all at once: use learn_batch"
            )
            raise Refusal(f"{method.title} learns from {how} or train.")

    def _labels(self, data: Data, given: Any, rows: int) -> list[Hashable]:
        """The class of each row `to_learn`, if the method needs them. A Dataset brings its own."""
        method = self.parameters.learning_method
        if not method.has_classes:
            if given is not None:
                raise Refusal(f"{method.title} learns without labels. Leave them out.")
            return []
        ours = set(self.parameters.classes)
        if given is None and isinstance(data, Dataset):
            given = next((texts for texts in data.labels.values() if ours <= set(texts)), None)
        if given is None:
            raise Refusal(f"{method.title} learns from labeled inputs. Give each one's class.")
        if isinstance(data, Dataset):
            every = checks.classes(given, len(data))
            given = [every[row] for row in data.training.tolist()]
        labels = checks.classes(given, rows)
        if rows > 1 and ours.isdisjoint(labels):
            theirs, one = checks.shown(labels[0]), checks.shown(self.parameters.classes[0])
            raise Refusal(
                f"No label is a unit's class: the first is {theirs}, and a unit has {one}."
            )
        return labels

    def _remember(self, data: Data) -> None:
        if self.space is None and isinstance(data, Dataset):
            self.space = data.space
        elif self.space is None and len(names := column_names(data)) == self.parameters.dimension:
            self.space = InputSpace(names)

    def _cue(self, cue: ArrayLike) -> Floats:
        """A checked copy, which a step's record can keep."""
        vector = np.array(checks.floats("The cue", self._named(cue), missing=True), ndmin=1)
        if vector.ndim != 1:
            raise Refusal(
                f"A cue is one vector of length {self.parameters.dimension}, "
                f"not an array of shape {vector.shape}."
            )
        row = vector[None]
        if len(vector) != self.parameters.dimension or math.isnan(vector[0]):
            checks.check_rows(row, self.parameters.dimension)
        return self._as_inputs(cue, row)[0]

    def _per_unit(self, name: str, values: ArrayLike) -> Floats:
        array = checks.floats(name, values)
        if array.shape not in (self.shape, (self.lattice.size,)):
            raise Refusal(f"{name} must have the map's shape {self.shape}, not {array.shape}.")
        return array.flatten()
