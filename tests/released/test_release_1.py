"""What users stored with release 0.1 (da0e5a9). That release wrote every file here: keep them."""

import json
from pathlib import Path

import numpy as np
import pytest

from somcore.exercises import Solution, dumps, generate, loads, preset, variants
from somcore.runs import Edit, map_at
from somlab.experiments.files import read

HERE = Path(__file__).parent
RESULTS = json.loads((HERE / "results.json").read_text("utf-8"))


def assert_weights(maps, expected):
    """Each map is held by six of its weights and the sum of all their sizes."""
    for som, numbers in zip(maps, expected, strict=True):
        weights = som.w.ravel()
        some = weights[np.linspace(0, len(weights) - 1, 6).astype(int)]
        assert [*some, np.abs(weights).sum()] == pytest.approx(numbers, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("link", RESULTS["links"])
def test_a_link_opens_the_same_maps(session, link):
    tab = session(link)
    assert not tab.warnings
    assert_weights([history.map for history in tab.bench.histories], RESULTS["links"][link])


def test_a_saved_comparison_opens_whole(session):
    tab = session()
    tab.tell("exports", "open", "comparison.somrun", (HERE / "comparison.somrun").read_bytes())
    tab.show_page()
    bench = tab.bench
    assert_weights([history.map for history in bench.histories], RESULTS["comparison"])
    assert bench.runs[1].edits == (
        Edit(40, "distance_factor", 1),
        Edit(55, "input", 2),
        Edit(55, "metric", "manhattan"),
    )
    assert (bench.step, bench.display.views[0], bench.display.clusters) == (200, "hits", 3)
    assert bench.data.features == ("height", "girth", "age")
    assert bench.data.labels["name"][29] == "tré 29"
    assert np.isnan(bench.data.values[4, 1])


def test_an_experiment_runs_the_same():
    runs = read(HERE / "experiment.toml").runs(3)
    assert_weights([map_at(run, 500) for run in runs], RESULTS["experiment"])


def test_an_exercise_has_the_same_answer():
    solution, expected = Solution(loads((HERE / "exercise.json").read_bytes())), RESULTS["exercise"]
    assert list(solution.winners) == expected["winners"]
    for name, weights in expected["weights"].items():
        assert solution.weights[name] == pytest.approx(weights, abs=1e-9)


@pytest.mark.parametrize("name", RESULTS["questions"])
def test_a_seed_gives_the_same_question(name):
    level, seed = name.split()
    assert json.loads(dumps(generate(level, int(seed)))) == RESULTS["questions"][name]


@pytest.mark.parametrize("name", RESULTS["variants"])
def test_a_seed_gives_the_same_variants(name):
    made = [json.loads(dumps(variant)) for variant in variants(preset(name), 3, 1)]
    numbers = [{"nodes": it["nodes"], "inputs": it["inputs"]} for it in made]
    assert numbers == RESULTS["variants"][name]
