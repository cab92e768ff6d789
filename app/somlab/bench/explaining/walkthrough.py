"""How far the coming step is explained, and which unit is expected to win it."""

import numpy as np
import param

from somcore.methods import Stage
from somlab.bench.explaining.scenes import INPUT
from somlab.bench.state import Bench


class Walkthrough(param.Parameterized):
    stage = param.Integer(None, doc="None while no step is being explained.")
    guess = param.Integer(None, doc="The unit that the user expects to win.")
    votes = param.Array(None, doc="How many in the room expect each unit to win.")
    is_held = param.Boolean(doc="Whether the winner stays hidden until a teacher reveals it.")

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self._runs, self._step = bench.runs, 0  # that are being explained
        self._stages: tuple[Stage, ...] = ()
        bench.param.watch(lambda _: self.close(), "leaving")
        bench.param.watch(self._follow_bench, ["running", "goal", "changed", "active"])

    @property
    def is_open(self) -> bool:
        return self.stage is not None

    @property
    def hides_winner(self) -> bool:
        """Whether the step has one winner, which is still to be guessed."""
        return self.stage == INPUT and self._bench.has_one_input

    @property
    def is_asked_of_the_room(self) -> bool:
        return self.is_held or self.votes is not None

    def open(self, guess: int | None = None, votes: np.ndarray | None = None) -> None:
        self._runs, self._step = self._bench.runs, self._bench.step
        self._stages = self._bench.settings.stages
        self.param.update(stage=INPUT, guess=guess, votes=votes)

    def close(self) -> None:
        self.param.update(stage=None, guess=None, votes=None)

    def go_to(self, stage: int) -> None:
        if self.is_open and not self.is_held:
            self.stage = stage

    def hold(self, is_held: bool) -> None:
        self.is_held = is_held

    def expect(self, unit: int) -> None:
        """A guess counts only while the winner and the room's votes are hidden."""
        if self.hides_winner and self.votes is None:
            self.guess = unit

    def hide_votes(self) -> None:
        self.votes = None

    def _follow_bench(self, *_: object) -> None:
        bench = self._bench
        if not self.is_open:
            return
        if bench.moving or not bench.can_explain:
            self.close()
        elif bench.step != self._step or bench.settings.stages != self._stages:
            self.open()
        elif bench.runs != self._runs:  # after an edit, another unit may win
            self._runs, self.guess = bench.runs, None
