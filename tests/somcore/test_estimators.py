"""The scikit-learn estimators: its own checks, its tools, and the quality of the defaults."""

import numpy as np
import pandas as pd
import pytest
from minisom import MiniSom
from numpy.testing import assert_array_equal
from sklearn import datasets
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import check_estimator

import somcore
from somcore import Graph, Refusal, errors, winners
from somcore.estimators import LVQClassifier, SelfOrganizingMap, SOMClassifier

IRIS, SPECIES = datasets.load_iris(return_X_y=True, as_frame=True)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [SelfOrganizingMap, SOMClassifier, LVQClassifier])
def test_scikit_learn_accepts_it(estimator):
    results = check_estimator(estimator())
    assert sum(result["status"] == "passed" for result in results) > 40


def test_predict_and_transform_tell_the_nearest_unit():
    som = SelfOrganizingMap((3, 5), epochs=2, random_state=0).fit(IRIS)
    distances = np.linalg.norm(IRIS.to_numpy()[:, None] - som.map_.neurons.reshape(15, 4), axis=2)
    nearest = distances.argmin(axis=1)
    assert som.map_.step == 300
    assert_array_equal(som.predict(IRIS), nearest)
    assert_array_equal(som.transform(IRIS), np.column_stack(divmod(nearest, 5)))
    assert som.score(IRIS) == pytest.approx(-distances.min(axis=1).mean())
    assert_array_equal(winners(som.map_, IRIS.iloc[:, ::-1]), nearest)
    with pytest.raises(ValueError, match="same order"):
        som.predict(IRIS.iloc[:, ::-1])


def test_both_work_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), SOMClassifier(random_state=0))
    search = GridSearchCV(pipeline, {"somclassifier__shape": [(1, 2), (6, 6)]}).fit(IRIS, SPECIES)
    assert search.best_params_ == {"somclassifier__shape": (6, 6)}
    assert search.best_score_ > 0.9
    search = GridSearchCV(SelfOrganizingMap(random_state=0), {"shape": [(2,), (9,)]}).fit(IRIS)
    assert search.best_params_ == {"shape": (9,)}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "read",
    [winners, errors, somcore.hits, somcore.nearest_inputs, somcore.tour, somcore.tour_length],
)
def test_a_map_is_read_through_its_pipeline(read):
    wine = datasets.load_wine().data
    pipeline = make_pipeline(StandardScaler(), SelfOrganizingMap((9,), random_state=0))
    with pytest.raises(Refusal, match="not an unfitted Pipeline"):
        read(pipeline, wine)
    search = GridSearchCV(pipeline, {}, cv=2).fit(wine)
    som = pipeline.fit(wine)[-1].map_
    expected = read(som, scale(wine))
    assert read(pipeline, wine) == pytest.approx(expected)
    assert read(search, wine) == pytest.approx(expected)
    assert read(pipeline[-1], scale(wine)) == pytest.approx(expected)
    assert_array_equal(somcore.u_matrix(pipeline), somcore.u_matrix(som))
    assert_array_equal(somcore.clusters(pipeline, 3), somcore.clusters(som, 3))
    with pytest.warns(match="give the pipeline"):
        read(som, wine)


def test_lvq_names_a_row_after_its_nearest_unit():
    train, test, known, asked = train_test_split(IRIS, SPECIES.map(str), random_state=0)
    lvq = LVQClassifier(6, random_state=0).fit(train, known)
    nearest = np.linalg.norm(test.to_numpy()[:, None] - lvq.map_.neurons, axis=2).argmin(axis=1)
    assert lvq.predict(test).tolist() == [str(unit % 3) for unit in nearest]
    assert lvq.score(test, asked) > 0.9
    with pytest.raises(Refusal, match="one for each class"):
        LVQClassifier(2).fit(train, known)


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_a_short_run_fits_as_well_as_minisom_and_is_better_ordered(name):
    rows = scale(getattr(datasets, f"load_{name}")().data)
    ours, theirs = [], []
    for seed in range(5):
        ours.append(
            errors(SelfOrganizingMap((10, 10), 500, random_state=seed).fit(rows).map_, rows)
        )
        peer = MiniSom(10, 10, rows.shape[1], random_seed=seed)
        peer.train(rows, 500, random_order=True)
        theirs.append((peer.quantization_error(rows), peer.topographic_error(rows)))
    quantization, topographic = np.mean(ours, axis=0) / np.mean(theirs, axis=0)
    assert quantization < 1.05
    assert topographic < 1


@pytest.mark.parametrize("length", [{"steps": 300}, {"epochs": 3}, {}, {"steps": 30_000}])
@pytest.mark.parametrize("start", ["pca", "random"])
def test_a_map_of_any_length_is_finished(length, start):
    square = np.random.default_rng(0).random((400, 2))
    som = SelfOrganizingMap((6, 6), start=start, random_state=0, **length).fit(square).map_
    quantization, topographic = errors(som, square)
    assert quantization < 0.08  # a regular 6 × 6 grid has 0.064
    assert topographic < 0.05


def test_the_classifier_reads_held_out_digits():
    split = train_test_split(*datasets.load_digits(return_X_y=True), random_state=0)
    train, test, train_digits, test_digits = split
    assert SOMClassifier(random_state=0).fit(train, train_digits).score(test, test_digits) >= 0.96


def test_a_unit_without_rows_does_not_vote():
    path = Graph("ABCDE", ["AB", "BC", "CD", "DE"])
    classifier = SOMClassifier(topology=path, random_state=0).fit([[0], [10]], ["low", "high"])
    assert classifier.predict([[4], [6]]).tolist() == ["low", "high"]


def test_a_mask_means_missing():
    rows = IRIS.to_numpy()
    gaps = np.arange(rows.size).reshape(rows.shape) % 7 == 0
    masked, with_nan = (
        SelfOrganizingMap(steps=99, random_state=0).fit(data).map_.neurons
        for data in (np.ma.array(rows, mask=gaps), np.where(gaps, np.nan, rows))
    )
    assert_array_equal(masked, with_nan)


def test_a_length_is_given_once():
    with pytest.raises(Refusal, match="not both"):
        SelfOrganizingMap(steps=5, epochs=5).fit(IRIS)


def test_columns_named_by_years_are_matched_too():
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 3)), columns=[2019, 2020, 2021])
    mapper = SelfOrganizingMap((3, 3), random_state=0).fit(frame)
    assert mapper.predict(frame.iloc[:, ::-1]).tolist() == mapper.predict(frame.values).tolist()
