"""The half of the bench that moves its runs through time. state.py has the half that edits them."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import param

from somcore import Refusal, Step
from somcore.data import Dataset, examples
from somcore.runs import Run
from somcore.runs.history import History
from somcore.runs.run import check_together, final_step
from somlab.bench import lockstep
from somlab.bench.speeds import DEFAULT_SPEED, SPEEDS

#: A run needs an input, so a drawing without any holds one that is never shown or learned.
BLANK = examples.points("An empty drawing", [(0.5, 0.5)])


class Clock(param.Parameterized):
    histories = param.List(doc="One run, or two that are compared.")
    # No Integer: those are several times slower to read, and a frame reads this one most.
    active = param.Parameter(0, doc="Which of the runs the controls show and change.")
    settings = param.Parameter(doc="The active run's settings for the step after `destination`.")
    speed = param.Integer(DEFAULT_SPEED, bounds=(SPEEDS[0], SPEEDS[-1]), doc="Steps a second.")
    running = param.Boolean()
    goal = param.Integer(None, doc="The step that a rewind or a replay is heading for.")
    moved = param.Event(doc="The runs have gone on.")
    setting_off = param.Event(doc="The runs are about to go to another step.")
    changed = param.Event(doc="A run was edited, or came to rest at another step.")

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self.pause_at = math.inf  # a step at which running stops by itself
        self._held_because = ""
        self._ends_on_convergence = False  # whether the replay may end before its goal
        #: For each run, the row and the record of the step just taken, while that is marked.
        self.marked: list[tuple[int, Step]] = []

    @property
    def runs(self) -> list[Run]:
        return [history.run for history in self.histories]

    @property
    def history(self) -> History:
        return self.histories[self.active]

    @property
    def data(self) -> Dataset:
        return self.history.run.data

    @property
    def blank(self) -> bool:
        return self.data is BLANK

    @property
    def step(self) -> int:
        return lockstep.common_step(self.histories)

    @property
    def steps(self) -> list[int]:
        return [history.step for history in self.histories]

    @property
    def destination(self) -> int:
        """The step that the runs are at, or are being replayed to."""
        return self.step if self.goal is None else self.goal

    @property
    def moving(self) -> bool:
        """Whether the runs are running or being replayed."""
        return self.running or self.goal is not None

    @property
    def last_step(self) -> int:
        return final_step(self.runs)

    @property
    def fleeting(self) -> bool:
        """Whether the runs go too fast for whole steps to be marked."""
        return self.running and not self.marked

    @property
    def has_one_input(self) -> bool:
        """Whether the active run's coming step shows one input, and so has one winner."""
        return self.settings.learning_rule.has_one_input and not self.history.is_waiting

    @property
    def can_explain(self) -> bool:
        return bool(self.settings.stages) and not self.history.is_waiting

    def passing_row(self) -> int | None:
        """The input just learned, while the pictures are fleeting."""
        return self.history.last_row() if self.fleeting and self.has_one_input else None

    def set_speed(self, speed: float) -> None:
        self.speed = int(speed)

    def set_pause_at(self, step: int) -> None:
        self.pause_at = step

    def hold(self, reason: str) -> None:
        """Refuse to go to any other step, with this reason, until it is "" again."""
        self._held_because = reason

    @param.depends("histories", watch=True)
    def _head_for_the_goal_itself(self) -> None:
        self._ends_on_convergence = False

    @param.depends("active", watch=True)
    def _note_settings(self) -> None:
        run, settings = self.history.run, self.history.settings
        if self.goal is not None:
            settings = run.settings_at(run.step_at(self.goal))
        if settings is not self.settings and settings != self.settings:  # the first is quicker
            self.settings = settings

    def _prepare_to_reach(self, step: int) -> None:
        if self._held_because:
            raise Refusal(self._held_because)
        if self.blank:
            raise Refusal("Draw some points first: drag across the Input space view.")
        check_together(self.runs, step)
        self.setting_off = True

    def start(self) -> None:
        self._prepare_to_reach(self.step + 1)
        self.running = True

    def pause(self) -> None:
        """Stop running. A replay goes on."""
        self.param.update(running=False, changed=True)

    def stop(self) -> None:
        """Pause here. That also cancels a replay."""
        aligned = self.steps == [run.step_at(self.step) for run in self.runs]
        with param.parameterized.batch_call_watchers(self):
            self.param.update(running=False, goal=None if aligned else self.step, changed=True)
            self._note_settings()

    def step_once(self) -> None:
        if self.goal is not None:
            self.seek(self.goal + 1)
            return
        self._prepare_to_reach(self.step + 1)
        try:
            self.advance(self.step + 1, mark=True)
        finally:
            self.stop()

    def step_back(self) -> None:
        self.seek(max(self.destination - 1, 0))

    def seek(self, step: int, or_convergence: bool = False) -> None:
        """Head for this step or, if so asked, for an earlier one at which the runs converge."""
        self._prepare_to_reach(step)
        self.marked, self._ends_on_convergence = [], or_convergence
        with param.parameterized.batch_call_watchers(self):
            self.param.update(goal=step, running=False)
            self._note_settings()

    def approach_goal(self, move: Callable[[History, int], bool], deadline: float) -> None:
        """Work on a rewind or a replay. `move` does a piece of one, and says if that was all."""
        if self._ends_on_convergence:
            has_arrived = lockstep.converge(self.histories, self.destination, deadline)
        else:
            moves = [move(it, it.run.step_at(self.goal)) for it in self.histories]
            has_arrived = all(moves)
        if has_arrived:
            self.param.update(goal=None, changed=True)

    @contextmanager
    def advancing(self) -> Iterator[None]:
        """Around a message's worth of calls of `advance`, which `moved` then announces once."""
        step = self.step
        yield
        if self.step != step:
            self.moved = True

    def advance(self, step: int, deadline: float = math.inf, mark: bool = False) -> None:
        """Move the runs toward `step` in lockstep, and with `mark` keep the last step's record."""
        self.marked = []  # also if a step fails
        self.marked = lockstep.advance(self.histories, step, deadline, mark)
        self._note_settings()
