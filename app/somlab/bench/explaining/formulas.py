"""The formulas in force, as LaTeX. Only our own symbols and numbers go into them."""

from collections.abc import Sequence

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
_GAUSSIAN = r"\exp\left(-\frac{d^2}{2 \cdot \sigma^2}\right)"
_INFLUENCES = {
    "gaussian": _GAUSSIAN,
    "gaussian-narrow": r"\exp\left(-\frac{d^2}{\sigma^2}\right)",
    "bubble": r"\begin{cases} 1 & \text{if } d \le \sigma \\ 0 & \text{otherwise} \end{cases}",
    "mexican-hat": rf"\left(1 - \frac{{d^2}}{{\sigma^2}}\right) {_GAUSSIAN}",
}
_LAWS = {
    "exponential": r"A \cdot \exp\left(-\frac{t}{L}\right)",
    "constant": "A",
    "linear": r"A + (F - A) \cdot \min\left(1, \frac{t}{R \cdot L}\right)",
    "inverse-time": r"\frac{A}{1 + t / L}",
    "per-epoch": r"A \cdot E^{\left\lfloor (t - 1) / N \right\rfloor}",
}


def tex(value: float) -> str:
    """A setting, with every digit that was typed."""
    mantissa, _, exponent = f"{value + 0:.12g}".partition("e")
    return rf"{{{mantissa} \times 10^{{{int(exponent)}}}}}" if exponent else mantissa


def _filled(pattern: str, **values: str) -> str:
    """In a pattern, each capital letter stands for a value."""
    return "".join(f"{{{values[letter]}}}" if letter.isupper() else letter for letter in pattern)


def law(settings: Settings, symbol: str, rows: int) -> str:
    """The right side of α(t) or σ(t) with the settings' numbers."""
    name, start, floor = {
        "alpha": (settings.learning_law, settings.learning_factor, settings.learning_floor),
        "sigma": (settings.distance_law, settings.distance_factor, settings.sigma_floor),
    }[symbol]
    doubled = r"2 \cdot " if symbol == "alpha" and name == "exponential" else ""
    text = _filled(
        _LAWS[name.removesuffix("-fast")],
        A=tex(max(start, floor) if name == "linear" else start),
        F=tex(floor),
        L=doubled + tex(settings.time_constant),
        R=str(TIME_CONSTANTS_PER_RUN),
        E=tex(settings.epoch_factor),
        N=str(settings.learning_rule.steps_per_epoch(rows)),
    )
    floored = floor and name not in ("constant", "linear")
    return rf"\max\left({tex(floor)}, \; {text}\right)" if floored else text


def influence(neighborhood: str | Sequence[float]) -> str:
    if isinstance(neighborhood, str):
        return _INFLUENCES[neighborhood]
    return rf"\text{{entry }} d \text{{ of }} ({', '.join(map(tex, neighborhood))}, 0, \dots)"
