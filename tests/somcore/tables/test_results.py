import csv
import io

import numpy as np
import pytest

import somcore
from somcore.data import Dataset
from somcore.runs import SETTINGS, Run, map_at
from somcore.tables import codebook_cod, codebook_csv, rows_csv, rows_dat, suggest_settings


def parsed(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.fixture
def small():
    """Scaled, the rows are (0, 0), (1, 1) and (1, missing)."""
    values = np.array([[10, 100], [20, 300], [20, np.nan]])
    data = Dataset("t", values, ("a b", "unit"), {"=name": ("=1+1", "Zoë;@x", "-3")}, "range")
    som = somcore.Map(somcore.Parameters(shape=(2, 3), dimension=2, topology="hexagonal"))
    som.neurons = [[[5, 5], [6, 6], [0, 0.5]], [[1, 1], [7, 7], [8, 8]]]
    return data, som


def test_rows_are_in_the_files_units_and_text_stays_text(small):
    assert parsed(rows_csv(*small, np.array([[0, 0, 0], [1, 1, 1]]))) == [
        [
            "row",
            "'=name",
            "a b",
            "unit (in the data)",
            "unit",
            "unit row",
            "unit column",
            "distance",
            "cluster",
            "outlier",
        ],
        ["1", "'=1+1", "10", "100", "2", "0", "2", "0.5", "1", ""],
        ["2", "Zoë;'@x", "20", "300", "3", "1", "0", "0", "2", ""],
        ["3", "-3", "20", "", "3", "1", "0", "0", "2", ""],
    ]


def test_the_csv_codebook_is_in_the_files_units(small):
    names, *units = parsed(codebook_csv(*small, None))
    assert names == ["unit", "unit row", "unit column", "a b", "unit (in the data)"]
    assert units[2] == ["2", "0", "2", "10", "200"]


def test_som_pak_files_are_scaled_alike(small):
    cod = codebook_cod(*small).decode().splitlines()
    assert (*cod[:2], cod[4]) == ("2 hexa 3 2 gaussian", "#n a_b unit", "0.0 0.5")
    assert rows_dat(small[0]).decode() == "2\n#n a_b unit\n0.0 0.0 =1+1\n1.0 1.0 Zoë;@x\n1.0 x -3\n"


def trained(data):
    settings = suggest_settings(data)
    return map_at(Run(data, settings), settings.duration)


def test_a_ring_finds_the_best_tour_of_a_polygon():
    angles = np.random.default_rng(0).permutation(12) * np.pi / 6
    corners = 50 * np.c_[np.cos(angles), np.sin(angles)]
    data = Dataset("t", corners, ("x", "y"), scaling="shared", kind="points")
    assert somcore.tour_length(trained(data), data.inputs, corners) == pytest.approx(
        310.583, abs=1e-3
    )


def test_a_suggested_grid_is_ordered_and_shows_clusters():
    values = np.random.default_rng(0).normal(size=(90, 4)) + 12 * np.eye(3, 4).repeat(30, axis=0)
    data = Dataset("t", values, tuple("abcd"), scaling="standard")
    som = trained(data)
    heights = somcore.u_matrix(som).ravel()
    centers = somcore.winners(som, data.inputs.reshape(3, 30, 4).mean(axis=1))
    assert somcore.topographic_error(som, data.inputs) < 0.1
    assert np.quantile(heights, 0.9) > 2 * heights[centers].max()  # ridges between valleys


@pytest.mark.parametrize("lattice", SETTINGS["lattice"].choices)
@pytest.mark.parametrize("shape", [(1, 1), (300, 2), (100_000, 2), (3000, 1000)])
def test_suggestions_stay_within_the_pages_limits(lattice, shape):
    kind = "points" if shape[1] == 2 else "table"
    data = Dataset("t", np.ones(shape), tuple(map(str, range(shape[1]))), kind=kind)
    settings = suggest_settings(data, lattice)
    Run(data, settings).check_limits(settings.duration)
    assert settings.lattice == lattice
