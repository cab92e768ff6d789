"""Each method against a few lines of plain NumPy, or against scikit-learn."""

import math
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cosine
from sklearn.cluster import KMeans

import somcore
from somcore import Diverged, Exponential, Map, Parameters, Refusal, scoring
from somcore.catalog import CATALOG
from somcore.fast import compiled
from somcore.measures.diagnosis import dead_share
from somcore.methods import METHODS
from somcore.metrics import METRICS
from somcore.runs import Drag, Edit, Replay, map_at, saved
from somcore.runs.history import History
from somcore.runs.script import script

RANDOM = np.random.default_rng(0)
ROWS, LABELS = RANDOM.normal(size=(60, 3)), RANDOM.choice(["a", "b", "c"], 60).tolist()
CLASSES = ["a", "b", "c", "a", "b"]
ONLINE = {
    "winner-only": {"method": "winner-only"},
    "conscience": {"method": "winner-only", "conscience": 50},
    "lvq": {"method": "lvq", "classes": CLASSES},
    "neural-gas": {"method": "neural-gas"},
}


def new_map(name, **more):
    return Map(Parameters((5,), 3, 0.05, Exponential(2, 100), **ONLINE[name], **more))


def labels_for(name):
    return LABELS if name == "lvq" else None


@pytest.mark.parametrize("name", ONLINE)
def test_a_method_follows_its_textbook(name, each_loop):
    som = new_map(name, order="sequential")
    w, shares = som.neurons.copy(), np.full(5, 0.2)
    for t in range(1, 301):
        x, label = ROWS[(t - 1) % 60], LABELS[(t - 1) % 60]
        distances = np.linalg.norm(x - w, axis=1)
        if name == "neural-gas":
            for rank, unit in enumerate(np.argsort(distances)):
                w[unit] += 0.05 * np.exp(-rank / (2 * np.exp(-t / 100))) * (x - w[unit])
            continue
        winner = np.argmin(distances - (50 * (0.2 - shares) if name == "conscience" else 0))
        shares = 0.999 * shares + 0.001 * (np.arange(5) == winner)
        w[winner] += (-0.05 if name == "lvq" and CLASSES[winner] != label else 0.05) * (
            x - w[winner]
        )
    som.train(ROWS, 300, labels_for(name))
    assert_allclose(som.neurons, w, atol=1e-12)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("name", ONLINE)
def test_the_plain_rule_and_both_loops_agree(name, metric, numba_loop, monkeypatch):
    rows = np.where(np.arange(180).reshape(60, 3) % 7, ROWS, np.nan)
    plain, fast, paused = (new_map(name, metric=metric, order="sequential") for _ in range(3))
    for x, label in zip(rows, labels_for(name) or [None] * 60, strict=True):
        plain.learn(x, label=label)
    fast.train(rows, 60, labels_for(name))
    monkeypatch.setattr(compiled, "kernels", None)
    for steps in (1, 22, 37):
        paused.train(rows, steps, labels_for(name))
    assert_array_equal(fast.neurons, paused.neurons)
    assert_allclose(fast.neurons, plain.neurons, atol=1e-13)


@pytest.mark.parametrize(("rows", "width", "k"), [(40, 1, 3), (500, 4, 7), (9000, 20, 12)])
def test_k_means_is_lloyds(rows, width, k):
    data = np.random.default_rng(k).normal(size=(rows, width))
    som = Map(Parameters((k,), width, method="k-means"))
    som.start_from(data)
    start = som.neurons.copy()
    assert not somcore.has_converged(som, data)
    for epochs, total in ((2, 2), (498, 500)):
        som.train(data, epochs)
        peer = KMeans(k, init=start, n_init=1, max_iter=total, tol=0, algorithm="lloyd").fit(data)
        assert_allclose(som.neurons, peer.cluster_centers_, atol=1e-10)
    assert somcore.has_converged(som, data)


@pytest.mark.parametrize("seed", range(40))
def test_k_means_takes_exact_means_of_the_nearest_rows_however_it_is_paused(seed, each_loop):
    draw = np.random.default_rng(seed)
    rows = draw.normal(size=(draw.integers(1, 300), draw.integers(1, 5)))
    rows = [
        rows,
        rows.round(),
        rows + 1e8,
        rows * 1e-200,
        rows * 10.0 ** draw.integers(-30, 30, rows.shape),
    ][seed % 5]
    k = int(draw.integers(1, 9))
    whole, paused = (Map(Parameters((k,), rows.shape[1], method="k-means")) for _ in range(2))
    whole.neurons = paused.neurons = rows[draw.integers(len(rows), size=k)]
    whole.train(rows, 12)
    for _ in range(12):
        record = paused.learn_batch(rows)
        nearest = np.sqrt(np.square(rows[:, None] - record.before).sum(axis=2)).argmin(axis=1)
        assert_array_equal(record.winners, nearest)
        for unit in set(nearest):
            means = [math.fsum(cells) / len(cells) for cells in rows[nearest == unit].T]
            assert_allclose(record.after[unit], means, rtol=1e-14)
    assert_array_equal(whole.neurons, paused.neurons)


def test_k_means_leaves_out_missing_cells_and_idle_units(map_of):
    som = map_of([[0, 0], [9, 9], [99, 99]], method="k-means")
    record = som.learn_batch([[1, np.nan], [2, 4], [np.nan, 8]])
    assert record.winners.tolist() == [0, 0, 1]
    assert (som.neurons.tolist(), record.converged) == ([[1.5, 4], [9, 8], [99, 99]], False)


@pytest.mark.parametrize("seed", range(5))
def test_cosine_k_means_compares_and_averages_only_the_known_cells(seed, map_of):
    draw = np.random.default_rng(seed)
    rows, start = draw.normal(size=(40, 3)), draw.normal(size=(4, 3))
    rows[:, 1:][draw.random((40, 2)) < 0.4] = np.nan
    record = map_of(start, method="k-means", metric="cosine").learn_batch(rows)
    for x, winner in zip(rows, record.winners, strict=True):
        known = ~np.isnan(x)
        distances = [cosine(x[known], w[known]) for w in start]
        # A row with one known cell is a tie among all units of its sign, and the first wins.
        assert winner == np.round(distances, 12).argmin()
    means = pd.DataFrame(rows).groupby(record.winners).mean().combine_first(pd.DataFrame(start))
    assert_allclose(record.after, means)


def test_a_conscience_wakes_dead_units(map_of):
    points = CATALOG["square"].load(0).inputs
    start = [[0.5, 0.5]] + [[2 + unit / 100, 0.5] for unit in range(5)]
    without, with_one = (map_of(start, method="winner-only", conscience=it) for it in (0, 10))
    for som in (without, with_one):
        som.train(points, 5000)
    assert dead_share(without, points) > 0.8
    assert dead_share(with_one, points) == 0


def test_lvq_by_hand(map_of):
    som = map_of([[1, 1], [4, 0]], method="lvq", classes="ab", learning_rate=0.5)
    assert som.learn([0, 1], label="a").after.tolist() == [[0.5, 1], [4, 0]]
    assert som.learn([3, 0], label="a").after.tolist() == [[0.5, 1], [4.5, 0]]
    som.tune(order="sequential")
    som.train([[5, 5], [5, 5], [0, 0], [9, 9]], 2, ["b", "b", np.nan, ""])  # the last two rows
    assert som.neurons.tolist() == [[0.5, 1], [4.5, 0]]


def test_only_a_unit_that_moved_is_put_back_to_length_1(map_of):
    som = map_of([[1, 0], [-2, 0]], method="winner-only", learning_rate=0.5, normalize=True)
    som.train([[0, 1]], 1)
    assert_allclose(som.neurons, [[0.5**0.5, 0.5**0.5], [-2, 0]])


def test_lvq_that_is_always_wrong_diverges(map_of, each_loop):
    som = map_of([[1]], method="lvq", classes="a", learning_rate=1, order="sequential")
    with pytest.raises(Diverged):
        som.train([[0]] * 999 + [[1]], 600, ["b"] * 999 + ["a"])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Parameters((3, 3), 2, method="k-means"), r"no lattice. Give shape=\(9,\)"),
        (lambda: Parameters((3,), 2, method="lvq"), "one for each of its 3 units"),
        (lambda: Parameters((3,), 2, conscience=1), "no conscience"),
        (lambda: new_map("lvq").train(ROWS, 1), "labeled inputs"),
        (lambda: new_map("lvq").train(ROWS, 1, [1] * 60), "No label is a unit's class"),
        (lambda: new_map("lvq").start_from(ROWS, labels="a" * 60), "No row has the class 'b'"),
        (lambda: new_map("neural-gas").train(ROWS, 1, LABELS), "without labels"),
        (lambda: new_map("neural-gas").train_batch(ROWS, 1), "one input a step"),
        (lambda: Map(Parameters((3,), 1, method="k-means")).learn([1]), "all at once"),
        (lambda: somcore.u_matrix(new_map("lvq")), "no lattice"),
        (lambda: CATALOG["square"].run(0, "lvq"), "has no labels"),
        (lambda: CATALOG["animals"].run(0, "lvq"), "a label of its own"),
        (lambda: CATALOG["iris"].run(0, "lvq").edited(0, "units", 2), "each of the 3 classes"),
        (lambda: CATALOG["square"].run().edited(5, "drag", Drag(100, (0, 0))), "from 0 to 99"),
        (lambda: CATALOG["square"].run().edited(5, "drag", Drag(1, (0,))), "needs 2 weights"),
        (lambda: Edit.parse("5:drag:1_x_2"), "real numbers"),
        (lambda: Edit.parse("5:drag:1_nan_2"), "finite"),
    ],
)
def test_what_does_not_apply_is_refused(call, words):
    with pytest.raises(Refusal, match=words):
        call()


@pytest.mark.parametrize("method", ["winner-only", "k-means", "neural-gas"])
@pytest.mark.parametrize("name", CATALOG)
def test_the_defaults_come_close_to_the_best_fit(name, method):
    run = CATALOG[name].run(1, method)
    run.check_limits(run.end)
    rows = run.data.inputs[:: 1 + len(run.data) // 2000]
    best = KMeans(run.settings.units, n_init=3, random_state=0).fit(rows).inertia_
    most = 1.7 if name == "words" else 1.5  # 30 words give 12 units little to average over
    assert np.square(somcore.winner_distances(map_at(run, run.end), rows)).sum() < most * best


@pytest.mark.parametrize("name", ["iris", "wine", "penguins", "digits", "moons"])
def test_lvqs_defaults_name_new_rows(name):
    run = CATALOG[name].run(1, "lvq")
    run = replace(run, data=run.data.holding_out(0.3))
    start = run.new_map()
    for weights, label in zip(start.w.T, start.parameters.classes, strict=True):
        assert run.labels[(run.data.training_inputs == weights).all(axis=1).argmax()] == label
    placed = scoring.place(map_at(run, run.end), run.data, scoring.class_column(run.data))
    assert placed.unit_labels == list(start.parameters.classes)
    assert placed.confusion.accuracy > 0.9


def edited_run(method):
    run = CATALOG["moons"].run(2, method).edited(0, "drag", Drag(0, (0.1, 0.9)))
    if method == "winner-only":
        run = run.edited(0, "conscience", 10)
    if run.settings.learning_rule.has_one_input:
        run = run.edited(30, "input", 7)
    return run.edited(30, "drag", Drag(1, (0.25, 0.5))).edited(450, "drag", Drag(1, (0.9, 0.1)))


@pytest.mark.parametrize("method", METHODS)
def test_a_run_with_drags_rewinds_and_travels(method, tmp_path):
    run = edited_run(method)
    history = History(run)
    for step in (700, 450, 29, 0, 449, 30, 601):
        history.move(step)
        assert_array_equal(history.map.w, map_at(run, step).w)
    assert map_at(run, 30).w[:, 1].tolist() == [0.25, 0.5]
    (opened,) = saved.unpack(saved.pack(saved.SavedRun((run,), 0))).runs
    assert (opened.settings, opened.edits) == (run.settings, run.edits)
    assert tuple(Edit.parse(edit.spell()) for edit in run.edits) == run.edits
    for step, example in ((450, "moons"), (500, None)):
        (file := tmp_path / "run.py").write_text(script(run, step, example))
        assert_array_equal(runpy.run_path(file)["som"].w, map_at(run, step).w)


def test_a_drag_shows_at_once_and_wakes_k_means():
    history = History(CATALOG["clusters"].run(0, "k-means"))
    assert not history.replay.has_converged()
    history.move(20)
    assert history.replay.has_converged()
    for to in ((9, 9), (0.5, 0.5)):
        history.branch(history.run.edited(20, "drag", Drag(2, to)))
    assert (len(history.run.edits), history.map.w[:, 2].tolist()) == (1, [0.5, 0.5])
    assert not history.replay.has_converged()


@pytest.mark.parametrize("method", METHODS)
def test_the_preview_is_the_coming_step(method):
    replay = Replay(edited_run(method))
    replay.advance(31)
    has_one_input = replay.settings.learning_rule.has_one_input
    record = replay.preview()[1] if has_one_input else replay.preview_epoch()
    replay.advance(1)
    assert_array_equal(record.after, replay.map.w.T)
