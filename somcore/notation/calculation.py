"""A line of arithmetic, with just enough digits to come out on a calculator."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from somcore.notation.reading import places
from somcore.notation.terms import Pen, Term
from somcore.notation.writing import ZERO, figures, is_exact

_MOST_EXTRA_DIGITS = 14  # with these, a float is written in full


@dataclass(frozen=True)
class Calculation:
    recorded: Any  # the float, or the array of them, that the rule found
    forms: list[Term]  # each is worked out from the numbers printed in the one before
    result: Term
    pen: Pen  # the one that wrote the forms

    @property
    def terms(self) -> list[str]:
        """The forms and the result, each behind an = or, if something was rounded, a ≈."""
        terms: list[Term] = []
        for term in [*self.forms, self.result]:
            if not terms or term.text != terms[-1].text:
                terms.append(term)
        # Floats leave 5×10⁻¹⁷ of 0.1 + 0.2 − 0.3, which is no reason for a ≈.
        exact = self.forms and is_exact(*np.ravel(self.recorded))
        values_before = [self.result.value if exact else self.recorded]
        values_before += [term.value for term in terms]
        return [
            f"{'=' if _same(before, term.value) else '≈'} {term.text}"
            for before, term in zip(values_before, terms, strict=False)
        ]

    def from_form(self, first: int) -> "Calculation":
        """Without the forms before this one, for when a table stands in for them."""
        return replace(self, forms=self.forms[first:])


def stated(recorded: Any) -> Calculation:
    """A number or a vector that needs no working."""
    pen = Pen()
    result = pen.vector(recorded) if np.ndim(recorded) else pen.number(recorded)
    return Calculation(recorded, [], result, pen)


def calculate(recorded: Any, write: Callable[[Pen], list[Term]]) -> Calculation:
    """The forms that `write` gives, with the fewest digits that lead to the recorded result."""
    result = stated(recorded).result
    for extra in range(_MOST_EXTRA_DIGITS + 1):
        pen = Pen(extra)
        forms = write(pen)
        if all(_rounds_to(form, result) for form in forms):
            return Calculation(recorded, forms, result, pen)
    # The record is down to a float's last bits, which no decimals reproduce.
    return stated(recorded)


def _rounds_to(form: Term, result: Term) -> bool:
    for found, shown in zip(np.ravel(form.value), np.ravel(result.value), strict=True):
        last_place = max(places(shown), figures(shown) - shown.adjusted() - 1)
        leeway = Decimal("0.5").scaleb(-last_place) if shown else ZERO
        if abs(found - shown) > leeway:
            return False
    return True


def _same(first: Any, second: Any) -> bool:
    """Equal, but for what floats lose."""
    pairs = zip(np.ravel(first), np.ravel(second), strict=True)
    return all(math.isclose(a, b, rel_tol=1e-13) for a, b in pairs)
