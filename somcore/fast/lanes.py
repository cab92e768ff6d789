"""Eight floats that Numba treats as one value, so that it works on eight units at a time.

Left to itself, Numba does that only in an innermost loop, whose sums must then pass through
memory. Each lane rounds as a single float does. LLVM fits the eight to the processor at hand.
Numba's cache watches only `kernels.py`, so touch that file after changing this one.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = Lanes()


def _define(operation: Callable[..., Any], operands: int, build: Callable[..., Any]) -> None:
    """Let `operation` take lanes. `build` is given LLVM's builder and the operands."""

    def result_type(*given: Any) -> Lanes | None:
        return _lanes if given == (_lanes,) * operands else None

    typer = (lambda a: result_type(a)) if operands == 1 else (lambda a, b: result_type(a, b))
    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, *[Lanes] * operands)(lambda _, code, __, given: build(code, *given))


def _call(code: Any, name: str, a: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return code.call(get_or_insert_function(code.module, kind, f"llvm.{name}.v{LANES}f64"), [a])


def _where_less(code: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return code.select(code.fcmp_ordered("<", a, b), then, otherwise)


def _shuffled(code: Any, a: Any, order: list[int]) -> Any:
    return code.shuffle_vector(a, a, ir.VectorType(ir.IntType(32), LANES)(order))


def _address(context: Any, code: Any, kind: Any, array: Any, at: Any) -> Any:
    first = context.make_array(kind)(context, code, array).data
    return code.bitcast(code.gep(first, [at]), _VECTOR.as_pointer())


_define(operator.add, 2, ir.IRBuilder.fadd)
_define(operator.sub, 2, ir.IRBuilder.fsub)
_define(operator.mul, 2, ir.IRBuilder.fmul)
_define(operator.truediv, 2, ir.IRBuilder.fdiv)
_define(abs, 1, lambda code, a: _call(code, "fabs", a))


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """array[at : at + 8], from a contiguous array of floats. Its bounds go unchecked."""

    def build(context: Any, code: Any, _: Any, given: Any) -> Any:
        return code.load(_address(context, code, array, *given), align=8)

    return _lanes(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, at: Any, values: Any) -> Any:
    """array[at : at + 8] = values, as unchecked as `load`."""

    def build(context: Any, code: Any, _: Any, given: Any) -> None:
        code.store(given[2], _address(context, code, array, *given[:2]), align=8)

    return types.void(array, types.intp, _lanes), build


@intrinsic
def each(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def build(_: Any, code: Any, __: Any, given: Any) -> Any:
        first = code.insert_element(_VECTOR(None), given[0], ir.IntType(32)(0))
        return _shuffled(code, first, [0] * LANES)

    return _lanes(types.float64), build


@intrinsic
def sqrt(_: Any, a: Any) -> Any:
    return _lanes(_lanes), lambda _, code, __, given: _call(code, "sqrt", *given)


@intrinsic
def where_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """np.where(a < b, then, otherwise)"""
    return _lanes(*[_lanes] * 4), lambda _, code, __, given: _where_less(code, *given)


@intrinsic
def least(_: Any, a: Any) -> Any:
    """The smallest of the eight."""

    def build(_: Any, code: Any, __: Any, given: Any) -> Any:
        (a,) = given
        for apart in (4, 2, 1):
            b = _shuffled(code, a, [lane ^ apart for lane in range(LANES)])
            a = _where_less(code, a, b, a, b)
        return code.extract_element(a, ir.IntType(32)(0))

    return types.float64(_lanes), build
