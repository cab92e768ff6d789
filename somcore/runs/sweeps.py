"""One run at several values of a setting, each seen at several steps."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from somcore import checks
from somcore.checks import Refusal
from somcore.helpers import limits
from somcore.map import Map
from somcore.runs.replay import Replay, map_at
from somcore.runs.run import Run
from somcore.runs.settings import SETTINGS, Value, time_constant_for

MOST_VALUES = 6
#: Texts such as a graph's edges hold the commas and spaces that part a list. And each method
#: needs factors of its own, so methods are compared side by side.
SWEPT = [
    name for name, it in SETTINGS.items() if (it.choices or it.kind is not str) and name != "method"
]


def varied(run: Run, setting: str, values: Sequence[Any]) -> list[Run]:
    """The run from its start, once for each value. Placed units stay if the start does."""
    checks.one_of("setting", setting, SETTINGS)
    placed = run.placed_units if SETTINGS[setting].live else ()
    return [Run(run.data, replace(run.settings, **{setting: it}), placed) for it in values]


@dataclass(frozen=True)
class Grid:
    setting: str
    values: tuple[Value, ...]
    steps: tuple[int, ...]
    fitted: bool = False  # whether each number of steps is a whole run, which cools in that time

    @classmethod
    def typed(cls, setting: str, values: str, steps: str, fitted: bool) -> "Grid":
        """From lists as people write them, such as "1, 2.5, 5" and "500, 1,500"."""
        return cls._of(setting, _typed_words(values), _typed_words(steps), fitted)

    @classmethod
    def _of(cls, setting: str, values: list[str], steps: list[str], fitted: bool) -> "Grid":
        declared = SETTINGS[checks.one_of("setting", setting, SWEPT)]
        if fitted and setting == "time_constant":
            raise Refusal("The time constant cannot both be varied and be fitted to each length.")
        chosen = tuple(dict.fromkeys(map(declared.parse, _listed("values", values))))
        return cls(setting, chosen, tuple(sorted({*map(_step, _listed("steps", steps))})), fitted)

    @classmethod
    def parse(cls, text: str) -> "Grid":
        parts = text.split(":")
        if len(parts) < 3 or parts[3:] not in ([], ["fitted"]):
            raise Refusal("A grid is written setting:values:steps, and may end in :fitted.")
        setting, values, steps, *fitted = parts
        return cls._of(setting, _words(values), _words(steps), bool(fitted))

    def spell(self) -> str:
        values = ",".join(map(SETTINGS[self.setting].spell, self.values))
        text = f"{self.setting}:{values}:{','.join(map(str, self.steps))}"
        return f"{text}:fitted" if self.fitted else text

    def check_limits(self, run: Run) -> None:
        """Together, the runs may take as long as one that the page allows."""
        runs = varied(run, self.setting, self.values)
        for each in runs:
            each.check_limits(self.steps[-1])
        steps = sum(self.steps) if self.fitted else self.steps[-1]
        work = steps * sum(each.step_cost for each in runs)
        limits.check("steps × weights", work, limits.STEPS_TIMES_WEIGHTS)
        limits.check("steps in all", steps * len(runs), limits.STEPS)

    def maps(self, run: Run) -> list[Map]:
        """One value's run at each of the steps."""
        if self.fitted:
            runs = varied(run, "time_constant", [time_constant_for(it) for it in self.steps])
            return [map_at(each, step) for each, step in zip(runs, self.steps, strict=True)]
        replay, maps = Replay(run), []
        for step in self.steps:
            replay.advance(step - replay.map.step)
            maps.append(copy(replay.map))
        return maps


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _typed_words(text: str) -> list[str]:
    """A comma may part two entries, or the thousands of one."""
    parts, words = [part.strip(",") for part in text.split()], []
    for part in parts:
        joined, apart = part.replace(",", ""), _words(part)
        if not re.fullmatch(r"[1-9]\d{0,2},\d{3}|1,000,000", part):
            if len(parts) > 1 and re.fullmatch(r"\d+,\d+", part):
                raise Refusal(
                    f"Write {checks.shown(part)} with a point, or a space after the comma."
                )
            words += apart
        elif len(parts) > 1 or len(apart[0]) == 1 or apart[1].startswith("0"):
            words.append(joined)
        else:
            raise Refusal(
                f"{checks.shown(part)} could be one number or two. "
                f"Write {joined} or {', '.join(apart)}."
            )
    return words


def _listed(what: str, words: list[str]) -> list[str]:
    if not 1 <= len(words) <= MOST_VALUES:
        raise Refusal(f"Give from 1 to {MOST_VALUES} {what}, with commas between them.")
    return words


def _step(word: str) -> int:
    if not word.isdecimal() or len(word) > 9 or (word.startswith("0") and len(word) > 1):
        raise Refusal(f"{checks.shown(word)} is no step. Write each in digits alone, as in 1000.")
    return int(word)
