"""What a user can change in the middle of a run, and how a link spells it."""

from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from somcore import checks
from somcore.checks import Refusal
from somcore.runs.settings import SETTINGS, Value

#: The edit that picks one step's input by its row, instead of leaving it to the seed.
INPUT = "input"
#: The edit that puts a unit somewhere else. Its value is a `Drag`.
DRAG = "drag"
EDITABLE = (*(name for name, setting in SETTINGS.items() if setting.live), INPUT, DRAG)


class Drag(NamedTuple):
    unit: int  # its flat index
    to: tuple[float, ...]  # its new weights, scaled as the inputs are


@dataclass(frozen=True)
class Edit:
    """After `step` steps, the setting `name` became `value`; or see `INPUT` and `DRAG`."""

    step: int
    name: str
    value: Any

    def __post_init__(self) -> None:
        if self.name == DRAG:  # JSON gives lists, and a pointer an array
            unit, to = self.value
            weights = checks.floats("A dragged unit's weights", to).ravel().tolist()
            vars(self).update(value=Drag(checks.whole("A dragged unit", unit), tuple(weights)))

    def replaces(self, other: "Edit") -> bool:
        """Whether both change the same thing at the same step."""
        is_alike = (self.step, self.name) == (other.step, other.name)
        return is_alike and (self.name != DRAG or self.value.unit == other.value.unit)

    def spell(self) -> str:
        """As in 400:metric:cosine, 12:input:3 or 90:drag:3_0.25_0.7."""
        if self.name in SETTINGS:
            text = quote(SETTINGS[self.name].spell(self.value))
        elif self.name == DRAG:
            text = "_".join(map(str, (self.value.unit, *self.value.to)))
        else:
            text = str(self.value)
        return f"{self.step}:{self.name}:{text}"

    @classmethod
    def parse(cls, text: str) -> "Edit":
        if text.count(":") != 2:
            raise Refusal("An edit is written step:setting:value.")
        step, name, value = text.split(":")
        if checks.one_of("edit", name, EDITABLE) == DRAG:
            unit, *to = value.split("_")
            return cls(_whole(step), name, (_whole(unit), to))
        parsed = _whole(value) if name == INPUT else SETTINGS[name].parse(unquote(value))
        return cls(_whole(step), name, parsed)


def _whole(text: str) -> Any:
    """The number, or the text itself for a check to refuse in its own words."""
    try:
        return int(text)
    except ValueError:
        return text


EditValue = Value | Drag
