"""What a student expects of an experiment, and whether they said so before they looked."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Prediction:
    option: int = 0  # counted from 1; 0 while none is chosen
    has_looked: bool = False  # whether any of the run has been seen, with any seed
    is_late: bool = False  # whether the option was chosen only after that

    @property
    def stands(self) -> bool:
        return bool(self.option) and self.has_looked

    def choosing(self, option: int) -> "Prediction":
        if self.stands or not option:
            return self
        return replace(self, option=option, is_late=self.has_looked)
