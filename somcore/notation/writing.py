"""Numbers as a question gives them, and as a line of arithmetic rounds them."""

import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from somcore.notation.reading import read_number

_EXACT_PLACES = 6
_ROUNDED_PLACES = 4
_FEWEST_FIGURES = 3
_SURE_FIGURES = 14  # a float's last ones are noise
#: Anything smaller is what floats leave of a zero.
ZERO = Decimal("1e-12")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def in_full(value: float) -> str:
    """The shortest text that is read as this very number: 0.25, 1/3 or √3/2."""
    forms = [repr(abs(float(value))).removesuffix(".0")]
    if len(forms[0]) > _SURE_FIGURES and 1e-3 < abs(value) < 1e3:
        square = Fraction(value**2).limit_denominator(10_000)
        ratio = Fraction(abs(value)).limit_denominator(10_000)
        roots = f"{_root(square.numerator)}/{_root(square.denominator)}".removesuffix("/1")
        forms += [form for form in (str(ratio), roots) if float(read_number(form)) == abs(value)]
    shortest = min(forms, key=len)
    return (f"-{shortest}" if value < 0 else shortest).replace("-", "−")


def vector_in_full(values: Iterable[float]) -> str:
    return f"({', '.join(map(in_full, values))})"


def written(value: float, extra: int = 0) -> str:
    """Exact if it is short, or else rounded to four places and at least three figures."""
    return spelled(rounded(value, extra))


def written_vector(values: Iterable[float]) -> str:
    return f"({', '.join(map(written, values))})"


def is_exact(*values: float) -> bool:
    """Whether `written` loses nothing of these values."""
    return all(math.isclose(value, rounded(value), rel_tol=1e-13, abs_tol=ZERO) for value in values)


def rounded(value: float, extra: int = 0) -> Decimal:
    """The number that `written` shows. `extra` asks for that many more digits."""
    number = Decimal(repr(float(value)))
    return Decimal(0) if abs(number) < ZERO.scaleb(-extra) else shortened(number, extra)


def shortened(number: Decimal, extra: int = 0) -> Decimal:
    sure = _to_figures(number, _SURE_FIGURES + extra)
    if int(sure.as_tuple().exponent) >= -_EXACT_PLACES:
        return sure
    return _to_figures(number, figures(number) + extra)


def figures(number: Decimal) -> int:
    """How many figures a rounded number keeps."""
    before_the_point = number.adjusted() + 1
    return min(max(before_the_point + _ROUNDED_PLACES, _FEWEST_FIGURES), _SURE_FIGURES)


def spelled(number: Decimal) -> str:
    """Such as −0.25 or 1.81×10⁻⁶."""
    if not number:
        return "0"
    power = number.adjusted()
    if -5 < power < 15:
        return f"{number:f}".replace("-", "−")
    return f"{spelled(number.scaleb(-power))}×10{str(power).translate(_SUPERSCRIPTS)}"


def _to_figures(number: Decimal, count: int) -> Decimal:
    return number.normalize(Context(prec=count, rounding=ROUND_HALF_UP))


def _root(square: int) -> str:
    return str(math.isqrt(square)) if math.isqrt(square) ** 2 == square else f"√{square}"
