"""Every data set on offer, with settings under which it organizes well.

A link or an experiment names only the settings that differ from `link_settings`, so those never
change once they are released.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from somcore.data import Dataset, examples, photos, words
from somcore.runs import Run, Settings


@dataclass(frozen=True)
class Example:
    title: str
    about: str  # what the rows are, and whom to credit
    load: Callable[[int], Dataset]  # takes the run's seed
    settings: Settings
    released: Settings | None = None  # the first settings, where better ones have replaced them

    @property
    def link_settings(self) -> Settings:
        return self.released or self.settings

    def run(self, seed: int = 0, method: str | None = None) -> Run:
        """With another `method`, under that method's defaults."""
        data, settings = self.load(seed), replace(self.settings, seed=seed)
        return Run(data, settings.for_method(method, data) if method else settings)


_SMALL = Settings()
_COLOR = Settings(rows=40, columns=40, learning_factor=0.1, distance_factor=20)
_SHAPE = Settings(distance_floor=0.6)
_TABLE = Settings(lattice="hexagons", rows=10, columns=9, start="samples", distance_floor=1)
_LINE = Settings(lattice="chain", length=60, distance_factor=15, distance_floor=0.6)

CATALOG = {
    "color": Example(
        "Six colors", "Six pure colors, as red, green and blue.", examples.six_colors, _COLOR
    ),
    "random-colors": Example(
        "Random colors", "Ten colors, drawn anew with each seed.", examples.random_colors, _COLOR
    ),
    "space": Example(
        "Grid of points", "100 evenly spaced points in a square.", examples.grid_points, _SMALL
    ),
    "random-points": Example(
        "Random points", "100 points, drawn anew with each seed.", examples.random_points, _SMALL
    ),
    "animals": Example(
        "14 animals",
        "13 yes-or-no attributes of 14 animals (Ritter and Kohonen 1989).",
        examples.distinct_animals,
        _SMALL,
    ),
    "all-animals": Example(
        "All 16 animals",
        "Ritter and Kohonen's whole table (1989). Hawk equals owl, and zebra equals horse.",
        examples.all_animals,
        _SMALL,
    ),
    "square": Example("Square", "400 points that fill a square.", examples.square, _SHAPE),
    "ring": Example(
        "Ring",
        "400 points in a ring.",
        examples.ring,
        replace(_LINE, lattice="ring", length=30, distance_factor=8, distance_floor=1),
    ),
    "triangle": Example("Triangle", "400 points in a triangle.", examples.triangle, _SHAPE),
    "clusters": Example(
        "Clusters",
        "400 points in four clumps.",
        examples.clusters,
        replace(_SHAPE, distance_factor=8),
        released=_SHAPE,
    ),
    "moons": Example(
        "Two moons",
        "400 points of two classes, in crescents that no straight line can part.",
        examples.moons,
        replace(_SHAPE, rows=6, columns=12, distance_factor=6),
    ),
    "spiral": Example("Spiral", "400 points along a spiral.", examples.spiral, _LINE),
    "cities": Example(
        "Cities",
        "33 European cities for a ring to tour. Positions from the IANA time zone database.",
        lambda _: examples.shipped("cities", scaling="shared", kind="points"),
        Settings(lattice="ring", length=100, learning_factor=0.8, distance_factor=20),
    ),
    "iris": Example(
        "Iris",
        "150 flowers of three species (Fisher 1936).",
        lambda _: examples.shipped("iris", scaling="standard"),
        _TABLE,
    ),
    "wine": Example(
        "Wine",
        "The chemistry of 178 wines of three cultivars (Forina and others, via UCI).",
        lambda _: examples.shipped("wine", scaling="standard"),
        _TABLE,
    ),
    "penguins": Example(
        "Palmer penguins",
        "342 penguins of three species (Gorman and the Palmer Station LTER).",
        lambda _: examples.shipped("penguins", label_columns=3, scaling="standard"),
        _TABLE,
    ),
    "digits": Example(
        "Digits",
        "1,797 handwritten digits of 8 × 8 pixels (Alpaydin, via UCI).",
        lambda _: examples.shipped("digits", scaling="shared", kind="pictures"),
        Settings(rows=12, columns=12, distance_factor=6, time_constant=2000, distance_floor=0.6),
    ),
    "words": Example(
        "Words",
        "30 words, each known only by its neighbors in short sentences such as “goat eats plums” "
        "(after Ritter and Kohonen 1989).",
        lambda _: words.word_contexts(),
        Settings(start="samples", distance_factor=8, distance_floor=1),
    ),
    "photo": Example(
        "A photo",
        "Each pixel is an input. Photo by danielbuechele on Flickr, CC BY 2.0, made smaller.",
        lambda _: photos.shipped(),
        Settings(lattice="chain", length=16, distance_factor=4, learning_law="linear"),
    ),
}
