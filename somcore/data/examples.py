"""The data sets that come with SOM Lab. Each takes a seed, which only the random ones use."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from somcore.checks import Refusal
from somcore.data.dataset import Dataset
from somcore.helpers.randomness import Stream, generator

_PRIMARIES = {
    "red": (1, 0, 0),
    "yellow": (1, 1, 0),
    "green": (0, 1, 0),
    "cyan": (0, 1, 1),
    "blue": (0, 0, 1),
    "magenta": (1, 0, 1),
}
_SHAPE_POINTS = 400


def colors(title: str, rgb: ArrayLike, names: Sequence[str] = ()) -> Dataset:
    """Colors as red, green and blue from 0 to 1. Those without names go by their hex code."""
    values = np.asarray(rgb, float)
    names = names or [hex_code(color) for color in values]
    return Dataset(title, values, ("red", "green", "blue"), {"color": tuple(names)}, kind="colors")


def hex_code(rgb: ArrayLike) -> str:
    return "#" + np.rint(np.clip(rgb, 0, 1) * 255).astype(np.uint8).tobytes().hex()


def from_hex(code: str) -> list[float]:
    try:
        red, green, blue = bytes.fromhex(code.removeprefix("#"))
    except ValueError:
        raise Refusal("A color is written as six hex digits, such as ff8000.") from None
    return [red / 255, green / 255, blue / 255]


def points(title: str, xy: ArrayLike) -> Dataset:
    return Dataset(title, np.asarray(xy, float), ("x", "y"), kind="points")


@cache
def shipped(
    name: str, label_columns: int = 1, scaling: str = "none", kind: str = "table"
) -> Dataset:
    """A table from `files/`, whose first columns are labels."""
    text = files("somcore.data").joinpath("files", f"{name}.csv").read_text("utf-8")
    header, *rows = csv.reader(text.splitlines())
    labels = {header[column]: tuple(row[column] for row in rows) for column in range(label_columns)}
    values = np.array([row[label_columns:] for row in rows], float)
    return Dataset(name.capitalize(), values, tuple(header[label_columns:]), labels, scaling, kind)


def six_colors(seed: int) -> Dataset:
    return colors("Six colors", list(_PRIMARIES.values()), list(_PRIMARIES))


def random_colors(seed: int) -> Dataset:
    return colors("Random colors", generator(seed, Stream.DATA).random((10, 3)))


def grid_points(seed: int) -> Dataset:
    return points("Grid of points", (np.array(list(np.ndindex(10, 10))) + 0.5) / 10)


def random_points(seed: int) -> Dataset:
    return points("Random points", generator(seed, Stream.DATA).random((100, 2)))


def all_animals(seed: int) -> Dataset:
    return shipped("animals", kind="attributes")


def distinct_animals(seed: int) -> Dataset:
    """Without hawk and zebra, whose attributes equal those of owl and horse."""
    animals = all_animals(seed)
    names = np.array(animals.labels["animal"])
    kept = ~np.isin(names, ("hawk", "zebra"))
    labels = {"animal": tuple(names[kept].tolist())}
    return replace(animals, values=animals.values[kept], labels=labels)


def _evenly() -> tuple[np.ndarray, np.ndarray]:
    """Points that fill the unit square without the clumps of chance: a Fibonacci lattice."""
    index = np.arange(_SHAPE_POINTS) + 0.5
    return index / _SHAPE_POINTS, index * (5**0.5 - 1) / 2 % 1


def _polar(title: str, radius: np.ndarray, turns: np.ndarray) -> Dataset:
    place = (0.5 + 0.5j) + radius * np.exp(2j * np.pi * turns)
    return points(title, np.column_stack([place.real, place.imag]))


def square(seed: int) -> Dataset:
    return points("Square", np.column_stack(_evenly()))


def ring(seed: int) -> Dataset:
    around, outward = _evenly()
    return _polar("Ring", np.sqrt(0.1 + 0.13 * outward), around)


def triangle(seed: int) -> Dataset:
    down, across = _evenly()
    width = np.sqrt(down)
    return points("Triangle", np.column_stack([0.5 + width * (across - 0.5), 0.95 - 0.9 * width]))


def spiral(seed: int) -> Dataset:
    along, outward = _evenly()
    along = np.sqrt(0.04 + 0.96 * along)
    return _polar("Spiral", 0.45 * along + 0.04 * outward, 1.5 * along)


def moons(seed: int) -> Dataset:
    along, outward = _evenly()
    is_lower = along >= 0.5
    arc = (0.24 + 0.12 * outward) * np.exp(2j * np.pi * along)  # the two halves of a ring
    place = arc + np.where(is_lower, 0.64 + 0.57j, 0.36 + 0.43j)
    labels = {"moon": tuple(np.where(is_lower, "lower", "upper").tolist())}
    return replace(points("Two moons", np.column_stack([place.real, place.imag])), labels=labels)


def clusters(seed: int) -> Dataset:
    """Four normal clumps with a deviation of 0.055, stored since NumPy's `normal` may change."""
    return shipped("clusters", kind="points")
