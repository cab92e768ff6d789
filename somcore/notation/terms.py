"""A term is a piece of arithmetic: its text, and what a calculator makes of that text."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import Any

import numpy as np

from somcore.notation.writing import rounded, shortened, spelled


class Binding(IntEnum):
    """How tightly a term holds together, which decides where brackets are needed."""

    SUM = 0  # or anything that starts with a minus
    PRODUCT = 1
    POWER = 2
    WHOLE = 3


@dataclass(frozen=True)
class Term:
    text: str
    value: Any  # a Decimal, or an array of them
    binding: Binding = Binding.WHOLE

    def __add__(self, other: "Term") -> "Term":
        return total([self, other])

    def __sub__(self, other: "Term") -> "Term":
        text = f"{self.text} − {other.within(Binding.PRODUCT)}"
        return Term(text, self.value - other.value, Binding.SUM)

    def __mul__(self, other: "Term") -> "Term":
        text = f"{self.within(Binding.PRODUCT)} · {other.within(Binding.PRODUCT)}"
        return Term(text, self.value * other.value, Binding.PRODUCT)

    def __truediv__(self, other: "Term") -> "Term":
        text = f"{self.within(Binding.PRODUCT)} / {other.within(Binding.POWER)}"
        return Term(text, self.value / other.value, Binding.PRODUCT)

    def __neg__(self) -> "Term":
        return Term(f"−{self.within(Binding.PRODUCT)}", -self.value, Binding.SUM)

    def __abs__(self) -> "Term":
        return Term(f"|{self.text}|", abs(self.value))

    def within(self, binding: Binding) -> str:
        """The text, in brackets unless it holds together at least this tightly."""
        return self.text if self.binding >= binding else f"({self.text})"


@dataclass(frozen=True)
class Pen:
    """Writes numbers as terms, with `extra` more digits than usual."""

    extra: int = 0

    def number(self, value: float) -> Term:
        return _number(rounded(value, self.extra))

    def vector(self, values: Any) -> Term:
        return _vector([self.number(value) for value in values])

    def worked_out(self, term: Term) -> Term:
        """The number or vector that a term comes to."""
        if isinstance(term.value, Decimal):
            return _number(shortened(term.value, self.extra))
        return _vector([_number(shortened(value, self.extra)) for value in term.value])


def whole(count: int) -> Term:
    return _number(Decimal(count))


def total(terms: Sequence[Term]) -> Term:
    first, *others = terms
    if not others:
        return first
    text = " + ".join([first.text, *(term.within(Binding.PRODUCT) for term in others)])
    return Term(text, sum(term.value for term in terms), Binding.SUM)


def square(term: Term) -> Term:
    return Term(f"{term.within(Binding.WHOLE)}²", term.value**2, Binding.POWER)


def power(base: Term, exponent: int) -> Term:
    value = base.value**exponent if exponent else Decimal(1)  # Decimal refuses 0⁰
    return Term(f"{base.within(Binding.WHOLE)}^{exponent}", value, Binding.POWER)


def root(term: Term) -> Term:
    return Term(f"√{term.within(Binding.WHOLE)}", term.value.sqrt(), Binding.POWER)


def exp(term: Term) -> Term:
    return Term(f"exp({term.text})", term.value.exp())


def largest(terms: Sequence[Term]) -> Term:
    return Term(f"max({_listed(terms)})", max(term.value for term in terms))


def smallest(terms: Sequence[Term]) -> Term:
    return Term(f"min({_listed(terms)})", min(term.value for term in terms))


def one_if_at_most(term: Term, limit: Term) -> Term:
    return Term(f"(1 if {term.text} ≤ {limit.text}, else 0)", Decimal(term.value <= limit.value))


def _number(value: Decimal) -> Term:
    text = spelled(value)
    if value < 0:
        return Term(text, value, Binding.SUM)
    return Term(text, value, Binding.PRODUCT if "×" in text else Binding.WHOLE)


def _vector(terms: Sequence[Term]) -> Term:
    return Term(f"({_listed(terms)})", np.array([term.value for term in terms]))


def _listed(terms: Sequence[Term]) -> str:
    return ", ".join(term.text for term in terms)
