import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bokeh.embed import json_item
from PIL import Image
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import somlab
from somcore import Graph, Map, Parameters, Refusal, winners
from somcore.data import Dataset, photos
from somcore.estimators import LVQClassifier, SelfOrganizingMap
from somlab.views import VIEWS

LATTICES = {
    "grid": {"shape": (3, 4)},
    "one unit": {"shape": (1, 1)},
    "torus of hexagons": {"shape": (4, 3), "topology": "hexagonal", "wrap": True},
    "chain": {"shape": (20,)},
    "ring": {"shape": (47,), "wrap": True},
    "cube": {"shape": (2, 3, 2)},
    "graph": {"shape": (3,), "topology": Graph("ABC", ["AB", "BC"])},
}


@pytest.mark.parametrize("lattice", LATTICES)
def test_every_view_is_a_figure_with_a_tooltip_for_every_unit(lattice):
    for view in VIEWS:
        width = {"pictures": 4, "cells": 2}.get(view, 3)
        som = Map(Parameters(dimension=width, **LATTICES[lattice]))
        rows = np.random.default_rng(0).random((9, width))
        if view in ("photo", "original"):
            rows = photos.dataset("", photos.as_bytes(rows).reshape(3, 3, 3))
        choices = {"clusters": 2, "shade": range(9), "outliers": True}
        plot = somlab.plot(som, rows, view, labels=[[it] for it in "aaabbbccc"], **choices)
        assert json_item(plot)
        names = plot.select_one({"name": "units"}).data_source.data["fact_0"]
        assert len(set(names)) == som.lattice.size


def test_other_rows_are_shown_on_the_maps_scale_and_told_in_their_own_units():
    training = Dataset("", np.array([[0.0, 100], [10, 300]]), ("age", "pay"), scaling="range")
    som = Map(Parameters((1, 2), 2))
    som.train(training, 0)
    som.neurons = [[[0, 0], [1, 1]]]
    later = Dataset("", np.array([[290.0, 9], [299, 10]]), ("pay", "age"), scaling="range")
    facts = somlab.plot(som, later, "hits").select_one({"name": "units"}).data_source.data
    assert (facts["fact_1"], facts["fact_2"]) == (["0", "10"], ["100", "300"])
    assert facts["fact_3"] == ["Wins 0 inputs.", "Wins 2 inputs."]


def test_a_png_is_saved_without_a_browser_a_server_or_panel(tmp_path):
    program = """if True:
        import sys, somcore, somlab
        som = somcore.Map(somcore.Parameters((1, 2), 3))
        som.neurons = [[[1, 0, 0], [0, 0, 1]]]
        somlab.plot(som, [[1, 1, 1]], "colors")
        somlab.save_png(sys.argv[1], som, [[1, 1, 1]], "colors")
        assert not {"panel", "bokeh.server.server"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", program, tmp_path / "map.png"], check=True)
    picture = Image.open(tmp_path / "map.png")
    assert [picture.getpixel((x, 600)) for x in (250, 800)] == [(255, 0, 0), (0, 0, 255)]


@pytest.mark.parametrize(
    ("view", "choices", "words"),
    [
        ("umatrix", {}, "Unknown view 'umatrix'"),
        ("labels", {}, "needs labels"),
        ("colors", {}, "needs three features"),
        ("labels", {"labels": ["a"]}, "3 rows but 1 labels"),
        ("labels", {"labels": "kind"}, "no column 'kind'"),
        ("planes", {"features": 3}, "Unknown feature '3'"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_its_cause(view, choices, words):
    with pytest.raises(Refusal, match=words):
        somlab.plot(Map(Parameters((2, 2), 2)), np.eye(3, 2), view, **choices)


def test_a_frame_in_another_order_gives_the_same_picture(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 3)), columns=["a", "b", "c"])
    som = Map(Parameters((3, 4), 3))
    som.train(frame, 100)
    somlab.save_png(tmp_path / "same.png", som, frame, "planes")
    somlab.save_png(tmp_path / "turned.png", som, frame[["c", "a", "b"]], "planes")
    assert (tmp_path / "same.png").read_bytes() == (tmp_path / "turned.png").read_bytes()


def test_a_frame_gives_its_labels_and_its_probe_by_name(tmp_path):
    frame = pd.DataFrame({"a": [0, 1, 5], "b": [7, 2, 0], "kind": [*"xyz"]})
    som = Map(Parameters((3, 4), 2))
    som.train(frame[["a", "b"]], 100)
    named, plain = tmp_path / "named.png", tmp_path / "plain.png"
    for view in ("labels", "distance"):
        somlab.save_png(named, som, frame, view, labels="kind", probe=frame.iloc[0, ::-1])
        somlab.save_png(plain, som, frame, view, labels=[*"xyz"], probe=[0, 7])
        assert named.read_bytes() == plain.read_bytes()
    with pytest.raises(Refusal, match="Give a Map"):
        somlab.plot(frame, som)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("as_frame", [True, False])
@pytest.mark.parametrize("last", [SelfOrganizingMap((4, 4)), LVQClassifier()])
def test_a_pipeline_is_plotted_with_its_steps_applied(as_frame, last):
    wine, cultivars = load_wine(return_X_y=True, as_frame=as_frame)
    pipeline = make_pipeline(StandardScaler(), PCA(2), last).fit(wine, cultivars)
    plot = somlab.plot(pipeline, wine, "space", probe=np.asarray(wine)[0].tolist())
    rows, weights = pipeline[:-1].transform(wine), last.map_.neurons.reshape(-1, 2)
    nearest = np.linalg.norm(rows[:, None] - weights, axis=2).argmin(axis=1)
    told = plot.select_one({"name": "inputs"}).data_source.data["fact_1"]
    assert told == [last.map_.lattice.name(unit) for unit in nearest]


def test_a_png_is_not_written_under_another_formats_name(tmp_path):
    with pytest.raises(Refusal, match=r"\.png, not \.svg"):
        somlab.save_png(tmp_path / "x.svg", Map(Parameters((2, 2), 1)), [0, 1])
    assert not list(tmp_path.iterdir())


def test_a_pipeline_takes_its_columns_from_a_frame_that_also_has_labels():
    wine = load_wine(as_frame=True)
    pipeline = make_pipeline(StandardScaler(), SelfOrganizingMap(random_state=0)).fit(wine.data)
    figures = (
        somlab.plot(pipeline, wine.frame, "classes", labels="target"),
        somlab.plot(pipeline, wine.data, "classes", labels=wine.target),
    )
    ours, theirs = (it.select_one({"name": "units"}).data_source.data for it in figures)
    assert all(np.array_equal(ours[name], theirs[name]) for name in theirs)
    data = Dataset("Wine", wine.data.to_numpy(), tuple(wine.data))
    with pytest.warns(UserWarning, match="feature names"):
        assert np.array_equal(winners(pipeline, data), winners(pipeline, wine.frame))
    with pytest.warns(UserWarning, match="part of a pipeline"):
        somlab.plot(pipeline[-1], wine.data.to_numpy())
