"""`Map` as scikit-learn estimators, for pipelines and grid searches. Needs the extra `sklearn`."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from somcore import analysis, checks, scoring
from somcore.checks import Floats, Indices, Refusal
from somcore.data.space import InputSpace
from somcore.helpers.containers import column_names
from somcore.lattice import Graph
from somcore.map import Map
from somcore.methods import METHODS
from somcore.metrics import MetricChoice
from somcore.neighborhoods import Neighborhood
from somcore.parameters import Parameters
from somcore.schedules import Exponential, Linear, ScheduleChoice

_MOST_UNITS = 2500
_STEPS_PER_UNIT = 50
_STEPS_PER_LVQ_UNIT = 150
_ORDERING_SHARE = 0.6  # of the run, in which σ falls to its floor
_ANY_TABLE: dict[str, Any] = {
    "dtype": np.float64,
    "accept_sparse": "csr",
    "ensure_all_finite": "allow-nan",
}


class _Estimator(BaseEstimator):
    """After `fit`, `map_` is the `Map`. Settings left at None follow the data and the length."""

    map_: Map
    steps: int | None
    epochs: int | None
    random_state: int | np.random.RandomState | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _steps(self, rows: int, usual: int) -> int:
        if self.steps is not None and self.epochs is not None:
            raise Refusal("Give the length in steps or in epochs, not both.")
        if self.epochs is not None:
            return checks.whole("epochs", self.epochs, 1) * rows
        if self.steps is not None:
            return checks.whole("steps", self.steps, 1)
        return usual

    def _rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        if self.map_.space and not hasattr(self, "feature_names_in_"):
            X = checks.by_name(X, self.map_.space.names)  # scikit-learn checks only text names
        return self.map_.checked(validate_data(self, _unmasked(X), reset=False, **_ANY_TABLE))


class _MapEstimator(_Estimator):
    """The settings that both estimators with a lattice take."""

    _units_per_root_of_rows: int

    def __init__(
        self,
        shape: Sequence[int] | None = None,
        steps: int | None = None,
        *,
        epochs: int | None = None,
        learning_rate: ScheduleChoice | None = None,
        neighborhood_size: ScheduleChoice | None = None,
        topology: str | Graph = "rectangular",
        wrap: bool = False,
        metric: MetricChoice = "euclidean",
        neighborhood: Neighborhood = "gaussian",
        start: str = "pca",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.shape = shape
        self.steps = steps
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.neighborhood_size = neighborhood_size
        self.topology = topology
        self.wrap = wrap
        self.metric = metric
        self.neighborhood = neighborhood
        self.start = start
        self.random_state = random_state

    def _trained(self, data: ArrayLike, names: tuple[str, ...]) -> Map:
        rows = checks.table(data)
        som = Map(
            Parameters(
                self._shape(len(rows)),
                rows.shape[1],
                topology=self.topology,
                wrap=self.wrap,
                metric=self.metric,
                neighborhood=self.neighborhood,
                seed=self._seed(),
                order="shuffled",
            )
        )
        steps = self._steps(len(rows), _STEPS_PER_UNIT * som.lattice.size)
        som.tune(learning_rate=self._alpha(som, steps), neighborhood_size=self._sigma(som, steps))
        if checks.one_of("start", self.start, ("pca", "samples", "spread", "random")) != "random":
            som.start_from(rows, self.start)
        som.train(rows, steps)
        som.space = _space(rows, names)
        return som

    def _shape(self, rows: int) -> Sequence[int]:
        if self.shape is not None:
            return self.shape
        if isinstance(self.topology, Graph):
            return self.topology.shape
        units = min(self._units_per_root_of_rows * math.sqrt(rows), _MOST_UNITS)
        side = 2 * math.ceil(math.sqrt(units) / 2)  # hexagons wrap only with even rows
        return side, side

    def _alpha(self, som: Map, steps: int) -> ScheduleChoice:
        if self.learning_rate is not None:
            return self.learning_rate
        # The more inputs each unit gets to see, the less the last few should count.
        return Linear(0.6, min(0.15, som.lattice.size / steps), steps)

    def _sigma(self, som: Map, steps: int) -> ScheduleChoice:
        if self.neighborhood_size is not None:
            return self.neighborhood_size
        # A floor keeps neighbors alike to the end. A bubble below 1 would reach none.
        floor = 1 if self.neighborhood == "bubble" else 0.55
        # Principal components give a map its order at once; any other start needs a wide σ.
        start = max(max(som.shape) / (5 if self.start == "pca" else 2), 2 * floor)
        return Exponential(start, _ORDERING_SHARE * steps / math.log(start / floor), floor)


class SelfOrganizingMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _MapEstimator):
    """Places each row on a lattice. After `fit`, `map_` is the `Map`."""

    _units_per_root_of_rows = 5

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self.map_ = self._trained(validate_data(self, _unmasked(X), **_ANY_TABLE), column_names(X))
        self._n_features_out = len(self.map_.shape)
        return self

    def predict(self, X: ArrayLike) -> Indices:
        """The flat index of each row's winner."""
        rows = self._rows(X)
        return analysis.winners(self, rows)

    def fit_predict(self, X: ArrayLike, y: object = None) -> Indices:
        return self.fit(X).predict(X)

    def transform(self, X: ArrayLike) -> Floats:
        """The position of each row's winner on the lattice: on a sheet, its row and its column."""
        won = self.predict(X)
        return self.map_.lattice.coords.T[won].astype(float)

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the quantization error, so that greater is better."""
        rows = self._rows(X)
        return -analysis.quantization_error(self, rows)


class SOMClassifier(ClassifierMixin, _MapEstimator):
    """Trains a map without the classes, then names each unit after the rows that it wins."""

    _units_per_root_of_rows = 15  # borders between classes need a finer map than a picture does

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, _unmasked(X), y, **_ANY_TABLE)
        check_classification_targets(labels)
        self.map_ = self._trained(rows, column_names(X))
        self.classes_, classes = np.unique(labels, return_inverse=True)
        #: How many training rows of each class (across) each unit (down) wins.
        self.votes_ = scoring.votes(self.map_, self.map_.checked(rows), classes)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the votes at the nearest unit that has any."""
        rows = self._rows(X)
        votes = self.votes_[scoring.deciding_units(self.map_, self.votes_.any(axis=1), rows)]
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class LVQClassifier(ClassifierMixin, _Estimator):
    """Kohonen's LVQ1. A row gets the class of its nearest unit, which is in `unit_classes_`."""

    def __init__(
        self,
        units: int | None = None,
        steps: int | None = None,
        *,
        epochs: int | None = None,
        learning_rate: ScheduleChoice | None = None,
        metric: MetricChoice = "euclidean",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.units = units
        self.steps = steps
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.metric = metric
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, labels = validate_data(self, _unmasked(X), y, **_ANY_TABLE)
        check_classification_targets(labels)
        rows, method = checks.table(data), METHODS["lvq"]
        self.classes_ = np.unique(labels)
        units = method.usual_units(len(rows), len(self.classes_))
        if self.units is not None:
            units = checks.whole(
                "units, at least one for each class,", self.units, len(self.classes_)
            )
        self.unit_classes_ = np.resize(self.classes_, units)
        steps = self._steps(len(rows), _STEPS_PER_LVQ_UNIT * units)
        fading = Linear(method.learning_factor, 0, steps)
        som = Map(
            Parameters(
                (units,),
                rows.shape[1],
                fading if self.learning_rate is None else self.learning_rate,
                metric=self.metric,
                seed=self._seed(),
                order="shuffled",
                method="lvq",
                classes=self.unit_classes_.tolist(),
            )
        )
        som.start_from(rows, labels=labels)
        som.train(rows, steps, labels)
        som.space = _space(rows, column_names(X))
        self.map_ = som
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self.unit_classes_[analysis.winners(self, rows)]


def _space(rows: Floats, names: tuple[str, ...]) -> InputSpace:
    return InputSpace(names, bounds=(np.fmin.reduce(rows), np.fmax.reduce(rows)))


def _unmasked(X: ArrayLike) -> ArrayLike:
    """scikit-learn would drop a mask, and with it the news that those cells are missing."""
    if isinstance(X, np.ndarray) and X.dtype.names:
        raise Refusal("An estimator cannot take a structured array. Give pandas.DataFrame(X).")
    return checks.table(X) if np.ma.is_masked(X) else X
