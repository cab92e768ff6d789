"""The formulas in force, as LaTeX. Only our own symbols and numbers go into them."""

from collections.abc import Sequence

import numpy as np

from somcore.runs import Settings
from somcore.runs.settings import TIME_CONSTANTS_PER_RUN

DISTANCES = {
    "euclidean": r"\sqrt{\sum_i (x_i - w_i)^2}",
    "manhattan": r"\sum_i |x_i - w_i|",
    "chebyshev": r"\max_i |x_i - w_i|",
    "cosine": r"1 - \frac{x \cdot w}{\|x\| \, \|w\|}",
    "dot": r"-\sum_i x_i \, w_i",
}
UPDATES = {
    "online": r"w \leftarrow w + \alpha(t) \cdot h \cdot (x - w)",
    "batch": r"w \leftarrow \frac{\sum_x h \cdot x}{\sum_x h}",
}
_INFLUENCES = {
    "gaussian": r"\exp\left(-\frac{D^2}{2 \cdot S^2}\right)",
    "gaussian-narrow": r"\exp\left(-\frac{D^2}{S^2}\right)",
    "bubble": r"\begin{cases} 1 & \text{if } D \le S \\ 0 & \text{otherwise} \end{cases}",
    "mexican-hat": r"\left(1 - \frac{D^2}{S^2}\right) \exp\left(-\frac{D^2}{2 \cdot S^2}\right)",
}
_LAWS = {
    "exponential": r"A \cdot \exp\left(-\frac{T}{L}\right)",
    "constant": "A",
    "linear": r"A + (F - A) \cdot \min\left(1, \frac{T}{R \cdot L}\right)",
    "inverse-time": r"\frac{A}{1 + T / L}",
    "per-epoch": r"A \cdot E^{\left\lfloor (T - 1) / N \right\rfloor}",
}


def tex(value: float, digits: int = 4) -> str:
    mantissa, _, exponent = (
        f"{value + 0:.{max(digits, len(str(int(value))) * (abs(value) < 1e7))}g}".partition("e")
    )
    return rf"{{{mantissa} \times 10^{{{int(exponent)}}}}}" if exponent else mantissa


def _term(value: float) -> str:
    text = tex(value, 3)
    return f"({text})" if value < 0 or "times" in text else text


def _filled(pattern: str, **values: str) -> str:
    """In a pattern, each capital letter stands for a value."""
    return "".join(f"{{{values[letter]}}}" if letter.isupper() else letter for letter in pattern)


def law(settings: Settings, symbol: str, rows: int, t: int | None = None) -> str:
    """The right side of α(t) or σ(t) with the settings' numbers, for any t or for a given one."""
    name, start, floor = {
        "alpha": (settings.learning_law, settings.learning_factor, settings.learning_floor),
        "sigma": (settings.distance_law, settings.distance_factor, settings.distance_floor),
    }[symbol]
    doubled = r"2 \cdot " * (symbol == "alpha" and name == "exponential")
    text = _filled(
        _LAWS[name.removesuffix("-fast")],
        A=tex(max(start, floor) if name == "linear" else start),
        F=tex(floor),
        T="t" if t is None else str(t),
        L=doubled + tex(settings.time_constant),
        R=str(TIME_CONSTANTS_PER_RUN),
        E=tex(settings.epoch_factor),
        N=str(settings.learning_rule.steps_per_epoch(rows)),
    )
    floored = floor and name not in ("constant", "linear")
    return rf"\max\left({tex(floor)}, \; {text}\right)" if floored else text


def influence(neighborhood: str | Sequence[float], d: str = "d", sigma: str = r"\sigma") -> str:
    if isinstance(neighborhood, str):
        return _filled(_INFLUENCES[neighborhood], D=d, S=sigma)
    return rf"\text{{entry }} {d} \text{{ of }} ({', '.join(map(tex, neighborhood))}, 0, \dots)"


def terms(metric: str, x: np.ndarray, w: np.ndarray) -> dict[str, np.ndarray]:
    """What each feature adds to the distance, under its heading."""
    if metric in ("cosine", "dot"):
        return {"x · w": x * w}
    return {"(x − w)²": (x - w) ** 2} if metric == "euclidean" else {"|x − w|": np.abs(x - w)}


def worked_distance(metric: str, x: Sequence[float], w: Sequence[float]) -> str:
    """The distance formula with a few features' numbers in it. Missing cells are left out."""
    pairs = [(_term(a), _term(b)) for a, b in zip(x, w, strict=True) if a == a]
    gaps = [f"{a} - {b}" for a, b in pairs]
    products = " + ".join(rf"{a} \cdot {b}" for a, b in pairs)
    lengths = " ".join(
        rf"\sqrt{{{' + '.join(f'{it}^2' for it in side)}}}" for side in zip(*pairs, strict=True)
    )
    return {
        "euclidean": rf"\sqrt{{{' + '.join(f'({gap})^2' for gap in gaps)}}}",
        "manhattan": " + ".join(f"|{gap}|" for gap in gaps),
        "chebyshev": rf"\max({', '.join(f'|{gap}|' for gap in gaps)})",
        "cosine": rf"1 - \frac{{{products}}}{{{lengths}}}",
        "dot": f"-({products})",
    }[metric]
