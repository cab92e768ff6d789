"""What a map's features are called and how they were scaled, so that later rows can be matched."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from somcore import checks
from somcore.checks import Floats, Refusal
from somcore.data.scaling import Scaling
from somcore.helpers.containers import column_names

_ROWS_LOOKED_AT = 100


class Unscaled(np.ndarray):
    """Values in their source's own units. Rows taken from them stay so; results are plain."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain[()] if return_scalar else plain


@dataclass(frozen=True, eq=False)
class InputSpace:
    names: tuple[str, ...]
    scale: Scaling | None = None
    #: With a scale, each feature's least and greatest scaled value.
    bounds: tuple[Floats, Floats] | None = None

    def matched(self, data: Any) -> Any:
        """`data` with its columns in our order, and scaled if it is in the source's units.

        Named columns are taken to be in those units. Plain numbers are taken as they are.
        """
        if self.scale and (isinstance(data, Unscaled) or column_names(data, self.names)):
            return self.scale.apply(checks.by_name(data, self.names))
        return checks.by_name(data, self.names)

    def check_units(self, data: Any, rows: Floats) -> None:
        """Refuse `data` if its `rows` lie far out only because we mistook whether it is scaled."""
        if self.scale is None or self.bounds is None:
            return
        low, high = self.bounds
        margin = np.maximum(high - low, 1) / 2

        def far(rows: Floats) -> np.ndarray:
            return np.any((rows < low - margin) | (rows > high + margin), axis=1)

        some = rows[:: 1 + len(rows) // _ROWS_LOOKED_AT]
        if isinstance(data, Unscaled) or far(some).mean() <= 0.5:
            return
        if column_names(data):
            if far(self.scale.undo(some)).mean() < 0.1:
                raise Refusal(
                    "These rows seem to be scaled already, but the map scales named columns "
                    "itself. Give them in the table's own units, or as a plain array."
                )
        elif far(self.scale.apply(some)).mean() < 0.1:
            raise Refusal(
                "These rows seem to be in the table's own units, but the map learned scaled ones. "
                "Give a Dataset or a DataFrame, which the map scales, or data.scale.apply(rows)."
            )
