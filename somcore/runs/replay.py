"""Carrying a run out. Single steps, long stretches and rewinds all go through `Replay.advance`."""

from bisect import bisect_right

from somcore import rule
from somcore.batch import BatchTrainer, Epoch
from somcore.checks import Refusal
from somcore.fast.training import OnlineTrainer, State
from somcore.map import Map
from somcore.runs.run import Run


class Replay:
    """A run's map, at the step it has reached. It takes plain numbers as scaled inputs."""

    def __init__(self, run: Run, start: Map | None = None) -> None:
        self.run = run
        self.map = start or run.new_map()
        self.map.space = None
        self._period_starts = sorted(run.periods)
        self._enter_period()

    def _enter_period(self) -> None:
        run, starts = self.run, self._period_starts
        following = bisect_right(starts, self.map.step)
        self.settings = run.periods[starts[following - 1]]
        self._period_end = starts[following] if following < len(starts) else None
        parameters = self.settings.parameters(run.data)
        self.map.adopt(parameters)
        for unit, to in run.drags.get(self.map.step, ()):
            self.map.move_unit(unit, to)
        self._trainer = self.settings.learning_rule.trainer(
            parameters, run.data.training_inputs, run.labels, run.chosen_inputs
        )

    def jump(self, step: int, state: State) -> None:
        """Go to a step whose state is known."""
        self.map.restore(step, *state)
        self._enter_period()

    def advance(self, steps: int) -> None:
        som, goal = self.map, self.map.step + steps
        while som.step < goal:
            som.advance(self._trainer, min(goal, self._period_end or goal) - som.step)
            if som.step == self._period_end:
                self._enter_period()

    def last_row(self) -> int | None:
        """The row that the latest step showed, if there was a step and it showed one."""
        if self.map.step == 0 or not isinstance(self._trainer, OnlineTrainer):
            return None
        return self._trainer.row_after(self.map.step - 1)

    def preview(self) -> tuple[int, rule.Step]:
        """The row that the coming step shows, and that step's record. Nothing changes."""
        if not isinstance(self._trainer, OnlineTrainer):
            raise Refusal("The batch rule takes all inputs at once, so a step has no one input.")
        row, record = self._trainer.preview(self.map.state, self.map.step)
        return int(self.run.data.training[row]), record

    def preview_epoch(self) -> Epoch:
        """The record of the coming step of the batch rule, for the training rows."""
        if not isinstance(self._trainer, BatchTrainer):
            raise Refusal("This run learns from one input a step, not from all at once.")
        return self._trainer.preview(self.map.state, self.map.step)

    def has_converged(self) -> bool:
        """Whether the method is one that comes to rest by itself, and no step will move a unit."""
        return self.settings.learning_method.converges and self.preview_epoch().converged

    def is_finished(self) -> bool:
        """Whether the map has converged or, if its method never does, has had all its steps."""
        if self.settings.learning_method.converges:
            return self.has_converged()
        return self.map.step >= self.run.end


def map_at(run: Run, step: int) -> Map:
    """The run's map after `step` steps. It takes numbers in the table's own units."""
    replay = Replay(run)
    replay.advance(step)
    replay.map.space = run.data.space
    return replay.map
