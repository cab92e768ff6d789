"""Two maps side by side: each has its own settings, and both are measured alike."""

import numpy as np
import pytest

from somcore.runs.edits import Drag
from somlab import views
from somlab.views import wording


def summary(tab):
    return tab.page.console.reporter.summary()


@pytest.mark.parametrize(
    ("name", "value"),
    [("rule", "batch"), ("lattice", "grid"), ("lattice", "ring"), ("rows", "3"), ("start", "pca")],
)
def test_a_change_to_b_leaves_a_alone_and_is_kept_by_links_and_files(session, name, value):
    tab = session("page=lab&seed=4&edits=10:learning_factor:0.5&step=20")
    tab.set("compare", [True])
    first = tab.bench.runs[0]
    tab.set(name, value)
    assert tab.bench.runs[0] == first
    assert str(getattr(tab.bench.runs[1].settings, name)) == value
    tab.tell("screen", "seek", 30)
    tab.press("Step")
    tab.tell("screen", "pick", [0, "unit", 89], None)
    tab.tell("exports", "save")
    weights = [history.map.w for history in tab.bench.histories]
    assert not tab.warnings

    linked = session(summary(tab)["address"] + "&step=31")
    opened = session("page=lab")
    opened.tell("exports", "open", *next(iter(tab.downloads.items())))
    for other in (linked, opened):
        for history, expected in zip(other.bench.histories, weights, strict=True):
            assert np.array_equal(history.map.w, expected)


def test_defaults_restores_b_alone_and_the_script_names_it(session):
    tab = session("page=lab&seed=4&lattice=grid&learning_factor=0.5&compare=1")
    tab.tell("size", "edit", "1")
    tab.press("Defaults")
    found = [(run.settings.lattice, run.settings.learning_factor) for run in tab.bench.runs]
    assert found == [("grid", 0.5), ("hexagons", 0.25)]
    tab.tell("exports", "script")
    ((name, script),) = tab.downloads.items()
    assert "map-B" in name
    assert b"map B of a comparison" in script


@pytest.mark.parametrize(
    "query",
    [
        "page=lab&seed=1&compare=1&b.metric=cosine&step=5000",
        "page=lab&net=wine&seed=2&metric=manhattan&compare=1&b.metric=chebyshev&step=300",
        "page=experiments&experiment=unscaled&seed=3&step=300",
    ],
)
def test_both_errors_are_euclidean_in_the_first_maps_scaling(session, query):
    tab = session(query)
    raw = tab.bench.data.values
    shown = summary(tab)["readouts"]["quantization"].split(" / ")
    for history, text in zip(tab.bench.histories, shown, strict=True):
        weights = history.run.data.scale.undo(history.map.w.T)
        gaps = (raw[:, None] - weights) / raw.std(axis=0)
        assert float(text) == pytest.approx(np.linalg.norm(gaps, axis=2).min(1).mean(), rel=0.01)


@pytest.mark.parametrize("view", ["u-matrix", "distance", "planes", "hits"])
def test_compared_pictures_share_their_key(session, view):
    tab = session("page=lab&seed=1&features=2&compare=1&b.metric=cosine&b.rows=4&step=500")
    first, second = views.draw_all([view], tab.bench.snapshots())
    assert (first.ramp, first.caption) == (second.ramp, second.caption)


def test_maps_of_different_sizes_are_measured_on_the_same_rows(session):
    tab = session("page=lab&net=digits&compare=1&b.rows=30&b.columns=30")
    first, second = (history.sample for history in tab.bench.histories)
    assert len(first) < 1797
    assert np.array_equal(first, second)


def test_k_means_can_finish_after_a_short_length_and_after_a_late_drag(session):
    tab = session("page=lab&net=moons&seed=1&compare=1&b.method=k-means&b.units=30")
    tab.tell("run length", "length", "1 epoch")
    tab.tell("run length", "anew")
    for _ in range(2):
        assert not tab.bench.histories[1].has_converged
        tab.tell("comparison", "finish")
        assert tab.bench.histories[1].has_converged
        tab.bench.drag(1, Drag(0, (0.0, 0.0)))


def test_copying_a_over_bs_changes_can_be_undone(session):
    tab = session("page=lab&seed=1&compare=1&step=20")
    tab.tell("size", "edit", "1")
    tab.set("learning_factor", 0.5)
    runs = tab.bench.runs
    tab.tell("comparison", "copy")
    assert tab.bench.runs[1] == runs[0] != runs[1]
    tab.tell("tuning", "undo")
    assert tab.bench.runs == runs


def test_a_figure_of_two_methods_gives_the_settings_of_both(session):
    tab = session("page=lab&net=moons&method=k-means&compare=1&b.method=lvq&b.learning_factor=0.9")
    [words] = wording.about_b(tab.bench.runs)
    assert words.startswith("B: LVQ, 8 units. Learning factor 0.9.")
