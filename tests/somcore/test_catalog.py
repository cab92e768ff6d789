from dataclasses import replace

import numpy as np
import pytest

import somcore
from somcore.catalog import CATALOG
from somcore.measures.diagnosis import dead_share, diagnose, folded_share
from somcore.runs import Replay, Run, map_at


def trained(name, seed=0, **changes):
    run = CATALOG[name].run(seed)
    run = Run(run.data, replace(run.settings, **changes))
    return map_at(run, run.settings.duration), run.data.inputs


@pytest.mark.parametrize(
    ("name", "shape", "lattice", "alpha", "sigma"),
    [
        ("color", (6, 3), (40, 40), 0.1, 20),
        ("space", (100, 2), (10, 10), 0.25, 5),
        ("animals", (14, 13), (10, 10), 0.25, 5),
    ],
)
def test_the_three_nets(name, shape, lattice, alpha, sigma):
    run = CATALOG[name].run()
    som = run.new_map()
    assert (run.data.inputs.shape, som.shape) == (shape, lattice)
    assert som.parameters.alpha(2000) == pytest.approx(alpha / np.e)
    assert som.parameters.sigma(1000) == pytest.approx(sigma / np.e)


@pytest.mark.parametrize("name", [it for it in CATALOG if it != "photo"])  # a palette has no order
def test_each_data_set_organizes_at_its_own_settings(name):
    som, rows = trained(name)
    assert somcore.topographic_error(som, rows) < 0.1
    assert diagnose(som, rows) is None


@pytest.mark.parametrize("name", ["color", "space", "animals"])
def test_the_three_nets_never_draw_a_complaint(name):
    for seed in range(8):
        replay = Replay(CATALOG[name].run(seed))
        for steps in (4605, 2000, 12_000):
            replay.advance(steps)
            assert diagnose(replay.map, replay.run.data.inputs) is None


@pytest.mark.parametrize(
    ("name", "changes", "fault"),
    [
        ("space", {"distance_factor": 1}, "twisted"),
        ("color", {"distance_factor": 0}, "unordered"),
        ("space", {"time_constant": 40}, "frozen"),
        ("color", {"time_constant": 20}, "frozen"),
        ("space", {"distance_law": "constant"}, "dead"),
    ],
)
def test_spoiled_runs_get_the_right_diagnosis(name, changes, fault):
    assert {diagnose(*trained(name, seed, **changes)) for seed in range(3)} == {fault}


@pytest.mark.parametrize("seed", [1, 19, 27, 29, 39])
def test_a_bow_tie_between_clumps_is_called_twisted(seed):
    assert diagnose(*trained("clusters", seed, distance_factor=5)) == "twisted"
    assert folded_share(trained("clusters", seed)[0]) < 0.01


def test_dead_units_count_against_distinct_inputs():
    som = somcore.Map(somcore.Parameters((4,), 1))
    som.neurons = [[0], [10], [20], [30]]
    assert dead_share(som, np.array([[0.0], [0.0], [10.0]])) == 0
    assert dead_share(som, np.array([[0.0], [1.0]])) == 0.5


def test_a_net_folded_back_by_half_a_cell():
    som = somcore.Map(somcore.Parameters((2, 3), 2))
    som.reset(lambda at: ((0, 1, 0.5)[at[1]], at[0]))
    assert folded_share(som) == pytest.approx(1 / 3)


def test_all_14_animals_get_a_unit_of_their_own():
    assert len(set(somcore.winners(*trained("animals")))) == 14


def test_hawk_equals_owl_and_zebra_equals_horse():
    data = CATALOG["all-animals"].load(0)
    rows = dict(zip(data.labels["animal"], data.values.tolist(), strict=True))
    assert (len(rows), rows["hawk"], rows["zebra"]) == (16, rows["owl"], rows["horse"])


def test_wine_is_scaled_because_proline_would_swamp_it():
    wine = CATALOG["wine"].load(0)
    assert wine.values.var(axis=0)[-1] / wine.values.var(axis=0).sum() == pytest.approx(
        0.998, abs=1e-3
    )
    assert wine.inputs.var(axis=0) == pytest.approx(1)


def test_any_iris_can_come_up_within_50_steps():
    seen = set()
    for seed in range(30):
        replay = Replay(CATALOG["iris"].run(seed))
        for _ in range(50):
            seen.add(replay.preview()[0])
            replay.advance(1)
    assert len(seen) == 150
