"""The colors that stand for labels, and their legend."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bokeh.colors import named

from somcore.data import Dataset
from somlab.views.drawing import palette

_OTHERS = len(palette.CLASSES) - 1  # the color that all rarer labels share
_PALEST = 215  # a color with all three parts above this would not show on the page


class Classes(NamedTuple):
    of_rows: np.ndarray  # each row's index into `colors`
    colors: np.ndarray  # red, green and blue as bytes
    legend: tuple[tuple[str, str], ...]  # a color's code, and its label
    index_of: dict[str, int]  # of each label that has a color of its own

    def indices(self, labels: Sequence[str]) -> np.ndarray:
        return np.array([self.index_of.get(label, _OTHERS) for label in labels], np.intp)

    @classmethod
    def of(cls, labels: Sequence[str], column: str, data: Dataset, rows: np.ndarray) -> "Classes":
        """`rows` are the scaled inputs that have these labels."""
        counts = Counter(filter(None, labels))
        common = sorted(label for label, _ in counts.most_common(_OTHERS))
        index = {label: at for at, label in enumerate(common)}
        of_rows = np.array([index.get(label, _OTHERS) for label in labels], np.intp)

        colors = palette.CLASS_COLORS.copy()
        if common and data.kind == "colors":
            means = [rows[of_rows == at].mean(axis=0) for at in range(len(common))]
            colors[: len(common)] = _visible(palette.of_vectors(data, np.array(means)))
        elif common and (meant := _named_colors(common)):
            colors[: len(common)] = _visible(np.array(meant))

        # A bare A or B would read as the name of a compared map.
        names = [f"{column} {it}" if {"A", "B"} & {*common} else it for it in common]
        codes = [f"#{bytes(color).hex()}" for color in colors]
        legend = [*zip(codes, names, strict=False)]
        if (of_rows == _OTHERS).any():
            legend.append((codes[_OTHERS], "others" if len(counts) > _OTHERS else "no label"))
        return cls(of_rows, colors, tuple(legend), index)


def _named_colors(labels: Sequence[str]) -> list[tuple[int, int, int]]:
    """The colors that the labels name, if every one names another."""
    names = [label.lower() for label in labels]
    if len(set(names)) < len(names) or not set(names) <= set(named.__all__):
        return []
    return [(it.r, it.g, it.b) for it in (getattr(named, name) for name in names)]


def _visible(colors: np.ndarray) -> np.ndarray:
    is_pale = colors.min(axis=1, keepdims=True) > _PALEST
    return np.where(is_pale, colors * (_PALEST / 255), colors).astype(np.uint8)
