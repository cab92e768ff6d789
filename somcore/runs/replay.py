"""Carrying a run out. Single steps, long stretches and rewinds all go through `Replay.advance`."""

from bisect import bisect_right
from dataclasses import replace

from somcore import batch, rule
from somcore.checks import Floats
from somcore.map import Map
from somcore.runs.run import Run
from somcore.training import Trainer, check_bounded

_STEPS_AHEAD = 100


class Replay:
    """A run's map, at the step it has reached."""

    def __init__(self, run: Run, start: Map | None = None) -> None:
        self.run = run
        self.map = start or run.new_map()
        self._edited_steps = sorted(run.stages)
        self._enter_stage()

    def _enter_stage(self) -> None:
        stage = bisect_right(self._edited_steps, self.map.step)
        self.settings = self.run.stages[self._edited_steps[stage - 1]]
        self._stage_end = self._edited_steps[stage] if stage < len(self._edited_steps) else None
        self.map.parameters = self.settings.parameters(self.run.data)
        self._trainer = Trainer(self.map.parameters, self.run.data.inputs, _STEPS_AHEAD)

    def jump(self, step: int, planes: Floats) -> None:
        """Go to a step whose weights are known."""
        self.map.step, self.map.planes = step, planes
        self._enter_stage()

    def advance(self, steps: int) -> None:
        som, goal = self.map, self.map.step + steps
        while som.step < goal:
            count = min(goal, self._stage_end or goal) - som.step
            if self.settings.rule == "batch":
                count, t = 1, som.step + 1
                planes = batch.epoch(som.parameters, som.planes, self._trainer.rows, t)
                som.planes = check_bounded(planes, t)
            elif som.step in self.run.chosen_inputs:
                count = 1
                som.planes, _ = self._trainer.show(som.planes, som.step, self._next_row())
            else:
                som.planes = self._trainer.run(som.planes, som.step, count)
            som.step += count
            if som.step == self._stage_end:
                self._enter_stage()

    def _next_row(self) -> int:
        chosen = self.run.chosen_inputs.get(self.map.step)
        return int(self._trainer.upcoming(self.map.step)[0]) if chosen is None else chosen

    def preview(self) -> tuple[int, rule.Step]:
        """The row that the coming step shows, and that step's record. Nothing changes."""
        som, row = self.map, self._next_row()
        after, winner = self._trainer.show(som.planes, som.step, row)
        x = self.run.data.inputs[row]
        # Where two distances differ in the last bit, the training loop's choice is the one taken.
        record = rule.step(som.parameters, som.planes, x, som.step + 1, winner=winner)
        return row, replace(record, after=after.T)


def map_at(run: Run, step: int) -> Map:
    """The run's map after `step` steps."""
    replay = Replay(run)
    replay.advance(step)
    return replay.map
