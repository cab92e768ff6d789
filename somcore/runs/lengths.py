"""How long a run is asked to be, in steps or in epochs."""

from dataclasses import dataclass
from typing import Any

from somcore import checks
from somcore.data import Dataset
from somcore.runs.settings import Settings, time_constant_for


@dataclass(frozen=True)
class Length:
    count: int
    in_epochs: bool = False

    def __post_init__(self) -> None:
        checks.whole(f"The number of {'epochs' if self.in_epochs else 'steps'}", self.count)

    def steps(self, data: Dataset, settings: Settings) -> int:
        if not self.in_epochs:
            return self.count
        return self.count * settings.learning_rule.steps_per_epoch(len(data.training))

    def fitting_changes(self, data: Dataset, settings: Settings) -> dict[str, Any]:
        """The settings with which a run has cooled by its end."""
        if settings.learning_method.converges:  # nothing cools, and it goes on until it rests
            return {}
        changes: dict[str, Any] = {"time_constant": time_constant_for(self.steps(data, settings))}
        if self.in_epochs and settings.order == "random":
            changes["order"] = "shuffled"  # so that an epoch shows each row once
        return changes
